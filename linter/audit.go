package linter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"skillforge/internal/installed"
	"skillforge/internal/plugin"
	"skillforge/internal/skill"
	"skillforge/linter/internal/audit"
	"skillforge/linter/internal/audit/source"
)

// The audit's results, which the commands and the installer read.
type (
	AuditReport  = audit.Report
	AuditedSkill = audit.Skill
	AuditedFile  = audit.File
	Verdict      = audit.Verdict
)

// The verdicts that can fail a build.
const (
	VerdictReview = audit.Review
	VerdictReject = audit.Reject
)

// AuditOptions adjust Audit.
type AuditOptions struct {
	// Locked compares each skill with its lock file.
	Locked bool
	// Lock names the lock file. By default a skill in one of the user's own skill folders
	// belongs to forge.lock in FORGE_HOME, and any other to forge.lock in the working folder.
	Lock string
	// ForCopying keeps the audited bytes in each AuditedFile, and leaves out plugins.
	ForCopying bool
	// Omit, if not nil, names the files of a skill to leave out. Only, if not "", is the Source of the skill to audit.
	Omit func(path string) bool
	Only string
}

// Audit reports what skills and plugins can do, without running any part of them. A target is a
// folder, a SKILL.md, a zip or a git URL; with none, it is every agent's skill folder.
func Audit(ctx context.Context, targets []string, options AuditOptions) (*AuditReport, error) {
	run := newAuditRun(options)
	run.byName = true
	return run.audit(ctx, targets)
}

type auditRun struct {
	AuditOptions
	report *AuditReport
	locks  lockSet
	// byName lets a skill be compared with a locked one of its name elsewhere.
	byName bool
	seen   map[meeting]bool
}

// meeting tells one skill or plugin from another.
type meeting struct {
	source, commit string
	isPlugin       bool
}

func newAuditRun(options AuditOptions) *auditRun {
	return &auditRun{
		AuditOptions: options, locks: lockSet{named: options.Lock}, seen: map[meeting]bool{},
		report: &AuditReport{Skills: []*AuditedSkill{}, Plugins: []*AuditedSkill{}, Skipped: []string{}, Locked: options.Locked},
	}
}

func (r *auditRun) found() int { return len(r.report.Skills) + len(r.report.Plugins) }

func (r *auditRun) audit(ctx context.Context, targets []string) (*AuditReport, error) {
	isInstalled := len(targets) == 0
	if isInstalled {
		targets = installed.Folders()
	}
	for _, target := range targets {
		if err := r.target(ctx, target, isInstalled); err != nil {
			return nil, err
		}
	}
	switch {
	case r.found() > 0:
		r.report.Sort()
		return r.report, nil
	case isInstalled:
		return nil, fmt.Errorf("%w in the agents' skill folders here or in your home; name a folder, a zip or a git URL", ErrNoSkills)
	}
	return nil, fmt.Errorf("%w at %s", ErrNoSkills, r.Only)
}

