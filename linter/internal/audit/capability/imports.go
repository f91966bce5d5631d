package capability

import (
	"strings"

	"skillforge/internal/lazy"
)

var (
	registries = map[language]string{python: "pypi", javaScript: "npm"}

	networkModule = lazy.Compile(`^(?:` + httpClients + `|` + browsers + `|https?|http2|net|tls|dgram|ws|fetch|socket|smtplib|ftplib|` +
		`paramiko|websockets?|urllib\.request|http\.client)(?:\.|$)`)
	// servingModule matches those parts of the network modules that only answer, or only describe.
	servingModule = lazy.Compile(`^(?:https?|net|socket|http\.(?:server|cookie\w*|HTTPStatus)|requests\.exceptions)(?:\.|$)`)
	processModule = lazy.Compile(`^(?:subprocess|child_process|execa|shelljs|zx|pexpect|pty)(?:\.|$)`)
)

// noteImport lists a module's package, and makes sure that its power is listed even when no use of it was recognised.
func (e *evaluator) noteImport(module *expression) {
	name, holder := library(module.text).ref, packageOf(e.language, module.text)
	if holder != "" && !e.inDocument() {
		e.add(Package, registries[e.language]+":"+holder, Imported, module.at)
	}
	switch {
	case hostsIn(name) != nil:
		e.loadsFrom(hostsIn(name), module.at)
	case e.runsTainted(e.contentOf(literal(name)), module.at):
	case networkModule.MatchString(name) && !e.used[Host] && (!servingModule.MatchString(name) || name == "https"):
		e.add(Host, AtRunTime, "", module.at)
	case processModule.MatchString(name) && !e.used[Command]:
		e.add(Command, AtRunTime, "", module.at)
	case (strings.HasPrefix(name, "ctypes") || holder == "cffi") && !e.inDocument():
		e.add(Unread, "native code, through "+name, "", module.at)
	case e.clientOf(name) != nil:
		e.noteClient(e.clientOf(name), module.at)
	}
}
