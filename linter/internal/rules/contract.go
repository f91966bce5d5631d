package rules

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"skillforge/internal/skill"
)

var (
	emptyBody = &Rule{
		ID: "contract/empty-body", Severity: Warning,
		Summary: "There are no instructions after the frontmatter.",
		Why:     "An agent that chooses the skill learns nothing from loading it.",
		Help:    "Write the steps below the frontmatter.",
	}
	missingScript = &Rule{
		ID: "contract/missing-script", Severity: Error,
		Summary: "A command runs a script that the skill does not have.",
		Why:     "The command fails, and the agent improvises. It is a warning when the script may belong to the user's project instead.",
		Help:    "Add the script, or correct the path. Paths start at the skill's folder.",
	}
	brokenLink = &Rule{
		ID: "contract/broken-link", Severity: Warning,
		Summary: "SKILL.md points to a file that does not exist.",
		Why:     "The agent is sent to read something that it cannot find.",
		Help:    "Add the file, or correct the path. Letter case counts.",
	}
	noEntry = &Rule{
		ID: "contract/no-entry", Severity: Warning,
		Summary: "The skill has several scripts, and names none of them.",
		Why:     "The agent has to read them all to find out which one to run.",
		Help:    "Show the command to run, with its arguments.",
	}
	undocumentedOutput = &Rule{
		ID: "contract/no-output", Severity: Warning,
		Summary: "The skill runs a script, and does not say what comes out.",
		Why:     "The agent cannot tell a good result from a bad one, or plan the next step.",
		Help:    "Add an Output section with a short sample.",
	}
	undocumentedErrors = &Rule{
		ID: "contract/no-errors", Severity: Note,
		Summary: "The skill runs a script, and does not say how it fails.",
		Why:     "The agent may take a failure for an empty result, or retry what cannot succeed.",
		Help:    "Add an Errors section: what each failure looks like, and what to do next.",
	}
	absolutePath = &Rule{
		ID: "contract/absolute-path", Severity: Warning,
		Summary: "A path leads into one person's home folder.",
		Why:     "It exists on the author's machine only. Placeholders such as /home/user are fine.",
		Help:    "Use a path relative to the skill or the project, or start it with ~.",
	}
	shellEval = &Rule{
		ID: "contract/shell-eval", Severity: Warning,
		Summary: "A script's output is handed to the shell's eval.",
		Why:     "Such a line is usually meant for a browser tool's eval command. Typed as it stands, it has the shell run JavaScript, and any argument pasted into it, as commands.",
		Help:    "Write the whole command, and pipe the output: `python scripts/x.py | TOOL eval --stdin`.",
	}
)

var contractRules = []*Rule{
	emptyBody, missingScript, brokenLink, noEntry, undocumentedOutput, undocumentedErrors, undeclaredDependency,
	absolutePath, shellEval, templateInjection,
}

var (
	outputWords = []string{
		"output", "return", "result", "print", "stdout", "response", "produce", "generates", "creates", "writes", "saves", "```json",
		"输出", "返回", "结果", "輸出", "生成", "出力", "結果", "返す", "출력", "결과", "반환", "salida", "sortie", "ausgabe", "вывод", "результат",
	}
	errorWords = []string{
		"error", "fail", "exit code", "exit status", "troubleshoot", "stderr", "exception",
		"错误", "失败", "异常", "錯誤", "エラー", "失敗", "오류", "실패", "에러", "erreur", "fehler", "ошибк",
	}
)

func (c *check) checkContract() {
	commands := c.commands()
	c.checkShellEval(commands)
	for _, document := range c.documents() {
		c.checkAbsolutePaths(document)
	}
	if c.skill.Dir == "" {
		return
	}
	if c.skill.Frontmatter.Closed && strings.TrimSpace(c.body()) == "" {
		c.report(emptyBody, skill.Span{}, "the skill has no instructions")
	}
	c.checkScriptsExist(commands)
	c.checkLinks()
	c.checkScriptsDocumented()
	c.checkDependencies()
	for _, script := range c.scripts() {
		c.checkTemplates(script)
	}
}

func hasPlaceholder(text string) bool {
	return strings.ContainsAny(text, "<>{}[]$*…|") || containsAny(strings.ToLower(text), "...", "xxx", "path/to", "your-", "your_", "foo.", "my-script", "my_script")
}

