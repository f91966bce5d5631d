package rules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/skill"
)

// command is a line of SKILL.md that may be typed into a shell. It is split into words rather than
// parsed, because placeholders such as <file> and [--flag] are not shell syntax.
type command struct {
	skill.Span
	inBlock bool
}

var (
	shellLanguages = []string{"", "bash", "sh", "shell", "zsh", "console", "terminal", "powershell", "pwsh", "ps1", "cmd", "text", "!"}
	interpreters   = []string{"python", "python3", "py", "node", "bun", "deno", "tsx", "ts-node", "bash", "sh", "zsh", "source", "ruby", "perl", "php", "pwsh", "Rscript", "uv", "npx"}
	// skillFolderNames are the ways in which skills write the path of their own folder.
	skillFolderNames = []string{"skill_dir", "skill-dir", "skilldir", "skill_root", "skill-root", "skill_path", "skill-path", "basedir", "skill_folder", "skill-folder"}
)

// commands returns the lines of shell blocks, and the code spans, that may run a script.
func (c *check) commands() []command {
	var found []command
	add := func(span skill.Span, inBlock bool) {
		if text := c.skill.Text(span); len(text) < 2000 && strings.Contains(text, ".") && (strings.Contains(text, "/") || strings.Contains(text, "eval ")) {
			found = append(found, command{span, inBlock})
		}
	}
	for _, block := range c.skill.Blocks {
		if block.Kind != skill.Code || !slices.Contains(shellLanguages, block.Language) {
			continue
		}
		offset := block.Start
		for line := range strings.Lines(c.skill.Text(block.Span)) {
			add(skill.Span{Start: offset, End: offset + len(strings.TrimRight(line, "\r\n"))}, true)
			offset += len(line)
		}
	}
	for _, span := range c.skill.CodeSpans {
		add(span, false)
	}
	slices.SortFunc(found, func(a, b command) int { return a.Start - b.Start })
	return found
}

// scriptsRunBy returns the words of a command that are run as scripts.
func scriptsRunBy(line string, inBlock bool) []string {
	var scripts []string
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '(' || r == ')' || r == ';' || r == '`' })
	// A path alone in a code span is only a mention.
	runs := inBlock || len(words) > 1
	for _, word := range words {
		switch word = strings.Trim(word, `"'`); {
		case strings.HasPrefix(word, "#"), word == "cd":
			return scripts
		case word == "$", word == "|", word == "&&", slices.Contains(interpreters, word), strings.HasSuffix(word, "/python"):
			runs = true
		case word == "run", strings.HasPrefix(word, "-"), strings.Contains(word, "="):
		default:
			if runs && isScript(word) {
				scripts = append(scripts, strings.ReplaceAll(word, `"`, ""))
			}
			runs = false
		}
	}
	return scripts
}

// ownScript returns a script's path in the skill, and whether the command says that it is the skill's.
func (c *check) ownScript(word string) (name string, certain bool) {
	first, rest, _ := strings.Cut(word, "/")
	if containsAny(strings.ToLower(first), skillFolderNames...) {
		return rest, true
	}
	if _, rest, ok := strings.Cut(word, "skills/"+c.skill.Name()+"/"); ok {
		return rest, true
	}
	if name = strings.TrimPrefix(word, "./"); strings.HasPrefix(name, "scripts/") {
		return name, name == word || c.exists("scripts")
	}
	return "", false
}

func (c *check) checkScriptsExist(commands []command) {
	seen := map[string]bool{}
	for _, command := range commands {
		line := c.skill.Text(command.Span)
		for _, word := range scriptsRunBy(line, command.inBlock) {
			name, certain := c.ownScript(word)
			if name == "" || seen[name] || hasPlaceholder(name) {
				continue
			}
			if seen[name] = true; c.exists(name) || c.existsInProject(name) || c.tellsToCreate(name) {
				continue
			}
			start := command.Start + max(strings.Index(line, name), 0)
			finding := c.report(missingScript, skill.Span{Start: start, End: min(start+len(name), command.End)}, "the skill has no %s", quote(name))
			if !certain {
				finding.Severity = Warning
			}
		}
	}
}

// tellsToCreate reports whether the skill has the agent write a script before running it.
func (c *check) tellsToCreate(name string) bool {
	body := c.body()
	for at := range occurrences(body, name) {
		if slices.ContainsFunc([]string{"> ", ">", "reate `", " as `", "# "}, func(lead string) bool { return strings.HasSuffix(body[:at], lead) }) {
			return true
		}
	}
	return false
}

// existsInProject looks for a script from the root of the project or plugin that holds the skill.
func (c *check) existsInProject(name string) bool {
	folder, err := filepath.Abs(c.skill.Dir)
	if err != nil {
		return false
	}
	for up := ".."; folder != filepath.Dir(folder); up, folder = path.Join(up, ".."), filepath.Dir(folder) {
		if filepath.Base(filepath.Dir(folder)) == "skills" {
			return c.exists(path.Join(up, "..", name)) || c.exists(path.Join(up, "../..", name))
		}
	}
	return false
}

var evalOfScript = pattern(`^\s*(?:\$ )?(eval\s+"?\$\(\s*(?:python3?|node|uv run)\s+([^\s)]+\.(?:py|m?js)))`)

// checkShellEval reports the first such command only, since a skill that has one has it throughout.
func (c *check) checkShellEval(commands []command) {
	var spans []skill.Span
	for _, command := range commands {
		line := c.skill.Text(command.Span)
		if !strings.Contains(line, "eval ") {
			continue
		}
		if match := evalOfScript().FindStringSubmatchIndex(line); match != nil && !c.printsShell(line[match[4]:match[5]]) {
			spans = append(spans, skill.Span{Start: command.Start + match[2], End: command.End})
		}
	}
	if len(spans) == 0 {
		return
	}
	// Prefer a real command to one that explains the pattern.
	at := max(slices.IndexFunc(spans, func(span skill.Span) bool { return !strings.Contains(c.skill.Text(span), "xxx") }), 0)
	c.report(shellEval, spans[at], "typed as it stands, this has the shell run whatever the script prints")
}

// printsShell reports whether one of the skill's scripts prints variables for a shell to take.
func (c *check) printsShell(name string) bool {
	return slices.ContainsFunc(c.scripts(), func(s script) bool {
		return strings.HasSuffix(name, s.name) && containsAny(s.Source, `"export `, `'export `, "`export ")
	})
}
