package value

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
)

// Fit says how a source's value is related to an example. A greater one is closer.
type Fit int

// The fits. Those from Shortened up are the example whole.
const (
	None      Fit = iota
	Part          // one is only a piece of the other: "Room 12" and 12, or "Oslo" and "Oslo, Norway"
	Opening       // the value is a longer text that begins with the example, as an article does
	Shortened     // the page cut the value off with an ellipsis
	Decorated     // the page adds a mark, rounds it or respells it: "#126", "1.2k", "In progress"
	Formatted     // the same number or time in another notation
	Marked        // the same text once tags and entities are read, or a list that the page joins
	Tidied        // the same text once folded
	Exact
)

// IsWhole reports whether the value is the example, no more and no less.
func (f Fit) IsWhole() bool { return f >= Shortened }

const (
	// compared bounds how much of a long value is read beyond the example's own length.
	compared = 4000
	// longestHeading is how far into an article its first paragraph may begin.
	longestHeading = 200
	// shortestOpening keeps a word or two from selecting every text that starts with them.
	shortestOpening = 20
	// shortestPart keeps a few letters from matching by chance.
	shortestPart = 4
	// longestMark is the most bytes that may decorate a value, enough for any one symbol.
	longestMark = 4
)

// Example is a value as a person reads it on the page.
type Example struct {
	text, folded string
	amounts      []amount
	moments      []moment
}

// NewExample prepares a value for matching. seen is when it was read, in the reader's time zone, which gives "yesterday"
// and "14:05" their meaning. The zero time will do where that is not known.
func NewExample(text string, seen time.Time) *Example {
	folded := Fold(text)
	return &Example{text: text, folded: folded, amounts: amountsIn(folded), moments: momentsIn(text, seen)}
}

// Folded is the example after Fold.
func (e *Example) Folded() string { return e.folded }

// IsWhole reports whether a value is the example whole, however the page formats it.
// For an article, see Opens, and for a list, IsMember.
func (e *Example) IsWhole(v *jsonv.Value) bool { return e.Fit(v).IsWhole() }

// IsMember reports whether the example is whole one member of a list.
func (e *Example) IsMember(list *jsonv.Value) bool {
	return list != nil && list.Kind == jsonv.Array && slices.ContainsFunc(list.Items, e.IsWhole)
}

var linkTarget = lazy.Compile(`\]\([^)]*\)`)

// Opens reports whether an article in Markdown holds all the words of the example, in their order.
func (e *Example) Opens(article string) bool {
	letters := func(text string) string { return strings.ReplaceAll(Bare(Fold(text)), " ", "") }
	return strings.Contains(letters(linkTarget.ReplaceAllString(article, "")), letters(e.text))
}

var truthWords = map[string][]string{
	"true":  {"true", "yes", "on", "✓", "enabled"},
	"false": {"false", "no", "off", "✗", "disabled"},
}

// Fit says how closely a value fits the example.
func (e *Example) Fit(v *jsonv.Value) Fit {
	switch {
	case v.IsBlank() || v.Kind == jsonv.Object:
		return None
	case v.Kind == jsonv.Array:
		return e.fitList(v)
	case v.Text == e.text:
		return Exact
	case v.Kind == jsonv.Bool && slices.Contains(truthWords[v.Text], e.folded):
		return Decorated
	case v.Kind == jsonv.Bool:
		return None
	}
	text := v.Text[:min(len(v.Text), compared+len(e.text))]
	folded := Fold(text)
	plain := folded
	if strings.ContainsAny(text, "<&") {
		plain = Fold(WithoutTags(text))
	}
	switch {
	case folded == "":
		return None
	case folded == e.folded:
		return Tidied
	case plain == e.folded:
		return Marked
	case e.fitsMoment(text):
		return Formatted
	}
	fit := e.fitNumber(text)
	if fit < Decorated && (isDecorated(e.folded, folded) || isRespelt(e.folded, folded)) {
		return Decorated
	}
	return max(fit, e.fitLonger(plain))
}

// fitLonger matches a value that holds the example and more.
func (e *Example) fitLonger(plain string) Fit {
	stem, isCut := strings.CutSuffix(e.folded, "...")
	stem = strings.TrimRight(stem, ". ")
	if len(stem) < shortestPart {
		return None
	}
	if isCut && strings.HasPrefix(plain, stem) {
		return Shortened
	}
	switch at := IndexOfWords(plain, stem); {
	case at < 0:
		return None
	case at < longestHeading && utf8.RuneCountInString(stem) >= shortestOpening:
		return Opening
	}
	return Part
}

// fitList matches a list of words that the page joins.
func (e *Example) fitList(list *jsonv.Value) Fit {
	var words []string
	for _, item := range list.Items {
		if item.Text == "" {
			return None
		}
		words = append(words, item.Text)
	}
	if len(words) > 1 && Bare(Fold(strings.Join(words, " "))) == Bare(e.folded) {
		return Marked
	}
	return None
}

// isDecorated allows for a mark before or after a value, as in "#126" or "v3.4". A sign is no mark.
func isDecorated(example, value string) bool {
	before, after, found := strings.Cut(example, value)
	if !found || len(before+after) > longestMark || strings.HasSuffix(before, "-") {
		return false
	}
	isVersion := before == "v" && after == "" && unicode.IsDigit(rune(value[0]))
	return isVersion || Bare(before+after) == ""
}

// isRespelt allows for a constant that is shown in words, as IN_PROGRESS is.
func isRespelt(example, value string) bool {
	spaced := strings.NewReplacer("_", " ", "-", " ")
	return strings.ContainsFunc(value, unicode.IsLetter) && spaced.Replace(value) == spaced.Replace(example)
}
