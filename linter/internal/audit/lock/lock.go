// Package lock reads and writes forge.lock, and compares skills with it.
package lock

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"skillforge/linter/internal/audit"
)

// Version is the newest format that this release reads, and the one it writes.
const Version = 1

// FileName is the usual name of a lock.
const FileName = "forge.lock"

// Lock is a set of trusted skills and plugins. It holds no time and no absolute path that it can avoid,
// so that it changes only when a skill does.
type Lock struct {
	Version int `json:"version"`
	// Skills and Plugins are keyed by location: see key.
	Skills  map[string]Entry `json:"skills"`
	Plugins map[string]Entry `json:"plugins,omitempty"`

	// path is the lock's own, and base is the folder that keys are relative to.
	path, base string
	// home is set for the user's own lock, whose keys start with "~".
	home bool
}

// Entry is what was trusted.
type Entry struct {
	Name          string `json:"name"`
	InstalledFrom string `json:"installed_from,omitempty"`
	// UpdateFrom is the folder, zip or repository with its ref that was named to install it, where that is not InstalledFrom.
	UpdateFrom   string              `json:"update_from,omitempty"`
	Commit       string              `json:"commit,omitempty"`
	Verdict      audit.Verdict       `json:"verdict"`
	Frontmatter  []string            `json:"frontmatter"`
	Capabilities map[string][]string `json:"capabilities"`
	Files        map[string]string   `json:"files"`
	// OwnFiles are those of Files that the user added to an installed skill.
	OwnFiles []string `json:"own_files,omitempty"`
}

// Location is where a lock is kept.
type Location struct {
	Path string
	// Home is the user's home folder, if this is the lock of the skills installed there.
	Home string
}

// Read opens a lock. One that does not exist is empty.
func Read(at Location) (*Lock, error) {
	absolute, err := filepath.Abs(at.Path)
	if err != nil {
		return nil, err
	}
	l := &Lock{Skills: map[string]Entry{}, Plugins: map[string]Entry{}, path: absolute, base: filepath.Dir(absolute)}
	if at.Home != "" {
		l.base, l.home = at.Home, true
	}
	if info, err := os.Stat(at.Path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the lock, %s, is not a file", at.Path)
	}
	data, err := os.ReadFile(at.Path)
	if errors.Is(err, fs.ErrNotExist) {
		l.Version = Version
		return l, nil
	} else if err != nil {
		return nil, err
	}
	// A newer format may not fit these types, so the version is judged before the error.
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), l)
	switch {
	case l.Version > Version:
		return nil, fmt.Errorf("%s has format version %d, and this forge reads up to %d: upgrade forge", at.Path, l.Version, Version)
	case err != nil:
		const remedy = "restore it, or delete it and trust the skills again"
		return nil, fmt.Errorf("%s%s is not a valid lock file: %w; %s", at.Path, lineOf(err, data), err, remedy)
	case l.Version < 1 || l.Skills == nil || l.Plugins == nil:
		return nil, fmt.Errorf("%s is not a forge lock file: it lacks \"version\" or \"skills\"", at.Path)
	}
	return l, nil
}

// entries returns the table that holds a skill, or the one that holds a plugin.
func (l *Lock) entries(isPlugin bool) map[string]Entry {
	if isPlugin {
		return l.Plugins
	}
	return l.Skills
}

func lineOf(err error, data []byte) string {
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return ":" + strconv.Itoa(1+bytes.Count(data[:max(fault.Offset-1, 0)], []byte("\n")))
	}
	return ""
}

// Update changes a lock atomically. The new file is made first and exclusively, so
// that two processes cannot lose each other's entries.
func Update(ctx context.Context, at Location, change func(*Lock)) error {
	target := at.Path
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	if at.Home != "" {
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
	}
	next, err := claim(ctx, target+".new")
	if err != nil {
		return err
	}
	l, err := Read(at)
	if err == nil {
		change(l)
		err = l.write(next)
	}
	if err = errors.Join(err, next.Close()); err == nil {
		err = os.Rename(next.Name(), target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(next.Name()))
	}
	return nil
}

func (l *Lock) write(file *os.File) error {
	l.Version = Version
	data, err := audit.EncodeJSON(l)
	if err != nil {
		return err
	}
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Sync()
}

func claim(ctx context.Context, name string) (*os.File, error) {
	const attempts, pause = 100, 30 * time.Millisecond
	for range attempts {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
	return nil, fmt.Errorf("%s exists: another forge is writing the lock; if none is, delete that file", name)
}

// key spells a skill's Source so that it means the same in every checkout: a URL, or a relative path.
func (l *Lock) key(source string) string {
	relative, err := filepath.Rel(l.base, source)
	switch {
	case !filepath.IsAbs(source) || err != nil || (l.home && !filepath.IsLocal(relative)):
		return filepath.ToSlash(source)
	case l.home:
		return "~/" + filepath.ToSlash(relative)
	case strings.Contains(relative, ":"):
		return "./" + filepath.ToSlash(relative)
	}
	return filepath.ToSlash(relative)
}

// source is the inverse of key.
func (l *Lock) source(key string) string {
	if key == "" || filepath.IsAbs(key) || (strings.Contains(key, ":") && !strings.HasPrefix(key, "./")) {
		return key
	}
	if l.home {
		key = strings.TrimPrefix(key, "~/")
	}
	return filepath.Join(l.base, filepath.FromSlash(key))
}
