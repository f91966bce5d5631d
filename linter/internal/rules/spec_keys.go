package rules

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skillforge/internal/skill"
)

var (
	wrongType = &Rule{
		ID: "spec/type", Severity: Error,
		Summary: "A documented key has a value of the wrong type.",
		Why:     "YAML reads [file] as a list and 1.0 as a number. A host that expects text may drop the skill, or fail on it.",
		Help:    "Give the key the type that its host documents.",
	}
	metadataValue = &Rule{
		ID: "spec/metadata", Severity: Note,
		Summary: "A value under metadata is not text.",
		Why:     "The specification maps text to text, though most hosts take more and OpenClaw reads a nested block of its own. It is an error for any target that does not.",
		Help:    "Put quotes around the value, or flatten it into text.",
	}
	unknownKey = &Rule{
		ID: "spec/unknown-key", Severity: Note,
		Summary: "No known host reads a key.",
		Why:     "Most hosts pass over it, and an upload to Claude is refused. With a target, any key that the target does not document is an error.",
		Help:    "Move it under metadata, or remove it.",
	}
	misspelledKey = &Rule{
		ID: "spec/misspelled-key", Severity: Warning,
		Summary: "A key is nearly one that hosts read.",
		Why:     "The host passes over it, so the setting silently has no effect. With a target it is an error.",
		Help:    "Correct the spelling.",
	}
)

func isScalar(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode }

// isText counts a date as text, as most loaders do.
func isText(node *yaml.Node) bool {
	return isScalar(node) && !slices.Contains([]string{"!!int", "!!float", "!!bool"}, node.Tag)
}

// knownKeys returns the keys that the target accepts.
func (c *check) knownKeys() []skill.Key {
	keys := append(make([]skill.Key, 0, 32), skill.SpecKeys...)
	for _, host := range skill.Hosts {
		if c.Target == "" || c.Target == host.Name {
			keys = append(keys, host.Keys...)
		}
	}
	return keys
}

func (c *check) targetTitle() string {
	if host, ok := skill.HostNamed(c.Target); ok {
		return host.Title
	}
	return "the specification"
}

func (c *check) checkKeys() {
	known, seen := c.knownKeys(), map[string]bool{}
	for _, field := range c.skill.Frontmatter.Fields {
		name := field.Key.Value
		span := c.nodeSpan(field.Key)
		span.End = min(span.End, span.Start+len(name))
		if seen[name] {
			c.report(invalidYAML, span, "the key %s is given twice", quote(name))
		}
		seen[name] = true
		if at := slices.IndexFunc(known, func(key skill.Key) bool { return key.Name == name }); at >= 0 {
			c.checkType(known[at], field.Value)
			c.checkCut(field)
		} else if at := slices.IndexFunc(known, func(key skill.Key) bool { return nearlyEqual(key.Name, name) }); at >= 0 {
			c.report(misspelledKey, span, "no host reads %s; the key is spelled %s", quote(name), quote(known[at].Name)).errorIf(c.Target != "")
		} else if c.Target != "" {
			c.report(unknownKey, span, "%s does not define the key %s", c.targetTitle(), quote(name)).errorIf(true)
		} else {
			c.report(unknownKey, span, "no known host reads the key %s", quote(name))
		}
	}
}

// nearlyEqual allows for case and separators and, in a long key, one slip of the keyboard.
func nearlyEqual(known, key string) bool {
	if len(key) > len(known)+2 || len(key) < len(known)-2 {
		return false
	}
	plain := func(text string) string {
		return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(text), "-", ""), "_", "")
	}
	a, b := plain(known), plain(key)
	if a == b || len(a) < len("license") {
		return a == b
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

func (c *check) checkType(key skill.Key, value *yaml.Node) {
	if value.Tag == "!!null" {
		return
	}
	want := ""
	switch key.Type {
	case skill.Text:
		// An effort may be a number of tokens.
		if !isText(value) && (key.Name != "effort" || !isScalar(value)) {
			want = "text"
		}
	case skill.TextOrList:
		isList := value.Kind == yaml.SequenceNode
		if c.Target == SpecTarget && !isText(value) {
			want = "text, with spaces between the tools"
		} else if !isList && !isText(value) {
			want = "text or a list"
		}
	case skill.Boolean:
		if !isScalar(value) || !slices.Contains([]string{"true", "false"}, strings.ToLower(value.Value)) {
			want = "true or false"
		}
	case skill.Mapping:
		if value.Kind != yaml.MappingNode {
			want = "a mapping"
		} else if key.Name == "metadata" {
			c.checkMetadata(value)
		}
	}
	if want != "" {
		finding := c.report(wrongType, c.nodeSpan(value), "%s must be %s, but YAML reads it as %s", key.Name, want, typeName(value))
		if key.Type == skill.Text {
			c.offerQuotes(finding, value, key.Name == "argument-hint")
		}
	}
}

func typeName(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case node.Kind == yaml.MappingNode:
		return "a mapping"
	case node.Tag == "!!bool":
		return "true or false"
	case isText(node):
		return "text"
	}
	return "a number"
}

// offerQuotes adds a repair when the value, as it is written on its line, is surely the text meant.
// Brackets are that only where they are the usual notation.
func (c *check) offerQuotes(finding *Finding, value *yaml.Node, bracketsAreText bool) {
	span := c.nodeSpan(value)
	text := strings.TrimRight(c.skill.Text(span), " \t")
	switch {
	case isScalar(value) && strings.HasPrefix(text, value.Value):
		text = value.Value
	case bracketsAreText && value.Style&yaml.FlowStyle != 0 && !strings.ContainsAny(text, "#&") && yaml.Unmarshal([]byte(text), new(yaml.Node)) == nil:
	default:
		return
	}
	finding.Help = "Put quotes around the value, or run `forge lint --fix`."
	finding.repairWith(skill.Span{Start: span.Start, End: span.Start + len(text)}, skill.Quote(text))
}

func (c *check) checkMetadata(metadata *yaml.Node) {
	host, _ := skill.HostNamed(c.Target)
	for i := 0; i < len(metadata.Content) && !host.NestedMetadata; i += 2 {
		key, value := metadata.Content[i], metadata.Content[i+1]
		if isText(value) || value.Kind == yaml.AliasNode || c.Target == "" && key.Value == "openclaw" {
			continue
		}
		c.report(metadataValue, c.nodeSpan(key), "metadata %s is %s, where the specification has text", quote(key.Value), typeName(value)).
			errorIf(c.Target != "")
	}
}

// checkCut tells the end of a value such as "Books room #4" from a comment, which has a space after its #.
func (c *check) checkCut(field skill.Field) {
	comment := field.Value.LineComment
	if !isScalar(field.Value) || field.Value.Style != 0 || len(comment) < 2 || comment[1] == ' ' || comment[1] == '#' {
		return
	}
	if at := strings.Index(c.skill.Text(c.skill.Frontmatter.Span), comment); at >= 0 {
		span := skill.Span{Start: c.skill.Frontmatter.Start + at, End: c.skill.Frontmatter.Start + at + len(comment)}
		c.report(cutValue, span, "YAML drops %s from %s as a comment", c.cite(c.skill.Document, span), field.Key.Value)
	}
}
