package rules

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skillforge/internal/skill"
)

var (
	unreadable = &Rule{
		ID: "spec/unreadable", Severity: Error,
		Summary: "A file or folder cannot be read.",
		Why:     "What cannot be read has not been checked. A file must be a regular file of at most 4 MB. For a file other than SKILL.md this is a warning.",
		Help:    "Fix its permissions or its link, or leave it out with `ignore` in .forge.yaml.",
	}
	fileName = &Rule{
		ID: "spec/file-name", Severity: Error,
		Summary: "The file is not named SKILL.md, in capitals.",
		Why:     "Hosts look for that exact name. Another spelling may load on macOS or Windows, and is passed over without a word on Linux.",
		Help:    "Rename the file to SKILL.md.",
	}
	encoding = &Rule{
		ID: "spec/encoding", Severity: Error,
		Summary: "The file is not UTF-8.",
		Why:     "Hosts read UTF-8. They skip a file in another encoding, or garble its text.",
		Help:    "Save the file as UTF-8.",
	}
	byteOrderMark = &Rule{
		ID: "spec/byte-order-mark", Severity: Warning,
		Summary: "The file starts with a byte order mark.",
		Why:     "Some loaders then miss the frontmatter and drop the skill. It is an error for the gemini and spec targets.",
		Help:    "Save the file as UTF-8 without the mark, or run `forge lint --fix`.",
	}
	frontmatter = &Rule{
		ID: "spec/frontmatter", Severity: Error,
		Summary: "The frontmatter is missing, misplaced or not closed.",
		Why:     "A host learns a skill's name and description from the YAML between two lines of three dashes at the very top.",
		Help:    "Start the file with a line of ---, then name and description, then another line of ---.",
	}
	invalidYAML = &Rule{
		ID: "spec/yaml", Severity: Error,
		Summary: "The frontmatter is not valid YAML.",
		Why:     "Strict hosts drop the skill. The usual cause is a colon and a space inside a value that has no quotes.",
		Help:    "Write each key once, as `key: value`, indent with spaces, and put quotes around a value that holds punctuation.",
	}
	cutValue = &Rule{
		ID: "spec/cut-value", Severity: Warning,
		Summary: "A # turns the rest of a value into a comment.",
		Why:     "In a value without quotes, a space and a # start a YAML comment, so the agent never sees the words after it.",
		Help:    "Put quotes around the value.",
	}
	invalidName = &Rule{
		ID: "spec/name", Severity: Error,
		Summary: "The name is missing or malformed.",
		Why:     "A name has 1 to 64 lower-case letters and digits, with single hyphens between them.",
		Help:    "Use lower-case letters, digits and single hyphens, as in `name: tide-table`.",
	}
	nameFolder = &Rule{
		ID: "spec/name-folder", Severity: Error,
		Summary: "The name differs from the folder's.",
		Why:     "The specification requires them to be equal. Some hosts go by one and some by the other, and strict ones refuse the skill.",
		Help:    "Rename the folder, or change the name.",
	}
	portableName = &Rule{
		ID: "spec/portable-name", Severity: Warning,
		Summary: "The name cannot be uploaded to Claude.",
		Why:     `An upload takes ASCII names only, without "claude" or "anthropic". It is an error for the claude-upload target, and is not reported for other targets.`,
		Help:    "Choose another name, or set `target` in .forge.yaml if you never upload it.",
	}
	noDescription = &Rule{
		ID: "spec/description", Severity: Error,
		Summary: "The description is missing or empty.",
		Why:     "The description is all that an agent sees when it chooses a skill.",
		Help:    "Add a description that says what the skill does and when to use it.",
	}
	tooLong = &Rule{
		ID: "spec/too-long", Severity: Error,
		Summary: "A value is longer than the specification allows.",
		Why:     "A description has at most 1,024 characters, and compatibility at most 500. Characters count, not bytes.",
		Help:    "Shorten it, and move the detail into the body.",
	}
	angleBrackets = &Rule{
		ID: "spec/angle-brackets", Severity: Warning,
		Summary: "The description holds something like an XML tag.",
		Why:     "The specification allows it, but an upload to Claude is refused. It is an error for the claude-upload target, and is not reported for other targets.",
		Help:    "Drop the angle brackets: write FILE or {file} for a placeholder.",
	}
)

var specRules = []*Rule{
	unreadable, fileName, encoding, byteOrderMark, frontmatter, invalidYAML, cutValue, invalidName, nameFolder, portableName,
	noDescription, tooLong, angleBrackets, wrongType, metadataValue, unknownKey, misspelledKey, hostLimit,
}

// The specification's limits, in characters.
const (
	maxName          = 64
	maxDescription   = 1024
	maxCompatibility = 500
)

const uploadTarget = "claude-upload"

// Unreadable is the finding for a file or folder that could not be read.
func Unreadable(path string, err error) Finding {
	return Finding{
		Rule: unreadable.ID, Severity: unreadable.Severity, Path: path, Line: 1, Column: 1, EndLine: 1, EndColumn: 1,
		Message: "cannot be read: " + skill.Cause(err).Error(), Help: unreadable.Help,
	}
}

