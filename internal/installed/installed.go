// Package installed knows where the hosts keep skills on this machine.
package installed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/skill"
)

// Folders lists the hosts' skill folders that exist: the working folder's, as relative
// paths, and then the user's.
func Folders() []string {
	var candidates, folders []string
	for _, host := range skill.Hosts {
		for _, folder := range host.ProjectFolders {
			candidates = append(candidates, filepath.FromSlash(folder))
		}
	}
	var seen []string
	for _, folder := range append(candidates, homeFolders()...) {
		absolute, err := filepath.Abs(folder)
		if info, statErr := os.Stat(folder); err == nil && statErr == nil && info.IsDir() && !slices.Contains(seen, absolute) {
			seen, folders = append(seen, absolute), append(folders, folder)
		}
	}
	return folders
}

func homeFolders() (folders []string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	for _, host := range skill.Hosts {
		for _, folder := range host.HomeFolders {
			folders = append(folders, filepath.Join(home, filepath.FromSlash(folder)))
		}
	}
	return folders
}

// IsGlobal reports whether an absolute path is in one of the user's own skill folders.
func IsGlobal(path string) bool {
	return slices.ContainsFunc(homeFolders(), func(folder string) bool {
		return strings.HasPrefix(path+string(filepath.Separator), folder+string(filepath.Separator))
	})
}

// IsFolder reports whether an absolute path is one of Folders.
func IsFolder(path string) bool {
	return slices.ContainsFunc(Folders(), func(folder string) bool {
		absolute, err := filepath.Abs(folder)
		return err == nil && absolute == path
	})
}
