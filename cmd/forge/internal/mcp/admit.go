package mcp

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"skillforge/forge/render"
	"skillforge/internal/skill"
	"skillforge/linter"
)

const lockName = "forge.lock"

// admit says why the skill in a folder may not run. No part of a skill runs before it has passed.
func admit(ctx context.Context, folder, namedLock string) error {
	audited, err := compare(ctx, folder, namedLock)
	switch {
	case err != nil || audited.Trust == linter.Trusted:
		return err
	case namedLock != "":
		return fmt.Errorf("%s is not in %s; review it with `forge audit`, then add it with `forge trust`", folder, namedLock)
	case audited.Verdict == linter.VerdictReject:
		return fmt.Errorf("%s is in no lock, and the audit's verdict is reject; `forge audit` shows why", folder)
	}
	// A host starts its servers in a folder of its own choosing, so the project's lock is often not the working folder's.
	// Such a lock may have come with a download, so it can refuse a skill but never vouch for one.
	for _, lock := range locksAbove(folder) {
		if audited, err := compare(ctx, folder, lock); err != nil || audited.Trust == linter.Trusted {
			return err
		}
	}
	return nil
}

// compare audits a skill against a lock, or its usual one if lock is "". A skill that differs is an error.
func compare(ctx context.Context, folder, lock string) (*linter.AuditedSkill, error) {
	report, err := linter.Audit(ctx, []string{filepath.Join(folder, skill.FileName)}, linter.AuditOptions{Locked: true, Lock: lock})
	if err != nil {
		return nil, fmt.Errorf("%s could not be audited: %w", folder, err)
	}
	audited := report.Skills[0]
	if audited.Trust != linter.Changed {
		return audited, nil
	}
	target := []string{folder}
	if lock != "" {
		target = append(target, "--lock", lock)
	}
	const advice = "%s differs from its lock; `forge audit --locked %s` shows how, and `forge trust %[2]s` accepts it"
	return nil, fmt.Errorf(advice, folder, render.ShellLine(target))
}

// locksAbove lists the locks in a folder's ancestors, nearest first, and then any in the folder itself.
// A skill that is reached through a link also has the ancestors of its real place.
func locksAbove(folder string) (locks []string) {
	places := []string{folder}
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		places = append(places, target)
	}
	var candidates []string
	for _, above := range places {
		for above != filepath.Dir(above) {
			above = filepath.Dir(above)
			candidates = append(candidates, above)
		}
	}
	for _, candidate := range append(candidates, folder) {
		lock := filepath.Join(candidate, lockName)
		if _, err := os.Stat(lock); err == nil && !slices.Contains(locks, lock) {
			locks = append(locks, lock)
		}
	}
	return locks
}

// digestOf changes whenever a file of the skill does. It is far cheaper than an audit, so every call can afford it.
func digestOf(folder string) (string, error) {
	files, hash := os.DirFS(folder), sha256.New()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		target, _ := fs.ReadLink(files, name)
		fmt.Fprintf(hash, "%q %q\n", name, target)
		info, err := fs.Stat(files, name)
		if err != nil || !info.Mode().IsRegular() {
			return nil // A folder, a pipe or a dangling link has no content.
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		fmt.Fprintln(hash, info.Mode(), info.Size())
		_, err = io.Copy(hash, file)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("%s cannot be read: %w", folder, err)
	}
	return string(hash.Sum(nil)), nil
}
