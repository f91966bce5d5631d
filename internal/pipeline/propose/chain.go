package propose

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"skillforge/internal/pipeline/jsonv"
	"skillforge/internal/pipeline/recipe"
)

// Chain makes the action that runs then for each record of first. Each parameter of then is found among first's records:
// as a field, or inside a link to the page.
func Chain(first *recipe.Action, records []*jsonv.Value, then *recipe.Action) (*recipe.Action, error) {
	chain := &recipe.Chain{First: first.Name, Then: then.Name}
	for _, param := range then.Params {
		arg, found := chainArg(records, param, then.Visit.URL)
		if found {
			chain.Args = append(chain.Args, arg)
		} else if !param.Unused {
			return nil, fmt.Errorf("no field of %s has %q or links to it: take the example from one of its records, "+
				"and check that it has a field with that value or link (it has %s)", first.Name, param.Example, strings.Join(first.FieldNames(), ", "))
		}
	}
	lowered := []rune(strings.TrimSpace(then.Does))
	lowered[0] = []rune(strings.ToLower(string(lowered[0])))[0]
	does := strings.TrimRight(first.Does, ". ") + ", then for each record " + string(lowered)
	return &recipe.Action{Name: first.Name + "-" + then.Name, Does: does, Follows: chain}, nil
}

func chainArg(records []*jsonv.Value, param recipe.Param, address string) (recipe.ChainArg, bool) {
	for _, record := range records {
		if at := slices.IndexFunc(record.Items, func(v *jsonv.Value) bool { return v.Text == param.Example }); at >= 0 {
			return recipe.ChainArg{Param: param.Name, Field: record.Keys[at]}, true
		}
	}
	// The page's own address tells what stands before the value in a link to it.
	before, after, isInAddress := strings.Cut(address, "{"+param.Name)
	lead := regexp.MustCompile(`[/?&#][^/?&#{}]*[/=]$|[/=]$`).FindString(before)
	value := "[^/?&#]+"
	if strings.HasPrefix(after, "|path") {
		value = "[^?#]+"
	}
	pattern := regexp.QuoteMeta(strings.TrimLeft(lead, "?&")) + "(" + value + ")"
	for _, record := range records {
		for i, v := range record.Items {
			match := regexp.MustCompile(pattern).FindStringSubmatch(v.Text)
			if match == nil || !isInAddress || len(lead) < 2 {
				continue
			}
			if decoded, err := url.PathUnescape(match[1]); err == nil && (decoded == param.Example || shareWord(record.Keys[i], "url link href")) {
				return recipe.ChainArg{Param: param.Name, Field: record.Keys[i], Pattern: pattern}, true
			}
		}
	}
	for _, record := range records {
		if record.Get(param.Name).IsScalar() {
			return recipe.ChainArg{Param: param.Name, Field: param.Name}, true
		}
	}
	return recipe.ChainArg{}, false
}
