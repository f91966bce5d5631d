// Package templates holds the files that go into a generated skill.
package templates

import "embed"

// Skill has a folder named "skill", laid out as a generated skill is.
//
//go:embed skill
var Skill embed.FS
