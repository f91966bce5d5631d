package source

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// archive is the flat listing of a zip or of a commit, sorted by path.
type archive struct {
	entries []entry
	// byName finds entries and folders in any letter case, as macOS and Windows would once it is unpacked.
	byName map[string]entry
}

// index makes a source of an archive's flat listing.
func (s *Source) index(entries []entry) error {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	a := &archive{entries: entries, byName: map[string]entry{".": {path: ".", kind: folder}}}
	for i, e := range entries {
		if !safeName(e.path) {
			return fmt.Errorf("%s: refused: the entry %q leaves the archive or is not a plain path", s.label, e.path)
		}
		if i > 0 && entries[i-1].path == e.path {
			return fmt.Errorf("%s: refused: %q is in it twice, so tools would disagree about its content", s.label, e.path)
		}
		a.add(e)
		if !slices.ContainsFunc(strings.Split(e.path, "/"), isUnsearched) {
			s.noteManifest(e.path)
		}
	}
	s.store = a
	s.sortFindings()
	for _, e := range entries {
		if e.kind == opaque && !s.InSkill(e.path) {
			s.Links = append(s.Links, e.path)
		}
	}
	return nil
}

func (a *archive) add(e entry) {
	a.byName[strings.ToLower(e.path)] = e
	for dir, depth := path.Dir(e.path), 0; depth <= 2*MaxDepth; dir, depth = path.Dir(dir), depth+1 {
		if _, known := a.byName[strings.ToLower(dir)]; known {
			return
		}
		a.byName[strings.ToLower(dir)] = entry{path: dir, kind: folder}
	}
}

func (a *archive) position(name string) (int, bool) {
	return slices.BinarySearchFunc(a.entries, name, func(e entry, name string) int { return strings.Compare(e.path, name) })
}

func (a *archive) entry(name string) (entry, bool) {
	if i, found := a.position(name); found {
		return a.entries[i], true
	}
	e, found := a.byName[strings.ToLower(name)]
	return e, found
}

func (a *archive) list(dir string, omit func(string) bool) (found []entry, _ error) {
	prefix := strings.TrimPrefix(dir+"/", "./")
	start, _ := a.position(prefix)
	for _, e := range a.entries[start:] {
		name, ok := strings.CutPrefix(e.path, prefix)
		if !ok {
			break
		}
		if e.path = name; !omit(name) {
			found = append(found, e)
		}
	}
	return found, nil
}

func (a *archive) files() fs.FS { return a }

// Stat, ReadDir and Open make the archive an [fs.FS], in which plugins are found as they are in a folder.
func (a *archive) Stat(name string) (fs.FileInfo, error) {
	if e, found := a.entry(name); found {
		return entryInfo{e}, nil
	}
	return nil, fs.ErrNotExist
}

func (a *archive) ReadDir(dir string) (children []fs.DirEntry, _ error) {
	beneath, _ := a.list(dir, omitNothing)
	for _, e := range beneath {
		if top, _, isNested := strings.Cut(e.path, "/"); isNested {
			e = entry{path: top, kind: folder}
		}
		if len(children) == 0 || children[len(children)-1].Name() != e.path {
			children = append(children, fs.FileInfoToDirEntry(entryInfo{e}))
		}
	}
	return children, nil
}

func (a *archive) Open(name string) (fs.File, error) {
	e, found := a.entry(name)
	if !found || e.kind != regular {
		return nil, fs.ErrNotExist
	}
	data, err := e.read()
	return openEntry{bytes.NewReader(data), entryInfo{e}}, err
}

type openEntry struct {
	*bytes.Reader
	info entryInfo
}

func (f openEntry) Stat() (fs.FileInfo, error) { return f.info, nil }
func (openEntry) Close() error                 { return nil }

type entryInfo struct{ entry }

var modes = map[entryKind]fs.FileMode{folder: fs.ModeDir, symlink: fs.ModeSymlink, opaque: fs.ModeIrregular}

func (e entryInfo) Name() string      { return path.Base(e.path) }
func (e entryInfo) Size() int64       { return e.size }
func (e entryInfo) Mode() fs.FileMode { return modes[e.kind] }
func (e entryInfo) IsDir() bool       { return e.kind == folder }
func (entryInfo) ModTime() time.Time  { return time.Time{} }
func (entryInfo) Sys() any            { return nil }
