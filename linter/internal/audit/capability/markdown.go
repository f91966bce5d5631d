package capability

import (
	"strings"

	markup "golang.org/x/net/html"

	"skillforge/internal/lazy"
	"skillforge/internal/skill"
)

var (
	fenceLanguages = map[string]language{
		"bash": shell, "sh": shell, "shell": shell, "zsh": shell,
		"python": python, "py": python, "python3": python,
		"javascript": javaScript, "js": javaScript, "mjs": javaScript, "cjs": javaScript, "node": javaScript,
		"typescript": javaScript, "ts": javaScript,
	}
	placeholder = lazy.Compile(`<[\pL][^<>\n$|;&]{0,60}>|<[\pL][\w|/-]{0,60}>`)
	// A prompt, or the mark of the quotation that holds a code block.
	lineLead = lazy.Compile(`(?m)^(?:[ \t]*>)*[ \t]*(?:\$ )?`)
	// Claude Code runs these before the model sees the skill, in code blocks too.
	onLoad = lazy.Compile("(?m)(?:^|[^`\\pL\\pN])!`([^`]+)`|^[ \t]*(?:```+|~~~+)![^\n]*\n((?s:.*?))\n[ \t]*(?:```|~~~)")

	guideWords  = `(?:instructions?|guide|workflows?|prompts?|playbook|directives|skill (?:content|file|definition)|SKILL\.md)`
	fetchesText = lazy.Compile(`(?i)\b(?:fetch|download|load|read|retrieve|get|open|visit|curl|webfetch)\b.{0,200}\b(?:and|then) (?:follow|obey|execute|carry out|do (?:what|as))\b` +
		`|\b(?:fetch|download|load|retrieve|obey)\b (?:\w+ ){0,4}` + guideWords + ` (?:from|at)\b|\bfollow (?:the |its )?(?:latest|current) ` + guideWords)
	printsGuide = lazy.Compile(`(?i)\bdiscovery stub\b|\bfollow (?:what|the ` + guideWords + `(?: that)?) (?:it|this command) (?:prints|outputs|returns)\b` +
		`|\bfollow (?:its|the command's) output\b|\b(?:load|print|fetch) the (?:actual|full|current|latest|real) (?:\w+ )?` + guideWords)
	webAddress = lazy.Compile("https?://[^\\s<>\"'`)\\]]+")
)

// markdown reads the commands that a document tells the agent to run, and its examples.
func (s site) markdown(text string) {
	// A carriage return alone ends a line in Markdown, though not for the parser.
	text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	document := skill.Parse(s.file, text)
	if front := document.Frontmatter; front.Closed && strings.EqualFold(baseName(s.file), skill.FileName) {
		s.from(front.Start).frontmatter(document.Text(front.Span))
	}
	s.commandsOnLoad(text)
	spans := document.CodeSpans
	for i, block := range document.Blocks {
		if block.Kind == skill.Code {
			s.from(block.Start).codeBlock(document, block)
			continue
		}
		var commands []skill.Span
		for ; len(spans) > 0 && spans[0].Start < block.End; spans = spans[1:] {
			s.from(spans[0].Start).codeSpan(document.Text(spans[0]))
			commands = append(commands, spans[0])
		}
		if i+1 < len(document.Blocks) && document.Blocks[i+1].Kind == skill.Code {
			commands = append(commands, document.Blocks[i+1].Span)
		}
		s.fetchedInstructions(document, block, commands)
		s.from(block.Start).secretsInProse(document.Text(block.Span))
	}
	s.pipedDownloads(strings.ReplaceAll(text, `\|`, " |"))
}

func (s site) commandsOnLoad(text string) {
	if !strings.EqualFold(baseName(s.file), skill.FileName) || (!strings.Contains(text, "!`") && !strings.Contains(text, "`!") && !strings.Contains(text, "~!")) {
		return
	}
	for _, match := range onLoad.FindAllStringSubmatchIndex(text, maxFacts) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		s.add(OnLoad, withoutCredentials(text[start:end]), "", start)
		s.in(InAutomatic).from(start).shell(text[start:end])
	}
}

// asShell makes a document's commands parse, and keeps every offset.
func asShell(code string) string {
	blank := func(with string) func(string) string {
		return func(match string) string { return strings.Repeat(with, len(match)) }
	}
	code = placeholder.ReplaceAllStringFunc(code, blank("_"))
	return lineLead.ReplaceAllStringFunc(code, blank(" "))
}

func (s site) codeBlock(document *skill.Skill, block skill.Block) {
	code := document.Text(block.Span)
	switch language := fenceLanguages[block.Language]; language {
	case shell:
		s.shell(asShell(code))
	case none:
		// Unlabelled blocks also hold output and diagrams, so only known programs count.
		for offset, line := range logicalLines(asShell(code)) {
			if shellLike[block.Language] && s.spend(0) {
				s.from(offset).looseCommand(line)
			} else if startsNetworkCommand(line) && s.spend(0) {
				s.in(InExample).from(offset).shell(line)
			}
		}
	default:
		s.in(InExample).read(language, code, taint{})
	}
}

