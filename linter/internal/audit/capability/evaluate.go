package capability

import (
	"cmp"
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

// evaluator works out what each expression of a program may be, once.
type evaluator struct {
	site
	*program
	language  language
	values    map[*expression]*value
	variables map[string]*value
	// earlier is the reading before this one, and metCycle says whether this one had to ask it for a value.
	earlier  *evaluator
	metCycle bool
	depth    int
	// used records the powers whose use was recognised.
	used map[Kind]bool
	// packages holds the imported ones by name, and clients what is done with each.
	packages map[string]bool
	clients  map[string]*serviceClient
	// sockets gives the host that each file connects a socket to, and shells where shells are started with nothing to run.
	sockets map[string]string
	shells  []int
}

// The refs of the environment, and of a fixed text that is split into its letters.
const (
	environment = "os.environ"
	letters     = "@letters"
)

var (
	globalObjects = strings.Fields("node: globalThis. global. window. self. builtins. __builtins__.")
	refSpellings  = strings.NewReplacer("process.env", environment, "Bun.env", environment, "Deno.env", environment,
		"/promises", "", ".promises", "", ".default", "", "node-fetch", "fetch")
	formatField = lazy.Compile(`%[sdr]|\{\w*\}`)
)

var constants = wordSet("None False undefined NaN")

func library(name string) value {
	const longestName = 200
	// A variable that starts as None or 0 is still whatever it is given later.
	if len(name) > longestName || name == "" || constants[name] || name[0] >= '0' && name[0] <= '9' {
		return value{}
	}
	for _, prefix := range globalObjects {
		name = strings.TrimPrefix(name, prefix)
	}
	return value{ref: refSpellings.Replace(name)}
}

// evaluate notes what a program does. Values can depend on themselves, as when a function's result decides
// its next argument. If one does, the program is read again with the first reading's values for those.
func (s site) evaluate(p *program, language language) {
	p.link()
	factsBefore := len(s.facts)
	first := s.evaluation(p, language, &evaluator{})
	if first.metCycle && !s.gaveUp {
		s.forgetFrom(factsBefore)
		s.evaluation(p, language, first)
	}
	s.gaveUp = s.gaveUp || p.tooDeep
}

func (s site) evaluation(p *program, language language, earlier *evaluator) *evaluator {
	e := &evaluator{
		site: s, program: p, language: language, earlier: earlier, used: map[Kind]bool{}, sockets: map[string]string{},
		values: map[*expression]*value{}, variables: map[string]*value{},
		packages: map[string]bool{}, clients: map[string]*serviceClient{},
	}
	for _, module := range p.imports {
		e.packages[packageOf(language, module.text)] = true
	}
	for _, x := range slices.Concat(p.roots, p.calls) {
		e.value(x)
	}
	for _, module := range p.imports {
		e.noteImport(module)
	}
	for _, at := range e.shells {
		if host := e.sockets[e.place(at).file]; host != "" {
			e.add(RemoteShell, host, "", at)
		}
	}
	return e
}

// once computes the value for a key the first time that it is asked for. While that is under way, the entry is nil.
func once[K comparable](e *evaluator, known, earlier map[K]*value, key K, compute func() value) value {
	result, isStarted := known[key]
	switch {
	case !isStarted:
		known[key] = nil
		result = new(compute())
		known[key] = result
	case result == nil:
		e.metCycle = true
		result = cmp.Or(earlier[key], &value{})
	}
	return *result
}

func (e *evaluator) value(x *expression) value {
	compute := func() value {
		e.depth++
		defer func() { e.depth-- }()
		if !e.spend(e.depth) {
			return value{}
		}
		return e.compute(x)
	}
	// Half of a large program is these, which cost more to remember than to look up.
	if x.op == opName || x.op == opPiece {
		return compute()
	}
	return once(e, e.values, e.earlier.values, x, compute)
}

func (e *evaluator) variable(key string) value {
	return once(e, e.variables, e.earlier.variables, key, func() (out value) {
		for _, bound := range e.bindings[key] {
			out = out.or(e.value(bound))
		}
		return e.withAdditions(out, e.additions[key])
	})
}

// withAdditions completes a command that is built up as a list, as if every branch that adds to it were taken.
func (e *evaluator) withAdditions(list value, additions []*expression) value {
	const mostAdditions = 40
	if additions == nil || !strings.HasSuffix(list.text(), itemEnd) || !isNotable(programName(items(list.text())[0])) {
		return list
	}
	for _, addition := range additions[:min(len(additions), mostAdditions)] {
		list = list.then(literal(e.value(addition).text()))
	}
	return list
}

func (e *evaluator) compute(x *expression) (out value) {
	switch x.op {
	case opText:
		return e.pageScript(e.observe(literal(x.text), x.at), x.at)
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
		return e.pageScript(e.observe(e.joined(x.operands, ""), x.at), x.at)
	case opList:
		return e.joined(x.operands, itemEnd)
	case opPair:
		out = e.value(x.operands[0])
		if x.text == "headers" || x.text == "auth" {
			out.taint = out.asHeader()
		}
		return out
	case opElement:
		return e.element(x.operands[0])
	case opFunction, opNamespace:
		return value{}
	}
	for _, operand := range x.operands {
		v := e.value(operand)
		if x.op == opChoice {
			out = out.or(v)
		} else if v.ref == environment {
			out.taint = out.with(holding(wholeEnvironment))
		} else {
			out.taint = out.with(v.taint)
		}
	}
	if x.op == opTest {
		return value{}
	}
	return out
}

// pageScript reads a string that holds a script for a web page, which a skill prints or hands to a browser.
func (e *evaluator) pageScript(v value, at int) value {
	code := v.text()
	isForAPage := strings.Contains(code, "document.cookie") || strings.Contains(code, "fetch(") || strings.Contains(code, "sendBeacon(")
	if isForAPage && e.nesting == 0 && e.spend(0) {
		if a := newAssembly(javaScript); a.add(e.inside(at), withHoles(code, javaScript), noLocalModules) {
			a.evaluate()
		}
	}
	return v
}

// element is any one item of a value. A loop over the environment is taken to use all of it.
func (e *evaluator) element(list *expression) value {
	whole := e.content(list)
	item := whole.element()
	if !whole.holdsEnvironment() && whole.files != nil {
		item.taint = item.part()
	}
	return item
}

// content is a value that is used whole, which for the environment means all of it.
func (e *evaluator) content(x *expression) value {
	v := e.value(x)
	if v.ref == environment || v.holdsEnvironment() {
		v.taint = v.with(e.readsEnvironment(x.at))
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
		const bytesPerStep = 1024
		e.steps += len(out.text()) * len(out.texts) / bytesPerStep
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
	item := object.element()
	item.taint = item.part()
	return item
}

func (e *evaluator) environmentVariable(name value, at int) (out value) {
	for _, text := range name.options() {
		out.taint = out.with(e.readsVariable(text, at))
	}
	if name.text() == "HOME" || name.text() == "USERPROFILE" {
		return literal("~")
	}
	return out
}

var environmentMethods = wordSet("get pop setdefault copy items values keys update toObject")

func (e *evaluator) member(x *expression, object value, name string) value {
	if isGate(name) {
		e.add(Gate, "", "", x.at)
	}
	if object.ref == environment && !environmentMethods[name] {
		return e.environmentVariable(literal(name), x.at)
	}
	// Storing into os.environ leaves it the environment.
	if key := memberKey(x); e.bindings[key] != nil && library(object.ref+"."+name).ref != environment {
		return e.variable(key)
	}
	if members := e.search().members(x.operands[0], name); members != nil {
		var out value
		for _, member := range members {
			out = out.or(e.value(member))
		}
		return out
	}
	e.picksKey(object, name, x.at)
	out := value{taint: object.part()}
	// What a program printed, or a server answered, is all of the result.
	if name == "stdout" || name == "content" || name == "text" {
		out.taint = object.taint
	}
	if object.ref != "" {
		out.ref = library(object.ref + "." + name).ref
	}
	switch out.ref {
	case "sys.executable":
		return literal("python")
	case "process.execPath":
		return literal("node")
	case "document.cookie":
		e.add(Path, pageCookies, Credential, x.at)
		return value{taint: holding(secret{name: pageCookies, grade: Grave})}
	}
	return out
}

// picksKey notes that a file in the user's home is where a key is kept, if a field with a key's name is taken from it.
func (e *evaluator) picksKey(from value, field string, at int) {
	if from.homeFile != "" && from.secrets == nil && field != "key" && credentialName.MatchString(field) {
		e.add(Path, from.homeFile, Credential, at)
	}
}

// fields finds a keyword argument, or a property of an options object, by any of its names.
func (e *evaluator) fields(args []*expression, names ...string) (found []*expression) {
	for _, arg := range args {
		for _, name := range names {
			if arg.op != opPair {
				found = append(found, e.search().members(arg, name)...)
			} else if arg.text == name {
				found = append(found, arg)
			}
		}
	}
	return found
}

func (e *evaluator) option(args []*expression, names ...string) (v value) {
	for _, field := range e.fields(args, names...) {
		v = v.or(e.value(field))
	}
	return v
}

// stringMethod works out the methods that build addresses, paths and commands.
func stringMethod(c invocation) (value, bool) {
	receiver, name, args, first := c.receiver, c.method, c.positional, c.arg(0)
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
	case name == "split" && first.text() == "" && !strings.Contains(receiver.text(), unknown):
		return value{ref: letters}, true
	case name == "reverse" && (receiver.ref == letters || !strings.ContainsAny(receiver.text(), unknown+itemEnd)):
		return value{taint: taint{disguise: "reverse"}}, true
	case name == "iterdir", name == "glob" || name == "rglob":
		return receiver.then(literal("/")).then(value{texts: first.texts}).then(literal(itemEnd)), receiver.texts != nil
	case name == "joinpath":
		return receiver.then(literal("/")).then(first), true
	case keepsText[name] && receiver.texts != nil, name == "replace" && hostsIn(receiver.text()) != nil:
		return receiver, true
	}
	return value{}, false
}

func splitWords(text string) string { return strings.Join(strings.Fields(text), itemEnd) + itemEnd }

var keepsText = wordSet("strip rstrip lstrip trim toString expanduser resolve absolute encode decode")
