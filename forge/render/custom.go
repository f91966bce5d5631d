package render

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"skillforge/internal/lazy"
)

// CustomPath is the file in which a skill's author may add code of their own.
const CustomPath = "scripts/custom.mjs"

var exportedHook = lazy.Compile(`(?m)^export\s+(?:async\s+)?(?:function|const|let)\s+(request|record)\b`)

// helpersFor lists the modules beyond the kit that an author's own code may use. cli.mjs hands them to its actions.
func helpersFor(custom []byte) []string {
	if len(custom) == 0 {
		return nil
	}
	return []string{conversionModules["number"], conversionModules["text"]}
}

// customNotes says what an author's own code adds, for SKILL.md. The code is read, and never run.
func customNotes(source []byte) (notes []string) {
	for _, hook := range exportedHook.FindAllSubmatch(source, -1) {
		if string(hook[1]) == "request" {
			notes = append(notes, "It changes the requests before they are sent.")
		} else {
			notes = append(notes, "It changes or drops records, so they may have other fields than those above.")
		}
	}
	// Code that does not parse is reported by the skill's first run.
	if program, err := js.Parse(parse.NewInputBytes(source), js.Options{}); err == nil {
		js.Walk(actionFinder(func(note string) { notes = append(notes, note) }), program)
	}
	return notes
}

// actionFinder is told of each object that stands under the key "action" and has a name.
type actionFinder func(note string)

func (found actionFinder) Exit(js.INode) {}

func (found actionFinder) Enter(node js.INode) js.IVisitor {
	holder, isObject := node.(*js.ObjectExpr)
	if !isObject {
		return found
	}
	action := member(holder, "action")
	names := textsOf(member(action, "name"), "")
	if len(names) != 1 {
		return found
	}
	command := "node scripts/run.mjs " + names[0]
	for _, param := range textsOf(member(action, "params"), "name") {
		command += " --" + param + " " + strings.ToUpper(param)
	}
	note := "It adds the action `" + strings.ReplaceAll(command, "`", "") + "`."
	for _, does := range textsOf(member(action, "does"), "") {
		note += " " + sentence(does)
	}
	if fields := textsOf(member(action, "fields"), ""); len(fields) > 0 {
		note += " Its records have " + series(fields, "and") + "."
	}
	found(oneSpace(note))
	return found
}

// member is the value under a key of an object literal, or nil.
func member(object js.IExpr, key string) js.IExpr {
	if literal, isObject := object.(*js.ObjectExpr); isObject {
		for _, property := range literal.List {
			if property.Name != nil && strings.Trim(property.Name.String(), `"'`) == key {
				return property.Value
			}
		}
	}
	return nil
}

// textsOf reads a string, a list of strings, or those under a key in a list of objects.
func textsOf(expression js.IExpr, key string) (texts []string) {
	switch e := expression.(type) {
	case *js.LiteralExpr:
		if text, err := strconv.Unquote(`"` + strings.Trim(string(e.Data), `"'`) + `"`); err == nil && e.TokenType == js.StringToken {
			return []string{text}
		}
	case *js.ObjectExpr:
		return textsOf(member(e, key), "")
	case *js.ArrayExpr:
		for _, element := range e.List {
			texts = append(texts, textsOf(element.Value, key)...)
		}
	}
	return texts
}
