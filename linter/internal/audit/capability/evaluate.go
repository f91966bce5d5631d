package capability

import (
	"strings"

	"skillforge/internal/lazy"
)

// evaluator works out what each expression of a program may be, once.
type evaluator struct {
	site
	*program
	language  language
	values    map[*expression]value
	variables map[string]value
	depth     int
	// used records the powers whose use was recognised.
	used map[Kind]bool
}

const environment = "os.environ"

var (
	globalObject = lazy.Compile(`^(?:node:|(?:globalThis|global|window|self|builtins|__builtins__)\.)`)
	refSpellings = strings.NewReplacer("process.env", environment, "Bun.env", environment, "Deno.env", environment,
		"/promises", "", ".promises", "", ".default", "", "node-fetch", "fetch")
	formatField = lazy.Compile(`%[sdr]|\{\w*\}`)
)

func library(name string) value {
	const longestName = 200
	if len(name) > longestName {
		return value{}
	}
	return value{ref: refSpellings.Replace(globalObject.ReplaceAllString(name, ""))}
}

func (s site) evaluate(p *program, language language) {
	p.link()
	e := &evaluator{site: s, program: p, language: language, values: map[*expression]value{}, variables: map[string]value{}, used: map[Kind]bool{}}
	for _, root := range p.roots {
		e.value(root)
	}
	for _, call := range p.calls {
		e.value(call)
	}
	for _, module := range p.imports {
		e.imported(module)
	}
	s.gaveUp = s.gaveUp || p.tooDeep
}

func (e *evaluator) value(x *expression) value {
	if known, ok := e.values[x]; ok {
		return known
	}
	e.depth++
	defer func() { e.depth-- }()
	if !e.spend(e.depth) {
		return value{}
	}
	e.values[x] = value{} // What a cycle sees.
	e.values[x] = e.compute(x)
	return e.values[x]
}

func (e *evaluator) variable(key string) value {
	if known, ok := e.variables[key]; ok {
		return known
	}
	e.variables[key] = value{}
	for _, bound := range e.bindings[key] {
		e.variables[key] = e.variables[key].or(e.value(bound))
	}
	return e.variables[key]
}

func (e *evaluator) compute(x *expression) (out value) {
	switch x.op {
	case opText:
		return e.observe(literal(x.text), x.at)
	case opName:
		return e.variable(x.text)
	case opPiece:
		return literal(x.text)
	case opLibrary:
		return library(x.text)
	case opMember:
		return e.member(x, e.value(x.operands[0]), x.text)
	case opIndex:
		return e.index(x)
	case opCall:
		return e.callValue(x)
	case opJoin:
		return e.observe(e.joined(x.operands, ""), x.at)
	case opList:
		return e.joined(x.operands, itemEnd)
	case opPair:
		return e.value(x.operands[0])
	case opElement:
		return e.content(x.operands[0]).element()
	case opFunction:
		return value{}
	}
	for _, operand := range x.operands {
		if x.op == opChoice {
			out = out.or(e.value(operand))
		} else {
			out.taint = out.with(e.value(operand).taint)
			if e.value(operand).ref == environment && x.op != opTest {
				out.secret = WholeEnvironment
			}
		}
	}
	if x.op == opTest {
		return value{}
	}
	return out
}

// content is a value that is used whole, which for the environment means all of it.
func (e *evaluator) content(x *expression) value {
	v := e.value(x)
	if v.ref == environment {
		v.secret = WholeEnvironment
	}
	if v.secret == WholeEnvironment {
		e.add(Environment, WholeEnvironment, "", x.at)
	}
	return v
}

func (e *evaluator) joined(parts []*expression, after string) value {
	out := literal("")
	for _, part := range parts {
		v := e.value(part)
		if after != "" {
			v = v.mapped(func(text string) string { return strings.TrimSuffix(text, after) }).then(literal(after))
		}
		e.steps += len(out.text()) * len(out.texts) / 1024
		if !e.spend(0) {
			return value{}
		}
		out = out.then(v)
	}
	return out
}

