package capability

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

func (e *evaluator) contents(args []*expression) (t taint) {
	for _, arg := range args {
		// These sign or check the connection, and are not sent.
		if arg.op != opPair || !slices.Contains([]string{"cert", "verify", "key_filename", "pkey", "context"}, arg.text) {
			t = t.with(e.content(arg).taint).with(e.contentOf(e.value(arg)))
		}
	}
	return t
}

func (e *evaluator) request(c invocation) value {
	e.used[Host] = true
	hosts := targetsOf(c.positional[0].or(e.option(c.args, "url", "hostname", "host")))
	method := c.ref[strings.LastIndex(c.ref, ".")+1:]
	if hosts == nil && (method == "request" || method == "open" || method == "stream") {
		hosts = targetsOf(c.positional[1])
	}
	answer := e.sends(hosts, e.contents(c.args), c.at)
	for _, candidate := range []string{method, c.positional[0].text(), e.option(c.args, "method").text()} {
		if changingMethod.MatchString(candidate) {
			e.add(Change, strings.ToUpper(candidate)+" to "+answer.download, "", c.at)
		}
	}
	if method == "urlretrieve" {
		e.writes(c.positional[1], answer, c.at)
	}
	return value{taint: answer}
}

func (e *evaluator) connect(c invocation) value {
	if !strings.HasPrefix(c.ref, "http") {
		c.positional[0] = c.positional[0].or(c.positional[1]) // net.connect(port, host)
	}
	return value{ref: connection, taint: e.request(c).taint}
}

func (e *evaluator) send(c invocation) value {
	host := AtRunTime
	if c.flow.download != "" {
		host = c.flow.download
	}
	if sent := e.contents(c.args); sent.secret != "" {
		e.sends([]string{host}, sent, c.at)
	}
	return value{taint: taint{download: host}}
}

func (e *evaluator) preparedRequest(c invocation) value {
	if method := e.option(c.args, "method").text(); changingMethod.MatchString(method) {
		e.add(Change, "a "+strings.ToUpper(method)+" request", "", c.at)
	}
	return value{texts: c.positional[0].or(e.option(c.args, "url")).texts, taint: e.contents(c.args)}
}

func (e *evaluator) shellCall(c invocation) value {
	e.used[Command] = true
	if line := c.positional[0]; isUnknown(line.text()) {
		e.add(Command, AtRunTime, "", c.at)
	}
	return e.code(shell, argument{c.positional[0], c.at})
}

func (e *evaluator) processCall(c invocation) (out value) {
	program := c.positional[0].or(e.option(c.args, "args"))
	isList := strings.HasSuffix(program.text(), itemEnd)
	if usesShell := e.option(c.args, "shell").ref; usesShell == "True" || usesShell == "true" || (!isList && strings.Contains(program.text(), " ") && e.language == python) {
		c.positional[0] = program
		if c.positional[1].texts != nil {
			c.positional[0] = program.then(literal(" ")).then(c.positional[1])
		}
		return e.shellCall(c)
	}
	e.used[Command] = true
	if strings.HasSuffix(c.ref, ".fork") {
		program = literal("node" + itemEnd).then(program)
	}
	if !isList {
		program = program.then(literal(itemEnd))
		for _, more := range c.positional[1:max(len(c.positional)-2, 1)] {
			if more.texts != nil {
				program = program.then(more.mapped(func(text string) string { return strings.TrimSuffix(text, itemEnd) + itemEnd }))
			}
		}
	}
	for _, line := range program.options() {
		argv := argumentsOf(items(line), argument{at: c.at})
		for i := range argv {
			argv[i].value = e.observe(argv[i].value, c.at)
			if i > 0 && strings.Contains(argv[i].text(), unknown) {
				argv[i].taint = argv[i].with(program.taint)
			}
		}
		out.taint = out.with(e.command(argv, e.option(c.args, "input")).taint)
	}
	return out
}

func (e *evaluator) evalCall(c invocation) value {
	code := c.positional[0]
	if given := len(c.positional) - 2; c.ref == "Function" && given > 0 {
		code = c.positional[given-1]
	}
	return e.code(e.language, argument{code, c.at})
}

