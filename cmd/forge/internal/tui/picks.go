package tui

import (
	"fmt"
	"slices"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/point"
)

// picks are the values that the author has pointed at, which all belong to one record.
type picks []point.Value

// picksOf finds a draft's examples among a page's values, in the record that shows the most of them.
func picksOf(examples []lab.Example, values []point.Value) (found picks) {
	shown, record := map[int]int{}, point.Outside
	for _, v := range values {
		if slices.ContainsFunc(examples, func(e lab.Example) bool { return e.Value == v.Example().Value }) {
			if shown[v.Record]++; shown[v.Record] > shown[record] {
				record = v.Record
			}
		}
	}
	for _, example := range examples {
		pick := pickOf(example, record, slices.DeleteFunc(slices.Clone(values), func(v point.Value) bool {
			return v.Record != record || slices.ContainsFunc(found, v.Is)
		}))
		if pick.Name, pick.Type = example.Name, example.Type; example.List {
			pick.Members = example.Values()
		}
		found = append(found, pick)
	}
	return found
}

// pickOf finds an example among a record's values: as one of them, else as its link, else as a part of it.
func pickOf(example lab.Example, record int, values []point.Value) point.Value {
	text := example.Value
	if at := slices.IndexFunc(values, func(v point.Value) bool { return v.Example().Value == text }); at >= 0 {
		return values[at]
	} else if at := slices.IndexFunc(values, func(v point.Value) bool { return v.Link == text }); at >= 0 {
		return values[at].Address()
	} else if at := slices.IndexFunc(values, func(v point.Value) bool { return strings.Contains(v.Text, text) }); at >= 0 {
		return values[at].Part(text)
	}
	return point.Value{Record: record}.Part(text)
}

func (p picks) examples() (examples []lab.Example) {
	for _, pick := range p {
		examples = append(examples, pick.Example())
	}
	return examples
}

func (p picks) names() (names []string) {
	for _, pick := range p {
		names = append(names, pick.Name)
	}
	return names
}

// indexOf finds the pick that is the same field as a value of any record.
func (p picks) indexOf(v point.Value) int {
	return slices.IndexFunc(p, func(pick point.Value) bool { return pick.Place == v.Place || pick.IsPartOf(v) })
}

// toggled adds a value, or takes its field out again. A value of another record brings the other picks over to that one.
func (p picks) toggled(v point.Value, values []point.Value) (picks, error) {
	if at := p.indexOf(v); at >= 0 {
		return slices.Delete(slices.Clone(p), at, at+1), nil
	}
	v.Name = point.Named(v.Example(), p.names()).Name
	all := append(slices.Clone(p), v)
	for _, home := range slices.Backward(all) {
		if moved := all.in(home.Record, values); moved != nil {
			return moved, nil
		}
	}
	return p, fmt.Errorf("that is in another record, and neither has all the values. Go on, and add %s to the table there", v.Name)
}

// in gives the same fields as one record shows them, or nil if it lacks one.
func (p picks) in(record int, values []point.Value) picks {
	moved := slices.Clone(p)
	for i, pick := range p {
		if pick.Record == record || pick.Record == point.Outside {
			continue
		}
		at := slices.IndexFunc(values, func(v point.Value) bool { return v.Record == record && v.Place == pick.Place })
		if at < 0 {
			return nil
		}
		moved[i] = values[at]
		moved[i].Name, moved[i].Type = pick.Name, pick.Type
	}
	return moved
}
