package forge

import (
	"context"

	"skillforge/internal/pipeline"
)

// RepairOptions adjust Repair.
type RepairOptions struct {
	// Profile names the login. By default it is the only one for the site.
	Profile string
	// AllowHosts may be added to the skill's hosts.
	AllowHosts []string
	// Confirm decides whether a repair is written. Without it, only one with no doubts is.
	Confirm func(RepairResult) bool
	// Progress, if set, is told what is being done.
	Progress func(string)
}

// RepairResult describes a repair.
type RepairResult struct {
	// Actions names those that no longer fitted the site. It is empty for a skill that needs no mending.
	Actions []string
	// Diff is that of forge.yaml.
	Diff string
	// Doubts say what the skill's known records could not prove.
	Doubts  []string
	Written bool
}

// Repair mends a skill whose site has changed, keeping its flags and output fields. On an error the skill is untouched.
func Repair(ctx context.Context, folder string, options RepairOptions) (RepairResult, error) {
	plan, err := pipeline.PlanRepair(ctx, folder, pipeline.RepairOptions{Profile: options.Profile, AllowHosts: options.AllowHosts, Progress: options.Progress})
	if err != nil || len(plan.Actions) == 0 {
		return RepairResult{}, err
	}
	result := RepairResult{Diff: plan.Diff}
	for _, action := range plan.Actions {
		result.Actions, result.Doubts = append(result.Actions, action.Action), append(result.Doubts, action.Doubts...)
	}
	if options.Confirm == nil && plan.IsSure() || options.Confirm != nil && options.Confirm(result) {
		_, err = plan.Write(ctx)
		result.Written = err == nil
	}
	return result, err
}
