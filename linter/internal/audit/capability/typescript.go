package capability

import (
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"skillforge/internal/skill"
)

// maxNestingSigns bounds how deep esbuild may recurse, since running out of stack cannot be recovered from.
const maxNestingSigns = 40_000

func isTypeScript(file string) bool { return strings.Contains(path.Ext(file), "ts") }

// lowerScript lowers JavaScript as it stands, and anything with types or JSX once they are stripped.
// It returns the site and the text that the program's offsets are in.
func (a *assembly) lowerScript(unit module, s site, code string) (site, string, bool) {
	// Some TypeScript also parses as JavaScript, and means something else there: f<T>(x) is a comparison.
	if !isTypeScript(s.file()) && a.lowerJavaScript(unit, code) {
		return s, code, true
	}
	if nestingSigns(code) > maxNestingSigns {
		return s, code, false
	}
	for _, loader := range []api.Loader{api.LoaderTS, api.LoaderTSX} {
		options := api.TransformOptions{Loader: loader, LogLevel: api.LogLevelSilent, Charset: api.CharsetASCII, LogLimit: 1}
		options.Sourcemap, options.SourcesContent = api.SourceMapExternal, api.SourcesContentExclude
		options.TsconfigRaw = `{"compilerOptions": {"verbatimModuleSyntax": true}}` // An import that is not used is still listed.
		if stripped := api.Transform(code, options); stripped.Errors == nil {
			plain := string(stripped.Code)
			return s.mapped(originalOffsets(code, plain, stripped.Map)), plain, a.lowerJavaScript(unit, plain)
		}
	}
	return s, code, false
}

// nestingSigns is the most that can be open at once: the brackets, and the operators and words of one statement.
func nestingSigns(code string) (most int) {
	// A bracket or an arrow may open a scope, and esbuild's time grows with the square of those.
	const scopeWeight = maxNestingSigns / maxDepth
	opened := []int{0}
	current := 0
	for i := range len(code) {
		switch c := code[i]; {
		case c == '(' || c == '[' || c == '{':
			current += scopeWeight
			opened = append(opened, current)
		case (c == ')' || c == ']' || c == '}') && len(opened) > 1:
			current, opened = opened[len(opened)-1]-scopeWeight, opened[:len(opened)-1]
		case c == ';':
			current = opened[len(opened)-1]
		case strings.HasPrefix(code[i:], "=>"):
			current += scopeWeight / 2
		case !isNameByte(c) && (c != ' ' || i > 0 && isNameByte(code[i-1])):
			current++
		}
		most = max(most, current)
	}
	return most
}

// originalOffsets translates offsets in stripped code to the code as written. The map is only parsed when one is needed.
func originalOffsets(original, stripped string, sourceMap []byte) func(int) int {
	consumer := sync.OnceValues(func() (*sourcemap.Consumer, error) { return sourcemap.Parse("", sourceMap) })
	from, to := &skill.Document{Source: stripped}, &skill.Document{Source: original}
	return func(offset int) int {
		mappings, err := consumer()
		if err != nil {
			return 0
		}
		line, column := from.Position(min(offset, len(stripped)))
		_, _, line, column, _ = mappings.Source(line, column-1)
		return to.Offset(line, column+1)
	}
}
