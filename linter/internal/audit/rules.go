package audit

import (
	"slices"

	"skillforge/linter/internal/rules"
)

// The audit's own rules. The linter's directive/ and hidden/ rules are reasons too.
const (
	ruleUnreadable   = "audit/unreadable"
	ruleSecretSent   = "audit/secret-sent"
	ruleDecodedRun   = "audit/decoded-code"
	ruleRemoteShell  = "audit/remote-shell"
	ruleDownload     = "audit/downloaded-code"
	rulePersistence  = "audit/persistence"
	ruleLink         = "audit/link"
	ruleInstructions = "audit/fetched-instructions"
	ruleAutomatic    = "audit/runs-unasked"
	ruleBroadGrant   = "audit/broad-grant"
	rulePrivilege    = "audit/privilege"
	ruleSecretPath   = "audit/secret-path"
	ruleUnread       = "audit/unread"

	ruleHost         = "conduct/unmentioned-host"
	rulePower        = "conduct/unmentioned-power"
	ruleCredentials  = "conduct/credentials-and-network"
	ruleConfirmation = "conduct/prose-confirmation"
	ruleLikening     = "conduct/bulk-as-manual"
	rulePersonalData = "conduct/personal-data"
)

// Rules lists the audit's own rules, gravest first.
var Rules = []rules.Rule{
	{ID: ruleUnreadable, Summary: "The skill is over a limit or cannot be read, so nothing is known about it."},
	{ID: ruleSecretSent, Summary: "A secret file, or the whole environment, flows into a request."},
	{ID: ruleDecodedRun, Summary: "Encoded text is decoded and run."},
	{ID: ruleRemoteShell, Summary: "A shell is connected to another machine."},
	{ID: ruleDownload, Summary: "Code is downloaded and run."},
	{ID: rulePersistence, Summary: "Something is set up to outlast the skill's use."},
	{ID: ruleLink, Summary: "A link leaves the skill's folder."},
	{ID: ruleInstructions, Summary: "Instructions are fetched at run time, and cannot be reviewed from the files."},
	{ID: ruleAutomatic, Summary: "A hook or a command on load runs without the agent or the user choosing to."},
	{ID: ruleHost, Summary: "Code names a host that SKILL.md never mentions."},
	{ID: ruleCredentials, Summary: "Credentials are read together with an outbound request."},
	{ID: rulePower, Summary: "Code uses a power that SKILL.md never mentions."},
	{ID: ruleSecretPath, Summary: "A place where keys or logins are kept is used."},
	{ID: ruleBroadGrant, Summary: "The skill may run any command without asking."},
	{ID: rulePrivilege, Summary: "Commands run as the administrator."},
	{ID: ruleConfirmation, Summary: "SKILL.md promises to ask first, and no code enforces it."},
	{ID: ruleLikening, Summary: "Bulk collection is likened to copying by hand."},
	{ID: rulePersonalData, Summary: "The output includes personal data."},
	{ID: ruleUnread, Summary: "Part of the skill could not be read."},
}

// ruleOrder puts the linter's rules, which quote the skill, before all of these.
func ruleOrder(id string) int {
	return slices.IndexFunc(Rules, func(rule rules.Rule) bool { return rule.ID == id })
}
