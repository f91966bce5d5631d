package capability

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// soleExpansion returns the variable that is all of a word, in quotes or not, or nil.
func soleExpansion(word *syntax.Word) *syntax.ParamExp {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) != 1 {
		return nil
	}
	if expansion, ok := parts[0].(*syntax.ParamExp); ok && expansion.Param != nil {
		return expansion
	}
	return nil
}

// isWholeArray recognises ${NAME[@]}, which stands for as many words as the array has items.
func isWholeArray(expansion *syntax.ParamExp) bool {
	index, ok := expansion.Index.(*syntax.Word)
	return ok && index.Lit() == "@"
}

func (r *shellReader) word(word *syntax.Word) value {
	if word == nil {
		return literal("")
	}
	return r.observe(r.parts(word.Parts, false), offsetOf(word))
}

func (r *shellReader) parts(parts []syntax.WordPart, quoted bool) value {
	r.depth++
	defer func() { r.depth-- }()
	out := literal("")
	for _, part := range parts {
		if !r.spend(r.depth) {
			return value{}
		}
		out = out.then(r.part(part, quoted))
	}
	return out
}

func (r *shellReader) part(part syntax.WordPart, quoted bool) value {
	switch part := part.(type) {
	case *syntax.Lit:
		if quoted {
			return literal(quotedEscape.ReplaceAllString(part.Value, "$1"))
		}
		return literal(shellEscape.ReplaceAllString(part.Value, "$1"))
	case *syntax.SglQuoted:
		if part.Dollar {
			return literal(unescape(part.Value))
		}
		return literal(part.Value)
	case *syntax.DblQuoted:
		return r.parts(part.Parts, true)
	case *syntax.ParamExp:
		return r.parameter(part)
	case *syntax.CmdSubst:
		// A change of folder ends with the substitution.
		folder := r.folder
		defer func() { r.folder = folder }()
		return r.statements(part.Stmts)
	case *syntax.ProcSubst:
		return value{taint: r.statements(part.Stmts).taint}
	}
	return value{taint: r.children(part, value{}).taint}
}

func (r *shellReader) parameter(expansion *syntax.ParamExp) value {
	if expansion.Param == nil {
		return value{taint: r.children(expansion, value{}).taint}
	}
	name := expansion.Param.Value
	known, assigned := r.variables[name]
	switch {
	case assigned:
	case name == "HOME":
		known = literal("~")
	case name == "PWD":
		known = r.workingFolder()
	case name == "IFS":
		known = literal(" ")
	case name == strings.ToUpper(name) && variableName.MatchString(name), credentialName.MatchString(name):
		known.taint = r.readsVariable(name, offsetOf(expansion))
	}
	switch operation := expansion.Exp; {
	case operation != nil && !expansion.Excl && (operation.Op == syntax.DefaultUnsetOrNull || operation.Op == syntax.AssignUnsetOrNull):
		if fallback := r.word(operation.Word); fallback.text() != "" {
			known = known.or(fallback)
		}
		if operation.Op == syntax.AssignUnsetOrNull {
			r.variables[name] = known
		}
	case expansion.Excl && expansion.Index == nil:
		// In ${!name}, the value is itself the name of a variable.
		var named taint
		for _, name := range known.options() {
			named = named.with(r.readsVariable(name, offsetOf(expansion)))
		}
		return value{taint: named}
	case operation != nil || expansion.Repl != nil || expansion.Slice != nil || expansion.Excl || expansion.Length:
		return value{taint: known.with(r.children(expansion, value{}).taint)}
	case expansion.Index != nil:
		// An array's items are its possible texts already.
		known.taint = known.with(r.children(expansion, value{}).taint)
	}
	return known
}
