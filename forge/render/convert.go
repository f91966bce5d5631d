package render

import (
	"slices"

	"skillforge/forge/recipe"
)

// conversionModules has the module of the runtime that each conversion needs beyond the kit.
var conversionModules = map[string]string{"number": "numbers", "date": "dates", "text": "entities"}

// dataModules lists the modules that decode an action's response and convert its values.
func dataModules(a *recipe.Action) []string {
	names := []string{a.Decode.Unit().Module}
	if a.Decode.Within == "attribute" {
		names = append(names, "entities")
	}
	for _, field := range a.Fields {
		names = append(names, conversionModules[field.As])
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// converted writes a field's value as the type that the recipe asks for. code is the value as the source has it.
func (c compiler) converted(f recipe.Field, code string) string {
	var notation object
	notation.add("decimal", constant(f.Decimal))
	notation.add("order", constant(f.Order))
	notation.add("locale", constant(f.Locale))
	notation.add("unit", constant(f.Unit))
	notation.add("per", constant(f.Per))
	switch f.As {
	case "number":
		return call("kit.toNumber", code, notation.String())
	case "date":
		if c.Source == recipe.DOM && f.Attribute == "" {
			code = call("kit.machineDate", c.element(f.Locator, "row"), code)
		}
		return call("kit.toDate", code, notation.String())
	case "link":
		return call("kit.link", code, "response")
	case "string":
		return call("kit.toText", code)
	case "text":
		return call("kit.withoutTags", code)
	}
	return code
}
