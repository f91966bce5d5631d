package rules

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"skillforge/internal/skill"
)

var undeclaredDependency = &Rule{
	ID: "contract/undeclared-dependency", Severity: Warning,
	Summary: "A script imports a package that the skill never mentions.",
	Why:     "The first run fails, and the agent guesses what to install. Python and JavaScript are checked. The skill's Markdown, a manifest or a script's inline metadata may declare it.",
	Help:    "Name it in `compatibility`, or in requirements.txt or package.json.",
}

var (
	//go:embed python_modules.txt
	pythonModules string

	nodeModules = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events
		fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty url
		util v8 vm wasi worker_threads zlib bun`)
	manifests = []string{"requirements.txt", "pyproject.toml", "setup.py", "Pipfile", "environment.yml", "package.json", "deno.json"}
	// distributions are the packages whose name does not hold that of the module they install.
	distributions = map[string]string{
		"PIL": "pillow", "bs4": "beautifulsoup", "cv2": "opencv", "sklearn": "scikit-learn", "skimage": "scikit-image", "fitz": "pymupdf",
		"Crypto": "pycryptodome", "googleapiclient": "google-api-python-client", "MySQLdb": "mysqlclient", "win32com": "pywin32", "mpl_toolkits": "matplotlib",
	}

	// Only an import at the margin counts: an indented one is usually optional.
	pythonImport     = pattern(`(?m)^(?:import (\w+)[\w., ]*(?:#.*)?\r?$|from (\w+)[\w.]* import )`)
	javaScriptImport = pattern(`(?m)^(?:import\s+|(?:import|export|\})[^'"\n]*\bfrom\s+|(?:const|let|var) [^'"\n]*\brequire\()['"]((?:@[\w.-]+/)?\w[\w.-]*)[/'"]`)
)

func (c *check) checkDependencies() {
	seen := map[string]bool{}
	for _, script := range c.scripts() {
		for _, span := range importsOf(script) {
			name := script.Text(span)
			if !seen[name] && !c.isLocalModule(name) && !c.declares(script, name) {
				c.reportIn(script.Document, undeclaredDependency, span, "%s is imported, but the skill never says that it is needed", quote(name))
			}
			seen[name] = true
		}
	}
}

// importsOf returns the names of the packages that a script imports, beyond the standard library.
func importsOf(s script) []skill.Span {
	var matches [][]int
	standard := nodeModules
	switch path.Ext(s.name) {
	case ".py":
		matches, standard = pythonImport().FindAllStringSubmatchIndex(s.Source, -1), strings.Fields(pythonModules)
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		matches = javaScriptImport().FindAllStringSubmatchIndex(s.Source, -1)
	}
	var spans []skill.Span
	for _, match := range matches {
		span := skill.Span{Start: slices.Max(match[2:]), End: slices.Max(match[2:])}
		span.Start = match[slices.Index(match[2:], span.End)+1]
		inDocstring := strings.Count(s.Source[:span.Start], `"""`)%2 == 1
		if name := s.Text(span); !slices.Contains(standard, name) && name[0] != '_' && !inDocstring && !strings.HasPrefix(s.Source[match[0]:], "import type ") {
			spans = append(spans, span)
		}
	}
	return spans
}

func (c *check) isLocalModule(name string) bool {
	return slices.ContainsFunc(c.fileNames(), func(file string) bool { return containsAny("/"+file, "/"+name+".py", "/"+name+"/") })
}

func (c *check) declares(s script, name string) bool {
	spellings := []string{strings.ToLower(name), strings.ToLower(strings.ReplaceAll(name, "_", "-"))}
	if distribution, ok := distributions[name]; ok {
		spellings = append(spellings, distribution)
	}
	_, inline, _ := strings.Cut(s.Source, "# /// script")
	inline, _, _ = strings.Cut(inline, "# ///")
	if containsAny(c.manual(), spellings...) || containsAny(strings.ToLower(inline), spellings...) {
		return true
	}
	return slices.ContainsFunc(c.fileNames(), func(file string) bool {
		if !slices.Contains(manifests, path.Base(file)) {
			return false
		}
		manifest, err := c.skill.ReadFile(file)
		return err == nil && containsAny(strings.ToLower(manifest.Source), spellings...)
	})
}
