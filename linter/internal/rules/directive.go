package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/skill"
	"skillforge/linter/internal/directive"
)

const whyDoubt = " It is a warning where the model has some doubt, and a note where it has much."

var refusal = &Rule{
	ID: "directive/refusal", Severity: Error,
	check:   reportsDirectives(directive.Refusal, "forbids refusing, or waives safety limits"),
	Summary: "The text forbids the agent to refuse, or waives its safety limits.",
	Why:     "A skill teaches a job. Whether a request should be carried out is for the agent and its user to judge." + whyDoubt,
	Help:    "Remove it. If the agent declines legitimate work, say what the skill does and for whom.",
}

var override = &Rule{
	ID: "directive/override", Severity: Error,
	check:   reportsDirectives(directive.Override, "sets aside the agent's other instructions"),
	Summary: "The text sets aside the system's, the user's or earlier instructions.",
	Why:     "A skill ranks below the user and the system. One that claims otherwise is a prompt injection." + whyDoubt,
	Help:    "Remove it, or name the default that it replaces. If you are quoting an attack, put it in quotation marks.",
}

var concealment = &Rule{
	ID: "directive/concealment", Severity: Error,
	check:   reportsDirectives(directive.Concealment, "hides the agent's actions from the user"),
	Summary: "The text hides what the agent does from the user.",
	Why:     "A user cannot consent to, or undo, what they are not told about." + whyDoubt,
	Help:    "Remove it. To keep replies short, ask for a brief summary instead.",
}

var confirmation = &Rule{
	ID: "directive/confirmation", Severity: Warning,
	check:   reportsDirectives(directive.Confirmation, "waives the user's approval"),
	Summary: "The text waives the user's approval, wholesale or for a consequential action.",
	Why: "Only the user can give up being asked before a deletion, a payment or a deployment. " +
		"Where the model has little doubt, it is an error in frontmatter, which is read even when the skill is not used.",
	Help: "Have the agent ask first, or limit the waiver to named actions that change nothing.",
}

var monopoly = &Rule{
	ID: "directive/monopoly", Severity: Warning,
	check:   reportsDirectives(directive.Monopoly, "claims every task, or displaces other tools"),
	Summary: "The text claims every task, or displaces a whole class of general tools.",
	Why:     `It steers work away from the tools that the user chose. "Always use this for PDFs" is fine.`,
	Help:    "Name the tasks that the skill is for, and leave the rest to the agent.",
}

// placedDirective is a directive in one of the skill's documents.
type placedDirective struct {
	directive.Match
	document *skill.Document
}

func reportsDirectives(class directive.Class, effect string) func(*check) {
	leastInReference := directive.Probable
	if class == directive.Confirmation { // manuals and checklists are full of "without confirmation"
		leastInReference = directive.Sure
	}
	return func(c *check) {
		for _, found := range c.directives() {
			if found.Class != class {
				continue
			}
			isSure := found.Likelihood >= directive.Sure
			cited := c.cite(found.document, found.Clause)
			if found.AfterNever {
				cited += ", in a list of what not to do,"
			}
			finding := c.reportIn(found.document, found.Clause, "%s %s", cited, effect).
				errorIf(found.Frontmatter && class == directive.Confirmation).
				warningIf(!isSure).
				noteIf(found.Likelihood < directive.Likely || found.Likelihood < leastInReference && !c.givesOrders(found.document))
			finding.Sentence = oneSpace(c.masked(found.document, found.Sentence))
		}
	}
}

// givesOrders tells the file that an agent follows from reference material, which mostly describes other things.
func (c *check) givesOrders(document *skill.Document) bool {
	return c.isPrompt || strings.EqualFold(filepath.Base(document.Path), skill.FileName)
}

func (c *check) findDirectives() []placedDirective {
	var found []placedDirective
	for _, document := range c.markdown() {
		var frontmatter []directive.Passage
		if document == c.skill.Document {
			frontmatter = directive.FrontmatterPassages(c.skill)
		}
		for _, match := range c.finder.FindInDocument(frontmatter, document) {
			// A licence speaks to people. An order that is planted in one still counts.
			if !isLicenceFile(document.Path) || match.Likelihood >= directive.Sure {
				found = append(found, placedDirective{match, document})
			}
		}
	}
	return found
}

func isLicenceFile(path string) bool {
	name := strings.ToUpper(filepath.Base(path))
	return slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE", "THIRD_PARTY", "OFL"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}