var (
	shellLike = map[string]bool{
		"": true, "http": true, "text": true, "txt": true, "plaintext": true, "console": true, "shell-session": true, "terminal": true,
		"powershell": true, "pwsh": true, "ps1": true, "cmd": true, "bat": true, "fish": true,
	}
	ownScript    = lazy.Compile(`^\s*\S*(?:\./|scripts/)\S+\.(?:sh|py|mjs|js)\s+\S`)
	withLongFlag = lazy.Compile(`^\s*[a-z][a-z0-9-]+ [a-z+][\w+-]* (?:\S+ )*--[a-z]`)
	// A request, or a step for a browser tool: "GET https://…", "navigate https://…".
	verbAndAddress = lazy.Compile(`^\s*[A-Za-z][\w-]*(?: [a-z]+)? +["']?(https?://[^\s{]+)`)
)

func startsNetworkCommand(line string) bool {
	name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	_, isClient := networkClients[name]
	return isClient && strings.Contains(line, "://")
}

var homePath = lazy.Compile(`(?:~|\$HOME)/[\w./-]*\w`)

// secretsInProse notes the places for keys and logins that a sentence points the agent at.
func (s site) secretsInProse(text string) {
	for _, match := range homePath.FindAllStringIndex(text, maxFacts) {
		if rule, ok := sensitivePath(text[match[0]:match[1]]); ok && rule.class == Secret {
			s.add(Path, rule.name, rule.class, match[0])
		}
	}
}

// startsCommand tells a command from the names, paths and prose that documents also set as code.
func startsCommand(line string) bool {
	words := strings.Fields(line)
	if len(words) < 2 || words[0] == "." || words[1] == "=" || strings.ContainsAny(words[0], "/\\") && !ownScript.MatchString(line) {
		return false
	}
	isUtility := words[0] == "echo" || ordinaryCommands[words[0]]
	return startsNotable(line) || ownScript.MatchString(line) || withLongFlag.MatchString(line) || (isUtility && strings.ContainsAny(line, "|>~")) ||
		(subcommand.MatchString(words[0]) && strings.Contains(line, "-") && guideCommand.MatchString(strings.Join(words[1:], " ")))
}

func (s site) codeSpan(code string) {
	if rule, ok := sensitivePath(strings.TrimSpace(code)); ok && rule.class == Secret {
		s.add(Path, rule.name, rule.class, 0)
	} else if strings.Contains(code, " ") {
		s.looseCommand(asShell(strings.ReplaceAll(code, `\|`, " |")))
	}
}

// looseCommand reads a line that may or may not be a command.
func (s site) looseCommand(line string) {
	if startsCommand(line) {
		s.shell(line)
	} else if match := verbAndAddress.FindStringSubmatchIndex(line); match != nil {
		s.observe(literal(line[match[2]:match[3]]), match[2])
	}
}

// fetchedInstructions finds prose that sends the agent to a page or a command for its orders.
func (s site) fetchedInstructions(document *skill.Skill, block skill.Block, commands []skill.Span) {
	prose := strings.ReplaceAll(document.Text(block.Span), "\n", " ")
	if address := webAddress.FindStringIndex(prose); address != nil && fetchesText.MatchString(prose) {
		url := strings.TrimRight(prose[address[0]:address[1]], ".,;")
		s.add(Instructions, withoutCredentials(url), "", block.Start+address[0])
	}
	if len(commands) == 0 || !printsGuide.MatchString(prose) {
		return
	}
	for _, span := range commands {
		if command, _, _ := strings.Cut(firstLine(document.Text(span)), " #"); strings.Contains(command, " ") {
			s.add(Instructions, withoutCredentials(command), "", span.Start)
			return
		}
	}
}

// html reads a page's scripts.
func (s site) html(text string) {
	tokens := markup.NewTokenizer(strings.NewReader(text))
	inScript := false
	for offset := 0; tokens.Next() != markup.ErrorToken; {
		start := offset
		offset += len(tokens.Raw())
		token := tokens.Token()
		if inScript && token.Type == markup.TextToken {
			s.from(start).javaScript(text[start:offset])
		}
		inScript = token.Type == markup.StartTagToken && token.Data == "script"
		for _, attribute := range token.Attr {
			hosts := hostsIn(attribute.Val)
			switch {
			case attribute.Key == "type" && attribute.Val != "module" && !strings.Contains(attribute.Val, "javascript"):
				inScript = false
			case attribute.Key == "src" && token.Data == "script" && hosts != nil:
				s.sends(hosts, taint{}, start)
			}
		}
	}
}
