package audit

import (
	"skillforge/linter/internal/audit/capability"
)

// unreadable is reported before any rule can be applied.
var unreadable = rule{
	ID: "audit/unreadable", Worst: Reject,
	Summary: "The skill is over a limit or cannot be read, so nothing is known about it.",
	Why: "Padding a skill past a scanner's limits is a way to get it through unread, so it is a reject, and cannot be installed " +
		"or trusted. That is a refusal to vouch for it, and no finding of harm.",
	Help: "Keep SKILL.md as UTF-8 text in the skill's folder, and leave out large data and installed packages.",
}

var link = rule{
	ID: "audit/link", Worst: Reject,
	Summary: "A link leaves what was audited.",
	Why: "The agent follows it, and forge does not. It is a reject when it points at keys or logins. A link within the audited " +
		"folder or repository is read like any file, and a link to nothing is a note.",
	Help: "Put a copy of the file in the skill.",
	apply: func(c check) {
		for _, file := range c.files {
			switch {
			case (file.Outside || file.Broken) && capability.IsSecretPath(file.Link):
				c.report(Reject, c.at(file.Path, 0), "%s is a link to %s, where keys or logins are kept", file.Path, file.Link)
			case file.Outside:
				c.report(Review, c.at(file.Path, 0), "%s is a link to %s, outside the skill; it was not followed", file.Path, file.Link)
			case file.Broken:
				c.report(Clear, c.at(file.Path, 0), "%s is a link to %s, which does not exist", file.Path, file.Link)
			}
		}
	},
}

var unread = rule{
	ID: "audit/unread", Worst: Review,
	Summary: "Part of the skill was not understood.",
	Why: "A binary, an archive, minified code or a language that forge cannot read may do anything, so such a skill is never clear. " +
		"Nor is one with two names that differ only in case, since the file that you read may not be the one that is installed. " +
		"Pictures, fonts and recordings do not count, and a script that is named but missing is a note.",
	Help: "Read the named files yourself. An author can ship source in shell, Python, JavaScript or TypeScript.",
	apply: func(c check) {
		isLink := map[string]bool{}
		for _, file := range c.files {
			isLink[file.Path] = file.Outside
			if file.Twin > file.Path {
				const message = "%s and %s are one name on macOS or Windows, so either can replace the other"
				c.report(Review, c.at(file.Path, 0), message, file.Path, file.Twin)
			}
		}
		mayAct := func(f capability.Fact) bool { return f.Detail != capability.Media && !isLink[f.File] }
		parts := only(c.strongest(capability.Unread), mayAct)
		if len(parts) == 1 && parts[0].Detail != "" {
			c.report(Review, c.placeOf(parts[0]), "%s was not understood: %s", parts[0].Value, parts[0].Detail)
		} else {
			c.summarise(Review, parts, "not everything was understood: %s")
		}
		c.summarise(Clear, c.inForce(capability.Missing), "names a script that is not among its files: %s")
	},
}
