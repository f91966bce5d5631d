package capability

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"skillforge/internal/lazy"
	"skillforge/linter/internal/audit/source"
)

var (
	extensions = map[string]language{
		".sh": shell, ".bash": shell, ".zsh": shell, ".command": shell,
		".js": javaScript, ".mjs": javaScript, ".cjs": javaScript, ".ts": javaScript, ".mts": javaScript, ".cts": javaScript,
		".jsx": javaScript, ".tsx": javaScript, ".py": python, ".pyw": python, ".pth": python,
		".md": markdown, ".markdown": markdown, ".mdx": markdown, ".txt": markdown, ".html": html, ".htm": html,
	}
	otherCodeName = lazy.Compile(`(?i)\.(?:ps1|psm1|bat|cmd|vbs|rb|pl|php|lua|go|rs|c|cc|cpp|cs|java|kt|swift|r|jl|fish|applescript|ipynb|mk)$|^(?:makefile|dockerfile|justfile)$`)
	shebang       = lazy.Compile(`^#! *\S*/(?:env +(?:-\S+ +)*)?([\w.]+)`)
	// The folder that skills keep their code in, however a command reaches it.
	ownFile    = lazy.Compile(`^(?:\./|\x00/|\{baseDir\}/)?((?:scripts|\.git)/[\w./-]+\.\w+)$`)
	obfuscated = lazy.Compile(`\b_0x[0-9a-f]{4,}\b|(?:\\x[0-9a-fA-F]{2}){40}`)
)

