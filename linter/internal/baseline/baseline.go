// Package baseline records the findings that a repository has accepted for now, so that only new
// ones are reported.
package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/skill"
	"skillforge/linter/internal/rules"
)

const version = 1

type document struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

// entry knows a finding by its text rather than its line, so that it survives edits elsewhere.
type entry struct {
	Path string `json:"path"` // relative to the baseline
	Rule string `json:"rule"`
	Hash string `json:"hash"`
}

// Encode returns the content of a baseline, to be stored at file, that holds the findings.
func Encode(file string, findings []rules.Finding) ([]byte, error) {
	entries, err := entriesOf(file, findings)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Hash, b.Hash))
	})
	data, err := json.MarshalIndent(document{version, entries}, "", "  ")
	return append(data, '\n'), err
}

// Baseline is a set of accepted findings.
type Baseline struct {
	file   string
	counts map[entry]int
}

// Load reads a baseline.
func Load(file string) (*Baseline, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var stored document
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte(skill.ByteOrderMark)), &stored)
	switch {
	case stored.Version > version:
		return nil, fmt.Errorf("%s: version %d needs a newer forge; this one reads version %d", file, stored.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s is not a baseline: %w", file, err)
	case stored.Version < 1 || stored.Findings == nil:
		return nil, fmt.Errorf("%s is not a baseline: it lacks a version or findings", file)
	}
	baseline := &Baseline{file: file, counts: map[entry]int{}}
	for _, accepted := range stored.Findings {
		baseline.counts[accepted]++
	}
	return baseline, nil
}

// Filter drops the accepted findings. Each entry excuses one finding, once.
func (b *Baseline) Filter(findings []rules.Finding) ([]rules.Finding, error) {
	entries, err := entriesOf(b.file, findings)
	if err != nil {
		return nil, err
	}
	kept := findings[:0]
	for i, finding := range findings {
		if b.counts[entries[i]]--; b.counts[entries[i]] < 0 {
			kept = append(kept, finding)
		}
	}
	return kept, nil
}

func entriesOf(file string, findings []rules.Finding) ([]entry, error) {
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(working, path)
	}
	entries := make([]entry, len(findings))
	for i, finding := range findings {
		path, err := filepath.Rel(filepath.Dir(absolute(file)), absolute(finding.Path))
		if err != nil {
			return nil, err
		}
		text := strings.Join(strings.Fields(finding.Excerpt.Marked+" "+finding.Sentence), " ")
		sum := sha256.Sum256([]byte(text))
		entries[i] = entry{filepath.ToSlash(path), finding.Rule, hex.EncodeToString(sum[:8])}
	}
	return entries, nil
}
