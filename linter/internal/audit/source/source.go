// Package source reads untrusted skills from a folder, a zip or a git repository.
//
// A skill's files are read into memory and never unpacked, so no name or link in
// them can reach the disk, and what is audited is exactly what gets installed.
package source

import (
	"context"
	"errors"
	"fmt"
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
	// Commit is set for a git repository.
	Commit string
	// Skills lists the folders that hold a SKILL.md: slash-separated, sorted, "." for the top.
	Skills []string
	// Links lists links to folders outside the source, and submodules: either may hide a skill.
	Links []string

	label  string
	folder bool
	list   func(dir string) ([]entry, error)
	close  func() error
}

type entryKind int

const (
	regular entryKind = iota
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
		opened, err := openFolder(ctx, filepath.Dir(target))
		if err == nil {
			opened.Skills, opened.Links = []string{"."}, nil
		}
		return opened, err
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

// index makes a source of an archive's flat listing.
func (s *Source) index(entries []entry) error {
	seen := make(map[string]bool, len(entries))
	for _, e := range entries {
		if !safeName(e.path) {
			return fmt.Errorf("%s: refused: the entry %q leaves the archive or is not a plain path", s.label, e.path)
		}
		if seen[e.path] {
			return fmt.Errorf("%s: refused: %q is in it twice, so tools would disagree about its content", s.label, e.path)
		}
		seen[e.path] = true
		if IsManifest(path.Base(e.path)) && !slices.ContainsFunc(strings.Split(e.path, "/"), isUnsearched) {
			s.Skills = append(s.Skills, path.Dir(e.path))
		}
	}
	slices.Sort(s.Skills)
	s.Skills = slices.Compact(s.Skills)
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	for _, e := range entries {
		if e.kind == opaque && !s.inSkill(e.path) {
			s.Links = append(s.Links, e.path)
		}
	}
	s.list = func(dir string) ([]entry, error) { return beneath(entries, dir), nil }
	return nil
}

func beneath(sorted []entry, dir string) []entry {
	if dir == "." {
		return sorted
	}
	prefix := dir + "/"
	start, _ := slices.BinarySearchFunc(sorted, prefix, func(e entry, p string) int { return strings.Compare(e.path, p) })
	var found []entry
	for _, e := range sorted[start:] {
		name, ok := strings.CutPrefix(e.path, prefix)
		if !ok {
			break
		}
		e.path = name
		found = append(found, e)
	}
	return found
}

func (s *Source) inSkill(name string) bool {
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
