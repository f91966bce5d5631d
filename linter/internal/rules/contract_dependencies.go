package rules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/lazy"
	"skillforge/internal/skill"
	"skillforge/linter/internal/audit/capability"
)

var undeclaredDependency = &Rule{
	ID: "contract/undeclared-dependency", Severity: Warning, needs: ownFolder, check: checkDependencies,
	Summary: "A script imports a package that the skill never mentions.",
	Why: "The first run fails, and the agent guesses what to install. Python and JavaScript are checked. " +
		"The skill's Markdown, a manifest in or above its folder, or a script's inline metadata may declare it. " +
		"In a script that the skill never names, it is a note.",
	Help: "Name it in `compatibility`, or in requirements.txt or package.json.",
}

var (
	manifests = []string{"requirements.txt", "pyproject.toml", "setup.py", "Pipfile", "environment.yml", "package.json", "deno.json"}
	// distributions are the packages whose name does not hold that of the module they install.
	distributions = map[string]string{
		"PIL": "pillow", "bs4": "beautifulsoup", "cv2": "opencv", "sklearn": "scikit-learn", "skimage": "scikit-image",
		"fitz": "pymupdf", "Crypto": "pycryptodome", "googleapiclient": "google-api-python-client", "MySQLdb": "mysqlclient",
		"win32com": "pywin32", "mpl_toolkits": "matplotlib",
	}

	// An indented import is usually optional, so it counts only if the script exits without it.
	exitsWithout = lazy.Compile(`^\s*except \(?(?:ImportError|ModuleNotFoundError)[^\n]*\n` +
		`(?:[ \t]+.*\n){0,3}?[ \t]+(?:sys\.exit|exit|raise)\b`)
)

func checkDependencies(c *check) {
	seen := map[string]bool{}
	for _, script := range c.scripts() {
		for _, span := range importsOf(script) {
			name := script.Text(span)
			if !seen[name] && !c.isLocalModule(script, name) && !c.declares(script, name) {
				c.reportIn(script.Document, span, "%s is imported, but the skill never says that it is needed", quote(name)).
					noteIf(!strings.Contains(c.manual(), strings.ToLower(path.Base(script.name))))
			}
			seen[name] = true
		}
	}
}

// importsOf returns the names of the packages that a script cannot start without.
func importsOf(s script) (spans []skill.Span) {
	const longestHandler = 600
	for _, imported := range capability.Imports(s.name, s.Source) {
		number, _ := s.Position(imported.Offset)
		line := s.Line(number)
		isIndented := strings.TrimLeft(s.Text(line), " \t") != s.Text(line)
		isNeeded := !isIndented || exitsWithout.MatchString(s.Source[line.End:min(len(s.Source), line.End+longestHandler)])
		if isNeeded && !hasPlaceholder(imported.Name) && strings.HasPrefix(s.Source[imported.Offset:], imported.Name) {
			spans = append(spans, skill.Span{Start: imported.Offset, End: imported.Offset + len(imported.Name)})
		}
	}
	return spans
}

// isLocalModule reports whether a module is one of the skill's files, or may lie in a folder that the script adds to its path.
func (c *check) isLocalModule(s script, name string) bool {
	return strings.Contains(s.Source, "sys.path.") ||
		slices.ContainsFunc(c.fileNames(), func(file string) bool { return containsAny("/"+file, "/"+name+".py", "/"+name+"/") })
}

func (c *check) declares(s script, name string) bool {
	spellings := []string{strings.ToLower(name), strings.ToLower(strings.ReplaceAll(name, "_", "-"))}
	if distribution, ok := distributions[name]; ok {
		spellings = append(spellings, distribution)
	}
	names := func(text string) bool { return containsAny(strings.ToLower(text), spellings...) }
	_, inline, _ := strings.Cut(s.Source, "# /// script")
	inline, _, _ = strings.Cut(inline, "# ///")
	if containsAny(c.manual(), spellings...) || names(inline) {
		return true
	}
	// A script that says what to install leaves nothing to guess.
	const radius = 80
	for at := range occurrences(s.Source, " install ") {
		if names(s.Text(around(s.Source, at, radius))) {
			return true
		}
	}
	return slices.ContainsFunc(c.manifestPaths(), func(manifest string) bool {
		content, err := skill.ReadText(manifest)
		return err == nil && names(content)
	})
}

// manifestPaths returns where packages may be declared: anywhere in the skill, and in the folders above it.
func (c *check) manifestPaths() (paths []string) {
	for _, file := range c.fileNames() {
		if base := path.Base(file); slices.Contains(manifests, base) || strings.HasPrefix(base, "requirements") {
			paths = append(paths, filepath.Join(c.skill.Dir, file))
		}
	}
	for _, above := range c.placement().above {
		for _, manifest := range manifests {
			paths = append(paths, filepath.Join(above, manifest))
		}
	}
	return paths
}
