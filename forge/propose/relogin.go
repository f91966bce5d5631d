package propose

import (
	"fmt"
	"slices"
	"strings"

	"skillforge/forge/recipe"
	"skillforge/forge/value"
	"skillforge/har"
	"skillforge/internal/jsonv"
	"skillforge/internal/secret"
)

// otherTokens are words for what an app stores beside the token that it sends.
var otherTokens = []string{"refresh", "id", "csrf", "xsrf", "expires", "expiry", "type"}

// fromAnotherLogin explains the Authorization header of a recording's file, whose token is redacted or from an earlier
// login, and so equals nothing in the profile. It takes the one token that the profile stores for the request's own origin.
func (t *tracer) fromAnotherLogin(s slot, entry *har.Entry) bool {
	if !t.IsFromFile || !t.HasLogin || s.name != "authorization" {
		return false
	}
	tokens := slices.DeleteFunc(t.keptValues(entry), func(k kept) bool {
		name := nameOf(k.value)
		isOther := slices.ContainsFunc(value.Words(name), func(word string) bool { return slices.Contains(otherTokens, word) })
		isToken := secret.SensitiveName(name) && secret.Distinctive(k.text) || secret.HasKnownForm(k.text)
		return k.value.Cookie != "" || k.value.Origin != originOf(entry.Request.URL) || !isToken || isOther
	})
	if len(tokens) != 1 {
		return false
	}
	text, _ := s.literal()
	scheme, name := authScheme.FindString(text), nameOf(tokens[0].value)
	t.secrets = append(t.secrets, strings.TrimPrefix(text, scheme))
	t.doubts = append(t.doubts, fmt.Sprintf("The Authorization header is filled from the profile's %q, which is a guess. "+
		"If a run says login_required, name the right place under values in %s.", name, recipe.FileName))
	*s.node = *jsonv.Str(scheme + recipe.Placeholder(t.add(tokens[0].value, name)))
	return true
}