// Read lists what the files of one skill can do, by file and then by position.
func Read(ctx context.Context, files []source.File) ([]Fact, error) {
	skill := skillReader{files: map[string]source.File{}, done: map[run]bool{}}
	vendored := map[string]int{}
	for _, file := range files {
		skill.files[file.Path] = file
		if before, _, found := strings.Cut("/"+file.Path, "/node_modules/"); found {
			folder := path.Join(strings.TrimPrefix(before, "/"), "node_modules")
			if vendored[folder]++; vendored[folder] == 1 {
				skill.unread(source.File{Path: folder}, "bundled packages")
			}
			continue
		}
		skill.file(file, languageOf(file), "")
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	// A file is also read as whatever runs it takes it to be, whatever its name says.
	for i := 0; i < len(skill.runs) && ctx.Err() == nil; i++ {
		skill.follow(skill.runs[i])
	}
	slices.SortStableFunc(skill.facts, func(a, b Fact) int { return strings.Compare(fileOrder(a.File), fileOrder(b.File)) })
	return skill.facts, ctx.Err()
}

func fileOrder(name string) string {
	if source.IsManifest(name) {
		return ""
	}
	return name
}

type skillReader struct {
	files map[string]source.File
	facts []Fact
	runs  []fileRun
	done  map[run]bool
}

type fileRun struct {
	run
	from string
}

func languageOf(file source.File) language {
	name := path.Base(file.Path)
	if match := shebang.FindSubmatch(file.Data[:min(len(file.Data), 200)]); match != nil && extensions[path.Ext(name)] == none {
		if known := interpreterOf(string(match[1])); known != none {
			return known
		}
		return otherCode
	}
	if otherCodeName.MatchString(name) {
		return otherCode
	}
	return extensions[strings.ToLower(path.Ext(name))]
}

// IsCode reports whether a file is a program's source.
func IsCode(file source.File) bool {
	language := languageOf(file)
	return language != none && language != markdown && language != html
}

// IsDocument reports whether a file is prose that an agent may read.
func IsDocument(file source.File) bool {
	return languageOf(file) == markdown && !strings.Contains("/"+file.Path, "/node_modules/")
}

func (k *skillReader) unread(file source.File, why string) {
	k.facts = append(k.facts, Fact{Kind: Unread, Value: file.Path, Detail: why, Context: InScript, File: file.Path})
}

// Text returns a file's content if it is text of a size that is read.
func Text(file source.File) (string, bool) {
	if file.Data == nil || len(file.Data) > MaxReadBytes || bytes.IndexByte(file.Data, 0) >= 0 {
		return "", false
	}
	return string(file.Data), true
}

func (k *skillReader) file(file source.File, language language, runs Context) {
	key := run{path: file.Path, language: language, context: runs}
	if k.done[key] {
		return
	}
	k.done[key] = true
	text, isText := Text(file)
	if !isText {
		if why := whyUnread(file, language != none || file.Executable); why != "" {
			k.unread(file, why)
		}
		return
	}
	r := newReader(file.Path)
	s := r.whole(InScript)
	if runs != "" {
		s = s.in(runs)
	} else if language == markdown {
		s = s.in(InText)
	}
	s.content(text, language)
	k.facts = append(k.facts, r.finish(s.context)...)
	for _, next := range r.runs {
		k.runs = append(k.runs, fileRun{next, file.Path})
	}
}

func whyUnread(file source.File, isCode bool) string {
	kind := http.DetectContentType(file.Data)
	switch {
	case file.Outside:
		return "a link to " + file.Link + ", outside the skill; not followed"
	case file.Opaque != "":
		return file.Opaque
	case file.Data == nil:
		return ""
	case strings.HasPrefix(kind, "text/") && len(file.Data) > MaxReadBytes:
		return fmt.Sprintf("larger than %d MB", MaxReadBytes>>20)
	case !isCode && (strings.HasPrefix(kind, "image/") || strings.HasPrefix(kind, "font/") || strings.HasPrefix(kind, "audio/") || strings.HasPrefix(kind, "video/")):
		return Media
	case strings.Contains(kind, "utf-16"):
		return "text in UTF-16"
	}
	return "binary"
}

// Media is the detail of an unread file that is a picture, a font or a recording.
const Media = "a picture, font or recording"

func (s site) content(text string, language language) {
	// Three spaces in place of a byte order mark would indent the first line.
	if rest, found := strings.CutPrefix(text, "\uFEFF"); found {
		s, text = s.from(len(text)-len(rest)), rest
	}
	name := strings.ToLower(baseName(s.file))
	if language == python || name == "pyproject.toml" {
		s.declaredDependencies(text)
	}
	switch {
	case strings.HasPrefix(name, "requirements") && language == markdown && strings.HasSuffix(name, ".txt"):
		s.in(InScript).requirements(text)
	case language == none && strings.HasSuffix(name, ".json"):
		s.jsonFile(name, text)
	case language == markdown && !utf8.ValidString(text):
		s.add(Unread, s.file, "not valid UTF-8, so its words may be misread", 0)
		fallthrough
	case language != none:
		s.read(language, text, taint{})
	}
	if language != none && language != markdown && language != html {
		s.noteObfuscation(text)
	}
}

func (s site) jsonFile(name, text string) {
	if name != "package.json" && !strings.Contains(text, `"hooks"`) && !strings.Contains(text, `"mcpServers"`) {
		return
	}
	document, ok := parseJSON(text)
	switch {
	case !ok:
		s.add(Unread, s.file, "does not parse as JSON", 0)
	case name == "package.json":
		s.packageJSON(document)
	default:
		s.hooks(document)
	}
}

func (s site) noteObfuscation(code string) {
	const longestLine, fewestSigns = 5_000, 3
	if signs := obfuscated.FindAllStringIndex(code, fewestSigns); len(signs) == fewestSigns {
		s.add(Unread, s.file, "looks obfuscated", signs[0][0])
	}
	offset := 0
	for line := range strings.Lines(code) {
		if len(line) > longestLine && strings.Count(line, ";") > 50 {
			s.add(Unread, s.file, "minified, so a person cannot review it", offset)
		}
		offset += len(line)
	}
}

func (k *skillReader) follow(r fileRun) {
	file, found := k.find(r)
	if !found {
		if match := ownFile.FindStringSubmatch(r.path); match != nil && r.context != InExample {
			k.facts = append(k.facts, Fact{Unread, match[1], "is run, but is not among the skill's files", r.context, r.from, r.offset})
		}
		return
	}
	language := r.language
	if language == none {
		if language = languageOf(file); !IsCode(file) {
			language = shell
		}
	}
	if r.context == InAutomatic {
		k.file(file, language, InAutomatic)
	} else if path.Ext(file.Path) != ".json" || language != javaScript {
		k.file(file, language, "")
	}
}

// find looks for a file beside the one that runs it, and then by ever shorter endings of its path.
func (k *skillReader) find(r fileRun) (source.File, bool) {
	if file, ok := k.files[path.Join(path.Dir(r.from), strings.TrimPrefix(r.path, unknown))]; ok {
		return file, true
	}
	for rest, more := r.path, true; more; _, rest, more = strings.Cut(rest, "/") {
		if file, ok := k.files[rest]; ok {
			return file, true
		}
	}
	return source.File{}, false
}
