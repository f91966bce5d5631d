package value

import "skillforge/internal/lazy"

// measured matches a number with the currency before it, and the words after it that may scale it and name its unit.
var measured = lazy.Compile(`(\p{Sc} ?|\b[A-Z]{3} ?)?\d(?:[\d,.'’ ]*\d)?((?:\pZ?[\pL\p{Sc}%°]+\.?){0,2})`)

// Unit gives the commonest text around some of a site's numbers, with # for the number. It is empty if most have none.
func Unit(texts []string) (commonest string) {
	counts := map[string]int{}
	for _, text := range texts {
		if parts := measured.FindStringSubmatch(text); parts != nil {
			unit := parts[1] + "#" + parts[2]
			if counts[unit]++; counts[unit] > counts[commonest] {
				commonest = unit
			}
		}
	}
	if commonest == "#" {
		return ""
	}
	return commonest
}
