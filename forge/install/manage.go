package install

// This file lists, updates and removes the skills that are installed.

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

	"skillforge/internal/installed"
	"skillforge/internal/skill"
	"skillforge/linter"
)

// Errors of choosing among installed skills.
var (
	ErrNotInstalled = errors.New("forge has not installed a skill of that name")
	ErrAmbiguous    = errors.New("it is installed in several places")
	ErrEdited       = errors.New("its SKILL.md has been edited")
)

// Selection picks installed skills. Its zero value picks them all.
type Selection struct {
	// Names are skills' names, or their paths.
	Names  []string
	Agents []string
	// Global picks only those in the user's home, and Project only the others.
	Global, Project bool
}

// CheckAgents returns ErrUnknownAgent if any name is not that of one of Agents.
func CheckAgents(agents []string) error {
	for _, agent := range agents {
		if _, err := installFolder(InstallOptions{Agent: agent}); err != nil {
			return err
		}
	}
	return nil
}

// picks is told which agents the skill counts as belonging to.
func (s Selection) picks(name, path string, agents []string) bool {
	isGlobal := installed.IsGlobal(path)
	return (len(s.Names) == 0 || slices.ContainsFunc(s.Names, func(given string) bool { return isNamed(given, name, path) })) &&
		(len(s.Agents) == 0 || slices.ContainsFunc(agents, func(agent string) bool { return slices.Contains(s.Agents, agent) })) &&
		(!s.Global || isGlobal) && (!s.Project || !isGlobal)
}

func isNamed(given, name, path string) bool {
	absolute, _ := filepath.Abs(given) // Without a working folder, only the name can match.
	return given == name || absolute == path
}

func (s Selection) copies(lock string) ([]linter.Copy, error) {
	copies, err := linter.Copies(lock)
	if err = errors.Join(err, CheckAgents(s.Agents)); err != nil {
		return nil, err
	}
	// Removing a skill for one agent must not take another's copy, which the first only reads.
	copies = slices.DeleteFunc(copies, func(c linter.Copy) bool {
		return !s.picks(c.Name, c.Path, installed.OwnersOf(filepath.Dir(c.Path)))
	})
	for _, given := range s.Names {
		if !slices.ContainsFunc(copies, func(c linter.Copy) bool { return isNamed(given, c.Name, c.Path) }) {
			return nil, fmt.Errorf("%s: %w", given, ErrNotInstalled)
		}
	}
	return copies, nil
}

