package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/forge/install"
)

type installOptions struct {
	placingOptions
	agents, skills []string
	self           bool
}

func agentNames() (names []string) {
	for _, agent := range install.Agents() {
		names = append(names, agent.Name)
	}
	return names
}

func addAgentFlag(cmd *cobra.Command, agents *[]string, help string) {
	cmd.Flags().StringSliceVar(agents, "agent", nil, help+", which may be repeated: "+strings.Join(agentNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(agentNames(), cobra.ShellCompDirectiveNoFileComp))
}

func newInstallCommand() *cobra.Command {
	var options installOptions
	cmd := &cobra.Command{
		Use:     "install (PATH | ZIP | GIT-URL | --self) --agent NAME",
		GroupID: groupInstall,
		Short:   "Audit a skill and install it for an agent",
		Long: `Audit a skill, copy it into an agent's skill folder and record it in forge.lock.

Installing again from the same place updates it, as 'forge update' does. A skill
that the audit rejects, and a different skill of the same name, are refused.`,
		Example: `  forge install ./harbor-runs --agent claude-code
  forge install https://git.example/team/skills.git --skill pdf-tools --skill notes --agent codex --global
  forge install --self --agent claude-code`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.self == (len(args) == 1) {
				return usagef("name one source to install from, or pass --self for forge's own skill")
			}
			if len(options.agents) == 0 {
				return usagef("pass --agent with one of %s", strings.Join(agentNames(), ", "))
			}
			return runInstall(cmd, args, options)
		},
	}
	addAgentFlag(cmd, &options.agents, "the agent's `NAME`")
	flags := cmd.Flags()
	flags.BoolVar(&options.Global, "global", false, "install in your home, for every project")
	flags.StringSliceVar(&options.skills, "skill", nil, "the `NAME` of a skill to take from a collection; repeat it for more")
	flags.BoolVar(&options.self, "self", false, "install the stub that tells an agent how to use forge")
	options.addFlags(cmd)
	return cmd
}

// installFor installs for one agent.
func (o installOptions) installFor(cmd *cobra.Command, args []string, agent string) ([]*install.Installation, error) {
	o.Agent = agent
	if !o.self {
		return install.InstallSkills(cmd.Context(), args[0], o.skills, o.withConsent(cmd))
	}
	stub, err := install.InstallSelf(cmd.Context(), o.withConsent(cmd))
	if stub == nil {
		return nil, err
	}
	return []*install.Installation{stub}, err
}

func runInstall(cmd *cobra.Command, args []string, options installOptions) error {
	var done []*install.Installation
	err := install.CheckAgents(options.agents)
	for i := 0; i < len(options.agents) && err == nil; i++ {
		var more []*install.Installation
		if more, err = options.installFor(cmd, args, options.agents[i]); len(more) == 0 && len(done) > 0 {
			return errors.Join(options.report(cmd, done, map[string]any{"skills": done}), err)
		}
		done = append(done, more...)
	}
	switch {
	case errors.Is(err, install.ErrSeveralSkills):
		return usagef("%w, with --skill NAME", err)
	case errors.Is(err, install.ErrUnknownAgent):
		return usageError{err}
	case len(done) == 0:
		return noSkillsIsUsage(err)
	case len(options.skills) > 1 || len(options.agents) > 1:
		return options.report(cmd, done, map[string]any{"skills": done})
	}
	return options.report(cmd, done, done[0])
}
