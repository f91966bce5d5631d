package linter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"skillforge/internal/installed"
	"skillforge/internal/skill"
	"skillforge/linter/internal/audit"
	"skillforge/linter/internal/audit/render"
	"skillforge/linter/internal/audit/source"
)

// AuditReport is the audit of every skill found, worst first.
type AuditReport = audit.Report

// AuditedSkill is the audit of one skill.
type AuditedSkill = audit.Skill

// AuditedFile is one file of an audited skill.
type AuditedFile = audit.File

// Verdict is the advice on a skill.
type Verdict = audit.Verdict

// The verdicts, best first.
const (
	VerdictClear  = audit.Clear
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
	// KeepContent keeps the audited bytes in each AuditedFile.
	KeepContent bool
}

// Audit reports what skills can do, without running any part of them. A target is a
// folder, a SKILL.md, a zip or a git URL; with none, it is every host's skill folder.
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
	seen   map[string]bool
}

func newAuditRun(options AuditOptions) *auditRun {
	return &auditRun{
		AuditOptions: options, locks: lockSet{named: options.Lock}, seen: map[string]bool{},
		report: &AuditReport{Skills: []*AuditedSkill{}, Skipped: []string{}, Locked: options.Locked},
	}
}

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
	if len(r.report.Skills) == 0 {
		return nil, fmt.Errorf("%w in the agents' skill folders here or in your home; name a folder, a zip or a git URL", ErrNoSkills)
	}
	r.report.Sort()
	return r.report, nil
}

func (r *auditRun) target(ctx context.Context, target string, mayBeEmpty bool) (err error) {
	from, err := source.Open(ctx, target)
	if errors.Is(err, source.ErrNotFound) {
		return fmt.Errorf("%w: %w", ErrNoSkills, err)
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	before := len(r.report.Skills)
	for _, dir := range from.Skills {
		if err := r.skill(ctx, from, dir); err != nil {
			return err
		}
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
	case mayBeEmpty || len(from.Skills) > 0 || len(r.report.Skills) > before:
		return nil
	case len(from.Links) > 0:
		return fmt.Errorf("%w in %s; %s leads elsewhere and was not followed", ErrNoSkills, from.Display("."), from.Display(from.Links[0]))
	}
	return fmt.Errorf("%w in %s", ErrNoSkills, from.Display("."))
}

// link follows a link only where a host would: directly in its skill folder, to a skill.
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

func (r *auditRun) skill(ctx context.Context, from *source.Source, dir string) error {
	located := from.Locate(dir)
	identity := located
	// One skill linked into several hosts' folders is one skill to review, but each link can be changed.
	if resolved, err := filepath.EvalSymlinks(located); err == nil && !r.Locked {
		identity = resolved
	}
	if r.seen[identity+from.Commit] {
		return nil
	}
	r.seen[identity+from.Commit] = true
	lockPath := ""
	if r.Locked {
		at, err := r.locks.locate(located)
		if err != nil {
			return err
		}
		lockPath, _ = filepath.Abs(at.Path) // At worst the lock is hashed with the skill.
	}
	audited, err := audit.Inspect(ctx, from, dir, func(file source.File) bool { return filepath.Join(located, file.Path) == lockPath })
	if err != nil {
		return err
	}
	for i := 0; i < len(audited.Files) && !r.KeepContent; i++ {
		audited.Files[i].Content = nil
	}
	r.report.Skills = append(r.report.Skills, audited)
	if r.Locked {
		held, err := r.locks.open(located)
		if err != nil {
			return err
		}
		held.Compare(audited, r.byName)
	}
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
		if isArchive := err == nil && !info.IsDir(); !r.seen[locked.Source] && !isArchive {
			r.seen[locked.Source] = true
			r.report.Skills = append(r.report.Skills, locked)
		}
	}
	return nil
}

// AuditFormats are the formats that WriteAudit knows.
var AuditFormats = []string{"text", "json", "sarif", "markdown"}

// AuditOutput says how WriteAudit writes.
type AuditOutput struct {
	// Format is one of AuditFormats.
	Format string
	// Width and Color describe the terminal, if there is one.
	Width int
	Color bool
	// All turns off the shortening of long lists.
	All bool
	// Version is forge's own, for SARIF.
	Version string
}

// WriteAudit writes a report. In every format, a skill's text stays text.
func WriteAudit(w io.Writer, report *AuditReport, output AuditOutput) error {
	options := render.Options{Width: output.Width, Color: output.Color, All: output.All}
	switch output.Format {
	case "text":
		return render.Text(w, report, options)
	case "markdown":
		return render.Markdown(w, report, options)
	case "sarif":
		return render.SARIF(w, report, output.Version)
	case "json":
		data, err := audit.EncodeJSON(report)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	}
	return fmt.Errorf("unknown format %q: use %s", output.Format, strings.Join(AuditFormats, ", "))
}