// checkEncoding reports whether the file is text enough for the other rules.
func (c *check) checkEncoding() bool {
	source := c.skill.Source
	if name := filepath.Base(c.skill.Path); name != skill.FileName {
		c.report(fileName, skill.Span{}, "the file is named %s, but hosts look for SKILL.md", quote(name))
	}
	if strings.Contains(source[:min(len(source), 8)], "\x00") {
		c.report(encoding, skill.Span{}, "the file is not UTF-8; it may be UTF-16").Excerpt = Excerpt{}
		return false
	}
	if !utf8.ValidString(source) {
		at := strings.IndexRune(source, utf8.RuneError)
		c.report(encoding, skill.Span{Start: at, End: at + 1}, "the byte 0x%02X is not UTF-8", source[at])
	}
	if strings.HasPrefix(source, skill.ByteOrderMark) {
		c.report(byteOrderMark, skill.Span{}, "the file starts with a byte order mark (BOM), which hides the frontmatter from some hosts").
			errorIf(c.Target == "gemini" || c.Target == SpecTarget).
			repairWith(skill.Span{End: len(skill.ByteOrderMark)}, "")
	}
	return true
}

func (c *check) checkFrontmatter() {
	front := &c.skill.Frontmatter
	switch {
	case strings.HasPrefix(c.skill.Source, "---\r") && !strings.HasPrefix(c.skill.Source, "---\r\n"):
		c.report(frontmatter, skill.Span{End: len("---\r")}, "the lines end in a carriage return (CR) alone, so hosts see no frontmatter").Help = "Save it with LF or CRLF line endings."
		return
	case !front.Opened:
		c.report(frontmatter, c.skill.Line(1), "the file has no frontmatter")
		return
	case !front.Closed:
		c.report(frontmatter, c.skill.Line(1), "the frontmatter is never closed by a line of three dashes")
		return
	case front.Displaced:
		c.report(frontmatter, c.skill.Line(1), "blank lines stand before the frontmatter").Help = "Remove them: the dashes must be the first line."
	}
	for _, value := range front.Unquoted {
		finding := c.report(invalidYAML, value.Span, "the value of %s is not valid YAML without quotes", quote(value.Key))
		finding.Help = "Put quotes around the value, or run `forge lint --fix`."
		finding.repairWith(value.Span, skill.Quote(c.skill.Text(value.Span)))
	}
	if front.Fault != nil {
		if utf8.ValidString(c.skill.Text(front.Span)) {
			c.report(invalidYAML, c.skill.Line(front.Fault.Line), "the frontmatter is not valid YAML: %s", front.Fault.Message)
		}
		return
	}
	c.checkKeys()
	c.checkName()
	c.checkTexts()
}

// missing reports whether a required key has no value. One of the wrong type is another rule's.
func (c *check) missing(key string) bool {
	field, ok := c.skill.Frontmatter.Field(key)
	return !ok || c.skill.Frontmatter.Text(key) == "" && isScalar(field.Value)
}

func (c *check) checkName() {
	if c.missing("name") {
		c.report(invalidName, c.keySpan("name"), "the frontmatter has no name")
	}
	name := norm.NFKC.String(c.skill.Name())
	if name == "" {
		return
	}
	field, _ := c.skill.Frontmatter.Field("name")
	span := c.nodeSpan(field.Value)
	if fault := nameFault(name); fault != "" {
		c.report(invalidName, span, "the name %s %s", quote(name), fault)
		return
	}
	if folder := c.folderName(); folder != "" && norm.NFKC.String(folder) != name {
		c.report(nameFolder, span, "the name is %s, but the folder is %s", quote(name), quote(folder))
	}
	if !c.mindsUpload() {
		return
	}
	if containsAny(name, "claude", "anthropic") {
		c.report(portableName, span, `an upload to Claude refuses a name with "claude" or "anthropic" in it`).errorIf(c.Target == uploadTarget)
	} else if len(name) != utf8.RuneCountInString(name) {
		c.report(portableName, span, "an upload to Claude refuses a name that is not ASCII").errorIf(c.Target == uploadTarget)
	}
}

func (c *check) mindsUpload() bool { return c.Target == "" || c.Target == uploadTarget }

func (c *check) folderName() string {
	folder := c.skill.Dir
	if base := filepath.Base(folder); folder != "" && (base == "." || base == "..") {
		folder, _ = filepath.Abs(folder) // without a working folder there is nothing to compare
	}
	if folder == "" {
		return ""
	}
	return filepath.Base(folder)
}

func nameFault(name string) string {
	other := strings.IndexFunc(name, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch {
	case utf8.RuneCountInString(name) > maxName:
		return "is longer than 64 characters"
	case other >= 0:
		r, _ := utf8.DecodeRuneInString(name[other:])
		return `holds "` + Visible(string(r)) + `", which is not a letter, a digit or a hyphen`
	case name != strings.ToLower(name):
		return "has capital letters"
	case strings.Contains("-"+name+"-", "--"):
		return "has a hyphen at an end, or two in a row"
	}
	return ""
}

var xmlTag = pattern(`</?\pL[^<>]*>`)

func (c *check) checkTexts() {
	if c.missing("description") {
		c.report(noDescription, c.keySpan("description"), "the frontmatter has no description")
	}
	for key, limit := range map[string]int{"description": maxDescription, "compatibility": maxCompatibility} {
		if length := utf8.RuneCountInString(c.skill.Frontmatter.Text(key)); length > limit {
			c.report(tooLong, c.keySpan(key), "%s has %d characters; the limit is %d", key, length, limit)
		}
	}
	field, ok := c.skill.Frontmatter.Field("description")
	if !ok || !c.mindsUpload() || !strings.Contains(field.Value.Value, "<") {
		return
	}
	if tag := xmlTag().FindStringIndex(field.Value.Value); tag != nil {
		span := c.valueSpan(field.Value, tag[0], tag[1])
		c.report(angleBrackets, span, "an upload to Claude refuses the angle brackets of %s", c.cite(c.skill.Document, span)).
			errorIf(c.Target == uploadTarget)
	}
}
