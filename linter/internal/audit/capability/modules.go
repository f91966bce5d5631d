package capability

import (
	_ "embed"
	"path"
	"slices"
	"sort"
	"strings"

	"skillforge/internal/lazy"
)

// assembly lowers modules of one language into one program, so that values are followed from file to file.
type assembly struct {
	*program
	language language
	// sites holds the site of each module, and bases where each starts in the program.
	sites []site
	bases []int
	size  int
}

func newAssembly(language language) *assembly {
	return &assembly{program: newProgram(), language: language}
}

// add lowers one module, and reports whether it parses.
func (a *assembly) add(s site, code string, local func(name string) string) bool {
	unit := module{key: s.file(), base: a.size, local: local}
	if a.language == python {
		a.lowerPython(unit, code)
	} else {
		var ok bool
		if s, code, ok = a.lowerScript(unit, s, code); !ok {
			return false
		}
	}
	a.sites, a.bases, a.size = append(a.sites, s), append(a.bases, a.size), a.size+len(code)+1
	return true
}

func (a *assembly) evaluate() {
	if len(a.sites) == 0 {
		return
	}
	whole := a.sites[0]
	whole.place = func(at int) location {
		i := max(sort.SearchInts(a.bases, at+1)-1, 0)
		return a.sites[i].place(max(at-a.bases[i], 0))
	}
	whole.evaluate(a.program, a.language)
}

func noLocalModules(string) string { return "" }

// fragment reads code that is not a file of its own: an example, a page's script, or a string that is run.
func (s site) fragment(language language, code string) {
	if a := newAssembly(language); a.add(s, code, noLocalModules) {
		a.evaluate()
	} else {
		s.unlessOneLiner(code, notJavaScript)
		s.scan(code)
	}
}

const notJavaScript = "does not parse as JavaScript or TypeScript" + onlySearched

// modulePaths lists the files that an import in a file may mean, likeliest first.
func modulePaths(language language, importer, name string) (paths []string) {
	folder := path.Dir(importer)
	if language == javaScript {
		if !strings.HasPrefix(name, ".") {
			return nil
		}
		// TypeScript imports x.ts as "x.js".
		stem := path.Join(folder, scriptEnding.ReplaceAllString(name, ""))
		paths = []string{path.Join(folder, name)}
		for _, ending := range []string{".ts", ".js", ".mjs", ".cjs", ".mts", ".tsx", ".jsx", "/index.ts", "/index.js"} {
			paths = append(paths, stem+ending)
		}
		return paths
	}
	dotted := strings.TrimLeft(name, ".")
	if dots := len(name) - len(dotted); dots > 0 {
		folder = path.Join(folder, strings.Repeat("../", dots-1))
	}
	// Scripts add these folders to Python's search path.
	for _, root := range []string{folder, path.Dir(folder), path.Join(folder, "lib"), "scripts", "src", "."} {
		stem := path.Join(root, strings.ReplaceAll(dotted, ".", "/"))
		paths = append(paths, stem+".py", stem+"/__init__.py")
	}
	return paths
}

var (
	scriptEnding = lazy.Compile(`\.[mc]?jsx?$`)

	//go:embed python_modules.txt
	pythonModuleList string
	pythonModules    = strings.Fields(pythonModuleList)
	nodeModules      = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
		dns domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
		string_decoder timers tls tty url util v8 vm wasi worker_threads zlib bun`)
	npmName = lazy.Compile(`^(?:npm:)?((?:@[\w.-]+/)?\w[\w.-]*)(?:[/@]|$)`)
)

// packageOf returns the package that holds an imported module, or "" if it is standard or relative.
func packageOf(language language, module string) string {
	if language == python {
		name, _, _ := strings.Cut(module, ".")
		if strings.HasPrefix(name, "_") || slices.Contains(pythonModules, name) {
			return ""
		}
		return name
	}
	if match := npmName.FindStringSubmatch(module); match != nil && !slices.Contains(nodeModules, match[1]) {
		return match[1]
	}
	return ""
}

// Import is a package that a script imports, beyond its language's standard library.
type Import struct {
	Name string
	// Offset is that of the name, or else of the statement.
	Offset int
}

// Imports lists what a Python, JavaScript or TypeScript file imports. It cannot tell a Python module of the skill's own.
func Imports(file, code string) (imports []Import) {
	a := newAssembly(extensions[path.Ext(file)])
	if a.language != python && a.language != javaScript || !a.add(newReader().whole(file, InScript), code, noLocalModules) {
		return nil
	}
	for _, module := range a.imports {
		if name := packageOf(a.language, module.text); name != "" {
			offset := a.sites[0].place(module.at).offset
			imports = append(imports, Import{name, offset + max(strings.Index(firstLine(code[offset:]), name), 0)})
		}
	}
	return imports
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
