package tui

import (
	"fmt"
	"strings"

	"skillforge/internal/lazy"
)

var notInSlug = lazy.Compile(`[^a-z0-9]+`)

func slug(text string) string {
	return strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

// unused numbers a name until it is free.
func unused(name string, isTaken func(string) bool) string {
	free := name
	for n := 2; isTaken(free); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}
