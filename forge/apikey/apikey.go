// Package apikey keeps an API key that is part of a page's address out of the skill. The skill's files hold the name
// of a variable in its place, and the key itself comes from the environment or a profile.
package apikey

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/internal/profile"
	"skillforge/internal/secret"
)

// Keys are keys with their values.
type Keys []profile.Key

// shortestUnnamed is the length from which a machine-made value is tried, to see whether the site takes it for a key.
const shortestUnnamed = 16

// Find lists the keys in the address from which a skill is being made. Arguments are never keys.
// With a lab, it also asks the site about machine-made values whose names say nothing.
func Find(ctx context.Context, l *lab.Lab, address, skill string, params []recipe.Param) Keys {
	page, err := url.Parse(address)
	if err != nil {
		return nil
	}
	var keys Keys
	for name, written := range partsOf(page) {
		value, _ := url.QueryUnescape(written)
		if !secret.Distinctive(value) || slices.ContainsFunc(params, func(p recipe.Param) bool { return p.Example == value }) {
			continue
		}
		mayBeKey := l != nil && len(value) >= shortestUnnamed && secret.Random(value)
		if secret.InQuery(name, value) || mayBeKey && opensPage(ctx, l, address, written) {
			keys = append(keys, profile.Key{Name: variable(skill, name), Origin: page.Scheme + "://" + page.Host, Value: value})
		}
	}
	return keys
}

// partsOf yields the segments of an address's path and the members of its query, with their values as they are written.
func partsOf(page *url.URL) iter.Seq2[string, string] {
	return func(yield func(name, written string) bool) {
		for at, segment := range strings.Split(page.EscapedPath(), "/") {
			if !yield(fmt.Sprint("path ", at), segment) {
				return
			}
		}
		for pair := range strings.SplitSeq(page.RawQuery, "&") {
			if name, written, _ := strings.Cut(pair, "="); !yield(name, written) {
				return
			}
		}
	}
}

// opensPage reports whether the site refuses the address once a value in it is wrong. A wrong id is merely not found.
func opensPage(ctx context.Context, l *lab.Lab, address, value string) bool {
	wrong := []byte(value)
	slices.Reverse(wrong)
	refused, err := l.Get(ctx, strings.Replace(address, value, url.QueryEscape(string(wrong)), 1))
	if err != nil || refused.Status != http.StatusUnauthorized && refused.Status != http.StatusForbidden {
		return false
	}
	opened, err := l.Get(ctx, address)
	return err == nil && opened.Status == http.StatusOK
}

func variable(skill, name string) string {
	isOutside := func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(strings.ToUpper(skill+" "+name), isOutside)
	return recipe.KeyPrefix + strings.Join(words, "_")
}

// Conceal puts each key's name in the place of its value.
func (keys Keys) Conceal(text string) string {
	for _, key := range keys {
		text = strings.NewReplacer(key.Value, key.Name, url.QueryEscape(key.Value), key.Name).Replace(text)
	}
	return text
}

// Concealed is a copy of a recipe without the keys' values.
func (keys Keys) Concealed(r *recipe.Recipe) *recipe.Recipe {
	return r.Rewritten(func(text string, _ bool) string { return keys.Conceal(text) })
}

// Reveal gives a recipe the keys that this machine has for it, so that forge can visit its site.
func Reveal(r *recipe.Recipe) (*recipe.Recipe, Keys) {
	var keys Keys
	for _, action := range r.Actions {
		for name, origin := range action.Keys() {
			if value := valueOf(name, origin); value != "" {
				keys = append(keys, profile.Key{Name: name, Origin: origin, Value: value})
			}
		}
	}
	if keys == nil {
		return r, nil
	}
	return r.Rewritten(func(text string, isAddress bool) string {
		return recipe.KeyName.ReplaceAllStringFunc(text, func(name string) string {
			switch at := slices.IndexFunc(keys, func(key profile.Key) bool { return key.Name == name }); {
			case at < 0:
				return name
			case isAddress:
				return url.QueryEscape(keys[at].Value)
			default:
				return keys[at].Value
			}
		})
	}), keys
}

func valueOf(name, origin string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	// A profile that cannot be read has no key to give.
	names, _ := profile.Names()
	for _, own := range names {
		state, err := profile.Load(own)
		if err != nil {
			continue
		}
		if at := slices.IndexFunc(state.About.Keys, func(k profile.Key) bool { return k.Name == name && k.Origin == origin }); at >= 0 {
			return state.About.Keys[at].Value
		}
	}
	return ""
}

// Notes tell the author where the keys have gone.
func (keys Keys) Notes(profileName string) (notes []string) {
	for _, key := range keys {
		notes = append(notes, fmt.Sprintf("The address has a key, which is kept in the profile %s and not in the skill. "+
			"On another machine, put it in the variable %s.", profileName, key.Name))
	}
	return notes
}
