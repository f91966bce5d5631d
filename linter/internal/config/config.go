// Package config reads .forge.yaml, which sets the severities of rules and what to ignore.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skillforge/linter/internal/rules"
)

// FileName is the name under which a configuration is found.
const FileName = ".forge.yaml"

const (
	version = 1
	off     = "off"
)

// Config is a checked configuration. Its zero value changes nothing.
type Config struct {
	Version  int               `yaml:"version"`
	Target   string            `yaml:"target"`
	Baseline string            `yaml:"baseline"`
	Rules    map[string]string `yaml:"rules"`
	// Ignore lists paths that are not checked at all.
	Ignore []string `yaml:"ignore"`
	// Overrides change rules for some paths. A later one wins.
	Overrides []override `yaml:"overrides"`

	folder, workingFolder string
}

type override struct {
	Paths []string          `yaml:"paths"`
	Rules map[string]string `yaml:"rules"`
}

// Find returns the configuration nearest above a path, within its repository, or "".
func Find(start string) string {
	folder, err := filepath.Abs(start)
	for ; err == nil; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, FileName)); err == nil {
			return filepath.Join(folder, FileName)
		}
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil || folder == filepath.Dir(folder) {
			break
		}
	}
	return ""
}

// Load reads and checks a configuration. Its Baseline is returned as a path that can be opened.
func Load(file string) (*Config, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	config, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if config.workingFolder, err = os.Getwd(); err != nil {
		return nil, err
	}
	config.folder = filepath.Dir(config.absolute(file))
	if config.Baseline != "" && !filepath.IsAbs(config.Baseline) {
		config.Baseline = filepath.Join(filepath.Dir(file), config.Baseline)
	}
	return config, nil
}

func parse(data []byte) (*Config, error) {
	// The version is read first, since a newer file may have keys that this one does not know.
	var header struct{ Version int }
	if yaml.Unmarshal(data, &header) == nil && header.Version > version {
		return nil, fmt.Errorf("version %d needs a newer forge; this one reads version %d", header.Version, version)
	}
	config := new(Config)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(config); err != nil && !errors.Is(err, io.EOF) {
		return nil, inPlainWords(err)
	}
	for _, section := range append([]override{{config.Ignore, config.Rules}}, config.Overrides...) {
		if err := section.check(); err != nil {
			return nil, err
		}
	}
	return config, nil
}

// inPlainWords takes the names of Go types out of a decoding error.
func inPlainWords(err error) error {
	typeError, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return err
	}
	message := regexp.MustCompile(`field (.*) not found in type .*`).ReplaceAllString(typeError.Errors[0], `there is no setting "$1"`)
	message = regexp.MustCompile(`cannot unmarshal .* into \[\].*`).ReplaceAllString(message, "expected a list")
	message = regexp.MustCompile(`cannot unmarshal .* into (map|config).*`).ReplaceAllString(message, `expected lines of "key: value"`)
	return errors.New(regexp.MustCompile(`cannot unmarshal .*`).ReplaceAllString(message, "the value has the wrong type"))
}

func (o override) check() error {
	levels := []string{off, string(rules.Note), string(rules.Warning), string(rules.Error)}
	for _, name := range slices.Sorted(maps.Keys(o.Rules)) {
		if len(rules.Matching(name)) == 0 {
			return fmt.Errorf("%q is not a rule or a family; `forge rules` lists them", name)
		}
		if !slices.Contains(levels, o.Rules[name]) {
			return fmt.Errorf("%s is set to %q; use off, note, warning or error", name, o.Rules[name])
		}
	}
	for _, glob := range o.Paths {
		if _, err := path.Match(glob, ""); err != nil || strings.Trim(glob, "/") == "" || glob[0] == '!' {
			return fmt.Errorf("%q is not a path pattern", glob)
		}
	}
	return nil
}

func (c *Config) absolute(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(c.workingFolder, file)
}

// Ignores reports whether a file or a folder is left out.
func (c *Config) Ignores(file string) bool { return c.matches(c.Ignore, file) }

// Apply sets the findings' severities, and drops those that are off.
func (c *Config) Apply(findings []rules.Finding) []rules.Finding {
	kept := findings[:0]
	for _, finding := range findings {
		level := levelOf(c.Rules, finding.Rule, string(finding.Severity))
		for _, section := range c.Overrides {
			if c.matches(section.Paths, finding.Path) {
				level = levelOf(section.Rules, finding.Rule, level)
			}
		}
		if level != off && !c.Ignores(finding.Path) {
			finding.Severity = rules.Severity(level)
			kept = append(kept, finding)
		}
	}
	return kept
}

// levelOf prefers a rule's own setting to its family's.
func levelOf(settings map[string]string, id, usual string) string {
	if len(settings) == 0 {
		return usual
	}
	family, _, _ := strings.Cut(id, "/")
	return cmp.Or(settings[id], settings[family], settings[family+"/*"], settings[family+"/"], usual)
}

// matches follows .gitignore: a pattern covers all below what it names, and one without an inner
// slash matches at any depth.
func (c *Config) matches(globs []string, file string) bool {
	if len(globs) == 0 {
		return false
	}
	relative, err := filepath.Rel(c.folder, c.absolute(file))
	if err != nil || relative == "." || !filepath.IsLocal(relative) {
		return false
	}
	parts := strings.Split(filepath.ToSlash(relative), "/")
	return slices.ContainsFunc(globs, func(glob string) bool {
		if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		return matchParts(strings.Split(strings.TrimPrefix(path.Clean(glob), "/"), "/"), parts)
	})
}

func matchParts(glob, parts []string) bool {
	switch {
	case len(glob) == 0:
		return true
	case len(parts) == 0:
		return false
	case glob[0] == "**":
		return matchParts(glob[1:], parts) || matchParts(glob, parts[1:])
	}
	matched, _ := path.Match(glob[0], parts[0]) // Load has checked the pattern
	return matched && matchParts(glob[1:], parts[1:])
}