// shown spells a path beneath the working folder relative to it.
func shown(path string) string {
	here, _ := os.Getwd() // Without one, the path stays absolute.
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// Listed is a skill in one of the agents' folders, whoever put it there.
type Listed struct {
	Name    string         `json:"name"`
	Path    string         `json:"path"`
	Agents  []string       `json:"agents"`
	Verdict linter.Verdict `json:"verdict"`
	// Trust says how it compares with its lock.
	Trust         string `json:"trust"`
	InstalledFrom string `json:"installed_from,omitempty"`
}

// List audits the skills in the agents' folders, the project's first.
func List(ctx context.Context, selection Selection, lock string) ([]Listed, error) {
	listed := []Listed{}
	report, err := linter.Audit(ctx, nil, linter.AuditOptions{Locked: true, Lock: lock})
	if errors.Is(err, linter.ErrNoSkills) {
		return listed, CheckAgents(selection.Agents)
	} else if err = errors.Join(err, CheckAgents(selection.Agents)); err != nil {
		return nil, err
	}
	for _, s := range report.Skills {
		if agents := append([]string{}, installed.AgentsOf(filepath.Dir(s.Source))...); selection.picks(s.Name, s.Source, agents) {
			listed = append(listed, Listed{s.Name, shown(s.Source), agents, s.Verdict, string(s.Trust), shown(s.InstalledFrom)})
		}
	}
	isAbsolute := func(l Listed) string { return fmt.Sprint(filepath.IsAbs(l.Path)) }
	slices.SortFunc(listed, func(a, b Listed) int {
		return cmp.Or(cmp.Compare(isAbsolute(a), isAbsolute(b)), cmp.Compare(a.Path, b.Path))
	})
	return listed, nil
}

// Update installs skills again from where they came. One that is refused does not stop the others.
func Update(ctx context.Context, selection Selection, options InstallOptions) ([]*Installation, error) {
	copies, err := selection.copies(options.Lock)
	if err != nil {
		return nil, err
	}
	done := []*Installation{}
	for _, present := range copies {
		next, err := nextRelease(ctx, present)
		if err != nil {
			fault := fmt.Errorf("%s was not updated: %w", present.Name, err)
			done = append(done, (&Installation{Name: present.Name, Path: shown(present.Path)}).refuse(fault))
			continue
		}
		p := newPlan(next, shown(present.Path), options)
		if err = p.decide(ctx); err == nil {
			err = p.apply(ctx)
		}
		if err != nil {
			p.refuse(err)
		}
		done = append(done, p.Installation)
	}
	return done, ctx.Err()
}

func nextRelease(ctx context.Context, present linter.Copy) (release, error) {
	if present.From == selfSource {
		return auditSelf(ctx)
	}
	report, err := linter.Audit(ctx, []string{present.Target}, linter.AuditOptions{ForCopying: true, Omit: isCache, Only: present.From})
	if err != nil {
		return release{}, err
	}
	i := slices.IndexFunc(report.Skills, func(s *linter.AuditedSkill) bool { return s.Source == present.From })
	if i < 0 {
		return release{}, fmt.Errorf("%s is no longer a skill", present.From)
	}
	if name := report.Skills[i].Name; name != present.Name && len(report.Skills[i].Files) > 0 {
		return release{}, fmt.Errorf("%s is now named %s; install that, and uninstall this", present.From, name)
	}
	return releaseOf(report.Skills[i], report.Skills)
}

// Uninstall deletes the files that were installed, and forgets the skills. The user's own files and edits stay where they
// are, but for an edited SKILL.md, which would still be a skill: with force, that is backed up and deleted.
func Uninstall(ctx context.Context, selection Selection, force bool, lock string) (done []*Installation, err error) {
	copies, err := selection.copies(lock)
	if err != nil {
		return nil, err
	}
	for _, present := range copies {
		namesakes := slices.DeleteFunc(slices.Clone(copies), func(c linter.Copy) bool { return c.Name != present.Name })
		if len(namesakes) > 1 && slices.Contains(selection.Names, present.Name) {
			places := shown(namesakes[0].Path) + " and " + shown(namesakes[1].Path)
			return nil, fmt.Errorf("%s: %w, such as %s", present.Name, ErrAmbiguous, places)
		}
		if isEdited(present, skill.FileName) && !force {
			return nil, fmt.Errorf("%s was not removed: %w", shown(present.Path), ErrEdited)
		}
	}
	for _, present := range copies {
		result := &Installation{Name: present.Name, Path: shown(present.Path), Action: Removed}
		if err := removeFiles(present, result); err != nil {
			return done, err
		}
		if result.Lock, err = linter.ForgetCopy(ctx, present.Path, lock); err != nil {
			return done, err
		}
		done = append(done, result)
	}
	return done, nil
}

func isEdited(present linter.Copy, path string) bool {
	content, err := readRegular(present.Path, path)
	return err == nil && !present.Had(path, content)
}

func removeFiles(present linter.Copy, result *Installation) error {
	if _, err := os.Readlink(present.Path); err == nil {
		return os.Remove(present.Path)
	}
	onDisk, err := listFiles(present.Path)
	if err == nil && isEdited(present, skill.FileName) {
		result.Backup, err = backUp(present.Path)
	}
	var own []string
	for _, path := range onDisk {
		if path != skill.FileName && (!present.Has(path) || isEdited(present, path)) {
			own = append(own, path)
		} else if err == nil {
			err = os.Remove(filepath.Join(present.Path, path))
		}
	}
	result.Kept = topmost(own, nil)
	if err != nil {
		return err
	}
	return removeEmptyFolders(present.Path)
}

// removeEmptyFolders deletes the caches beneath a folder, and then every folder that holds nothing.
func removeEmptyFolders(folder string) error {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		switch name := filepath.Join(folder, entry.Name()); {
		case isCache(entry.Name()) || isCache(entry.Name()+"/"):
			err = errors.Join(err, os.RemoveAll(name))
		case entry.IsDir() && !strings.HasPrefix(entry.Name(), ".git"):
			err = errors.Join(err, removeEmptyFolders(name))
		}
	}
	if left, _ := os.ReadDir(folder); err == nil && len(left) == 0 {
		return os.Remove(folder)
	}
	return err
}
