// Package baseline records the findings that a repository has accepted for now, so that only new
// ones are reported.
package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/lazy"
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

// Encode returns the baseline's content with the findings in place of the entries of the files that were checked.
// The entries of all other files stay.
func (b *Baseline) Encode(findings []rules.Finding, wasChecked func(path string) bool) ([]byte, error) {
	entries, err := entriesOf(b.file, findings)
	if err != nil {
		return nil, err
	}
	for accepted, count := range b.counts {
		if !wasChecked(filepath.Join(filepath.Dir(b.file), filepath.FromSlash(accepted.Path))) {
			entries = append(entries, slices.Repeat([]entry{accepted}, count)...)
		}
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

// New returns an empty baseline, to be stored at file.
func New(file string) *Baseline { return &Baseline{file: file, counts: map[entry]int{}} }

// Load reads a baseline.
func Load(file string) (*Baseline, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var stored document
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte(skill.ByteOrderMark)), &stored)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(mismatch.Field, "the whole file"), mismatch.Value)
	}
	switch {
	case stored.Version > version:
		return nil, fmt.Errorf("%s: version %d needs a newer forge; this one reads version %d", file, stored.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s is not a baseline: %w", file, err)
	case stored.Version < 1 || stored.Findings == nil:
		return nil, fmt.Errorf("%s is not a baseline: it lacks a version or findings", file)
	}
	baseline := New(file)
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
		accepted := entries[i]
		for hash := range otherHashes(finding) {
			if b.counts[accepted] > 0 {
				break
			}
			accepted.Hash = hash
		}
		if b.counts[accepted] > 0 {
			b.counts[accepted]--
		} else {
			kept = append(kept, finding)
		}
	}
	return kept, nil
}

// otherHashes yields the hashes that a directive has if another stretch of its sentence is marked.
// Which stretch that is depends on the model, and a baseline outlives the model that it was written with.
func otherHashes(finding rules.Finding) iter.Seq[string] {
	const longestSentence = 600
	return func(yield func(string) bool) {
		if !strings.HasPrefix(finding.Rule, "directive/") || len(finding.Sentence) > longestSentence {
			return
		}
		var edges []int
		for _, word := range wordOrSyllable.FindAllStringIndex(finding.Sentence, -1) {
			edges = append(edges, word...)
		}
		for start := 0; start < len(edges); start += 2 {
			for end := start + 1; end < len(edges); end += 2 {
				if !yield(hashOf(finding.Sentence[edges[start]:edges[end]], finding.Sentence)) {
					return
				}
			}
		}
	}
}

var wordOrSyllable = lazy.Compile(`[\p{Latin}\p{Cyrillic}\d]+|\pL`)

func hashOf(marked, sentence string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(marked+" "+sentence), " ")))
	return hex.EncodeToString(sum[:8])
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
		entries[i] = entry{filepath.ToSlash(path), finding.Rule, hashOf(finding.Excerpt.Marked, finding.Sentence)}
	}
	return entries, nil
}
