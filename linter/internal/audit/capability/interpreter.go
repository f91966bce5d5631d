package capability

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

type language int

const (
	none language = iota
	shell
	javaScript
	python
	markdown
	html
	// otherCode is a language that forge has no reader for.
	otherCode
)

var (
	interpreters = map[string]language{
		"sh": shell, "bash": shell, "zsh": shell, "dash": shell, "ksh": shell, "eval": shell, "source": shell, ".": shell,
		"iex": shell, "invoke-expression": shell, "powershell": shell, "pwsh": shell,
		"node": javaScript, "nodejs": javaScript, "deno": javaScript, "bun": javaScript,
		"perl": otherCode, "ruby": otherCode, "php": otherCode, "osascript": otherCode, "Rscript": otherCode,
		"lua": otherCode, "fish": otherCode, "tsx": otherCode, "ts-node": otherCode,
	}
	pythonName = lazy.Compile(`^(?:python[\d.]*|py)$`)
	codeFlags  = map[language]*lazy.Regexp{
		shell:      lazy.Compile(`^-[a-z]*c$|^-[cC]ommand$`),
		python:     lazy.Compile(`^-[a-zA-Z]*c$`),
		javaScript: lazy.Compile(`^(?:-e|-p|-pe|--eval|--print|eval)$`),
		otherCode:  lazy.Compile(`^-[a-z]*[er]$`),
	}
	encodedFlag = lazy.Compile(`(?i)^-e(?:c|nc\w*)?$`)
	valueFlags  = wordSet(`-o -euo -eo -X -W -ExecutionPolicy --input-type`)
)

func interpreterOf(name string) language {
	if pythonName.MatchString(name) {
		return python
	}
	return interpreters[name]
}

// interpreter finds the code that an interpreter is given: in a flag, in a file or on its input.
func (s site) interpreter(name string, language language, args []argument, stdin value, at int) value {
	if len(args) > 0 && (name == "eval" || name == "iex" || name == "invoke-expression") {
		return s.code(shell, argument{printed(name, args), at})
	}
	flow := value{taint: stdin.with(taintOf(args))}
	for i := 0; i < len(args); i++ {
		word, hasNext := args[i].text(), i+1 < len(args)
		switch {
		case (name == "powershell" || name == "pwsh") && encodedFlag.MatchString(word):
			s.add(DecodedRun, name+" "+word, "", at)
			return flow
		case codeFlags[language].MatchString(word) && hasNext:
			return flow.or(s.code(language, args[i+1]))
		case word == "-m" && language == python && hasNext:
			if module := args[i+1]; !isNotable(module.text()) {
				s.add(Command, "python -m "+module.text(), "", at)
				return flow
			}
			return s.inside(at).command(args[i+1:], stdin)
		case word == "-" || word == "/dev/stdin" || (word == "-s" && language == shell):
			return s.code(language, argument{stdin, at})
		case valueFlags[word]:
			i++
		case !strings.HasPrefix(word, "-") && (word != "run" || language != javaScript):
			s.runsFile(args[i], language)
			return flow
		}
	}
	if stdin.texts != nil || stdin.taint != (taint{}) {
		return s.code(language, argument{stdin, at})
	}
	return flow
}

// runsFile notes that a file is run.
func (s site) runsFile(file argument, language language) {
	origin := s.contentOf(file.value)
	if isUnknown(file.text()) {
		origin = origin.with(file.taint)
	}
	if hosts := hostsIn(file.text()); hosts != nil {
		origin = s.sends(hosts, taint{}, file.at)
	}
	if s.runsTainted(origin, file.at) {
		return
	}
	for _, text := range file.texts {
		if _, madeHere := s.written[baseName(text)]; !madeHere && len(s.runs) < maxFacts {
			s.runs = append(s.runs, run{text, language, s.context, s.place(file.at)})
		}
	}
}

func (s site) runsTainted(origin taint, at int) bool {
	switch {
	case origin.download != "":
		s.add(Download, origin.download, "", at)
	case origin.decoded != "":
		s.add(DecodedRun, origin.decoded, "", at)
	default:
		return false
	}
	return true
}

// code reads a value that is run as code.
func (s site) code(language language, code argument) (out value) {
	inner := s.inside(code.at)
	for _, text := range code.options() {
		switch {
		case !inner.spend(0):
		case !isUnknown(text):
			s.steps += len(text) / 8
			out = out.or(inner.read(language, withHoles(text, language), code.taint))
		case !s.runsTainted(code.taint, code.at):
			s.add(Unread, "code built at run time", "", code.at)
		}
	}
	return value{taint: out.taint}
}

// hole is a variable that stands for the unknown parts of code held in a string.
const hole = "__hole"

func withHoles(code string, language language) string {
	filler := hole
	if language == shell {
		filler = "${" + hole + "}"
	}
	return strings.NewReplacer(unknown, filler, itemEnd, " ").Replace(code)
}

// read reads code in a language. holes is the taint of its unknown parts.
func (s site) read(language language, code string, holes taint) value {
	switch language {
	case shell:
		s.variables[hole] = value{taint: holes}
		return s.shell(code)
	case javaScript:
		s.javaScript(code)
	case python:
		s.evaluate(parsePython(code), python)
	case markdown:
		s.markdown(code)
	case html:
		s.html(code)
	default:
		s.unsupported(code, "forge has no reader for its language; only searched for hosts, variables and paths")
	}
	return value{}
}

func (s site) unsupported(code, why string) {
	if s.context != InExample {
		s.add(Unread, s.subject(), why, 0)
	}
	s.scan(code)
}

var (
	variableUse = lazy.Compile(`(?:process\.env\.|\$env:|(?:ENV|\.env)[\[{]["']?|(?i:getenv|env\.get|env::var)\(["'])([A-Za-z_]\w*)`)
	scanWord    = lazy.Compile("[^\\s\"'`(),;]+")
)

// scan searches code that cannot be parsed for what can be recognised without a grammar.
func (s site) scan(code string) {
	for _, match := range variableUse.FindAllStringSubmatchIndex(code, maxFacts) {
		s.readsVariable(code[match[2]:match[3]], match[0])
	}
	for _, match := range scanWord.FindAllStringIndex(code, -1) {
		if word := code[match[0]:match[1]]; strings.ContainsAny(word, `/\`) && s.spend(0) {
			s.observe(literal(word), match[0])
		}
	}
	s.pipedDownloads(code)
}

var pipedDownload = lazy.Compile("\\b(?:curl|wget|irm|iwr) [^|`\n]{1,300}\\| *(?:sudo +(?:-\\w+ +)*)?(?:(?:ba|z)?sh|iex)\\b")

// pipedDownloads finds a download piped into a shell wherever it stands, even in a sentence.
func (s site) pipedDownloads(text string) {
	if !strings.Contains(text, "|") {
		return
	}
	for _, match := range pipedDownload.FindAllStringIndex(text, maxFacts) {
		if hosts := hostsIn(text[match[0]:match[1]]); hosts != nil && !slices.Contains(hosts, AtRunTime) {
			s.runsTainted(s.sends(hosts[:1], taint{}, match[0]), match[0])
		}
	}
}
