package render

import (
	"fmt"
	"strings"

	"skillforge/forge/recipe"
)

// extractorView is what the extractor's template lays out. Its strings are JavaScript.
type extractorView struct {
	Action, PageURL, Lookups, Follow, Before string
	Request, Read                            function
}

type function struct{ Parameters, Body string }

func newFunction(statements []string, names ...string) function {
	body := strings.Join(statements, "\n")
	return function{parameters(body, names...), indent(body)}
}

// Extractor writes the module for one action of a checked recipe.
func Extractor(r *recipe.Recipe, a *recipe.Action) (string, error) {
	c := compiler{a}
	view := extractorView{Action: c.descriptor(r)}
	if a.Follows != nil {
		view.Follow = followArgs(a.Follows)
		return view.source()
	}
	if a.Visit.URL != "" {
		view.PageURL = arrow(c.address(a.Visit.URL), "args", "kit")
	}
	view.Lookups, view.Before = c.lookups(), c.before()
	view.Request = newFunction(c.requestStatements(), "args", "cursor", "kit")
	if !a.IsWrite() {
		view.Read = newFunction(c.readStatements(), "response", "args", "cursor", "kit")
	}
	return view.source()
}

func (v extractorView) source() (string, error) {
	source, err := execute("scripts/extractors/action.mjs.tmpl", v)
	return withFewestEscapes(source), err
}

func arrow(code string, names ...string) string {
	if strings.HasPrefix(code, "{") {
		code = "(" + code + ")"
	}
	return "(" + parameters(code, names...) + ") => " + code
}

func followArgs(chain *recipe.Chain) string {
	var o object
	for _, arg := range chain.Args {
		code := access("record", arg.Field, false)
		if arg.Pattern != "" {
			code = fmt.Sprintf("kit.fromLink(%s, %s)", code, quote(arg.Pattern))
		}
		o.add(arg.Param, code)
	}
	return arrow(o.String(), "record", "kit")
}
