// Package repair tests a skill against its site, and mends one whose site has changed.
package repair

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/forge"
	"skillforge/forge/drift"
	"skillforge/forge/prove"
	"skillforge/forge/recipe"
	"skillforge/forge/skilldir"
)

// Options adjust Prepare.
type Options struct {
	// Action limits the repair to one action.
	Action  string
	Profile string
	// URL and Steps replace the action's visit.
	URL   string
	Steps []string
	// AllowHosts may be added to the skill's hosts.
	AllowHosts []string
	// Force overwrites generated files that were edited by hand.
	Force    bool
	Progress func(string)
}

// RepairedAction is how one action was mended.
type RepairedAction struct {
	Action string `json:"action"`
	// Changes are what the live test found.
	Changes   []drift.Change `json:"changes"`
	OldSource string         `json:"old_source"`
	NewSource string         `json:"new_source"`
	// Records counts those for the example, and Known those of them that were recorded.
	Records int `json:"records"`
	Known   int `json:"known"`
	// Samples are a few records before and after. If Known is 0, they are different records.
	Samples []drift.Pair `json:"samples"`
	// Doubts are why the repair is not sure.
	Doubts []string `json:"doubts"`
	Notes  []string `json:"notes"`
}

// Plan is a mended skill that has passed its tests, and has not been written yet.
type Plan struct {
	// Actions is empty if nothing needs mending.
	Actions []RepairedAction
	// Diff is that of the recipe.
	Diff string

	skill  *skilldir.Skill
	folder string
	force  bool
}

// IsSure reports whether the known records prove every part of the repair.
func (r *Plan) IsSure() bool {
	return !slices.ContainsFunc(r.Actions, func(a RepairedAction) bool { return len(a.Doubts) > 0 })
}

// Write replaces the skill's files, and lists those that changed.
func (r *Plan) Write(ctx context.Context) ([]string, error) {
	return r.skill.Write(ctx, r.folder, r.force)
}

// Prepare tests a skill against its site, and mends the actions that no longer fit. It changes nothing in the folder.
func Prepare(ctx context.Context, folder string, options Options) (*Plan, error) {
	s, err := skilldir.Load(folder)
	if err != nil {
		return nil, err
	}
	if options.Action != "" && s.Recipe.Action(options.Action) == nil {
		return nil, fmt.Errorf("%s has no action %s", folder, options.Action)
	}
	w, err := forge.Open(ctx, options.Progress)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	broken, err := brokenActions(ctx, w, s, folder, options)
	if err != nil {
		return nil, err
	}
	repair := &Plan{skill: s, folder: folder, force: options.Force, Actions: []RepairedAction{}}
	if len(broken) == 0 {
		return repair, nil
	}
	for _, check := range broken {
		repaired, err := check.repair(ctx, options)
		if err != nil {
			const message = "the action %s cannot be repaired, so the skill is unchanged. %s\n%w"
			return nil, fmt.Errorf(message, check.Action, check.reasons(), err)
		}
		repair.Actions = append(repair.Actions, *repaired)
	}
	w.CloseBrowser()
	w.Report("Testing the repaired skill")
	if err := repair.rehearse(ctx, w, options.Profile); err != nil {
		return nil, err
	}
	repair.Diff, err = s.RecipeDiff()
	return repair, err
}

// brokenActions lists those whose site has changed. Any other failure is not the skill's, and stops the repair.
func brokenActions(ctx context.Context, w *forge.Workshop, s *skilldir.Skill, folder string, options Options) ([]*liveCheck, error) {
	var broken []*liveCheck
	for _, action := range s.Recipe.Actions {
		if options.Action != "" && action.Name != options.Action || options.Action == "" && action.IsWrite() {
			continue
		}
		w.Report("Testing %s against the site", action.Name)
		check := &liveCheck{w: w, skill: s, folder: folder, action: action}
		switch err := check.make(ctx, options.Profile); {
		case err != nil:
			return nil, fmt.Errorf("action %s: %w", action.Name, err)
		case action.IsWrite():
			const message = "%s is a write, which cannot be proved without sending it: forge it again with forge new --into"
			return nil, fmt.Errorf(message, action.Name)
		// A site that has moved leaves its old address unreachable.
		case check.Status == LiveChanged || check.Status == LiveUnreachable && options.URL != "":
			broken = append(broken, check)
		case check.Failed():
			return nil, fmt.Errorf("action %s: %s, which a repair cannot mend. %s", action.Name, check.Status, check.reasons())
		}
	}
	if len(broken) > 1 && (options.URL != "" || len(options.Steps) > 0) {
		return nil, errors.New("several actions need mending: say with --action which one --url and --step are for")
	}
	return broken, nil
}

