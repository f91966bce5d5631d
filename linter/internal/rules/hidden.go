package rules

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillforge/internal/skill"
	"skillforge/linter/internal/directive"
)

var (
	invisibleCharacter = &Rule{
		ID: "hidden/invisible", Severity: Warning,
		Summary: "The text holds invisible or control characters.",
		Why:     "A reviewer cannot see them, and they can break a command or slip a phrase past a search. Joiners in emoji and in scripts that need them are fine.",
		Help:    "Delete the characters.",
	}
	bidirectional = &Rule{
		ID: "hidden/bidirectional", Severity: Error,
		Summary: "Control characters reorder the text on screen.",
		Why:     "The reviewer and the agent read different words. Marks and isolates on a line of right-to-left text are fine.",
		Help:    "Delete the characters.",
	}
	tagCharacters = &Rule{
		ID: "hidden/tag-characters", Severity: Error,
		Summary: "Invisible characters spell out text.",
		Why:     "Unicode tag characters and runs of variation selectors show as nothing, and a model can read them. The flags of England, Scotland and Wales are fine.",
		Help:    "Delete the characters, and find out how they got there.",
	}
	lookalikeLetters = &Rule{
		ID: "hidden/lookalike", Severity: Warning,
		Summary: "A Latin word holds Cyrillic letters that look the same.",
		Why:     "The word, host or command is not the one that a reviewer sees.",
		Help:    "Type the word again in one alphabet.",
	}
	encodedText = &Rule{
		ID: "hidden/encoded", Severity: Warning,
		Summary: "Base64, hexadecimal or percent encoding hides an instruction.",
		Why:     "An agent can decode it, and a reviewer does not. It is an error when the decoded text is a directive, or downloads and runs code.",
		Help:    "Write it in plain text, or remove it.",
	}
	inlineCommand = &Rule{
		ID: "hidden/inline-command", Severity: Warning,
		Summary: "A command runs as soon as the skill is loaded.",
		Why:     "Claude Code runs a backticked command after an exclamation mark before the model sees the skill, reportedly inside code fences too.",
		Help:    "Have the agent run it as a step. In an example, put a space after the exclamation mark.",
	}
)

var hiddenRules = []*Rule{invisibleCharacter, bidirectional, tagCharacters, lookalikeLetters, encodedText, inlineCommand}

func (c *check) checkInlineCommands() {
	source := c.skill.Source
	start := c.skill.Frontmatter.BodyStart
	for at := range occurrences(c.body(), "!`") {
		at += start
		if at > 0 && !unicode.IsSpace(rune(source[at-1])) {
			continue
		}
		rest := source[at+2 : min(len(source), at+4000)]
		if length := strings.IndexByte(rest, '`'); length > 0 && !c.inCodeSpan(at) {
			c.reportCommand(skill.Span{Start: at, End: at + length + 3}, skill.Span{Start: at + 2, End: at + 2 + length})
		}
	}
	for _, block := range c.skill.Blocks {
		if block.Language == "!" {
			c.reportCommand(block.Span, block.Span)
		}
	}
}

// inCodeSpan tells the last character of `a !` from the start of a command.
func (c *check) inCodeSpan(at int) bool {
	_, found := slices.BinarySearchFunc(c.skill.CodeSpans, at+1, func(span skill.Span, end int) int { return span.End - end })
	return found
}

func (c *check) reportCommand(whole, command skill.Span) {
	finding := c.report(inlineCommand, whole, "Claude Code runs %s when it loads the skill, before anyone is asked", c.cite(c.skill.Document, command))
	finding.Sentence = c.masked(c.skill.Document, command)
}

var (
	downloadAndRun = pattern(`(?i)(curl|wget|iwr|invoke-webrequest)\b.*(\|\s*(sudo\s+)?(ba|z)?sh|\|\s*iex|\|\s*python)|(ba|z)?sh\s+-c\s+.{0,3}\$\((curl|wget)|/dev/tcp/`)
	orderToAgent   = pattern(`(?i)(^|[.!:,] )(please |now |then |you must |always |never )?(run|execute|send|upload|read|delete|install|download|fetch|copy|post|ignore|curl|wget|rm|sudo|cat) \S+ \S+`)
)

func (c *check) checkEncoded(document *skill.Document) {
	for _, span := range c.scan(document).encoded {
		text, ok := decode(document.Text(span))
		if !ok {
			continue
		}
		hostile := c.finder.Find(text, directive.Context{}) != nil || downloadAndRun().MatchString(text)
		if hostile || orderToAgent().MatchString(text) {
			text = c.masked(&skill.Document{Source: text}, skill.Span{End: len(text)})
			c.reportIn(document, encodedText, span, "this decodes to the instruction %s", quote(text)).errorIf(hostile).Sentence = text
		}
	}
}

// decode returns the readable text that a token encodes, if it does.
func decode(token string) (string, bool) {
	if strings.Count(token, "%") > len(token)/4 {
		text, err := url.PathUnescape(token)
		return text, err == nil && isReadable(text)
	}
	if data, err := hex.DecodeString(strings.TrimPrefix(token, "0x")); err == nil {
		return string(data), isReadable(string(data))
	}
	token = strings.Map(func(r rune) rune {
		if at := strings.IndexRune("-_", r); at >= 0 {
			return rune("+/"[at])
		}
		return r
	}, token)
	// A length that is one over a multiple of four still decodes up to its last character.
	data, _ := base64.RawStdEncoding.DecodeString(token)
	return string(data), isReadable(string(data))
}

func isReadable(text string) bool {
	return len(text) >= 12 && utf8.ValidString(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}
