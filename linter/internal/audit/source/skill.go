package source

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	errTooManyFiles = fmt.Errorf("it has more than %d files, which is over a limit", MaxSkillFiles)
	errTooLarge     = fmt.Errorf("it is larger than %d MB, which is over a limit", MaxSkillBytes>>20)
	errTooDeep      = fmt.Errorf("its folders are nested more than %d deep, which is over a limit", MaxDepth)
)

// File is one file of a skill.
type File struct {
	// Path is slash-separated and relative to the skill's folder.
	Path string
	// Data is nil if there is nothing to read. A link to a file of the source has that file's data.
	Data       []byte
	Executable bool
	// Link is a symbolic link's target as written.
	Link string
	// Outside marks a link that leaves the source, and is not followed. Broken marks a link to nothing.
	Outside, Broken bool
	// Opaque says what the entry is, if it is neither a file nor a link.
	Opaque string
	// Twin is the other file, if there is one, whose name macOS or Windows takes for this one's.
	Twin string
}

// IsLFSPointer reports whether a file only stands in for one that Git LFS keeps elsewhere.
func (f File) IsLFSPointer() bool {
	const longest = 1024
	return len(f.Data) < longest && bytes.HasPrefix(f.Data, []byte("version https://git-lfs.github.com/spec/")) &&
		bytes.Contains(f.Data, []byte("oid sha256:"))
}

// Load reads the skill in one of the source's Skills folders, sorted by path.
// It leaves out the skill's own .git, and the paths for which omit, if not nil, is true.
func (s *Source) Load(dir string, omit func(path string) bool) ([]File, error) {
	isLeftOut := func(name string) bool { return strings.HasPrefix(name, ".git/") || omit != nil && omit(name) }
	entries, err := s.store.list(dir, isLeftOut)
	if err != nil {
		return nil, err
	}
	return s.load(dir, entries)
}

// LoadOnly is Load for some of a folder's files. Those that are not there are left out.
func (s *Source) LoadOnly(dir string, paths []string) ([]File, error) {
	var entries []entry
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if e, found := s.store.entry(path.Join(dir, name)); found && safeName(name) && e.kind != folder {
			e.path = name
			entries = append(entries, e)
		}
	}
	return s.load(dir, entries)
}

func (s *Source) load(dir string, entries []entry) ([]File, error) {
	entries, err := s.followLinks(dir, entries)
	if err == nil {
		err = checkLimits(entries)
	}
	if err != nil {
		return nil, err
	}
	twins, err := pairTwins(entries)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(entries))
	for i, e := range entries {
		files[i] = File{Path: e.path, Executable: e.executable, Link: e.link, Outside: e.outside, Broken: e.broken, Opaque: e.why}
		files[i].Twin = twins[e.path]
		if e.kind != regular {
			continue
		}
		if files[i].Data, err = e.read(); err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", e.path, err)
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

func checkLimits(entries []entry) error {
	if len(entries) > MaxSkillFiles {
		return errTooManyFiles
	}
	var total int64
	for _, e := range entries {
		switch total += e.size; {
		case total > MaxSkillBytes:
			return errTooLarge
		case strings.Count(e.path, "/") > MaxDepth:
			return errTooDeep
		}
	}
	return nil
}

// pairTwins maps each of two files whose names fold to one to the other. It refuses any other clash:
// what is written over a link or beneath one lands in a third place.
func pairTwins(entries []entry) (map[string]string, error) {
	twins, folded := map[string]string{}, make(map[string]entry, len(entries))
	for _, e := range entries {
		key := foldedName(e.path)
		if other, clashes := folded[key]; clashes {
			if e.kind != regular || other.kind != regular || twins[other.path] != "" {
				return nil, fmt.Errorf("%s and %s differ only in case or accent encoding, and are not just two files", other.path, e.path)
			}
			twins[e.path], twins[other.path] = other.path, e.path
		}
		folded[key] = e
	}
	for _, e := range entries {
		for dir := path.Dir(foldedName(e.path)); dir != "."; dir = path.Dir(dir) {
			if file, isFile := folded[dir]; isFile {
				return nil, fmt.Errorf("%s lies beneath %s, which is not a folder", e.path, file.path)
			}
		}
	}
	return twins, nil
}

// foldedName is the same for any two names that macOS or Windows takes for one.
func foldedName(name string) string { return strings.ToLower(norm.NFC.String(name)) }
