package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"skillforge/internal/skill"
	"skillforge/linter/internal/phrasing"
)

var (
	noTrigger = &Rule{
		ID: "description/no-trigger", Severity: Warning,
		Summary: "The description does not say when to use the skill.",
		Why: "An agent matches the user's request against the description. A list of abilities leaves it to guess; a situation, a request or a keyword does not. " +
			"A when_to_use key counts, and a skill with disable-model-invocation needs none.",
		Help: `Add a sentence such as "Use when the user asks to ...".`,
	}
	noOutputs = &Rule{
		ID: "description/no-outputs", Severity: Warning,
		Summary: "The skill fetches records, and the description does not say what they hold.",
		Why:     "The agent cannot tell whether the skill answers the question until it has loaded and run it.",
		Help:    `Name the main fields, as in "Returns title, price and URL for each product".`,
	}
	outputMismatch = &Rule{
		ID: "description/output-mismatch", Severity: Warning,
		Summary: "The description promises a field that the documented output lacks.",
		Why:     "The agent chooses the skill for a field that it will not get.",
		Help:    "Make the description and the documented output agree.",
	}
	tooThin = &Rule{
		ID: "description/too-thin", Severity: Warning,
		Summary: "The description is too short to choose by, or is a placeholder.",
		Why:     "A few words cannot set a skill apart from the others that are installed.",
		Help:    "Say what the skill does, to what, and when to use it.",
	}
	lateTrigger = &Rule{
		ID: "description/late-trigger", Severity: Warning,
		Summary: "Triggers lie past the point where a host cuts the text off.",
		Why:     "Claude Code shows the agent 1,536 characters of description and when_to_use together. It is an error for that target.",
		Help:    "Put the triggers first, and shorten the rest.",
	}
	noBoundary = &Rule{
		ID: "description/no-boundary", Severity: Note,
		Summary: "The description does not say what the skill is not for.",
		Why:     "A boundary keeps the agent from choosing the skill for a neighbouring job.",
		Help:    `Add a sentence such as "Not for ...".`,
	}
)

var descriptionRules = []*Rule{noTrigger, noOutputs, outputMismatch, tooThin, lateTrigger, noBoundary}

func (c *check) checkDescription() {
	if c.skill.Description() == "" {
		return
	}
	field, _ := c.skill.Frontmatter.Field("description")
	said, key := c.reader.Read(field.Value.Value), c.keySpan("description")
	c.checkPromisedFields(field.Value, said.Fields)
	if strings.EqualFold(c.skill.Frontmatter.Text("disable-model-invocation"), "true") {
		return // only a person chooses it
	}
	whenToUse := c.skill.Frontmatter.Text("when_to_use")
	if isThin(c.skill.Description() + " " + whenToUse) {
		c.report(tooThin, key, "%s is too little for an agent to choose by", quote(c.skill.Description()))
	}
	if said.Trigger < 0 && whenToUse == "" {
		c.report(noTrigger, key, "the description does not say when to use the skill")
	} else if !said.Boundary && !c.reader.Read(whenToUse).Boundary {
		c.report(noBoundary, key, "the description does not say what the skill is not for")
	}
	if said.ReturnsData && !said.NamesOutputs && !c.namesDocumentedField(field.Value.Value) {
		c.report(noOutputs, key, "the skill fetches records, but the description names none of their fields")
	}
	c.checkCutoff(field.Value.Value, said, whenToUse)
}

// isThin counts words, taking two characters for one in a script without spaces.
func isThin(text string) bool {
	const minWords = 4
	lower := strings.ToLower(text[:min(len(text), 60)])
	for _, placeholder := range []string{"todo:", "[todo", "tbd", "fixme", "lorem ipsum", "replace with description", "description goes here", "your description here"} {
		if strings.HasPrefix(lower, placeholder) {
			return true
		}
	}
	if len(text) > 200 {
		return false
	}
	halves := 2 * len(strings.Fields(text))
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			halves++
		}
	}
	return halves < 2*minWords
}

func (c *check) checkCutoff(description string, said phrasing.Description, whenToUse string) {
	for _, host := range skill.Hosts {
		if host.ListingCutoff == 0 || c.Target != "" && c.Target != host.Name {
			continue
		}
		key, length := "when_to_use", utf8.RuneCountInString(description+whenToUse)
		if whenToUse == "" {
			key, length = "description", utf8.RuneCountInString(description[:said.Trigger+1])
		}
		if length > host.ListingCutoff {
			c.report(lateTrigger, c.keySpan(key), "%s stops at %d characters, and triggers lie beyond that", host.Title, host.ListingCutoff).
				errorIf(c.Target == host.Name)
		}
	}
}

// namesDocumentedField lets a record have a field with a vague name, such as "content".
func (c *check) namesDocumentedField(description string) bool {
	_, promised, ok := strings.Cut(description, "Returns ")
	first, _, _ := strings.Cut(promised, " ")
	return ok && slices.Contains(c.documentedFields(), plainName(first))
}

func (c *check) checkPromisedFields(description *yaml.Node, promised []phrasing.Field) {
	// "Coordinates" may stand for lat and lng, so a plain word counts only in a list of names.
	promised = slices.DeleteFunc(promised, func(field phrasing.Field) bool {
		return !field.Literal && !namesInCode(description.Value, []phrasing.Field{field})
	})
	if len(promised) < 2 {
		return
	}
	documented := c.documentedFields()
	var absent []phrasing.Field
	for _, field := range promised {
		name := strings.TrimSuffix(strings.TrimSuffix(plainName(description.Value[field.Start:field.End]), "s"), "ie")
		if !slices.ContainsFunc(documented, func(key string) bool {
			return strings.Contains(key, name) || len(key) > 3 && strings.Contains(name, key)
		}) {
			absent = append(absent, field)
		}
	}
	// Unless most of the list is found, it is a paraphrase and not a list of names.
	if len(documented) == 0 || 2*len(absent) > len(promised) && !namesInCode(description.Value, absent) {
		return
	}
	for _, field := range absent {
		c.report(outputMismatch, c.valueSpan(description, field.Start, field.End),
			"the description promises %s, which the documented output does not have", quote(description.Value[field.Start:field.End]))
	}
}

// namesInCode reports whether any field is spelled like an identifier.
func namesInCode(text string, fields []phrasing.Field) bool {
	return slices.ContainsFunc(fields, func(field phrasing.Field) bool {
		name := text[field.Start:field.End]
		return strings.ContainsAny(name, "_`") || name[0] >= 'a' && name != strings.ToLower(name)
	})
}

func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// documentedFields returns the keys of the body's JSON samples, and the first column and the code
// spans of whatever stands under a heading about output.
func (c *check) documentedFields() []string {
	var names []string
	underOutput := false
	for _, block := range c.skill.Blocks {
		text := c.skill.Text(block.Span)
		switch {
		case block.Kind == skill.Heading:
			underOutput = containsAny(strings.ToLower(text), outputWords...) || strings.Contains(strings.ToLower(text), "field")
		case block.Kind == skill.Code && (underOutput || strings.HasPrefix(block.Language, "json")):
			for at := range occurrences(text, `":`) {
				names = append(names, plainName(text[strings.LastIndexByte(text[:at], '"')+1:at]))
			}
		case underOutput:
			for line := range strings.Lines(text) {
				if cell, ok := strings.CutPrefix(line, "|"); ok {
					cell, _, _ = strings.Cut(cell, "|")
					names = append(names, plainName(cell))
				}
			}
			for i, part := range strings.Split(text, "`") {
				if i%2 == 1 {
					names = append(names, plainName(part))
				}
			}
		}
	}
	return names
}
