package skill

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ManifestFolder is the folder in which a plugin or a marketplace describes itself.
const ManifestFolder = ".claude-plugin"

// Discovery is what a search for skills found.
type Discovery struct {
	// Files are the SKILL.md files, in any letter case, sorted, each spelled as the search reached it.
	Files []string
	// Entries has what stands beside each of the Files that a search of its folder found, so that nobody need list that again.
	Entries map[string][]fs.DirEntry
	// Manifests are the plugin.json and marketplace.json files in folders named ManifestFolder, sorted.
	Manifests []string
	// Skipped are the folders that were not entered because the caller said so.
	Skipped []string
	// Unreadable are the folders that could not be listed.
	Unreadable []*fs.PathError
}

// Discover finds the skills at or below paths. A file stands for the skill that holds it. A folder
// that is reached twice counts once, under its own name rather than a link's. Folders for which
// skip, which may be nil, returns true are not entered. A path that does not exist is an error.
func Discover(paths []string, skip func(folder string) bool) (Discovery, error) {
	search := search{skip: skip, listed: map[string]bool{}, taken: map[string]bool{}}
	search.Entries = map[string][]fs.DirEntry{}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return Discovery{}, err
		case info.IsDir():
			search.walk(path, realPath(path), false)
		case isManifest(path):
			search.Manifests = append(search.Manifests, path)
		default:
			file, found := Enclosing(path)
			if !found {
				return Discovery{}, fmt.Errorf("%s is neither a %s nor inside a skill's folder", path, FileName)
			}
			search.take(file, realPath(filepath.Dir(file)))
		}
	}
	for len(search.links) > 0 {
		link := search.links[0]
		search.links = search.links[1:]
		if info, err := os.Stat(link); err == nil && info.IsDir() {
			search.walk(link, realPath(link), false)
		}
	}
	slices.Sort(search.Files)
	slices.Sort(search.Manifests)
	search.Manifests = slices.Compact(search.Manifests)
	return search.Discovery, nil
}

type search struct {
	Discovery
	skip          func(string) bool
	listed, taken map[string]bool // by the folder's real path
	links         []string
}

func (s *search) take(file, realFolder string) {
	if !s.taken[realFolder] {
		s.taken[realFolder] = true
		s.Files = append(s.Files, file)
	}
}

// walk searches a folder. Inside a skill, a file such as references/skill.md is only a document about skills.
func (s *search) walk(folder, realFolder string, inSkill bool) {
	if s.listed[realFolder] {
		return
	}
	if s.skip != nil && s.skip(folder) {
		s.Skipped = append(s.Skipped, folder)
		return
	}
	s.listed[realFolder] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		s.Unreadable = append(s.Unreadable, &fs.PathError{Op: "list", Path: folder, Err: Cause(err)})
	}
	if name := skillFileAmong(entries); name == FileName || name != "" && !inSkill {
		s.take(join(folder, name), realFolder)
		s.Entries[join(folder, name)] = entries
		inSkill = inSkill || name == FileName
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case IsSkippedFolder(name):
		case entry.IsDir():
			s.walk(join(folder, name), filepath.Join(realFolder, name), inSkill)
		case isManifest(filepath.Join(realFolder, name)):
			s.Manifests = append(s.Manifests, join(folder, name))
		case entry.Type()&fs.ModeSymlink != 0:
			s.links = append(s.links, join(folder, name))
		}
	}
}

func isManifest(path string) bool {
	name := filepath.Base(path)
	return (name == "plugin.json" || name == "marketplace.json") && filepath.Base(filepath.Dir(path)) == ManifestFolder
}

// skillFileAmong prefers the exact name to its other spellings.
func skillFileAmong(entries []fs.DirEntry) string {
	found := ""
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && strings.EqualFold(name, FileName) && found != FileName {
			found = name
		}
	}
	return found
}

// Enclosing returns the SKILL.md of the nearest skill that holds a file or, failing that, the nearest in another letter case.
func Enclosing(file string) (string, bool) {
	misspelled := ""
	if name := filepath.Base(file); name == FileName {
		return file, true
	} else if strings.EqualFold(name, FileName) {
		misspelled = file
	}
	for folder := filepath.Dir(file); ; folder = filepath.Join(folder, "..") {
		entries, _ := os.ReadDir(folder) // a folder that cannot be listed holds no skill for us
		if name := skillFileAmong(entries); name == FileName {
			return filepath.Join(folder, name), true
		} else if name != "" {
			misspelled = cmp.Or(misspelled, filepath.Join(folder, name))
		}
		if absolute, err := filepath.Abs(folder); err != nil || absolute == filepath.Dir(absolute) {
			return misspelled, misspelled != ""
		}
	}
}

// join keeps the folder as the user spelled it, where filepath.Join would clean it.
func join(folder, name string) string {
	switch {
	case folder == ".":
		return name
	case os.IsPathSeparator(folder[len(folder)-1]):
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

// IsSkippedFolder reports whether a folder's name says that it holds other people's files. Such a
// folder is searched only when it is named.
func IsSkippedFolder(name string) bool {
	return slices.Contains([]string{".git", ".hg", ".svn", "node_modules", ".venv", "__pycache__"}, name)
}
