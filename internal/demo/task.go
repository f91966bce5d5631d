package demo

import (
	"slices"
	"strings"

	"skillforge/internal/demo/sitekit"
)

// Task is what an author gives forge for one page, and what the skill must then return.
type Task struct {
	ID, Goal string
	// Path is the page's address from the first slash, with any query and fragment.
	Path  string
	Steps []string
	// Params and Fields hold the example as a person reads it on the page.
	Params, Fields []Pair
	// Source is the best kind that is right: api, intercept, embedded or dom.
	Source string
	Login  *Login
	Runs   []Run
}

// Pair is a named value.
type Pair struct{ Name, Value string }

// Login says how to get a profile for a task.
type Login struct {
	Path  string
	Steps []string
}

// Run is one call of a skill and its right answer.
type Run struct {
	Args map[string]string
	// Expect has every row over all pages: the source's values as text, "" for a blank.
	Expect []map[string]string
	// Contains and Lacks replace Expect for an article: phrases by field.
	Contains, Lacks map[string][]string
}

// Args returns the example's parameters by name.
func (t Task) Args() map[string]string {
	args := map[string]string{}
	for _, param := range t.Params {
		args[param.Name] = param.Value
	}
	return args
}

// Answered fills in Fields and Runs from a site's data. Fields are separated by
// spaces. Each of others is a run's arguments, in the order of Params and
// separated by "|"; find receives them in that form.
func (t Task) Answered(fields string, find func(args string) []sitekit.Row, others ...string) Task {
	names := strings.Fields(fields)
	var values []string
	for _, param := range t.Params {
		values = append(values, param.Value)
	}
	full := sitekit.Filter(find(strings.Join(values, "|")), func(row sitekit.Row) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return row.Text(name) == "" })
	})
	// Authors seldom point at the very first row.
	example := full[min(1, len(full)-1)]
	for _, name := range names {
		t.Fields = append(t.Fields, Pair{name, example.Shown(name)})
	}
	if len(t.Params) == 0 {
		others = []string{""}
	}
	for _, args := range others {
		run := Run{Args: map[string]string{}}
		for i, param := range t.Params {
			run.Args[param.Name] = strings.Split(args, "|")[i]
		}
		run.Expect = sitekit.Map(find(args), func(row sitekit.Row) map[string]string {
			texts := map[string]string{}
			for _, name := range names {
				texts[name] = row.Text(name)
			}
			return texts
		})
		t.Runs = append(t.Runs, run)
	}
	return t
}
