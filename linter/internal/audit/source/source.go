// Package source reads untrusted skills from a folder, a zip or a git repository.
//
// A skill's files are read into memory and never unpacked, so no name or link in
// them can reach the disk, and what is audited is exactly what gets installed.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The limits on untrusted input.
const (
	MaxSkillFiles   = 5_000
	MaxSkillBytes   = 100 << 20
	MaxDepth        = 32
	MaxEntries      = 200_000
	MaxArchiveBytes = 500 << 20
	maxLinkBytes    = 4096
)

// ErrNotFound marks a target that does not exist.
var ErrNotFound = errors.New("no such file or folder")

// Source is an opened target. Close releases it.
type Source struct {
	// Origin is an absolute path, or a git URL without credentials or ref.
	Origin string
	// Target opens the source again from anywhere: it is Origin, with any ref and folder that were asked for.
	Target string
	// Commit is set for a git repository.
	Commit string
	// Skills lists the folders that hold a SKILL.md: slash-separated, sorted, "." for the top.
	Skills []string
	// Plugins lists the folders that hold a manifest of a plugin or of a marketplace.
	Plugins []string
	// Links lists links to folders outside the source, and submodules: either may hide a skill.
	Links []string

	label  string
	folder bool
	store  store
	close  func() error
}

// store is a folder on disk, or an archive. It is safe for concurrent use.
type store interface {
	// entry describes one path, without following a link that it is.
	entry(name string) (entry, bool)
	// list returns all that is beneath a folder but folders, with paths relative to it.
	// omit is asked about each such path, and about each folder's with a slash at its end.
	list(dir string, omit func(path string) bool) ([]entry, error)
	files() fs.FS
}

func omitNothing(string) bool { return false }

// Files is the source as a file system that no path can leave.
func (s *Source) Files() fs.FS { return s.store.files() }

// PluginFolders are the folders in which agents look for a plugin's manifest.
var PluginFolders = []string{".claude-plugin", ".codex-plugin", ".cursor-plugin"}

// noteManifest remembers the skill or the plugin that a file declares.
func (s *Source) noteManifest(name string) {
	dir, file := path.Dir(name), path.Base(name)
	if IsManifest(file) {
		s.Skills = append(s.Skills, dir)
	} else if (file == "plugin.json" || file == "marketplace.json") && slices.Contains(PluginFolders, path.Base(dir)) {
		s.Plugins = append(s.Plugins, path.Dir(dir))
	}
}

func (s *Source) sortFindings() {
	slices.Sort(s.Skills)
	slices.Sort(s.Plugins)
	s.Skills, s.Plugins = slices.Compact(s.Skills), slices.Compact(s.Plugins)
}

type entryKind int

const (
	regular entryKind = iota
	folder
	symlink
	opaque
)

type entry struct {
	path       string
	kind       entryKind
	size       int64
	executable bool
	// why says what an opaque entry is.
	why string
	// read returns a file's content or a link's target.
	read func() ([]byte, error)
	// These are set once a link has been followed, and are as in File.
	link            string
	outside, broken bool
}

// Open opens a folder, a SKILL.md (meaning its folder), a zip or a git URL.
func Open(ctx context.Context, target string) (*Source, error) {
	info, err := os.Stat(target)
	switch {
	case err != nil && isGitURL(target):
		return openGit(ctx, target)
	case errors.Is(err, os.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", target, ErrNotFound)
	case err != nil:
		return nil, err
	case info.IsDir():
		return openFolder(ctx, target)
	case IsManifest(filepath.Base(target)):
		return OpenSkill(filepath.Dir(target))
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a folder, a SKILL.md or a zip", target)
	}
	return openZip(target, info.Size())
}

// Close releases open files and removes a fetched repository.
func (s *Source) Close() error { return s.close() }

// IsFolder tells a folder on disk from a zip or a repository.
func (s *Source) IsFolder() bool { return s.folder }

// Locate names a folder of the source in a way that does not depend on the working folder.
func (s *Source) Locate(dir string) string {
	switch {
	case s.folder:
		return filepath.Join(s.Origin, filepath.FromSlash(dir))
	case dir == ".":
		return s.Origin
	}
	return s.Origin + "!/" + dir
}

// Display names a path of the source as the user would: beneath the target as they typed it.
func (s *Source) Display(name string) string {
	switch {
	case s.folder:
		return path.Join(filepath.ToSlash(s.label), name)
	case name == ".":
		return s.label
	}
	return s.label + "!/" + name
}

// IsManifest reports whether a file name is SKILL.md, in any case.
func IsManifest(name string) bool { return strings.EqualFold(name, "SKILL.md") }

// IsWithin reports whether one result of Locate is another, or lies beneath it.
func IsWithin(inner, outer string) bool {
	rest, found := strings.CutPrefix(inner, strings.TrimSuffix(outer, string(filepath.Separator)))
	return found && (rest == "" || strings.ContainsAny(rest[:1], `/\!`))
}

// InSkill reports whether a path of the source lies in one of its Skills.
func (s *Source) InSkill(name string) bool {
	for name != "." {
		name = path.Dir(name)
		if _, found := slices.BinarySearch(s.Skills, name); found {
			return true
		}
	}
	return false
}

func safeName(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return name == path.Clean(name) && first != "" && first != "." && first != ".." &&
		!hasDrive(name) && !strings.ContainsAny(name, "\x00\\")
}

func hasDrive(name string) bool { return len(name) > 1 && name[1] == ':' }

func isUnsearched(folder string) bool { return folder == ".git" || folder == "node_modules" }

func tooMany(label string) error {
	return fmt.Errorf("%s: refused: it has more than %d entries; name a smaller part of it", label, MaxEntries)
}
