//go:build !unix

package profile

import "io/fs"

// isPrivate is true of the temporary folder on Windows, where each user has their own.
func isPrivate(fs.FileInfo) bool { return true }