func (c *check) checkLinks() {
	seen := map[string]bool{}
	verify := func(name string, span skill.Span) {
		if !seen[name] && !hasPlaceholder(name) && !c.exists(name) {
			c.report(brokenLink, span, "%s does not exist", c.cite(c.skill.Document, span))
		}
		seen[name] = true
	}
	for _, link := range c.skill.Links {
		target, err := url.Parse(link.Destination)
		// A bare word, as in [text](url), is a placeholder.
		if err == nil && target.Scheme == "" && target.Host == "" && !path.IsAbs(target.Path) && strings.ContainsAny(target.Path, "./") && target.Path[0] != '~' {
			verify(path.Clean(target.Path), link.Span)
		}
	}
	for _, span := range c.skill.CodeSpans {
		name := strings.TrimPrefix(c.skill.Text(span), "./")
		if strings.HasPrefix(name, "references/") && skill.IsMarkdown(name) && !strings.Contains(name, " ") && c.exists("references") {
			verify(name, span)
		}
	}
}

func (c *check) checkScriptsDocumented() {
	var entries []script
	for _, script := range c.scripts() {
		if base := path.Base(script.name); path.Dir(script.name) == "scripts" && base[0] != '_' {
			entries = append(entries, script)
		}
	}
	if len(entries) == 0 {
		return
	}
	manual := c.manual()
	named := slices.IndexFunc(entries, func(s script) bool {
		base := strings.ToLower(path.Base(s.name))
		return containsAny(manual, base, "scripts."+strings.TrimSuffix(base, ".py"))
	})
	if named < 0 {
		if len(entries) > 1 && !containsAny(manual, "npm run", "npm start", "make ") {
			c.report(noEntry, skill.Span{}, "scripts/ holds %d scripts, and the skill does not say which to run", len(entries))
		}
		return
	}
	base := path.Base(entries[named].name)
	var span skill.Span
	if at := strings.Index(c.body(), base); at >= 0 {
		at += c.skill.Frontmatter.BodyStart
		span = skill.Span{Start: at, End: at + len(base)}
	}
	instructions := manual[len(strings.ToLower(c.skill.Source[:c.skill.Frontmatter.BodyStart])):]
	if !containsAny(instructions, outputWords...) {
		c.report(undocumentedOutput, span, "nothing says what %s prints or writes", quote(base))
	}
	if !containsAny(instructions, errorWords...) {
		c.report(undocumentedErrors, span, "nothing says how %s fails", quote(base))
	}
}

// manual is all of the skill's Markdown, in lower case.
func (c *check) manual() string {
	if c.files.manual == "" {
		var text strings.Builder
		for _, document := range c.markdown() {
			text.WriteString(strings.ToLower(document.Source))
		}
		c.files.manual = text.String()
	}
	return c.files.manual
}

var homePath = textPattern{
	anchors: []string{"/Users/", "/home/", `\Users\`},
	match:   pattern(`(?:^|[\s"'` + "`" + `=(:]|file://)(/Users/|/home/|[A-Z]:\\+Users\\+|[A-Z]:/Users/)[\w.-]+[/\\][^\s"'` + "`" + `)]*`),
}

// sharedAccounts are placeholders, and the accounts that images and services give everyone.
var sharedAccounts = strings.Fields(`user username users you me name yourname your-name your_name yourusername your-username your_username youruser
	myuser myname someone example foo xxx x ... alice bob john jane johndoe jdoe dev developer test demo admin runner node app appuser ubuntu ec2-user
	vscode linuxbrew jovyan claude agent sandbox shared public default site deploy pi git www nonroot azureuser vagrant coder user1`)

func (c *check) checkAbsolutePaths(document *skill.Document) {
	seen := map[string]bool{}
	for span := range homePath.find(document.Source, 0) {
		text := document.Text(span)
		span.Start += homePath.match().FindStringSubmatchIndex(text)[2]
		parts := strings.FieldsFunc(strings.ToLower(document.Text(span)), func(r rune) bool { return r == '/' || r == '\\' })
		account := parts[slices.IndexFunc(parts, func(part string) bool { return part == "users" || part == "home" })+1]
		if !seen[account] && !slices.Contains(sharedAccounts, account) {
			c.reportIn(document, absolutePath, span, "%s exists on one machine only", c.cite(document, span))
		}
		seen[account] = true
	}
}
