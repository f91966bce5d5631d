package capability

import (
	"strconv"

	"skillforge/internal/lazy"
)

type operation int

const (
	// opOther is anything whose value is unknown but comes from its operands.
	opOther operation = iota
	// opText is a string literal.
	opText
	// opPiece is the fixed part of a template, which only means something once joined.
	opPiece
	// opName is a variable. Its text is the key of its bindings.
	opName
	// opLibrary is a module, or a global that the code does not define.
	opLibrary
	// opMember is operands[0].text.
	opMember
	// opIndex is operands[0][operands[1]].
	opIndex
	// opCall calls operands[0] with the rest.
	opCall
	// opJoin concatenates its operands.
	opJoin
	// opList and opObject hold items, and opPair one keyword argument or property.
	opList
	opObject
	opPair
	// opChoice is any one of its operands, and opElement any item of its operand.
	opChoice
	opElement
	// opFunction is a function: its operands are its parameters, and its text names what it returns.
	opFunction
	// opTest is a comparison: it says nothing of its operands' content.
	opTest
)

// expression is the form that JavaScript and Python are both lowered to.
type expression struct {
	op       operation
	text     string
	operands []*expression
	at       int
}

func node(op operation, text string, at int, operands ...*expression) *expression {
	return &expression{op: op, text: text, operands: operands, at: at}
}

// program is a file's expressions without their order: a variable may hold anything that is ever assigned to it.
type program struct {
	roots    []*expression
	bindings map[string][]*expression
	calls    []*expression
	imports  []*expression
	bound    int
	// tooDeep is set when a limit made the program incomplete.
	tooDeep bool
}

func newProgram() *program { return &program{bindings: map[string][]*expression{}} }

func (p *program) bind(key string, to *expression) {
	p.bindings[key] = append(p.bindings[key], to)
	p.bound++
}

func (p *program) call(at int, operands ...*expression) *expression {
	call := node(opCall, "", at, operands...)
	p.calls = append(p.calls, call)
	return call
}

func (p *program) module(name string, at int) *expression {
	module := node(opLibrary, name, at)
	p.imports = append(p.imports, module)
	return module
}

// assign binds a target. Storing into a part of a variable only taints the variable.
func (p *program) assign(target, to *expression) {
	switch target.op {
	case opName:
		p.bind(target.text, to)
	case opMember, opIndex:
		if key := memberKey(target); key != "" {
			p.bind(key, to)
		}
		p.assign(target.operands[0], node(opOther, "", to.at, to))
	case opList:
		for _, item := range target.operands {
			p.assign(item, node(opElement, "", to.at, to))
		}
	}
}

// memberKey names the bindings of a variable's property, such as self.session.
func memberKey(e *expression) string {
	if e.op == opMember && e.operands[0].op == opName {
		return e.operands[0].text + "." + e.text
	}
	return ""
}

var mutators = wordSet("append extend insert update add push unshift set write writestr")

// functionsOf returns the functions of this file that an expression may be.
func (p *program) functionsOf(callee *expression) (functions []*expression) {
	candidates := []*expression{callee}
	if callee.op == opName {
		candidates = p.bindings[callee.text]
	} else if key := memberKey(callee); key != "" {
		candidates = p.bindings[key]
	}
	for _, candidate := range candidates[:min(len(candidates), maxAlternatives)] {
		if candidate.op == opFunction {
			functions = append(functions, candidate)
		}
	}
	return functions
}

// link passes arguments to the parameters of the file's own functions, and results to callbacks.
func (p *program) link() {
	const mostBindings = 300_000
	for _, call := range p.calls {
		if p.bound > mostBindings {
			p.tooDeep = true
			return
		}
		callee, args := call.operands[0], call.operands[1:]
		for _, function := range p.functionsOf(callee) {
			for i, arg := range args[:min(len(args), len(function.operands))] {
				if arg.op != opPair {
					p.assign(function.operands[i], arg)
				} else {
					p.bind(function.text+arg.text, arg.operands[0])
				}
			}
		}
		for _, arg := range args {
			for _, callback := range p.functionsOf(arg) {
				for _, parameter := range callback.operands[:min(len(callback.operands), 3)] {
					p.assign(parameter, node(opOther, "", call.at, call))
					if callee.op == opMember {
						p.assign(parameter, node(opElement, "", call.at, callee.operands[0]))
					}
				}
			}
		}
		if callee.op == opMember && mutators[callee.text] {
			p.assign(callee.operands[0], node(opOther, "", call.at, args...))
		}
	}
}

var escapeSequence = lazy.Compile(`(?s)\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|u\{[0-9a-fA-F]{1,6}\}|[0-7]{1,3}|.)`)

// unescape resolves the backslash escapes that shell, JavaScript and Python share.
func unescape(text string) string {
	return escapeSequence.ReplaceAllStringFunc(text, func(escape string) string {
		digits, base := escape[1:], 8
		if len(escape) > 2 && (escape[1] == 'x' || escape[1] == 'u') {
			digits, base = escape[2:], 16
		}
		if digits[0] == '{' && len(digits) > 2 {
			digits = digits[1 : len(digits)-1]
		}
		if code, err := strconv.ParseInt(digits, base, 32); err == nil {
			return string(rune(code))
		}
		switch escape[1] {
		case 'n':
			return "\n"
		case 't':
			return "\t"
		case 'r', '\n':
			return ""
		case '\\', '\'', '"', '`', '/', '$':
			return escape[1:]
		}
		return escape
	})
}
