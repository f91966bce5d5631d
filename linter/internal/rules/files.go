package rules

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/skill"
)

// maxFiles bounds how many of a skill's files are listed.
const maxFiles = 5000

// programs are the files of a skill, other than its Markdown, that rules read.
type programs struct {
	// scripts leave out the skill's tests, and the assets that it hands to others.
	scripts  []script
	envFiles []*skill.Document
}

type script struct {
	*skill.Document
	name string
}

var scriptExtensions = []string{
	".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".sh", ".bash", ".zsh", ".ps1", ".rb", ".pl", ".php", ".r", ".R",
}

func isScript(name string) bool { return slices.Contains(scriptExtensions, path.Ext(name)) }

// listFiles lists the skill's files, without those of skills nested in it. Names are slash-separated and relative to the skill.
func (c *check) listFiles() (names []string) {
	var list func(folder string)
	list = func(folder string) {
		entries := c.skill.Entries
		if folder != "" || entries == nil {
			entries, _ = os.ReadDir(filepath.Join(c.skill.Dir, folder)) // discovery reports a folder that cannot be listed
		}
		if folder != "" && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == skill.FileName }) {
			return
		}
		for _, entry := range entries {
			switch name := path.Join(folder, entry.Name()); {
			case len(names) >= maxFiles:
			case !entry.IsDir():
				names = append(names, name)
			case !skill.IsSkippedFolder(entry.Name()):
				list(name)
			}
		}
	}
	if c.skill.Dir != "" {
		list("")
	}
	return names
}

// exists reports whether a path, relative to the skill, leads to anything.
func (c *check) exists(name string) bool { return c.own.has(c.skill.Dir, name) }

// nameOf returns the path of one of the skill's documents, relative to the skill.
func (c *check) nameOf(document *skill.Document) string {
	return filepath.ToSlash(strings.TrimPrefix(document.Path, c.skill.PathOf("")))
}

// readMarkdown returns SKILL.md and the skill's Markdown files that it leads to, directly or not. To
// name a file or its folder is to lead to it, since an agent needs no link.
func (c *check) readMarkdown() []*skill.Document {
	found := []*skill.Document{c.skill.Document}
	unread := slices.DeleteFunc(slices.Clone(c.fileNames()), func(name string) bool {
		return !skill.IsMarkdown(name) || isTest(name) && !strings.Contains(c.skill.Source, name) ||
			name == filepath.Base(c.skill.Path)
	})
	for i := 0; i < len(found) && len(unread) > 0; i++ {
		unread = slices.DeleteFunc(unread, func(name string) bool {
			if !refersTo(found[i].Source, name) {
				return false
			}
			if document := c.read(name); document != nil {
				found = append(found, document)
			}
			return true
		})
	}
	return found
}

func refersTo(source, name string) bool {
	folder, base := path.Split(name)
	if strings.Contains(source, base) || url.PathEscape(base) != base && strings.Contains(source, url.PathEscape(base)) {
		return true
	}
	if folder == "" {
		return false
	}
	for at := range occurrences(source, folder) {
		if rest := source[at+len(folder):]; rest == "" || strings.IndexByte("`) \r\n*<{,", rest[0]) >= 0 {
			return true
		}
	}
	return false
}

// read returns one of the skill's files, or reports why it cannot and returns nil. A link that
// leaves the skill is not the skill's to check.
func (c *check) read(name string) *skill.Document {
	document, err := c.skill.ReadFile(name)
	if err == nil {
		return document
	}
	info, statErr := os.Lstat(filepath.Join(c.skill.Dir, name))
	if statErr == nil && info.Mode().IsRegular() && !errors.Is(err, fs.ErrNotExist) {
		finding := Unreadable(c.skill.PathOf(name), err)
		finding.Severity = Warning
		c.findings = append(c.findings, finding)
	}
	return nil
}

// joinMarkdown returns all of the skill's Markdown, in lower case.
func (c *check) joinMarkdown() string {
	var manual strings.Builder
	for _, document := range c.markdown() {
		manual.WriteString(strings.ToLower(document.Source))
	}
	return manual.String()
}

func (c *check) readPrograms() (found programs) {
	for _, name := range c.fileNames() {
		isProgram := isScript(name) && (!strings.Contains(name, "/") || strings.HasPrefix(name, "scripts/")) && !isTest(name)
		if !isProgram && path.Base(name) != ".env" {
			continue
		}
		switch document := c.read(name); {
		case document == nil:
		case isProgram:
			found.scripts = append(found.scripts, script{document, name})
		default:
			found.envFiles = append(found.envFiles, document)
		}
	}
	return found
}

func (c *check) scripts() []script { return c.programs().scripts }

// documents returns every file that a rule reads.
func (c *check) documents() []*skill.Document {
	all := slices.Concat(c.markdown(), c.programs().envFiles)
	for _, script := range c.scripts() {
		all = append(all, script.Document)
	}
	return all
}

func isTest(name string) bool {
	return containsAny("/"+name, "/test_", "_test.", ".test.", ".spec.", "/tests/", "/test/", "/__tests__/", "/conftest.")
}
