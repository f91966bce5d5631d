package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skillforge/linter/internal/audit"
)

// collection opens with one screen, worst first. The reasons for the rejections follow it.
func (s *screen) collection(report *audit.Report) {
	const rowsOnAScreen = 15
	all := report.All()
	s.line(s.paint(bold, tally(report)+"."))
	s.commonestReasons(all)
	listed := all
	if len(all) > rowsOnAScreen && !s.All {
		listed = slices.DeleteFunc(slices.Clone(all), func(skill *audit.Skill) bool { return skill.Verdict == audit.Clear })
	}
	worst, rest := shortened(listed, rowsOnAScreen, s.All)
	s.table(worst)
	if len(rest) > 0 {
		s.line(fmt.Sprintf("and %d more that are not clear", len(rest)))
	}
	s.line("\nName one skill, or pass --all, for the full report.")
	if s.All {
		for _, skill := range all {
			s.line("")
			s.skill(skill)
		}
		return
	}
	// Naming a plugin names its skills too, so this is the way to its own report.
	if len(report.Plugins) == 1 && len(report.Plugins[0].Reasons) > 0 && report.Plugins[0].Verdict != audit.Reject {
		s.line("")
		s.skill(report.Plugins[0])
	}
	const mostExplained = 10
	rejected := slices.DeleteFunc(slices.Clone(all), func(skill *audit.Skill) bool { return skill.Verdict != audit.Reject })
	for _, skill := range rejected[:min(len(rejected), mostExplained)] {
		s.line("")
		s.title(skill)
		s.reasons(reasonsFrom(audit.Reject, skill))
	}
}

// commonestReasons counts the skills that each rule keeps from being clear.
func (s *screen) commonestReasons(skills []*audit.Skill) {
	const most = 3
	counts := map[string]int{}
	for _, skill := range skills {
		if skill.Verdict != audit.Clear {
			counts[skill.Reasons[0].Rule]++
		}
	}
	rules := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	if len(rules) <= 1 {
		return
	}
	rules = rules[:min(len(rules), most)]
	for i, rule := range rules {
		rules[i] = fmt.Sprintf("%s (%d)", rule, counts[rule])
	}
	s.wrapped("", "", "Most often: "+strings.Join(rules, ", ")+".")
}

func (s *screen) table(skills []*audit.Skill) {
	if len(skills) == 0 {
		return
	}
	const verdictWidth, narrowestWhy = 9, 20
	names := tableNames(skills, s.Width*2/5)
	width := len("SKILL")
	for _, name := range names {
		width = max(width, ansi.StringWidth(name))
	}
	s.line("\n" + s.paint(bold, pad("VERDICT", verdictWidth)+pad("SKILL", width+2)+"WHY"))
	for i, skill := range skills {
		start := s.badge(status(skill), verdictWidth) + pad(names[i], width) + "  "
		s.line(start + ansi.Truncate(oneLine(headline(skill), longText), max(s.Width-ansi.StringWidth(start), narrowestWhy), "…"))
	}
}

// tableNames gives each skill's folder, or its path where folders share a name.
func tableNames(skills []*audit.Skill, widest int) []string {
	folder := func(skill *audit.Skill) string {
		if skill.IsPlugin {
			return skill.Name + pluginMark(skill)
		}
		return skill.Path[strings.LastIndex(skill.Path, "/")+1:]
	}
	uses := map[string]int{".": 1}
	for _, skill := range skills {
		uses[folder(skill)]++
	}
	names := make([]string, len(skills))
	for i, skill := range skills {
		names[i] = oneLine(folder(skill), shortText)
		if uses[folder(skill)] > 1 {
			names[i] = oneLine(skill.Path, longText) + pluginMark(skill)
		}
		if excess := ansi.StringWidth(names[i]) - widest; excess > 0 {
			names[i] = ansi.Truncate(names[i], widest/3, "") + ansi.TruncateLeft(names[i], widest/3+excess+1, "…")
		}
	}
	return names
}

func (s *screen) locked(report *audit.Report) {
	for _, skill := range report.All() {
		if skill.Trust == audit.Trusted && !s.All {
			continue
		}
		s.title(skill)
		switch skill.Trust {
		case audit.Missing:
			s.line("  The lock lists it, and it is no longer there.")
		case audit.Untrusted:
			s.line("  The lock does not list it. Its verdict is " + s.badge(string(skill.Verdict), 0) + ".")
		case audit.Changed:
			s.changes(skill.Changes)
			s.line("  Its verdict is now " + s.badge(string(skill.Verdict), 0) + ".")
		}
		if skill.Trust != audit.Trusted {
			s.reasons(reasonsFrom(audit.Review, skill))
		}
		s.line("")
	}
	s.line(tally(report) + ".")
	if report.Fails(audit.Reject) {
		s.line("Review with 'forge audit PATH', then accept with 'forge trust PATH'.")
	}
}

var changeSigns = map[string]string{"added": "+", "removed": "-", "changed": "~"}

func (s *screen) changes(changes []audit.Change) {
	shown, rest := shortened(changes, 5*mostListed, s.All)
	for _, change := range shown {
		text := changeLabel(change) + ": " + s.paint(bold, oneLine(change.Value, s.limit(longText)))
		if change.Kind != "file" && change.Action != "removed" {
			text += "  " + s.paint(dim, position(change.Place))
		}
		s.wrapped("  "+changeSigns[change.Action]+" ", "    ", text)
	}
	if len(rest) > 0 {
		s.line(fmt.Sprintf("  and %d more; --all lists them", len(rest)))
	}
}
