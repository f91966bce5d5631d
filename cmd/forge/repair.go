package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"skillforge/forge/recipe"
	"skillforge/forge/repair"
	"skillforge/forge/skilldir"
	"skillforge/internal/step"
	"skillforge/internal/terminal"
)

type repairOptions struct {
	repair.Options
	yes, acceptUnsure, json bool
}

func newRepairCommand() *cobra.Command {
	var o repairOptions
	cmd := &cobra.Command{
		Use:     "repair [SKILL]",
		GroupID: groupAuthor,
		Short:   "Mend a skill whose site has changed",
		Long: `Mend a skill whose site has changed.

forge records the visit again and finds the source afresh, with the skill's known records as
examples. The flags and output fields stay as they are. It shows the recipe's diff and old and new
records, and asks before it writes. A repair is sure if the known records prove every field.`,
		Example: `  forge repair shop-search
  forge repair shop-search --yes --url 'https://shop.example/find?term=lantern'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := step.ParseAll(o.Steps)
			if err == nil && o.URL != "" {
				_, err = recipe.HostOf(o.URL)
			}
			if err != nil {
				return usageError{err}
			}
			if err := checkProfileFlag(o.Profile); err != nil {
				return err
			}
			return runRepair(cmd, &o, append(args, ".")[0])
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&o.yes, "yes", "y", false, "write a sure repair without asking")
	flags.BoolVar(&o.acceptUnsure, "accept-unsure", false, "write the repair without asking, even if it is not sure")
	flags.StringVar(&o.Action, "action", "", "mend only the action of this `name`")
	flags.StringVar(&o.Profile, "profile", "", "the saved `login` to use (default: the only one for the site)")
	flags.StringVar(&o.URL, "url", "", "the page's new `address`, with the recipe's example values")
	flags.StringArrayVar(&o.Steps, "step", nil, "a `step` to do on the page, in place of the recorded ones")
	flags.StringArrayVar(&o.AllowHosts, "allow-host", nil, "a `host` that the repair may add to the skill")
	flags.BoolVar(&o.Force, "force", false, "overwrite generated files that were edited by hand")
	flags.BoolVar(&o.json, "json", false, "print the result as JSON")
	return cmd
}

type repairResult struct {
	Path string `json:"path"`
	// Status is healthy, repaired, proposed or failed.
	Status  string                  `json:"status"`
	Sure    bool                    `json:"sure"`
	Message string                  `json:"message,omitempty"`
	Actions []repair.RepairedAction `json:"actions"`
	Diff    string                  `json:"diff"`
	Changed []string                `json:"changed"`
}

func runRepair(cmd *cobra.Command, o *repairOptions, folder string) error {
	if _, err := skilldir.Load(folder); err != nil {
		return usageError{err}
	}
	o.Progress = progressTo(cmd)
	result := repairResult{Path: folder, Status: "failed", Actions: []repair.RepairedAction{}, Changed: []string{}}
	err := settleRepair(cmd, o, &result)
	if o.json {
		if err != nil {
			result.Message = err.Error()
		}
		return errors.Join(printJSON(cmd.OutOrStdout(), result), err)
	}
	switch result.Status {
	case "healthy":
		fmt.Fprintf(cmd.OutOrStdout(), "%s still fits its site. Nothing changed.\n", terminal.Text(folder))
	case "repaired":
		fmt.Fprintf(cmd.OutOrStdout(), "Repaired %s.\n", terminal.Text(folder))
	}
	return err
}

func settleRepair(cmd *cobra.Command, o *repairOptions, result *repairResult) error {
	plan, err := repair.Prepare(cmd.Context(), result.Path, o.Options)
	if err != nil {
		return err
	}
	result.Status, result.Sure, result.Actions, result.Diff = "proposed", plan.IsSure(), plan.Actions, plan.Diff
	if len(plan.Actions) == 0 {
		result.Status = "healthy"
		return nil
	}
	if !o.json {
		printRepair(cmd.OutOrStdout(), plan)
	}
	if err := confirmRepair(cmd, o, plan.IsSure()); err != nil {
		return err
	}
	changed, err := plan.Write(cmd.Context())
	if result.Status = "failed"; err == nil {
		result.Status, result.Changed = "repaired", append(result.Changed, changed...)
	}
	return err
}

func confirmRepair(cmd *cobra.Command, o *repairOptions, isSure bool) error {
	mayAsk := canAsk(cmd) && !o.json && !o.yes
	switch {
	case o.acceptUnsure || o.yes && isSure:
		return nil
	case !mayAsk && isSure:
		return errors.New("nothing was written: pass --yes to accept this repair")
	case !mayAsk:
		return errors.New("this repair is not sure, so nothing was written: check its records against the page, then pass --accept-unsure")
	case askYesNo(cmd, "Write this repair?"):
		return nil
	}
	return errors.New("nothing was written")
}

func printRepair(w io.Writer, plan *repair.Plan) {
	var out sections
	out.addDiff(plan.Diff)
	for _, action := range plan.Actions {
		var found []string
		for _, change := range action.Changes {
			found = append(found, change.Message)
		}
		out.add(action.Action+" no longer fitted:", found)
		const summary = "Source: %s, was %s. Records: %d, of which known: %d."
		out.add(fmt.Sprintf(summary, action.NewSource, action.OldSource, action.Records, action.Known), sampleRows(action))
		out.add("Notes:", action.Notes)
		out.add("Not sure:", action.Doubts)
	}
	out.WriteString("\n")
	if plan.IsSure() {
		out.WriteString("The repair is sure: the known records prove it, and the skill's tests pass.\n")
	}
	fmt.Fprint(w, terminal.Text(out.String()))
}

// sampleRows sets each field of some records beside its recorded value, within 80 columns.
func sampleRows(action repair.RepairedAction) []string {
	const nameWidth, recordedWidth, nowWidth = 12, 28, 32
	cell := func(text string, width int) string {
		text = ansi.Truncate(terminal.Line(text, 200), width, "…")
		return text + strings.Repeat(" ", width+2-ansi.StringWidth(text))
	}
	row := func(name, recorded, now string) string {
		return cell(name, nameWidth) + cell(recorded, recordedWidth) + strings.TrimSpace(cell(now, nowWidth))
	}
	rows := []string{row("", "Recorded", "Now")}
	for i, pair := range action.Samples {
		if i > 0 {
			rows = append(rows, "")
		}
		for k, name := range pair.New.Keys {
			rows = append(rows, row(name, pair.Old.Get(name).JSON(), pair.New.Items[k].JSON()))
		}
	}
	return rows
}
