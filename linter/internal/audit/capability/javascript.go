package capability

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// jsLowering turns a JavaScript syntax tree into a program.
type jsLowering struct {
	*program
	source []byte
	// imported holds the names that import statements bind.
	imported map[string]bool
	bodies   []*expression
	// result names what the function being lowered returns.
	result string
	// cursor is the end of the last token met. Nodes are lowered in source order to keep it true.
	cursor int
	depth  int
}

func (s site) javaScript(code string) {
	source := append(make([]byte, 0, len(code)+1), code...)
	if bytes.HasPrefix(source, []byte("#!")) {
		copy(source, "//")
	}
	tree, err := js.Parse(parse.NewInputBytes(source), js.Options{})
	if err != nil {
		// A CommonJS script, or a fragment for a page, may return at its top level.
		tree, err = js.Parse(parse.NewInputBytes(source), js.Options{Inline: true})
	}
	if err != nil {
		s.unsupported(code, "does not parse as JavaScript; only searched for hosts, variables and paths")
		return
	}
	l := &jsLowering{program: newProgram(), source: source, imported: map[string]bool{}}
	for _, statement := range tree.List {
		if statement, ok := statement.(*js.ImportStmt); ok {
			l.importStatement(statement)
		}
	}
	l.cursor = 0
	l.roots = l.children(&tree.BlockStmt)
	l.roots = append(l.roots, l.bodies...)
	s.evaluate(l.program, javaScript)
}

func (l *jsLowering) importStatement(statement *js.ImportStmt) {
	module := l.module(stringValue(statement.Module), l.offset(statement.Module))
	bind := func(name []byte, to *expression) {
		l.imported[string(name)] = true
		l.bind(string(name), to)
	}
	if statement.Default != nil {
		bind(statement.Default, module)
	}
	for _, alias := range statement.List {
		switch string(alias.Name) {
		case "*":
			bind(alias.Binding, module)
		case "":
			bind(alias.Binding, node(opMember, string(alias.Binding), module.at, module))
		default:
			bind(alias.Binding, node(opMember, stringValue(alias.Name), module.at, module))
		}
	}
}

// offset places a token. The parser keeps no positions, but its tokens are slices of the source.
func (l *jsLowering) offset(token []byte) int {
	start, base := reflect.ValueOf(token).Pointer(), reflect.ValueOf(l.source).Pointer()
	if len(token) == 0 || start < base || start-base >= uintptr(len(l.source)) {
		return l.cursor
	}
	at := int(start - base)
	l.cursor = at + len(token)
	return at
}

// find places a variable, all of whose uses share one token: only keywords,
// punctuation and comments lie between the cursor and it.
func (l *jsLowering) find(name []byte) int {
	const reach = 4096
	for at := l.cursor; at < min(len(l.source), l.cursor+reach); at++ {
		rest := l.source[at:min(len(l.source), l.cursor+reach)]
		switch {
		case bytes.HasPrefix(rest, []byte("//")):
			at += max(bytes.IndexByte(rest, '\n'), 0)
		case bytes.HasPrefix(rest, []byte("/*")):
			at += max(bytes.Index(rest, []byte("*/")), 0)
		case bytes.HasPrefix(rest, name) && (at == 0 || !isNameByte(l.source[at-1])) && (len(rest) == len(name) || !isNameByte(rest[len(name)])):
			l.cursor = at + len(name)
			return at
		}
	}
	return l.cursor
}

func stringValue(token []byte) string {
	if len(token) > 1 && (token[0] == '"' || token[0] == '\'') {
		return unescape(string(token[1 : len(token)-1]))
	}
	return string(token)
}

// jsChildren collects the nodes directly beneath one.
type jsChildren struct {
	entered bool
	nodes   []js.INode
}

func (c *jsChildren) Enter(n js.INode) js.IVisitor {
	if !c.entered {
		c.entered = true
		return c
	}
	c.nodes = append(c.nodes, n)
	return nil
}

func (*jsChildren) Exit(js.INode) {}

func (l *jsLowering) children(parent js.INode) []*expression {
	var found jsChildren
	js.Walk(&found, parent)
	return l.all(found.nodes...)
}

func (l *jsLowering) all(nodes ...js.INode) (lowered []*expression) {
	for _, n := range nodes {
		lowered = append(lowered, l.lower(n))
	}
	return lowered
}

func (l *jsLowering) group(op operation, operands []*expression) *expression {
	if len(operands) == 0 {
		return node(op, "", l.cursor)
	}
	return node(op, "", operands[0].at, operands...)
}

func (l *jsLowering) lower(n js.INode) *expression {
	l.depth++
	defer func() { l.depth-- }()
	l.tooDeep = l.tooDeep || l.depth > maxDepth
	if n == nil || reflect.ValueOf(n).IsZero() || l.depth > maxDepth {
		return l.group(opOther, nil)
	}
	if lowered := l.expression(n); lowered != nil {
		return lowered
	}
	if lowered := l.declaration(n); lowered != nil {
		return lowered
	}
	return l.group(opOther, l.statement(n))
}

