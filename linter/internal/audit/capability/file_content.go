package capability

// This file finds the blocks that are marked as shell and hold the lines of a file of settings.

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
	"skillforge/internal/skill"
)

const settingsPath = `(?:\S*\.(?:conf|cfg|cnf|ini|toml|ya?ml|json|properties|env(?:\.\w+)?|\w*ignore|tool-versions|npmrc)|\S*/config)`

var (
	// fileComment matches a first line that names a file of settings, and fileLabel an introduction that puts what follows in one.
	fileComment = lazy.Compile(`^\s*# *(?:[Ii]n |File: )?` + settingsPath + `(?: file| \(.*\))?:?\s*\n`)
	fileLabel   = lazy.Compile(`(?i)(?:\b(?:in|into|to|example|edit|sample) (?:\w+ ){0,2}|^\W*)\x60?` + settingsPath + `\x60?(?: file)?[*:：\s]*$`)
)

// isFileContent reports whether a block holds the lines of a file of settings. Authors mark those as shell for the colours.
func isFileContent(document *skill.Skill, index int) bool {
	const reach = 100
	code, label := document.Text(document.Blocks[index].Span), ""
	if index > 0 && document.Blocks[index-1].Kind != skill.Code {
		label = document.Text(document.Blocks[index-1].Span)
	}
	isNamed := strings.ContainsAny(label, "./") && fileLabel.MatchString(label[max(len(label)-reach, 0):]) || fileComment.MatchString(code)
	return isNamed && !slices.ContainsFunc(strings.Split(code, "\n"), startsCommand)
}
