//go:build unix

package profile

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivate reports whether only this user can reach into a folder.
func isPrivate(folder fs.FileInfo) bool {
	owner, isKnown := folder.Sys().(*syscall.Stat_t)
	return isKnown && int(owner.Uid) == os.Getuid() && folder.Mode().Perm()&0o077 == 0
}
