package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// OpenSkill opens a folder as one skill, without searching it for more.
func OpenSkill(dir string) (*Source, error) {
	origin, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	s := &Source{Origin: origin, Target: origin, Skills: []string{"."}, label: dir, folder: true}
	s.store, s.close = disk{root}, root.Close
	return s, nil
}

func openFolder(ctx context.Context, dir string) (*Source, error) {
	s, err := OpenSkill(dir)
	if err != nil {
		return nil, err
	}
	s.Skills = nil
	if err := s.search(ctx, s.store.(disk).root); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// walk visits what is beneath dir, without following links. Unlike fs.WalkDir on a
// root's FS, it takes names that are not UTF-8. visit says whether to enter a folder.
func walk(root *os.Root, dir string, visit func(name string, item fs.DirEntry) (bool, error)) error {
	folder, err := root.Open(dir)
	if err != nil {
		return err
	}
	items, err := folder.ReadDir(MaxEntries + 1)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if err := errors.Join(err, folder.Close()); err != nil {
		return err
	}
	for _, item := range items {
		name := path.Join(dir, item.Name())
		enter, err := visit(name, item)
		if err == nil && enter && item.IsDir() {
			err = walk(root, name, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Source) search(ctx context.Context, root *os.Root) error {
	var links []string
	visited := 0
	err := walk(root, ".", func(name string, item fs.DirEntry) (bool, error) {
		if visited++; visited > MaxEntries {
			return false, tooMany(s.label)
		}
		switch {
		case item.IsDir() && strings.Count(name, "/") >= 2*MaxDepth:
			return false, fmt.Errorf("%s: refused: folders are nested more than %d deep", s.label, MaxDepth)
		case item.IsDir():
			return !isUnsearched(item.Name()), ctx.Err()
		case item.Type()&fs.ModeSymlink != 0:
			links = append(links, name)
		}
		s.noteManifest(name)
		return false, nil
	})
	s.sortFindings()
	slices.Sort(links)
	for _, name := range links {
		if !s.InSkill(name) && s.leadsToOtherFolder(name) {
			s.Links = append(s.Links, name)
		}
	}
	return err
}

func (s *Source) leadsToOtherFolder(link string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(s.Origin, link))
	if err != nil {
		return false
	}
	if info, err := os.Stat(target); err != nil || !info.IsDir() {
		return false
	}
	top, err := filepath.EvalSymlinks(s.Origin)
	if err != nil {
		return true
	}
	inside, err := filepath.Rel(top, target)
	return err != nil || !filepath.IsLocal(inside) || slices.ContainsFunc(strings.Split(filepath.ToSlash(inside), "/"), isUnsearched)
}

// disk is a folder, which nothing that is read can leave.
type disk struct{ root *os.Root }

func (d disk) files() fs.FS { return d.root.FS() }

func (d disk) entry(name string) (entry, bool) {
	e, err := d.describe(name)
	return e, err == nil
}

func (d disk) describe(name string) (entry, error) {
	e := entry{path: name}
	info, err := d.root.Lstat(name)
	switch {
	case err != nil:
		return e, err
	case info.IsDir():
		e.kind = folder
	case info.Mode()&fs.ModeSymlink != 0:
		e.kind = symlink
		e.read = func() ([]byte, error) {
			target, err := d.root.Readlink(name)
			return []byte(filepath.ToSlash(target)), err
		}
	case info.Mode().IsRegular():
		e.size, e.executable = info.Size(), info.Mode()&0o111 != 0
		e.read = func() ([]byte, error) {
			file, err := d.root.Open(name)
			if err != nil {
				return nil, err
			}
			return readSized(file, info.Size())
		}
	default:
		e.kind, e.why = opaque, "a device, pipe or socket"
	}
	return e, nil
}

func (d disk) list(dir string, omit func(string) bool) ([]entry, error) {
	var entries []entry
	err := walk(d.root, dir, func(name string, item fs.DirEntry) (bool, error) {
		relative := name
		if dir != "." {
			relative = name[len(dir)+1:]
		}
		switch {
		case len(entries) > MaxSkillFiles:
			return false, errTooManyFiles
		case strings.Count(relative, "/") > MaxDepth:
			return false, errTooDeep
		case item.IsDir():
			return !omit(relative + "/"), nil
		case relative == ".git" || omit(relative):
			return false, nil
		}
		e, err := d.describe(name)
		e.path = relative
		entries = append(entries, e)
		return false, err
	})
	return entries, err
}

// readSized reads and closes a file that must have the size its listing gave.
func readSized(file io.ReadCloser, size int64) ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	read, err := data.ReadFrom(io.LimitReader(file, size+1))
	if err == nil && read != size {
		err = errors.New("its size changed while it was read")
	}
	return data.Bytes(), errors.Join(err, file.Close())
}
