package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"skillforge/internal/demo"
)

var amount = regexp.MustCompile(`^-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$`)

// plain is a value as a reader sees it: null is blank, and 1,200.50 is 1200.5.
func plain(value any) string {
	if value == nil {
		return ""
	}
	text := strings.Join(strings.Fields(fmt.Sprint(value)), " ")
	if amount.MatchString(text) {
		if text = strings.ReplaceAll(text, ",", ""); strings.Contains(text, ".") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
	}
	return text
}

var notWording = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN]`)

// Difference says how a skill's records differ from the right ones, in any order. It is empty if they do not.
func Difference(run demo.Run, items []map[string]any) string {
	if run.Contains != nil {
		return articleDifference(run, items)
	}
	if len(run.Expect) == 0 && len(items) == 0 {
		return ""
	}
	if len(run.Expect) == 0 || len(items) == 0 {
		return fmt.Sprintf("%d records for %d", len(items), len(run.Expect))
	}
	balance := map[string]int{}
	line := func(value func(field string) any) string {
		var cells []string
		for _, field := range slices.Sorted(maps.Keys(run.Expect[0])) {
			cells = append(cells, field+"="+plain(value(field)))
		}
		return strings.Join(cells, " | ")
	}
	for _, row := range run.Expect {
		balance[line(func(field string) any { return row[field] })]++
	}
	for _, item := range items {
		balance[line(func(field string) any { return item[field] })]--
	}
	missing, extra := "", ""
	for _, row := range slices.Sorted(maps.Keys(balance)) {
		if balance[row] > 0 {
			missing = row
		} else if balance[row] < 0 {
			extra = row
		}
	}
	if missing+extra == "" {
		return ""
	}
	return fmt.Sprintf("%d records for %d; missing %q, extra %q", len(items), len(run.Expect), missing, extra)
}

func articleDifference(run demo.Run, items []map[string]any) string {
	if len(items) != 1 {
		return fmt.Sprintf("%d records for one article", len(items))
	}
	var faults []string
	check := func(phrases map[string][]string, wanted bool) {
		for field, list := range phrases {
			wording := notWording.ReplaceAllString(plain(items[0][field]), "")
			for _, phrase := range list {
				if strings.Contains(wording, notWording.ReplaceAllString(phrase, "")) != wanted {
					faults = append(faults, fmt.Sprintf("%s should hold %q: %v", field, phrase, wanted))
				}
			}
		}
	}
	check(run.Contains, true)
	check(run.Lacks, false)
	return strings.Join(faults, "; ")
}

// CheckRuns runs a task's skill with each of its arguments, whole and across a --limit, and compares every record.
func (a *Author) CheckRuns(task demo.Task) {
	a.T.Helper()
	resumed := false
	for _, run := range task.Runs {
		if wrong := Difference(run, a.Want("completed", task.ID, Flags(run.Args, "--all")...).Items); wrong != "" {
			a.T.Fatalf("silently wrong for %q: %s", run.Args, wrong)
		}
		if len(run.Expect) > 14 && !resumed {
			head := a.Want("capped", task.ID, Flags(run.Args, "--limit=13")...)
			tail := a.Want("completed", task.ID, Flags(run.Args, "--all", "--resume="+head.Next)...)
			if wrong := Difference(run, append(head.Items, tail.Items...)); wrong != "" {
				a.T.Fatalf("silently wrong for %q when resumed: %s", run.Args, wrong)
			}
			resumed = true
		}
	}
}
