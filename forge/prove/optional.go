package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"skillforge/forge/paging"
	"skillforge/forge/propose"
	"skillforge/forge/recipe"
)

// settleFlags proves the flags that may be left out, and says which of the page's filters stay as they were recorded.
func (x *experiment) settleFlags() error {
	filters, err := x.Recording.Filters(x.ctx, x.Lab, x.Action)
	if !x.keep(err) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(x.Optional)) {
		preset := x.Optional[name]
		if _, isParam := x.Action.Examples()[name]; !isParam {
			at := slices.IndexFunc(filters, func(f propose.Filter) bool { return f.Member != "" && (f.Flag == name || f.Member == name) })
			if at < 0 {
				return rejectFlag("--optional %s: that is no --param, and none of the filters in its request: %q", name, flagsOf(filters))
			}
			f := filters[at]
			if err := x.flagFilter(f, name); err != nil {
				return err
			}
			if filters = slices.Delete(filters, at, at+1); preset == "" && f.Choices[0].Value != "" {
				preset = f.Choices[0].Value
			}
		}
		if err := x.makeOptional(name, preset); err != nil {
			return err
		}
	}
	for _, f := range filters {
		if f.IsSet {
			x.Action.Fixed = append(x.Action.Fixed, f.State())
			x.doubt("The page's %s, and SKILL.md says so.%s", f.State(), hintFor(f))
		}
	}
	return nil
}

// rejectFlag is a rejection whose format begins with the name of the flag that cannot be optional.
func rejectFlag(format, name string, args ...any) error {
	return &Rejection{Reason: fmt.Sprintf(format, append([]any{name}, args...)...), Flag: name}
}

// settleDefaults is settleFlags for a write, where nothing can be tried.
func (x *experiment) settleDefaults() error {
	for _, name := range slices.Sorted(maps.Keys(x.Optional)) {
		if _, isParam := x.Action.Examples()[name]; !isParam || x.Optional[name] == "" {
			return rejectFlag("--optional %s: in a write, this must be a flag with a default, as --optional %[1]s=VALUE", name)
		}
		if err := x.makeOptional(name, x.Optional[name]); err != nil {
			return err
		}
	}
	return nil
}

func hintFor(f propose.Filter) string {
	if f.Member == "" {
		return ""
	}
	return " To make it a flag, pass --optional " + f.Flag + "."
}

func flagsOf(filters []propose.Filter) []string {
	names := []string{}
	for _, f := range filters {
		if f.Member != "" {
			names = append(names, f.Flag)
		}
	}
	return names
}

// flagFilter makes a filter a parameter, if another of its choices changes the records or their order.
func (x *experiment) flagFilter(f propose.Filter, name string) error {
	const mostTried = 3
	flagged := propose.WithFlag(x.Action, f, name)
	others := slices.DeleteFunc(slices.Clone(f.Choices), func(c recipe.Choice) bool { return c.Value == f.Value })
	isHonoured := x.Offline || slices.ContainsFunc(others[:min(len(others), mostTried)], func(c recipe.Choice) bool {
		result := x.page(flagged, with(flagged.Examples(), name, c.Value), nil)
		return result.Code == "" && (!paging.Same(x.first, result) || !sameTotal(x.first.Total, result.Total))
	})
	if !isHonoured {
		return rejectFlag("--optional %s: no other choice of %q changes the first page of records", name, f.Label)
	}
	x.Action = flagged
	if x.wide != nil {
		x.wide = with(x.wide, name, f.Value)
	}
	x.Evidence.Source = append(x.Evidence.Source, "another "+name+" gives another result")
	return nil
}

func sameTotal(a, b *int) bool { return a == nil || b == nil || *a == *b }

// makeOptional proves that a parameter works with its default. Without one, it must then stop narrowing the records,
// whether it is sent blank or not sent at all.
func (x *experiment) makeOptional(name, preset string) error {
	at := slices.IndexFunc(x.Action.Params, func(p recipe.Param) bool { return p.Name == name })
	choices := x.Action.Params[at].Choices
	chosen := slices.IndexFunc(choices, func(c recipe.Choice) bool { return c.Value == preset || strings.EqualFold(c.Label, preset) })
	if chosen >= 0 {
		preset = choices[chosen].Value
	} else if len(choices) > 0 && preset != "" {
		return rejectFlag("--optional %s: %q is not one of its choices", name, preset)
	}
	x.report("Trying without %s", name)
	for _, isOmitted := range slices.Compact([]bool{preset == "" && !x.Action.Visits(), false}) {
		a := x.Action.Clone()
		param := &a.Params[at]
		param.Optional, param.Default, param.Omitted = true, preset, param.Omitted || isOmitted
		if len(choices) > 0 && chosen < 0 {
			param.Choices = append([]recipe.Choice{{Label: "any"}}, choices...)
		}
		if a.IsWrite() || x.Offline || x.worksWith(a, name, preset) {
			x.Action = a
			x.Evidence.Source = append(x.Evidence.Source, "--"+name+" may be left out")
			return nil
		}
	}
	if preset != "" {
		return rejectFlag("--optional %s: the site gives no records for %q", name, preset)
	}
	return rejectFlag("--optional %s: without it the site does not give the wider list that holds the example. "+
		"Give it a default, as --optional %[1]s=VALUE", name)
}

func (x *experiment) worksWith(a *recipe.Action, name, preset string) bool {
	args := with(a.Examples(), name, preset)
	first := x.page(a, args, nil)
	if first.Code != "" || len(first.Items) == 0 {
		return false
	}
	if preset != "" || paging.Shared(x.first, first) > 0 && first.Next != nil {
		return true
	}
	// A site may answer a blank search with a few popular items, which are not everything.
	all := x.run(a, args)
	had := x.first.Items
	isCutShort := all.Status == "capped" || all.Code == "incomplete"
	return len(all.Items) >= len(had) && (isCutShort || all.Code == "" && resemblance(had, all.Items) >= mostlyThere)
}

// mostlyThere is the share of a list's records that a wider one must have, allowing for some that have changed.
const mostlyThere = 0.8
