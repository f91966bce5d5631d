package source

import (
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

func openFolder(ctx context.Context, dir string) (*Source, error) {
	origin, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	s := &Source{Origin: origin, label: dir, folder: true, close: root.Close}
	s.list = func(dir string) ([]entry, error) { return listFolder(root, dir) }
	if err := s.search(ctx, root); err != nil {
		return nil, errors.Join(err, root.Close())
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
		case IsManifest(item.Name()):
			s.Skills = append(s.Skills, path.Dir(name))
		case item.Type()&fs.ModeSymlink != 0:
			links = append(links, name)
		}
		return false, nil
	})
	slices.Sort(s.Skills)
	s.Skills = slices.Compact(s.Skills)
	slices.Sort(links)
	for _, name := range links {
		if !s.inSkill(name) && s.leadsToOtherFolder(name) {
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

func listFolder(root *os.Root, dir string) ([]entry, error) {
	var entries []entry
	err := walk(root, dir, func(name string, item fs.DirEntry) (bool, error) {
		e := entry{path: name}
		if dir != "." {
			e.path = name[len(dir)+1:]
		}
		switch {
		case len(entries) > MaxSkillFiles:
			return false, errTooManyFiles
		case strings.Count(e.path, "/") > MaxDepth:
			return false, errTooDeep
		case e.path == ".git":
			return false, nil
		case item.IsDir():
			return true, nil
		}
		info, err := root.Lstat(name)
		if err != nil {
			return false, err
		}
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			e.kind = symlink
			e.read = func() ([]byte, error) {
				target, err := root.Readlink(name)
				return []byte(filepath.ToSlash(target)), err
			}
		case info.Mode().IsRegular():
			e.size, e.executable = info.Size(), info.Mode()&0o111 != 0
			e.read = func() ([]byte, error) {
				file, err := root.Open(name)
				if err != nil {
					return nil, err
				}
				return readSized(file, info.Size())
			}
		default:
			e.kind, e.why = opaque, "a device, pipe or socket"
		}
		entries = append(entries, e)
		return false, nil
	})
	return entries, err
}

// readSized reads and closes a file that must have the size its listing gave.
func readSized(file io.ReadCloser, size int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, size+1))
	if err == nil && int64(len(data)) != size {
		err = errors.New("its size changed while it was read")
	}
	return data, errors.Join(err, file.Close())
}
