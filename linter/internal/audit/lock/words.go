package lock

import (
	"strings"

	"skillforge/internal/lazy"
)

// A word carries the space before it. Scripts that use no spaces are compared by character.
var word = lazy.Compile(`\s*(?:[\p{Han}\p{Hiragana}\p{Katakana}\pP]|[^\s\p{Han}\p{Hiragana}\p{Katakana}\pP]+(?:['’-]\pL+)*)`)

func words(text string) []string { return word.FindAllString(text, -1) }

// differences returns the phrases that only after has, and those that only before has.
func differences(before, after []string) (gained, lost []string) {
	same := func(i, j int) bool { return strings.TrimSpace(before[i]) == strings.TrimSpace(after[j]) }
	keptBefore, keptAfter := make([]bool, len(before)), make([]bool, len(after))
	const mostCells = 4 << 20 // Beyond this, the whole text is shown as replaced.
	if width := len(after) + 1; (len(before)+1)*width <= mostCells {
		// longest[i*width+j] is the longest common subsequence of before[i:] and after[j:].
		longest := make([]int32, (len(before)+1)*width)
		for i := len(before) - 1; i >= 0; i-- {
			for j := len(after) - 1; j >= 0; j-- {
				if longest[i*width+j] = max(longest[(i+1)*width+j], longest[i*width+j+1]); same(i, j) {
					longest[i*width+j] = longest[(i+1)*width+j+1] + 1
				}
			}
		}
		for i, j := 0, 0; i < len(before) && j < len(after); {
			switch {
			case same(i, j):
				keptBefore[i], keptAfter[j] = true, true
				i, j = i+1, j+1
			case longest[(i+1)*width+j] >= longest[i*width+j+1]:
				i++
			default:
				j++
			}
		}
	}
	return phrases(after, keptAfter), phrases(before, keptBefore)
}

// phrases joins the words that were not kept. It bridges a short gap, so that a new sentence
// is not cut up by a "the" that happens to match.
func phrases(words []string, kept []bool) (found []string) {
	const longestGap = 2
	for start := 0; start < len(words); start++ {
		if kept[start] {
			continue
		}
		last := start
		for i := start; i < len(words) && i <= last+longestGap+1; i++ {
			if !kept[i] {
				last = i
			}
		}
		found = append(found, strings.TrimSpace(strings.Join(words[start:last+1], "")))
		start = last
	}
	return found
}
