// Package scaffold holds the templates of skills that are not forged from a site.
package scaffold

import (
	_ "embed"
)

// Skill is the template of a SKILL.md that holds its own instructions.
//
//go:embed skill.md.tmpl
var Skill string

// Stub is the template of a SKILL.md that sends the agent to a tool's own guide.
//
//go:embed stub.md.tmpl
var Stub string
