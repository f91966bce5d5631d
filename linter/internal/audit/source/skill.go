package source

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

var (
	errTooManyFiles = fmt.Errorf("it has more than %d files", MaxSkillFiles)
	errTooLarge     = fmt.Errorf("it is larger than %d MB", MaxSkillBytes>>20)
	errTooDeep      = fmt.Errorf("its folders are nested more than %d deep", MaxDepth)
)

// File is one file of a skill.
type File struct {
	// Path is slash-separated and relative to the skill's folder.
	Path string
	// Data is nil if there is nothing to read. A link to a file of the skill has that file's data.
	Data       []byte
	Executable bool
	// Link is a symbolic link's target as written.
	Link string
	// Outside marks a link that leaves the skill's folder. It is not followed.
	Outside bool
	// Opaque says what the entry is, if it is neither a file nor a link.
	Opaque string
}

// Load reads the skill in one of the source's Skills folders, sorted by path.
// It leaves out the skill's own .git.
func (s *Source) Load(dir string) ([]File, error) {
	entries, err := s.list(dir)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return strings.HasPrefix(e.path, ".git/") })
	if err := checkLimits(entries); err != nil {
		return nil, err
	}
	files := make([]File, len(entries))
	for i, e := range entries {
		files[i] = File{Path: e.path, Opaque: e.why}
		if e.kind == opaque {
			continue
		}
		data, err := e.read()
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", e.path, err)
		}
		if e.kind == symlink {
			files[i].Link = string(data)
		} else {
			files[i].Data, files[i].Executable = data, e.executable
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, resolveLinks(files)
}

func checkLimits(entries []entry) error {
	if len(entries) > MaxSkillFiles {
		return errTooManyFiles
	}
	var total int64
	folded := make(map[string]string, len(entries))
	for _, e := range entries {
		key := strings.ToLower(e.path)
		switch total += e.size; {
		case total > MaxSkillBytes:
			return errTooLarge
		case strings.Count(e.path, "/") > MaxDepth:
			return errTooDeep
		case e.kind == symlink && e.size > maxLinkBytes:
			return fmt.Errorf("the link %s has a target of %d bytes", e.path, e.size)
		case folded[key] != "":
			return fmt.Errorf("%s and %s differ only in case, so one replaces the other on macOS and Windows", folded[key], e.path)
		}
		folded[key] = e.path
	}
	for _, e := range entries {
		for dir := path.Dir(strings.ToLower(e.path)); dir != "."; dir = path.Dir(dir) {
			if folded[dir] != "" {
				return fmt.Errorf("%s lies beneath %s, which is not a folder", e.path, folded[dir])
			}
		}
	}
	return nil
}

func resolveLinks(files []File) error {
	byPath := make(map[string]*File, len(files))
	for i := range files {
		byPath[strings.ToLower(files[i].Path)] = &files[i]
	}
	total := 0
	for i := range files {
		file := &files[i]
		if file.Link != "" {
			target, inside := resolve(byPath, file.Path)
			file.Outside = !inside
			if found := byPath[target]; inside && found != nil {
				file.Data, file.Executable = found.Data, found.Executable
			}
		}
		if total += len(file.Data); total > MaxSkillBytes {
			return errTooLarge
		}
	}
	return nil
}

// resolve follows links a component at a time, as the system would: cleaning the
// path first would miss a ".." that comes after a link to a folder.
func resolve(byPath map[string]*File, name string) (target string, inside bool) {
	const maxHops = 40
	var done []string
	pending := strings.Split(strings.ToLower(name), "/")
	for hops := 0; len(pending) > 0; {
		part := pending[0]
		pending = pending[1:]
		switch part {
		case "", ".":
			continue
		case "..":
			if len(done) == 0 {
				return "", false
			}
			done = done[:len(done)-1]
			continue
		}
		file := byPath[strings.Join(append(done, part), "/")]
		if file == nil || file.Link == "" {
			done = append(done, part)
			continue
		}
		link := strings.ToLower(strings.ReplaceAll(file.Link, `\`, "/"))
		if hops++; hops > maxHops || path.IsAbs(link) || hasDrive(link) {
			return "", false
		}
		pending = append(strings.Split(link, "/"), pending...)
	}
	return strings.Join(done, "/"), len(done) == 0 || done[0] != ".git"
}
