package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skillforge/forge/recipe"
	"skillforge/forge/render"
	"skillforge/internal/lazy"
	"skillforge/internal/terminal"
)

// longestName is the limit of the model providers' APIs, which is below the protocol's.
const longestName = 64

var unfitForName = lazy.Compile(`[^A-Za-z0-9_-]`)

// help is what run.mjs --help prints. Unlike the recipe, it has the actions of custom.mjs, and it tells which
// flags this build of the skill has.
type help struct {
	Actions []action          `json:"actions"`
	Flags   map[string]string `json:"flags"`
	// Message says why the skill did not load.
	Message string `json:"message"`
}

type action struct {
	Name   string         `json:"name"`
	Does   string         `json:"does"`
	Params []recipe.Param `json:"params"`
	Fields []string       `json:"fields"`
}

// tool is one action of a skill.
type tool struct {
	name, folder string
	action       action
	// options are those of the skill's flags that the model may set for this action.
	options []option
	recipe  *recipe.Recipe
	// recorded is the action in the recipe, or nil for one that custom.mjs adds.
	recorded *recipe.Action
}

func loadRecipe(folder string) (*recipe.Recipe, error) {
	forged, err := recipe.Load(filepath.Join(folder, recipe.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s: only a skill that forge made has actions to serve", folder, recipe.FileName)
	}
	return forged, err
}

func (s *Server) toolsOf(ctx context.Context, one *served) (map[string]*tool, error) {
	forged, err := loadRecipe(one.folder)
	if err != nil {
		return nil, err
	}
	if s.options.BaseURL != "" && forged.BaseURL == "" {
		// Serving it would send its calls to the recorded site, while the person believes that they go to their own copy.
		return nil, fmt.Errorf("%s takes no --base-url, since it was not made with --any-host", one.folder)
	}
	ctx, cancel := context.WithTimeout(ctx, helpTimeout)
	defer cancel()
	var described help
	output, err := s.execute(ctx, one.folder, []string{"--help"})
	if err == nil {
		err = json.Unmarshal(output, &described)
	}
	if err == nil && len(described.Actions) == 0 {
		err = errors.New(described.Message)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not list its actions: %w", one.folder, err)
	}
	tools := map[string]*tool{}
	for _, listed := range described.Actions {
		t := &tool{
			name: toolName(one.name, listed.Name), folder: one.folder, action: listed,
			recipe: forged, recorded: forged.Action(listed.Name),
		}
		t.options = slices.DeleteFunc(slices.Clone(options), func(o option) bool {
			return described.Flags["--"+o.name] == "" || t.hasParam(o.name) || !o.suits(t)
		})
		if tools[t.name] == nil { // Of two actions with one name, the skill runs the first.
			tools[t.name] = t
		}
	}
	return tools, nil
}

// toolName joins the names with an underscore, which a skill's name never has. A name that must be changed to fit
// gets a hash, so that it stays distinct.
func toolName(skill, action string) string {
	name := skill + "_" + action
	if len(name) <= longestName && !unfitForName.MatchString(name) {
		return name
	}
	suffix := fmt.Sprintf("_%.4x", sha256.Sum256([]byte(name)))
	name = unfitForName.ReplaceAllString(name, "-")
	return name[:min(len(name), longestName-len(suffix))] + suffix
}

func (t *tool) hasParam(name string) bool {
	return slices.ContainsFunc(t.action.Params, func(param recipe.Param) bool { return param.Name == name })
}

// mayWrite holds for an action of custom.mjs too, since nothing is known of what it sends.
func (t *tool) mayWrite() bool { return t.recorded == nil || t.recorded.IsWrite() }

func (t *tool) mayRead() bool { return t.recorded == nil || !t.recorded.IsWrite() }

func (t *tool) mayList() bool {
	return t.recorded == nil || !t.recorded.IsWrite() && !t.recorded.Single
}

func (t *tool) describe() *sdk.Tool {
	description := []string{t.action.Does, "It works on " + strings.Join(t.recipe.Hosts, ", ") + "."}
	if when := t.recipe.Description.When; len(when) > 0 {
		description = append(description, "Use when: "+strings.Join(when, "; "))
	}
	if notWhen := t.recipe.Description.NotWhen; len(notWhen) > 0 {
		description = append(description, "Not when: "+strings.Join(notWhen, "; "))
	}
	var typed []recipe.Field
	if len(t.action.Fields) > 0 {
		description = append(description, "Each record has "+strings.Join(t.action.Fields, ", ")+".")
	}
	if t.recorded != nil {
		_, typed = render.Interface(t.recipe, t.recorded)
		if t.recorded.IsWrite() {
			description = append(description, "It changes the site, and sends nothing until the user has approved the request.")
		}
		description = append(description, t.recorded.Limits...)
	}
	return &sdk.Tool{
		Name: t.name, Title: t.recipe.Name + ": " + t.action.Name,
		Description: terminal.Text(strings.TrimSpace(strings.Join(description, "\n"))),
		InputSchema: t.inputSchema(), OutputSchema: outputSchema(t.action.Fields, typed),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: !t.mayWrite(), IdempotentHint: !t.mayWrite(), DestructiveHint: new(t.mayWrite()), OpenWorldHint: new(true),
		},
	}
}
