package browser

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"skillforge/internal/lazy"
	"skillforge/templates"
)

// pageModules are the runtime's own, each after those that it imports, so that a step
// means the same while recording as it will in the skill.
var pageModules = []string{"fault", "dom", "control", "target", "snapshot"}

var (
	importLine   = lazy.Compile(`(?m)^import \{[^}]*\} from "[^"]+";`)
	exportedName = lazy.Compile(`(?m)^export (?:async )?(?:function|const|class) (\w+)`)
)

// authoringModules build on pageModules, and go into no skill.
//
//go:embed *.mjs
var authoringModules embed.FS

// pageTools is an expression for everything that the page modules and the authoring modules export.
var pageTools = sync.OnceValue(func() string {
	var paths []string
	for _, name := range pageModules {
		paths = append(paths, "skill/scripts/lib/"+name+".mjs")
	}
	runtime, runtimeNames := joinModules(templates.Skill, paths...)
	authoring, authoringNames := joinModules(authoringModules, "elements.mjs", "pointing.mjs")
	return fmt.Sprintf("(() => {\n%s\n{\n%s\nreturn { %s, %s };\n}\n})()", runtime, authoring, runtimeNames, authoringNames)
})

// joinModules makes plain statements of modules, and lists what they export.
func joinModules(files fs.FS, paths ...string) (body, exports string) {
	var source strings.Builder
	for _, path := range paths {
		module, err := fs.ReadFile(files, path)
		if err != nil {
			panic(err)
		}
		source.Write(importLine.ReplaceAll(module, nil))
	}
	var names []string
	for _, match := range exportedName.FindAllStringSubmatch(source.String(), -1) {
		names = append(names, match[1])
	}
	return strings.ReplaceAll(source.String(), "\nexport ", "\n"), strings.Join(names, ", ")
}

func toolCall(name string, args ...any) (string, error) {
	data, err := json.Marshal(append([]any{}, args...))
	return fmt.Sprintf("(globalThis.forgeTools ??= %s).%s(...%s)", pageTools(), name, data), err
}

// Tool calls a function of the page modules, and decodes its result. It tries again while the page is navigating.
func (s *Session) Tool(ctx context.Context, result any, name string, args ...any) error {
	if name == "resetStorage" && s.guest != nil {
		// In a running browser the storage is the user's own, and may hold their login.
		return nil
	}
	expression, err := toolCall(name, args...)
	if err != nil {
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	for attempt := 0; ; attempt++ {
		value, err := s.evaluate(bounded, expression)
		switch {
		case err == nil && (result == nil || len(value) == 0):
			return nil
		case err == nil:
			return json.Unmarshal(value, result)
		case ctx.Err() == nil && bounded.Err() != nil:
			return errors.New("the page does not respond")
		case attempt == 10 || errors.Is(err, ErrClosed) || ctx.Err() != nil:
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}
