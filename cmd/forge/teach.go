package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/forge/lab"
	"skillforge/forge/repair"
	"skillforge/forge/skilldir"
	"skillforge/forge/teach"
	"skillforge/internal/jsonv"
	"skillforge/internal/terminal"
)

type teachOptions struct {
	lesson           teach.Lesson
	fields, params   []string
	count            int
	action, profile  string
	yes, json, force bool
}

func newTeachCommand() *cobra.Command {
	var o teachOptions
	cmd := &cobra.Command{
		Use:     "teach [SKILL]",
		GroupID: groupAuthor,
		Short:   "Correct a skill with one more example",
		Long: `Correct a skill with one more example.

Give another record as the page shows it, a value that a record lacks, a row that is no record, or
a count. forge finds a reading that fits all the skill's examples so far, shows which records
change, and asks before it writes. The example becomes one of the skill's tests.`,
		Example: `  forge teach shop-search --param query=oar --field 'name=Ash Oar' --field price=31.00
  forge teach shop-search --field 'name=Storm Lantern' --absent maker
  forge teach shop-search --not-a-record Sponsored`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(o.parse(cmd), checkProfileFlag(o.profile)); err != nil {
				return usageError{err}
			}
			return runTeach(cmd, &o, append(args, ".")[0])
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&o.fields, "field", nil, "`NAME=VALUE`: one value of a record, as the page shows it; a new NAME adds a field")
	flags.StringArrayVar(&o.lesson.Absent, "absent", nil, "that record has no value for the field of this `name`")
	flags.StringVar(&o.lesson.NotARecord, "not-a-record", "", "the row with this `text` is no record")
	flags.IntVar(&o.count, "count", 0, "these arguments have `N` records in all")
	flags.StringArrayVar(&o.params, "param", nil, "`NAME=VALUE`: an argument for which this holds (default: the recipe's example)")
	flags.StringVar(&o.action, "action", "", "the `name` of the action to teach, if the skill has several")
	flags.StringVar(&o.profile, "profile", "", "the saved `login` to use (default: the only one for the site)")
	flags.BoolVarP(&o.yes, "yes", "y", false, "write without asking")
	flags.BoolVar(&o.force, "force", false, "overwrite generated files that were edited by hand")
	flags.BoolVar(&o.json, "json", false, "print the result as JSON")
	return cmd
}

func (o *teachOptions) parse(cmd *cobra.Command) (err error) {
	for _, pair := range o.fields {
		if o.lesson.Fields, err = lab.AddExample(o.lesson.Fields, pair); err != nil {
			return fmt.Errorf("--field: %w", err)
		}
	}
	o.lesson.Args = map[string]string{}
	for _, pair := range o.params {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return fmt.Errorf("--param takes NAME=VALUE, not %q", pair)
		}
		o.lesson.Args[name] = value
	}
	if cmd.Flags().Changed("count") {
		o.lesson.Count = &o.count
	}
	return nil
}

type teachResult struct {
	Path   string `json:"path"`
	Action string `json:"action"`
	// Status is taught, proposed or failed.
	Status  string         `json:"status"`
	Message string         `json:"message,omitempty"`
	Fields  []string       `json:"fields"`
	Records int            `json:"records"`
	Changes []teach.Change `json:"changes"`
	Diff    string         `json:"diff"`
	Notes   []string       `json:"notes"`
	verdictResult
}

func runTeach(cmd *cobra.Command, o *teachOptions, folder string) error {
	result := teachResult{Path: folder, Status: "failed", Fields: []string{}, Changes: []teach.Change{}, Notes: []string{}}
	err := settleLesson(cmd, o, &result)
	if _, isUsage := errors.AsType[usageError](err); o.json && !isUsage {
		if err != nil {
			result.Message = err.Error()
		}
		return errors.Join(printJSON(cmd.OutOrStdout(), result), err)
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Taught %s. The example is now one of its tests.\n", terminal.Text(folder))
	}
	return err
}

func settleLesson(cmd *cobra.Command, o *teachOptions, result *teachResult) error {
	skill, err := skilldir.Load(result.Path)
	if err != nil {
		return usageError{err}
	}
	action, err := teach.ActionOf(skill.Recipe, o.action)
	if err == nil {
		err = o.lesson.Check(action)
	}
	if err != nil {
		return usageError{err}
	}
	result.Action = action.Name
	login, err := repair.ProfileFor(skill.Recipe, action, o.profile)
	if err != nil {
		return err
	}
	if err := repair.CheckHarmless(cmd.Context(), skill, action, login); err != nil {
		return fmt.Errorf("%s: %w", action.Name, err)
	}
	options := teach.Options{Folder: result.Path, Profile: login, Progress: progressTo(cmd)}
	taught, err := teach.Skill(cmd.Context(), skill, action, o.lesson, options)
	if err != nil {
		return err
	}
	if result.Diff, err = skill.RecipeDiff(); err != nil {
		return err
	}
	result.Status, result.Fields, result.Records = "proposed", taught.Proof.Action.FieldNames(), len(taught.After)
	result.Changes, result.Notes = append(result.Changes, taught.Changes()...), append(result.Notes, taught.Proof.Doubts...)
	result.verdictResult = verdictOf(taught.Proof)
	if !o.json {
		printLesson(cmd.OutOrStdout(), result)
	}
	if !o.yes && (o.json || !askYesNo(cmd, "Write this?")) {
		return errors.New("nothing was written: pass --yes to accept this")
	}
	result.Status = "failed"
	if _, err = skill.Write(cmd.Context(), result.Path, o.force); err == nil {
		result.Status = "taught"
	}
	return err
}

func printLesson(w io.Writer, result *teachResult) {
	const mostShown = 10
	var lines []string
	for _, change := range result.Changes[:min(len(result.Changes), mostShown)] {
		lines = append(lines, describeChange(change))
	}
	if more := len(result.Changes) - mostShown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	var out sections
	out.addDiff(result.Diff)
	fmt.Fprintf(&out, "\n%d of the %d records for these arguments change.\n", len(result.Changes), result.Records)
	out.add("Changes:", lines)
	out.add("Look at:", result.Notes)
	out.add("Still not sure:", result.questionLines())
	fmt.Fprintln(w, terminal.Text(out.String()))
}

func describeChange(change teach.Change) string {
	short := func(v *jsonv.Value) string { return terminal.Line(v.JSON(), 100) }
	switch {
	case change.Before.Kind == jsonv.Null:
		return "+ " + short(change.After)
	case change.After.Kind == jsonv.Null:
		return "- " + short(change.Before)
	}
	var known string
	var differences []string
	for i, name := range change.After.Keys {
		if before, after := change.Before.Get(name), change.After.Items[i]; before.JSON() != after.JSON() {
			differences = append(differences, fmt.Sprintf("%s %s → %s", name, short(before), short(after)))
		} else if known == "" && !after.IsBlank() {
			known = short(after) + ": "
		}
	}
	return known + strings.Join(differences, ", ")
}
