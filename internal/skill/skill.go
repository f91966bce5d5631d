// Package skill finds and parses Agent Skills, and knows the hosts that load them.
package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/yuin/goldmark/util"
)

// FileName is the name of the file that makes a folder a skill.
const FileName = "SKILL.md"

// MaxFileSize is the size of the largest file that is read, in bytes.
const MaxFileSize = 4 << 20

// Skill is a parsed SKILL.md. Its Document holds the whole file, and its blocks are the body's.
type Skill struct {
	*Document
	Frontmatter Frontmatter
	// Dir is the skill's folder, or "" if it has no files.
	Dir string
	// Entries are those of Dir, if it has been listed already.
	Entries []fs.DirEntry
	// Unsaved holds texts that stand in for those on disk, by their paths as PathOf spells them.
	Unsaved map[string]string
}

// Parse reads a SKILL.md from text. It never fails: faults are recorded in the Frontmatter. Set Dir
// on the result to give it files.
func Parse(path, source string) *Skill {
	document := &Document{Path: path, Source: source}
	front := parseFrontmatter(document)
	document.parseMarkdown(front.BodyStart)
	return &Skill{Document: document, Frontmatter: front}
}

// Load reads and parses the SKILL.md at path, following a link.
func Load(path string) (*Skill, error) {
	source, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	loaded := Parse(path, source)
	loaded.Dir = filepath.Dir(path)
	return loaded, nil
}

// Name returns the name in the frontmatter, or "".
func (s *Skill) Name() string { return s.Frontmatter.Text("name") }

// Description returns the description in the frontmatter, or "".
func (s *Skill) Description() string { return s.Frontmatter.Text("description") }

// ReadFile reads a file by its slash-separated path in the skill. It never leaves the skill's
// folder, by a link or otherwise.
func (s *Skill) ReadFile(name string) (*Document, error) {
	if s.Dir == "" {
		return nil, fs.ErrNotExist
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	source, err := readText(root.Stat, root.ReadFile, filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	document := &Document{Path: s.PathOf(name), Source: source}
	if unsaved, found := s.Unsaved[document.Path]; found && len(unsaved) <= MaxFileSize {
		document.Source = unsaved
	}
	if IsMarkdown(name) {
		document.parseMarkdown(0)
	}
	return document, nil
}

// PathOf spells the path of one of the skill's files the way its own Path is spelled.
func (s *Skill) PathOf(name string) string {
	return strings.TrimSuffix(s.Path, filepath.Base(s.Path)) + filepath.FromSlash(name)
}

// IsMarkdown reports whether a file's name says that it is Markdown.
func IsMarkdown(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".md" || extension == ".markdown" || extension == ".mdx"
}

// Cause strips the operation and the path from a file error, for a message that names the path itself.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// ReadText reads a regular file of at most MaxFileSize bytes, following a link.
func ReadText(path string) (string, error) { return readText(os.Stat, os.ReadFile, path) }

// readText looks before it opens, because opening a named pipe blocks.
func readText(stat func(string) (fs.FileInfo, error), read func(string) ([]byte, error), path string) (string, error) {
	info, err := stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	case info.Size() > MaxFileSize:
		return "", &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("larger than %d MB", MaxFileSize>>20)}
	}
	data, err := read(path)
	return util.BytesToReadOnlyString(data), err // nothing else holds the bytes, so they need no copy
}

// ReadTextIn is ReadText in a file system.
func ReadTextIn(files fs.FS, name string) (string, error) {
	stat := func(name string) (fs.FileInfo, error) { return fs.Stat(files, name) }
	read := func(name string) ([]byte, error) { return fs.ReadFile(files, name) }
	return readText(stat, read, name)
}
