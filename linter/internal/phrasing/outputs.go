package phrasing

import (
	"strings"

	"skillforge/linter/internal/prose"
)

// fetchesRecords reports whether an opening sentence makes fetching the skill's main job, and
// whether it names a job at all.
func fetchesRecords(tokens prose.Phrase, scripts prose.Script) (fetches, decided bool) {
	if scripts&(prose.Hangul|prose.Kana) != 0 {
		// The main verb comes last.
		tail := tokens.Until(prose.Break).Trim(filler, self, prose.Pause).Last(4)
		return (tail.Has(fetch) || tail.Has(returns) && tail.Has(records)) && !tail.Has(change, advice), true
	}
	job := tokens.Index(fetch, view, change, advice)
	if opening := tokens.Skip(self, filler); opening.Is(0, returns) && opening.First(5).Has(records) {
		return true, true
	}
	if job < 0 {
		return false, len(tokens) > 8
	}
	// In "a shared task list" the word is a noun, and not the job.
	if lead := tokens[:job].Since(prose.Break, prose.Pause, and); scripts == prose.Latin && tokens.Is(job, view) && lead.Has(prose.Unknown) && !tokens.Is(job+1, prose.Break) {
		return false, true
	}
	// "Search and edit notes" and "search engine patterns" do other jobs.
	main := tokens[job:].Until(inputs, returns, listing, occasion, prose.Break)
	if !tokens.Is(job, fetch, view) || main.Has(advice) || tokens[:job].Since(prose.Break).Count(prose.Unknown) > 7 {
		return false, true
	}
	for i := range tokens {
		if i > job && tokens.Is(i, change, use) && tokens.Is(i-1, and, prose.Pause) && !tokens.Is(i, prose.Gerund, records, field) && tokens[:i].Count(prose.Unknown) < 8 {
			return false, true
		}
	}
	return tokens.Is(job, fetch) || tokens[job+1:].Has(records, fetch), true
}

// asksForRecords reports whether an occasion is a request to fetch: "when the user asks to look up".
func asksForRecords(tokens prose.Phrase) bool {
	asking := tokens.Index(wants)
	if asking < 0 {
		return false
	}
	wanted := tokens[asking+1:].Until(prose.Break)
	job := wanted.First(3).Index(fetch, view)
	if job < 0 {
		return wanted.Is(0, occasion) && wanted.First(8).Has(fetch, records) && !wanted.Has(change, advice)
	}
	fetches, _ := fetchesRecords(wanted[job:], prose.Latin)
	return fetches
}

// outputsIn finds what a sentence says is returned.
func outputsIn(text string, tokens prose.Phrase, scripts prose.Script) (fields []Field, named bool) {
	if scripts&^prose.Latin != 0 {
		return nil, tokens.Count(field) >= 2 || tokens.Has(returns) && tokens.Has(prose.Pause, and) && !tokens.Has(records)
	}
	if start := tokens.Index(returns); start >= 0 {
		list := tokens[start+1:].Until(each)
		fields = oneWordItems(text, list)
		concrete := list.Count(prose.Unknown, field)
		named = len(fields) >= 2 || list.Count(prose.Pause, and) >= 2 && concrete >= 3 || concrete > 0 && tokens[start:].Has(each) && !list.Has(vague)
	} else if start := tokens.Index(listing); start >= 0 && tokens[:start].Has(fetch, view) {
		list := tokens[start+1:].Until(inputs)
		named = list.Count(prose.Pause, and) >= 2 && list.Has(field)
	}
	return fields, named || countFields(tokens) >= 2
}

// countFields counts the items of a list that are usual names of fields, leaving out those of inputs: "by name or address".
func countFields(tokens prose.Phrase) int {
	count, isInput, separated := 0, false, true
	for _, token := range tokens {
		switch {
		case token.Has(inputs):
			isInput = true
		case token.Has(returns, fetch, listing, prose.Break):
			isInput = false
		case token.Has(prose.Pause, and):
			separated = true
		case token.Has(field) && !isInput && separated:
			count, separated = count+1, false
		}
	}
	return count
}

func oneWordItems(text string, list prose.Phrase) []Field {
	var fields []Field
	literal := len(list) > 0 && !strings.Contains(text[list[0].Start:list[len(list)-1].End], "(")
	if intro := list.Until(prose.Pause).Index(listing, prose.Colon); intro >= 0 {
		list = list[intro+1:]
	}
	for list = list.Until(prose.Break); len(list) > 0; {
		item := list.Until(prose.Pause, and)
		list = list[min(len(item)+1, len(list)):]
		if item = item.Skip(filler); len(item) == 0 || len(item) == 1 && item.Has(vague) {
			continue
		}
		field := Field{Start: int(item[0].Start), End: int(item[len(item)-1].End)}
		if strings.ContainsAny(text[field.Start:field.End], " /\n") {
			literal = false
		} else {
			fields = append(fields, field)
		}
	}
	for i := range fields {
		fields[i].Literal = literal
	}
	return fields
}