func (r *auditRun) target(ctx context.Context, target string, mayBeEmpty bool) (err error) {
	from, err := source.Open(ctx, target)
	if errors.Is(err, source.ErrNotFound) {
		return fmt.Errorf("%w: %w", ErrNoSkills, err)
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	before := r.found()
	if err := r.inspectAll(ctx, from); err != nil {
		return err
	}
	for _, link := range from.Links {
		if err := r.link(ctx, from, link); err != nil {
			return err
		}
	}
	if r.Locked && from.IsFolder() && !source.IsManifest(filepath.Base(target)) {
		if err := r.addMissing(from.Origin); err != nil {
			return err
		}
	}
	switch {
	case mayBeEmpty || len(from.Skills) > 0 || r.found() > before:
		return nil
	case len(from.Links) > 0:
		return fmt.Errorf("%w in %s; %s leads elsewhere and was not followed", ErrNoSkills, from.Display("."), from.Display(from.Links[0]))
	}
	return fmt.Errorf("%w in %s", ErrNoSkills, from.Display("."))
}

// inspection audits one skill or plugin.
type inspection func() (*AuditedSkill, error)

func (r *auditRun) inspectAll(ctx context.Context, from *source.Source) error {
	var inspections []inspection
	for _, dir := range from.Skills {
		if !r.takes(from, dir, false) {
			continue
		}
		held, err := r.lockOf(from.Locate(dir), false)
		if err != nil {
			return err
		}
		inspections = append(inspections, func() (*AuditedSkill, error) {
			return held.compare(audit.Inspect(ctx, from, dir, func() ([]source.File, error) {
				files, err := from.Load(dir, r.Omit)
				return held.sift(files), err
			}))
		})
	}
	for _, found := range r.pluginsIn(from) {
		held, err := r.lockOf(from.Locate(found.Dir), true)
		if err != nil {
			return err
		}
		inspections = append(inspections, func() (*AuditedSkill, error) {
			audited, err := audit.InspectPlugin(ctx, from, found, held.sift)
			if err == nil && r.Locked && audited.WasRead() {
				err = audit.ListOtherFiles(audited, from, found, held.sift)
			}
			return held.compare(audited, err)
		})
	}
	results, err := r.inParallel(inspections)
	for _, audited := range results {
		r.report.Add(audited)
	}
	return err
}

// pluginsIn lists the plugins to audit. A lock needs no entry for one inside a skill, all of whose files the skill's entry has.
func (r *auditRun) pluginsIn(from *source.Source) []*plugin.Plugin {
	if r.ForCopying {
		return nil
	}
	isOutsideSkills := func(declared plugin.Declaration) bool { return !from.InSkill(declared.Manifest.Path) }
	return slices.DeleteFunc(audit.PluginsIn(from), func(found *plugin.Plugin) bool {
		return r.Locked && !slices.ContainsFunc(found.Declarations, isOutsideSkills) || !r.takes(from, found.Dir, true)
	})
}

func (r *auditRun) inParallel(inspections []inspection) ([]*AuditedSkill, error) {
	// Each holds one skill's files in memory.
	const mostAtOnce = 8
	results, faults := make([]*AuditedSkill, len(inspections)), make([]error, len(inspections))
	turns := make(chan struct{}, min(runtime.GOMAXPROCS(0), mostAtOnce))
	var group sync.WaitGroup
	for i, inspect := range inspections {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			if results[i], faults[i] = inspect(); faults[i] == nil && !r.ForCopying {
				results[i].DropContent()
			}
		})
	}
	group.Wait()
	if i := slices.IndexFunc(faults, func(err error) bool { return err != nil }); i >= 0 {
		return nil, faults[i]
	}
	return results, nil
}

// takes reports whether a skill or a plugin is wanted, and has not been met before.
func (r *auditRun) takes(from *source.Source, dir string, isPlugin bool) bool {
	met := meeting{from.Locate(dir), from.Commit, isPlugin}
	if r.Only != "" && !IsWithin(met.source, r.Only) {
		return false
	}
	// One skill linked into several agents' folders is one skill to review, but each link can be changed.
	if resolved, err := filepath.EvalSymlinks(met.source); err == nil && !r.Locked {
		met.source = resolved
	}
	return r.isFirst(met)
}

func (r *auditRun) isFirst(met meeting) bool {
	wasSeen := r.seen[met]
	r.seen[met] = true
	return !wasSeen
}

// IsWithin reports whether one Source is another, or lies beneath it.
func IsWithin(inner, outer string) bool { return source.IsWithin(inner, outer) }

// link follows a link only where an agent would: directly in its skill folder, to a skill.
func (r *auditRun) link(ctx context.Context, from *source.Source, link string) error {
	if from.IsFolder() && !strings.Contains(link, "/") && installed.IsFolder(from.Origin) {
		manifest := filepath.Join(from.Display(link), skill.FileName)
		if _, err := os.Stat(manifest); err == nil {
			return r.target(ctx, manifest, true)
		}
	}
	r.report.Skipped = append(r.report.Skipped, from.Display(link))
	return nil
}

func (r *auditRun) addMissing(folder string) error {
	held, err := r.locks.open(folder)
	if err != nil {
		return err
	}
	for _, locked := range held.Beneath(folder) {
		// A zip in the folder is not part of the folder's audit.
		info, err := os.Stat(strings.Split(locked.Source, "!/")[0])
		if isArchive := err == nil && !info.IsDir(); !isArchive && r.isFirst(meeting{locked.Source, "", locked.IsPlugin}) {
			r.report.Add(locked)
		}
	}
	return nil
}
