package linter

import (
	"os"
	"path/filepath"
	"slices"

	"skillforge/internal/skill"
)

var fixtureFolders = []string{"fixtures", "__fixtures__", "testdata"}

// adjust makes notes of the faults in fixtures, which have them on purpose, and then applies the configuration.
func (r *lintRun) adjust(findings []Finding) []Finding {
	for i := range findings {
		if r.isFixture(findings[i].Path) {
			findings[i].Excuse()
		}
	}
	return r.config.Apply(findings)
}

// isFixture reports whether the search came to a file through a folder of fixtures. A skill's own folder may have such a name.
func (r *lintRun) isFixture(file string) bool {
	own := filepath.Dir(file)
	for folder := own; !r.named[folder] && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if folder != own && slices.Contains(fixtureFolders, filepath.Base(folder)) {
			return true
		}
	}
	return false
}

// foldersNamed returns the folders that paths stand for. A file stands for its skill or its plugin.
func foldersNamed(paths []string) map[string]bool {
	named := map[string]bool{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			named[filepath.Clean(path)] = true
		} else if filepath.Base(filepath.Dir(path)) == skill.ManifestFolder {
			named[filepath.Dir(filepath.Dir(path))] = true
		} else if file, found := skill.Enclosing(path); found {
			named[filepath.Dir(file)] = true
		}
	}
	return named
}
