package secret

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

var (
	longWord = lazy.Compile(`[\w-]{16,}`)
	// usualID has the forms that name things: a UUID, a database's object id, and a SHA-1 or SHA-256.
	usualID = lazy.Compile(`(?i)^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24}|[\da-f]{40}|[\da-f]{64})$`)
	slug    = lazy.Compile(`^(?:[a-z\d]{1,15}[_-])+[a-z\d]{1,15}$|^(?:[A-Z]*[a-z\d]{0,15}[_-]){2,}\w{1,15}$`)
	ownName = lazy.Compile(`(?i)<link\b[^>]*canonical[^>]*>`)
	noIndex = lazy.Compile(`(?i)<meta\b[^>]*noindex`)
	// leadIn is what stands before a value in an address: the folder, or the member's name.
	leadIn = lazy.Compile(`(?:/[\w.-]+/|[?&][\w.-]+=)$`)
)

// Unguessable lists the machine-made values in a text that are long enough to keep a stranger out.
func Unguessable(text string) []string {
	return slices.DeleteFunc(longWord.FindAllString(escapes.ReplaceAllString(text, " "), -1), func(word string) bool {
		return !usualID.MatchString(word) && (!Random(word) || slug.MatchString(word))
	})
}

// MayBeKey reports whether a value is unguessable, and has none of the forms that ids usually have.
func MayBeKey(value string) bool {
	return slices.Contains(Unguessable(value), value) && !usualID.MatchString(value)
}

// IsPublic reports whether something shows that an unguessable value in a page's address is a public id, and no secret link.
// Its form and its name show nothing, since secret links have UUIDs and are called ids too.
// A page that hides from search engines is secret whatever else it shows.
func IsPublic(address, page, value string) bool {
	if noIndex.MatchString(page) {
		return false
	}
	before, _, _ := strings.Cut(address, value)
	holdsValue := func(tag string) bool { return strings.Contains(tag, value) }
	return slices.ContainsFunc(ownName.FindAllString(page, -1), holdsValue) || linksToItsLike(page, leadIn.FindString(before), value)
}

// linksToItsLike reports whether a page has other values of the same length in the same place of an address.
func linksToItsLike(page, lead, value string) bool {
	if lead == "" {
		return false
	}
	return slices.ContainsFunc(strings.Split(page, lead)[1:], func(rest string) bool {
		other := longWord.FindString(rest[:min(len(rest), len(value)+1)])
		return len(other) == len(value) && other != value && strings.HasPrefix(rest, other)
	})
}

// RedactAddresses is RedactQueries for an address that is stored before the site can be asked: whatever may be a key goes too.
func RedactAddresses(text string) string {
	text = RedactQueries(text)
	for _, match := range Address.FindAllStringSubmatch(text, -1) {
		for _, value := range Unguessable(match[1]) {
			text = strings.ReplaceAll(text, value, Placeholder)
		}
	}
	return text
}