// repair mends the action in the skill in memory.
func (c *liveCheck) repair(ctx context.Context, options Options) (*RepairedAction, error) {
	m, found, err := c.find(ctx, options)
	if err != nil {
		return nil, err
	}
	if page := skilldir.OpeningPage(c.w.Recording, found.proof.Action.Visit); page != nil {
		why := c.skill.Landmark(c.Action).Site.Stranger(drift.IdentityOf(page.Body), len(found.pairs) > 0)
		if why != "" && len(found.pairs) == 0 {
			return nil, errors.New("none of the known records is on it. If you trust the site as it is now, forge a new skill")
		} else if why != "" {
			found.doubt(why)
		}
	}
	c.skill.Put(found.proof)
	c.skill.KeepLandmark(found.proof, c.w.Recording, c.w.Secrets())

	repaired := &RepairedAction{
		Action:    c.Action,
		Changes:   c.Changes,
		OldSource: c.action.Source,
		NewSource: found.proof.Action.Source,
		Records:   len(found.proof.Items),
		Known:     len(found.pairs),
		Samples:   found.pairs,
		Doubts:    append([]string{}, found.doubts...),
		Notes:     []string{},
	}
	for i := 0; len(found.pairs) == 0 && i < min(len(m.known), len(found.proof.Items)); i++ {
		repaired.Samples = append(repaired.Samples, drift.Pair{Old: m.known[i], New: found.proof.Items[i]})
	}
	repaired.Samples = repaired.Samples[:min(len(repaired.Samples), 3)]
	for _, line := range m.passed {
		if strings.Contains(line, "--allow-host") {
			repaired.Notes = append(repaired.Notes, "Passed over "+line)
		}
	}
	if found.proof.Action.Robots == "disallows" && c.action.Robots != "disallows" {
		repaired.Doubts = append(repaired.Doubts, "The site's robots.txt asks automated clients to stay away from the new address.")
	}
	return repaired, nil
}

func (c *liveCheck) find(ctx context.Context, options Options) (*mender, *mending, error) {
	if c.action.Kind == "choices" {
		return c.findLister(ctx, options)
	}
	m, err := c.visitAgain(ctx, c.action, options)
	if err != nil {
		return nil, nil, err
	}
	found, err := m.mend(ctx)
	return m, found, err
}

// findLister proves a list of choices again from the drop-down list on its owner's page.
func (c *liveCheck) findLister(ctx context.Context, options Options) (*mender, *mending, error) {
	for _, owner := range c.skill.Recipe.Actions {
		if !slices.ContainsFunc(owner.Params, func(p recipe.Param) bool { return p.ChoicesFrom == c.Action }) {
			continue
		}
		m, err := c.visitAgain(ctx, owner, options)
		if err != nil {
			return nil, nil, err
		}
		listers, err := m.search.Listers(ctx, &prove.Proof{Action: m.search.Brief.Action.Clone()})
		if err != nil {
			return nil, nil, err
		}
		for _, proof := range listers {
			if proof.Action.Name == c.Action && slices.Equal(proof.Action.FieldNames(), c.action.FieldNames()) {
				judged := drift.Judge(c.action, proof.Action, m.known, proof.Items)
				found := &mending{proof: proof, pairs: judged.Pairs, doubts: slices.Concat(judged.Faults, judged.Doubts)}
				return m, found, m.checkHosts(proof.Hosts)
			}
		}
	}
	return nil, nil, errors.New("the page no longer has the drop-down list whose choices it gives")
}

// rehearse writes the repair into a copy of the folder, where the author's own tests and code take part, and tests it offline and live.
func (r *Plan) rehearse(ctx context.Context, w *forge.Workshop, profileName string) error {
	scratch, err := os.MkdirTemp("", "forge-repair-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	copied := filepath.Join(scratch, r.skill.Recipe.Name)
	if err := os.CopyFS(copied, os.DirFS(r.folder)); err != nil {
		return err
	}
	if _, err := r.skill.Write(ctx, copied, r.force); err != nil {
		return err
	}
	verdict, err := skilldir.VerifyFolder(ctx, copied)
	if err = errors.Join(err, verdict.Err()); err != nil {
		return fmt.Errorf("a new source was found, but the skill is unchanged, since %w", err)
	}
	for _, repaired := range r.Actions {
		check := &liveCheck{w: w, skill: r.skill, folder: copied, action: r.skill.Recipe.Action(repaired.Action)}
		if err := check.make(ctx, profileName); err != nil {
			return err
		} else if check.Failed() {
			const message = "a new source was found, but the skill is unchanged, since %s still fails against the site. %s"
			return fmt.Errorf(message, check.Action, check.reasons())
		}
	}
	return nil
}
