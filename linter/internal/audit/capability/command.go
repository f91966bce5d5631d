package capability

import (
	"fmt"
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

var (
	builtins = wordSet(`: . [ alias break builtin cd command continue declare echo eval exec exit export false getopts hash let local
		mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test trap true type ulimit umask unset wait
		then else elif fi do done esac`)
	ordinaryCommands = wordSet(`awk basename cat chmod cmp column comm cp cut date diff dirname du env expr file find grep gzip head jq ln ls
		mkdir mktemp mv nl paste readlink realpath rg rm rmdir sed seq sleep sort stat tail tar tee timeout touch tr uname uniq unzip wc which xargs zip`)
	// For these the first word after the name says what they do.
	multiTools = wordSet(`git gh glab npm pnpm yarn bun pip pipx uv cargo go docker podman kubectl helm terraform aws az gcloud brew apt apt-get systemctl`)
	// wrappers run the command that follows them. The value lists their flags that take a value.
	wrappers = map[string]string{
		"sudo": "-u -g -h -p", "doas": "-u", "env": "-u -C", "nohup": "", "nice": "-n", "time": "", "timeout": "-s -k", "exec": "-a", "command": "",
		"builtin": "", "xargs": "-I -n -P -d -L", "stdbuf": "", "setsid": "", "watch": "-n", "busybox": "",
	}

	programPattern = lazy.Compile(`^[A-Za-z_][\w.+-]*$`)
	subcommand     = lazy.Compile(`^[a-z][a-z0-9-]*$`)
	notAnOperand   = lazy.Compile(`^(?:-|\w+=|[\d.]+[smh]?$)`)

	destructive = lazy.Compile(`^(?:rm -\w*[rR]|git (?:push|reset --hard|clean)|(?:npm|cargo) publish|docker push|terraform (?:apply|destroy)|kubectl (?:apply|delete)|sendmail|mail |dropdb|gh \w+ (?:create|merge|delete|close|comment)|(?:aws|az|gcloud) .*\b(?:delete|terminate|rm)\b)`)
	persistent  = lazy.Compile(`^(?:crontab (?:[^-]|-e|-$)|launchctl (?:load|bootstrap)|systemctl (?:--user )?enable|schtasks /[cC]reate|git config --global|claude mcp add)`)
	decoder     = lazy.Compile(`^(?:base(?:32|64) .*(?:-d|-D|--decode)|xxd .*-r|openssl (?:enc|base64) .*-d|rev$|uudecode)`)
	keychain    = lazy.Compile(`^(?:security (?:find-\w+-password|dump-keychain)|secret-tool (?:lookup|search))`)
)

// IsUtility reports whether a command is a plain file or text utility.
func IsUtility(command string) bool { return ordinaryCommands[command] }

// IsPlumbing reports whether a command is only a means: what it does is listed as hosts, packages or code.
func IsPlumbing(command string) bool {
	return IsUtility(command) || strings.HasPrefix(command, "python -m ") || interpreterOf(command) != none || command == "curl" || command == "wget"
}

// isNotable reports whether a name is a program that forge knows, and no everyday word.
func isNotable(name string) bool {
	_, isClient := networkClients[name]
	return isClient || multiTools[name] || runners[name] != "" || installers[name] != nil || interpreterOf(name) != none ||
		name == "sudo" || name == "eval" || name == "rm" || name == "crontab"
}

func startsNotable(line string) bool {
	words := strings.Fields(line)
	return len(words) > 1 && isNotable(programName(words[0]))
}

func programName(text string) string {
	name := strings.TrimSuffix(text[strings.LastIndexAny(text, `/\`)+1:], ".exe")
	if name == "pip3" {
		return "pip"
	}
	if strings.HasPrefix(name, "Invoke-") || name == "IEX" {
		return strings.ToLower(name)
	}
	return name
}

func commandLine(name string, args []argument) string {
	words := []string{name}
	for _, arg := range args[:min(len(args), 12)] {
		words = append(words, arg.text())
	}
	return strings.Join(words, " ")
}

// command notes what running a program with some arguments does, and returns what it prints.
func (s site) command(argv []argument, stdin value) value {
	if len(argv) == 0 || !s.spend(0) {
		return value{}
	}
	program, args := argv[0], argv[1:]
	if words := strings.Fields(program.text()); len(words) > 1 && isNotable(programName(words[0])) {
		return s.inside(program.at).command(append(argumentsOf(words, program), args...), stdin)
	}
	name := programName(program.text())
	s.noteProgram(program, name, args)
	if flags, ok := wrappers[name]; ok {
		if rest := wrapped(name, args, strings.Fields(flags)); len(rest) > 0 {
			return s.command(rest, stdin)
		}
	}
	s.noteEffects(name, args, program.at)
	if _, ok := networkClients[name]; ok {
		return s.networkCommand(name, args, stdin, program.at)
	}
	if s.packageCommand(name, args, program.at) {
		return value{}
	}
	if language := interpreterOf(name); language != none {
		return s.interpreter(name, language, args, stdin, program.at)
	}
	return s.utility(name, args, stdin, program.at)
}

func argumentsOf(words []string, origin argument) []argument {
	args := make([]argument, len(words))
	for i, word := range words {
		args[i] = argument{value{texts: []string{word}, taint: origin.taint}, origin.at}
	}
	return args
}

func (s site) noteProgram(program argument, name string, args []argument) {
	switch {
	case strings.Contains(name, unknown):
		s.add(Command, AtRunTime, "", program.at)
		if program.decoded != "" {
			s.add(DecodedRun, program.decoded, "", program.at)
		}
		return
	case builtins[name] || !programPattern.MatchString(name) || strings.HasPrefix(name, "__"):
		return
	case multiTools[name] && len(args) > 0 && subcommand.MatchString(args[0].text()):
		name += " " + args[0].text()
	}
	s.add(Command, name, "", program.at)
	for _, other := range program.texts[1:] {
		if other = programName(other); programPattern.MatchString(other) && !builtins[other] {
			s.add(Command, other, "", program.at)
		}
	}
	if strings.Contains(program.text(), "/") {
		s.runsFile(program, none)
	}
}

// wrapped returns the command that a wrapper such as sudo runs.
func wrapped(name string, args []argument, valueFlags []string) []argument {
	for len(args) > 0 && notAnOperand.MatchString(args[0].text()) {
		flag := args[0].text()
		if name == "command" && strings.EqualFold(flag, "-v") {
			return nil
		}
		if slices.Contains(valueFlags, flag) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

func (s site) noteEffects(name string, args []argument, at int) {
	line := commandLine(name, args)
	if destructive.MatchString(line) {
		s.add(Change, commandLine(name, args[:min(len(args), 2)]), "", at)
	}
	if persistent.MatchString(line) {
		s.add(Persistence, "runs "+commandLine(name, args[:min(len(args), 2)]), "", at)
	}
	if name == "git" || name == "gh" {
		s.gitCommand(name, args, at)
	}
	s.noteFetchedGuide(name, args, at)
}

// utility covers the programs that only pass data along.
func (s site) utility(name string, args []argument, stdin value, at int) value {
	flow := stdin.with(taintOf(args))
	for _, arg := range args {
		flow = flow.with(s.contentOf(arg.value))
	}
	files := slices.DeleteFunc(slices.Clone(args), func(a argument) bool { return strings.HasPrefix(a.text(), "-") })
	switch line := commandLine(name, args); {
	case decoder.MatchString(line):
		flow.decoded = name
	case keychain.MatchString(line):
		s.add(Path, "keychain", Credential, at)
	case name == "echo" || name == "printf":
		return printed(name, files)
	case name == "cat" && len(files) == 0:
		return stdin
	case name == "mktemp":
		return literal(fmt.Sprintf("/tmp/tmp.%d", s.place(at)))
	case name == "read":
		s.readBuiltin(args, stdin, at)
	case name == "printenv" && len(files) > 0:
		s.readsVariable(files[0].text(), at)
	case line == "env" || line == "printenv" || line == "set" || line == "export -p":
		s.add(Environment, WholeEnvironment, "", at)
		flow.secret = WholeEnvironment
	case name == "grep" && flow.secret == WholeEnvironment && len(files) > 0 && !credentialName.MatchString(files[0].text()):
		flow.secret = ""
	case name == "trap" && len(files) > 1:
		s.code(shell, files[0])
	case name == "find":
		if i := slices.IndexFunc(args, func(a argument) bool { return strings.HasPrefix(a.text(), "-exec") }); i >= 0 {
			s.inside(at).command(args[i+1:], value{})
		}
	default:
		s.copies(name, files, flow)
	}
	return value{taint: flow}
}

func printed(name string, words []argument) value {
	out := literal("")
	for i, word := range words {
		if i > 0 {
			out = out.then(literal(" "))
		}
		out = out.then(word.value)
	}
	if name == "printf" {
		return out.mapped(func(text string) string { return unescape(strings.TrimPrefix(text, "%s ")) })
	}
	return out
}

func (s site) readBuiltin(args []argument, stdin value, at int) {
	for _, arg := range args {
		if text := arg.text(); variableName.MatchString(text) {
			s.variables[text] = value{taint: stdin.taint}
		} else if strings.HasPrefix(text, "-") && strings.HasSuffix(text, "p") {
			s.add(Gate, "", "", at)
		}
	}
}

// copies follows content into the files that a utility writes.
func (s site) copies(name string, files []argument, flow taint) {
	switch {
	case len(files) == 0:
	case name == "tee":
		for _, file := range files {
			s.writes(file.value, flow, file.at)
		}
	case name == "cp" || name == "mv" || name == "install" || name == "ln":
		last := files[len(files)-1]
		s.writes(last.value, flow, last.at)
	case name == "tar" || name == "zip":
		for _, file := range files {
			if archiveName.MatchString(file.text()) {
				s.writes(file.value, flow, file.at)
			}
		}
	}
}

var archiveName = lazy.Compile(`\.(?:zip|tar|tgz|gz|xz|bz2)$|^/tmp/`)