func (e *evaluator) index(x *expression) value {
	object, key := e.value(x.operands[0]), e.value(x.operands[1])
	if object.ref == environment {
		return e.environmentVariable(key, x.at)
	}
	if variableName.MatchString(key.text()) {
		return e.member(x, object, key.text())
	}
	return e.part(object.element())
}

func (e *evaluator) environmentVariable(name value, at int) value {
	for _, text := range name.options() {
		e.readsVariable(text, at)
	}
	if name.text() == "HOME" || name.text() == "USERPROFILE" {
		return literal("~")
	}
	return value{}
}

// part is one piece of a value, which is no longer the whole environment.
func (e *evaluator) part(v value) value {
	if v.secret == WholeEnvironment {
		v.secret = ""
	}
	return v
}

var environmentMethods = wordSet("get pop setdefault copy items values keys update toObject")

func (e *evaluator) member(x *expression, object value, name string) value {
	if gateText.MatchString(name) {
		e.add(Gate, "", "", x.at)
	}
	if object.ref == environment && !environmentMethods[name] {
		return e.environmentVariable(literal(name), x.at)
	}
	if key := memberKey(x); e.bindings[key] != nil {
		return e.variable(key)
	}
	if field := e.field(x.operands[0], name); field != nil {
		return e.value(field)
	}
	out := value{taint: e.part(object).taint}
	if object.ref != "" {
		out.ref = library(object.ref + "." + name).ref
	}
	switch out.ref {
	case "sys.executable":
		return literal("python")
	case "process.execPath":
		return literal("node")
	}
	return out
}

// field finds a property in an object literal, or in one that a variable holds.
func (e *evaluator) field(object *expression, name string) *expression {
	if object.op == opName && len(e.bindings[object.text]) > 0 {
		object = e.bindings[object.text][0]
	}
	if object.op == opChoice && len(object.operands) == 1 {
		object = object.operands[0]
	}
	if object.op == opPair && object.text == name {
		return object
	}
	if object.op != opObject {
		return nil
	}
	e.steps += len(object.operands) / 16
	for _, pair := range object.operands {
		if pair.op == opPair && pair.text == name {
			return pair
		}
	}
	return nil
}

// option finds a keyword argument, or a property of an options object, by any of its names.
func (e *evaluator) option(args []*expression, names ...string) (v value) {
	for _, arg := range args {
		for _, name := range names {
			if field := e.field(arg, name); field != nil {
				v = v.or(e.value(field))
			}
		}
	}
	return v
}

// method works out the string methods that build addresses, paths and commands.
func (e *evaluator) method(receiver value, name string, args []value) (value, bool) {
	first := append(args, value{})[0]
	switch {
	case name == "join" && len(args) == 1 && strings.HasSuffix(first.text(), itemEnd):
		receiver, first = first, receiver // Python calls it on the separator.
		fallthrough
	case name == "join" && strings.HasSuffix(receiver.text(), itemEnd):
		return receiver.mapped(func(text string) string {
			if len(text)*len(first.text()) > maxTextBytes {
				return unknown
			}
			return strings.Join(items(text), first.text())
		}), true
	case name == "split" && receiver.texts != nil && (len(args) == 0 || first.text() == " "):
		return receiver.mapped(splitWords), true
	case name == "format" && receiver.texts != nil:
		return receiver.mapped(func(text string) string { return formatField.ReplaceAllString(text, unknown) }), true
	case name == "joinpath":
		return receiver.then(literal("/")).then(first), true
	case keepsText[name] && receiver.texts != nil:
		return receiver, true
	}
	return value{}, false
}

func splitWords(text string) string { return strings.Join(strings.Fields(text), itemEnd) + itemEnd }

var keepsText = wordSet("strip rstrip lstrip trim toString expanduser resolve absolute encode decode")