func (e *evaluator) unpickle(c invocation) value {
	e.runsTainted(c.flow, c.at)
	return value{taint: c.flow}
}

func (e *evaluator) importCall(c invocation) value {
	name := c.positional[0]
	switch {
	case c.ref == "module.createRequire":
		return value{ref: "require"}
	case isUnknown(name.text()):
		if !e.runsTainted(taint{decoded: name.decoded}, c.at) {
			e.add(Unread, "a module chosen at run time", "", c.at)
		}
		return value{}
	}
	e.module(name.text(), c.at)
	return library(name.text())
}

func (e *evaluator) getattr(c invocation) value {
	object, name := c.positional[0], c.positional[1].text()
	if object.ref != "" && variableName.MatchString(name) {
		return library(object.ref + "." + name)
	}
	if object.ref == "os" || object.ref == "subprocess" || strings.Contains(object.ref, "builtins") {
		e.add(Unread, "a function of "+object.ref+" chosen at run time", "", c.at)
	}
	return value{taint: c.flow}
}

// decode taints only what the file itself holds in encoded form: decoding input is ordinary work.
func (e *evaluator) decode(c invocation) value {
	encoding := c.positional[1].text()
	isEmbedded := !strings.Contains(c.positional[0].text(), unknown) || c.ref == "String.fromCharCode"
	if isEmbedded && (c.ref != "Buffer.from" || encoding == "hex" || strings.HasPrefix(encoding, "base64")) {
		c.flow.decoded = c.ref
	}
	return value{taint: c.flow}
}

func (e *evaluator) joinPath(c invocation) value {
	joined := c.positional[0]
	for _, part := range c.positional[1:max(len(c.positional)-2, 1)] {
		joined = joined.then(literal("/")).then(part)
	}
	return e.observe(joined, c.at)
}

func (e *evaluator) open(c invocation) value {
	file := c.positional[0]
	if strings.ContainsAny(c.positional[1].or(e.option(c.args, "mode")).text(), "wa") || strings.HasPrefix(c.ref, "fs.") {
		e.writes(file, taint{}, c.at)
		return value{texts: file.texts, ref: openFile}
	}
	return value{taint: c.flow}
}

var (
	networkModule = lazy.Compile(`^(?:` + httpClients + `|` + browsers + `|https?|http2|net|tls|dgram|ws|fetch|socket|smtplib|ftplib|paramiko|websockets?|urllib\.request|http\.client)(?:\.|$)`)
	processModule = lazy.Compile(`^(?:subprocess|child_process|execa|shelljs|zx|pexpect|pty)(?:\.|$)`)
	// serviceModules are clients that know their own host.
	serviceModules = map[string]string{
		"openai": "api.openai.com", "anthropic": "api.anthropic.com", "@anthropic-ai/sdk": "api.anthropic.com",
		"boto3": "*.amazonaws.com", "stripe": "api.stripe.com", "slack_sdk": "slack.com", "huggingface_hub": "huggingface.co",
	}
)

// imported makes sure that a power is listed even when no use of its module was recognised.
func (e *evaluator) imported(module *expression) {
	name := library(module.text).ref
	top, _, _ := strings.Cut(name, ".")
	switch {
	case hostsIn(name) != nil:
		e.runsTainted(e.sends(hostsIn(name), taint{}, module.at), module.at)
	case serviceModules[top] != "":
		e.sends([]string{serviceModules[top]}, taint{}, module.at)
	case networkModule.MatchString(name) && !e.used[Host]:
		e.add(Host, AtRunTime, "", module.at)
	case processModule.MatchString(name) && !e.used[Command]:
		e.add(Command, AtRunTime, "", module.at)
	case top == "ctypes" || top == "cffi":
		e.add(Unread, "native code, through "+top, "", module.at)
	case strings.HasPrefix(name, "."):
		e.runsFile(argument{literal(module.text), module.at}, e.language)
	}
}
