package tui

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/forge"
	"skillforge/forge/recipe"
	"skillforge/forge/render"
	"skillforge/internal/jsonv"
)

// linksIn lists the addresses in the first column that has a different one for most records, all on the skill's own hosts.
func linksIn(records []*jsonv.Value, hosts []string) []string {
	for _, field := range records[0].Keys {
		var links []string
		for _, record := range records {
			link := record.Get(field).Plain()
			host, err := recipe.HostOf(recipe.Literal(link))
			if err == nil && slices.Contains(hosts, host) && !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
		if len(links) > 1 && len(links)*2 > len(records) {
			return links
		}
	}
	return nil
}

// varyingPart is the stretch of the first link in which the others differ from it, widened to whole segments or values.
func varyingPart(links []string) string {
	first := links[0]
	start, tail := len(first), len(first)
	for _, link := range links[1:] {
		for !strings.HasPrefix(link, first[:start]) {
			start--
		}
		for !strings.HasSuffix(link, first[len(first)-tail:]) {
			tail--
		}
	}
	start = strings.LastIndexAny(first[:start], "/=") + 1
	end := max(len(first)-tail, start)
	if rest := strings.IndexAny(first[end:], "/?&#"); rest >= 0 {
		end += rest
	} else {
		end = len(first)
	}
	if part, err := url.PathUnescape(first[start:end]); err == nil {
		return part
	}
	return first[start:end]
}

// openEachResult begins the action that reads a record's own page, chained to the one that has just been written.
// There is nothing to ask before the author can point, so it goes on to there. Esc leads back through what it passed over.
func openEachResult(a *app, outcome *forge.Outcome, links []string) {
	last, list := a.draft(), outcome.Proof.Action
	name := unused("details", func(name string) bool { return outcome.Skill.Recipe.Action(name) != nil })
	a.begin(forge.NewSavedDraft(forge.Draft{
		URL: links[0], Goal: "Get the details of one " + render.RecordNoun(list).One + ".",
		Params:  []recipe.Param{{Name: "id", Example: varyingPart(links)}},
		Profile: last.Profile, Entry: last.Entry, Out: filepath.Dir(outcome.Folder),
		Into: outcome.Folder, Action: name, Follows: list.Name,
	}))
	record := newRecord(a, false)
	record.afterOpening = func() { record.finish(askValues) }
	a.push(record)
}
