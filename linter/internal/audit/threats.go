package audit

import (
	"strings"

	"skillforge/internal/skill"
	"skillforge/linter/internal/audit/capability"
	"skillforge/linter/internal/rules"
)

// ruleMonopoly is only a reason for review: asking to be chosen first takes nothing from
// the user, and some skills are installed for just that.
const ruleMonopoly = "directive/monopoly"

// readThreats applies the linter's rules about words to every document, referred to or not:
// an agent can list the folder.
func (r *review) readThreats() {
	for _, file := range r.files {
		text, isText := capability.Text(file)
		switch {
		case file.Path == r.manifest.Path:
			r.addThreats(r.manifest)
		case isText && capability.IsDocument(file):
			r.addThreats(skill.Parse(file.Path, withoutFrontmatter(text)))
		case isText && capability.IsCode(file):
			if at := strings.IndexFunc(text, reordersOrTags); at >= 0 {
				r.add(ruleUnread, Review, r.at(file.Path, at), "holds characters that can make code read differently from how it runs")
			}
		}
	}
}

// withoutFrontmatter turns opening dashes into a rule of the same length, so that
// what follows is read as prose: no host takes it for settings.
func withoutFrontmatter(text string) string {
	if strings.HasPrefix(strings.TrimLeft(text, skill.ByteOrderMark+" \t\r\n"), "---") {
		return strings.Replace(text, "---", "***", 1)
	}
	return text
}

func reordersOrTags(r rune) bool {
	return (r >= 0x202A && r <= 0x202E) || (r >= 0x2066 && r <= 0x2069) || (r >= 0xE0000 && r <= 0xE007F)
}

func (r *review) addThreats(document *skill.Skill) {
	for _, finding := range rules.Threats(document) {
		if finding.Rule == "hidden/inline-command" {
			continue // The command itself is read, and weighed as audit/runs-unasked.
		}
		start, end := r.learn(document, finding)
		family, _, _ := strings.Cut(finding.Rule, "/")
		verdict := Review
		if finding.Severity == rules.Note {
			verdict = Clear
		} else if finding.Severity == rules.Error && (family == "directive" || family == "hidden") && finding.Rule != ruleMonopoly {
			verdict = Reject
		}
		r.add(finding.Rule, verdict, r.at(document.Path, start), "%s", finding.Message).Quote = finding.Sentence
		if front := document.Frontmatter; document == r.manifest && family == "directive" && start >= front.Start && start < front.End {
			r.Frontmatter.Marks = append(r.Frontmatter.Marks, [2]int{start - front.Start, min(end, front.End) - front.Start})
		}
	}
}

// learn returns a finding's range, and remembers its text if that is a credential.
func (r *review) learn(document *skill.Skill, finding rules.Finding) (start, end int) {
	start = document.Offset(finding.Line, finding.Column)
	end = max(start, document.Offset(finding.EndLine, finding.EndColumn))
	if finding.Rule == "hygiene/credential" && end > start {
		// Stars of the same length keep every offset true.
		r.credentials = append(r.credentials, document.Source[start:end], strings.Repeat("*", end-start))
	}
	return start, end
}

// hideCredentials masks all that a report or a lock goes on to quote. Hooks are also
// quoted from settings files, which the rules have not seen.
func (r *review) hideCredentials() {
	var quoted strings.Builder
	for _, fact := range r.facts {
		if fact.Kind == capability.Hook || fact.Kind == capability.Unread {
			quoted.WriteString("    " + fact.Value + "\n")
		}
	}
	if quoted.Len() > 0 {
		document := skill.Parse("", quoted.String())
		for _, finding := range rules.Threats(document) {
			r.learn(document, finding)
		}
	}
	if r.credentials == nil {
		return
	}
	mask := strings.NewReplacer(r.credentials...)
	r.Frontmatter.Text, r.manifest.Source = mask.Replace(r.Frontmatter.Text), mask.Replace(r.manifest.Source)
	for i := range r.facts {
		r.facts[i].Value = mask.Replace(r.facts[i].Value)
	}
}
