package prove

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"skillforge/forge/propose"
	"skillforge/forge/recipe"
	"skillforge/internal/lazy"
)

// mostSiblings bounds how many other records' pages are read as evidence.
const mostSiblings = 3

// siblings runs an action that gives one record for others to which the page itself links. Each of their addresses
// is the author's own with other arguments, so it is one that the skill is being made to ask for.
func (x *experiment) siblings() (runs []visitRun) {
	a := x.Action
	isPlainGet := len(a.Visit.Steps) == 0 && (a.Visits() || a.Main().Method == "" || a.Main().Method == http.MethodGet)
	if !a.Single || x.Offline || !isPlainGet {
		return nil
	}
	for _, args := range linkedArguments(a, x.shownPage().Links(), mostSiblings) {
		if !x.mayVisit(args) {
			continue
		}
		if run := x.run(a, args); run.Code == "" && len(run.Items) == 1 {
			runs = append(runs, visitRun{run, args})
		}
	}
	return runs
}

// mayVisit asks the guard about the page for some arguments, since they come from the site and not from the author.
func (x *experiment) mayVisit(args map[string]string) bool {
	address, _, err := propose.FillVisit(x.Action.Visit, args)
	if !x.keep(err) {
		return false
	}
	may, err := x.Guard.MayFetch(x.ctx, address)
	return x.keep(err) && may
}

var digitRun = lazy.Compile(`\d+`)

// siblingPattern matches the values that differ from an example only in their numbers, or that are hexadecimal ids as it is.
// A link with other words in that place may be "logout" or "delete-all", and is never followed.
func siblingPattern(example string) string {
	if hexID.MatchString(example) {
		return fmt.Sprintf("[0-9a-f-]{%d}", len(example))
	}
	return digitRun.ReplaceAllString(regexp.QuoteMeta(example), `\d+`)
}

// linkedArguments finds the links that fit an action's address, and gives the arguments of up to so many.
func linkedArguments(a *recipe.Action, links []string, most int) (sets []map[string]string) {
	var pattern strings.Builder
	var names []string
	for _, part := range recipe.Parts(a.Visit.URL) {
		if part.Name == "" {
			pattern.WriteString(regexp.QuoteMeta(part.Text))
			continue
		}
		pattern.WriteString("(" + siblingPattern(a.Examples()[part.Name]) + ")")
		names = append(names, part.Name)
	}
	fitting, err := regexp.Compile("^" + pattern.String() + "$")
	if err != nil || len(names) == 0 {
		return nil
	}
	sets = []map[string]string{a.Examples()}
	for _, link := range links {
		found := fitting.FindStringSubmatch(link)
		if found == nil || len(sets) > most {
			continue
		}
		args := a.Examples()
		for i, name := range names {
			args[name] = found[i+1]
		}
		if !slices.ContainsFunc(sets, func(known map[string]string) bool { return maps.Equal(known, args) }) {
			sets = append(sets, args)
		}
	}
	return sets[1:]
}
