// Package linter checks Agent Skills: skills in, findings out.
package linter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/atomicfile"
	"skillforge/internal/skill"
	"skillforge/linter/internal/baseline"
	"skillforge/linter/internal/config"
	"skillforge/linter/internal/rules"
)

// Finding is one fault at one place.
type Finding = rules.Finding

// Severity says how much a finding matters.
type Severity = rules.Severity

// The severities, worst first.
const (
	Error   = rules.Error
	Warning = rules.Warning
	Note    = rules.Note
)

// ErrNoSkills means that there was nothing to check.
var ErrNoSkills = errors.New("no SKILL.md found")

// Options adjust Lint. The zero value applies every rule at its usual severity.
type Options struct {
	// Target is one of Targets, to be strict for. It overrides the configuration's.
	Target string
	// Config is the path of a .forge.yaml. Lint does not look for one; FindConfig does.
	Config string
	// Baseline is the path of a file of accepted findings. It overrides the configuration's.
	Baseline string
	// WriteBaseline is the path at which to record all errors and warnings as accepted.
	WriteBaseline string
	// Fix makes the safe repairs to the files, and reports what remains.
	Fix bool
	// Since is a git ref. Only the skills and plugins that changed after it are checked.
	Since string
	// Changed says that the paths are changed files, as a commit hook passes them. Only the skills and plugins
	// below the working folder that hold one are checked.
	Changed bool
}

// Result is what Lint found.
type Result struct {
	Skills   int       `json:"skills"`
	Plugins  int       `json:"plugins,omitempty"`
	Findings []Finding `json:"findings"`
	Skipped  []Skipped `json:"skipped,omitempty"`
	// Fixed counts the repairs made, Baselined the findings left out as accepted, and Silenced those that comments left out.
	Fixed     int `json:"fixed,omitempty"`
	Baselined int `json:"baselined,omitempty"`
	Silenced  int `json:"silenced,omitempty"`
	// Unchanged counts the skills that Since or Changed left out.
	Unchanged int `json:"unchanged,omitempty"`
}

// Skipped is something that was found, and not checked.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Fails reports whether any finding is an error or, when threshold is Warning, a warning.
func (r *Result) Fails(threshold Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Error || f.Severity == threshold })
}

// Targets lists the values of Options.Target.
func Targets() []string {
	targets := []string{rules.SpecTarget}
	for _, host := range skill.Hosts {
		targets = append(targets, host.Name)
	}
	return targets
}

// FindConfig returns the .forge.yaml at or above the working folder or, failing that, the first
// path. It returns "" if there is none. One inside a folder being searched is never used, so that
// a skill cannot bring its own.
func FindConfig(paths []string) string {
	if found := config.Find("."); found != "" || len(paths) == 0 {
		return found
	}
	return config.Find(paths[0])
}

// Lint checks the skills and the plugins at or below paths. A file that cannot be read is a finding; an error
// means that the paths or the options are wrong, or that a file could not be written.
func Lint(ctx context.Context, paths []string, options Options) (*Result, error) {
	run, err := newLintRun(options)
	if err != nil {
		return nil, err
	}
	if paths, err = run.narrow(ctx, paths); err != nil {
		return nil, err
	}
	run.named = foldersNamed(paths)
	found, err := skill.Discover(paths, run.config.Ignores)
	if err != nil {
		return nil, err
	}
	run.entries = found.Entries
	files, manifests := run.dropIgnored(found.Files), run.dropIgnored(found.Manifests)
	run.dropIgnored(found.Skipped)
	if len(files)+len(manifests) == 0 && run.changes == nil {
		return nil, nothingFound(paths, found, run.config)
	}
	if err := run.checkSkills(ctx, files); err != nil {
		return nil, err
	}
	run.checkPlugins(manifests)
	for _, folder := range found.Unreadable {
		run.add(rules.Unreadable(folder.Path, folder))
	}
	slices.SortFunc(run.result.Findings, rules.Compare)
	return run.result, run.applyBaseline(paths)
}

// LintText checks one SKILL.md that is not on disk. Rules about other files are left out.
func LintText(source string) []Finding {
	return new(rules.Checker).Check(skill.Parse(skill.FileName, source)).Findings
}

func nothingFound(paths []string, found skill.Discovery, settings *config.Config) error {
	err := fmt.Errorf("%w in %s", ErrNoSkills, strings.Join(paths, ", "))
	if len(found.Unreadable) > 0 {
		return fmt.Errorf("%w: %w", err, found.Unreadable[0])
	}
	if len(settings.Ignore) > 0 {
		return fmt.Errorf("%w, apart from what %s ignores", err, config.FileName)
	}
	return err
}

type lintRun struct {
	Options
	config   *config.Config
	accepted *baseline.Baseline
	// changes is nil unless the run is narrowed to what changed.
	changes changes
	// checked has the absolute paths of the skills, prompts and manifests that were checked.
	checked map[string]bool
	// named has the folders that the user's paths stand for.
	named map[string]bool
	// entries has what the search saw beside each SKILL.md.
	entries map[string][]fs.DirEntry
	result  *Result
}

func newLintRun(options Options) (run *lintRun, err error) {
	run = &lintRun{Options: options, config: new(config.Config), checked: map[string]bool{}, result: &Result{Findings: []Finding{}}}
	if options.Config != "" {
		if run.config, err = config.Load(options.Config); err != nil {
			return nil, err
		}
	}
	run.Target = cmp.Or(run.Target, run.config.Target)
	if run.Target != "" && !slices.Contains(Targets(), run.Target) {
		return nil, fmt.Errorf("%q is not a target; use one of %s", run.Target, strings.Join(Targets(), ", "))
	}
	return run, run.loadBaseline()
}

// add records findings, as the configuration has them.
func (r *lintRun) add(findings ...Finding) {
	r.result.Findings = append(r.result.Findings, r.adjust(findings)...)
}

func (r *lintRun) skip(path, reason string) {
	r.result.Skipped = append(r.result.Skipped, Skipped{path, reason})
}

// dropIgnored records the paths that the configuration ignores as skipped, and returns the others.
func (r *lintRun) dropIgnored(paths []string) (kept []string) {
	for _, path := range paths {
		if r.config.Ignores(path) {
			r.skip(path, "ignored by "+config.FileName)
		} else {
			kept = append(kept, path)
		}
	}
	return kept
}

// replaceFile writes a file whole or not at all, and keeps its mode and any link to it.
func replaceFile(file string, data []byte) error {
	mode := os.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	if info, err := os.Stat(file); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return os.ErrPermission
	}
	return atomicfile.Write(file, data, mode)
}