// statement lowers the parts of a node that has no value. js.Walk visits many out of order.
func (l *jsLowering) statement(n js.INode) []*expression {
	switch n := n.(type) {
	case *js.IfStmt:
		return l.all(n.Cond, n.Body, n.Else)
	case *js.WhileStmt:
		return l.all(n.Cond, n.Body)
	case *js.ForStmt:
		return l.all(n.Init, n.Cond, n.Post, n.Body)
	case *js.ForInStmt:
		return l.all(n.Init, n.Value, n.Body)
	case *js.ForOfStmt:
		return l.loop(n)
	case *js.TryStmt:
		return l.all(n.Body, n.Binding, n.Catch, n.Finally)
	case *js.SwitchStmt:
		parts := l.all(n.Init)
		for _, clause := range n.List {
			parts = append(parts, l.lower(clause.Cond), l.lower(&js.BlockStmt{List: clause.List}))
		}
		return parts
	case *js.ReturnStmt:
		returned := l.lower(n.Value)
		l.bind(l.result, returned)
		return []*expression{returned}
	case *js.ImportStmt:
		l.offset(n.Module)
		return nil
	case *js.ExportStmt:
		if n.Module != nil {
			l.module(stringValue(n.Module), l.offset(n.Module))
		}
	}
	return l.children(n)
}

func (l *jsLowering) loop(n *js.ForOfStmt) []*expression {
	item := node(opElement, "", l.cursor)
	if declared, ok := n.Init.(*js.VarDecl); ok && len(declared.List) == 1 {
		l.destructure(declared.List[0], item)
	} else {
		l.assign(l.lower(n.Init), item)
	}
	item.operands = l.all(n.Value)
	return []*expression{item, l.lower(n.Body)}
}

func (l *jsLowering) declaration(n js.INode) *expression {
	switch n := n.(type) {
	case *js.VarDecl:
		var parts []*expression
		for _, element := range n.List {
			parts = append(parts, l.destructure(element, nil)...)
		}
		return l.group(opOther, parts)
	case *js.FuncDecl:
		name := l.lower(n.Name)
		function := l.function(n.Params, &n.Body)
		l.assign(name, function)
		return function
	case *js.ArrowFunc:
		return l.function(n.Params, &n.Body)
	case *js.ClassDecl:
		parts := l.all(n.Name, n.Extends)
		for _, element := range n.List {
			parts = append(parts, l.all(element.StaticBlock, element.Method)...)
			if name := l.propertyName(&element.Name.PropertyName); element.Init != nil {
				parts = append(parts, l.lower(element.Init))
				l.bind("this."+name, parts[len(parts)-1])
			}
		}
		return l.group(opOther, parts)
	case *js.MethodDecl:
		name := l.propertyName(&n.Name.PropertyName)
		function := l.function(n.Params, &n.Body)
		l.bind("this."+name, function)
		return function
	}
	return nil
}

func (l *jsLowering) function(params js.Params, body *js.BlockStmt) *expression {
	function := node(opFunction, fmt.Sprintf("%p()", body), l.cursor)
	var parts []*expression
	for i, param := range params.List {
		slot := node(opName, fmt.Sprint(function.text, i), l.cursor)
		function.operands = append(function.operands, slot)
		parts = append(parts, l.destructure(param, slot)...)
	}
	parts = append(parts, l.destructure(js.BindingElement{Binding: params.Rest}, nil)...)
	outer := l.result
	l.result = function.text
	// A body is read whether or not anything here calls it.
	l.bodies = append(l.bodies, append(parts, l.lower(body))...)
	l.result = outer
	return function
}

// destructure binds the names in a pattern, and returns the expressions that this evaluates.
func (l *jsLowering) destructure(element js.BindingElement, from *expression) []*expression {
	whole := l.group(opChoice, nil)
	parts := []*expression{whole}
	switch pattern := element.Binding.(type) {
	case *js.Var:
		l.assign(l.lower(pattern), whole)
	case *js.BindingArray:
		for _, item := range pattern.List {
			parts = append(parts, l.destructure(item, node(opElement, "", l.cursor, whole))...)
		}
		parts = append(parts, l.destructure(js.BindingElement{Binding: pattern.Rest}, whole)...)
	case *js.BindingObject:
		for _, item := range pattern.List {
			at := l.cursor
			if item.Key != nil && item.Key.Computed == nil {
				at = l.find(item.Key.Literal.Data)
				l.cursor = at
			}
			parts = append(parts, l.destructure(item.Value, node(opMember, l.propertyName(item.Key), at, whole))...)
		}
		l.assign(l.lower(pattern.Rest), whole)
	}
	if from != nil {
		whole.operands = append(whole.operands, from)
	}
	if element.Default != nil {
		whole.operands = append(whole.operands, l.lower(element.Default))
	}
	return parts
}

func (l *jsLowering) propertyName(name *js.PropertyName) string {
	if name == nil {
		return ""
	}
	if name.Computed != nil {
		l.bodies = append(l.bodies, l.lower(name.Computed))
		return ""
	}
	// A shorthand's token is also its variable, so the cursor waits before it.
	l.cursor = l.offset(name.Literal.Data)
	return stringValue(name.Literal.Data)
}
