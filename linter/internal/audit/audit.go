package audit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/internal/skill"
	"skillforge/linter/internal/audit/capability"
	"skillforge/linter/internal/audit/source"
)

// review is one audit in progress.
type review struct {
	*Skill
	display   func(file string) string
	files     []source.File
	manifest  *skill.Skill
	documents map[string]*skill.Document
	facts     []capability.Fact
	// credentials pairs each one written in the skill with its mask.
	credentials []string
}

// Inspect audits the skill in one of a source's folders, without the files for which omit is true.
// A skill that cannot be read is rejected; only cancelling is an error.
func Inspect(ctx context.Context, from *source.Source, dir string, omit func(source.File) bool) (*Skill, error) {
	r := &review{
		Skill:     &Skill{Path: from.Display(dir), Source: from.Locate(dir), Commit: from.Commit, Reasons: []Reason{}, Capabilities: []Capability{}, Files: []File{}},
		display:   func(file string) string { return from.Display(path.Join(dir, file)) },
		documents: map[string]*skill.Document{},
	}
	r.Name = strings.TrimSuffix(path.Base(filepath.ToSlash(r.Source)), ".zip")
	files, err := from.Load(dir)
	if err == nil {
		r.files = slices.DeleteFunc(files, omit)
		err = r.readManifest()
	}
	if err != nil {
		r.add(ruleUnreadable, Reject, r.at(skill.FileName, 0), "cannot be audited: %v", err)
		r.conclude()
		return r.Skill, ctx.Err()
	}
	if r.facts, err = capability.Read(ctx, r.files); err != nil {
		return nil, err
	}
	r.listFiles()
	r.readThreats()
	r.hideCredentials()
	r.listCapabilities()
	r.weighFacts()
	r.compareClaims()
	r.conclude()
	return r.Skill, nil
}

func (r *review) readManifest() error {
	index := slices.IndexFunc(r.files, func(file source.File) bool { return source.IsManifest(file.Path) })
	if index < 0 {
		return fmt.Errorf("its %s is gone", skill.FileName)
	}
	file := r.files[index]
	text, ok := capability.Text(file)
	if file.Outside {
		return fmt.Errorf("%s is a link to %s, outside the skill", file.Path, file.Link)
	} else if !ok {
		return fmt.Errorf("%s is not UTF-8 text of at most %d MB", file.Path, capability.MaxReadBytes>>20)
	}
	r.manifest = skill.Parse(file.Path, text)
	r.documents[file.Path] = r.manifest.Document
	r.Name = cmp.Or(r.manifest.Name(), r.Name)
	if front := r.manifest.Frontmatter; front.Closed {
		r.Frontmatter.Text = r.manifest.Text(front.Span)
		r.Frontmatter.Line, _ = r.manifest.Position(front.Start)
	}
	return nil
}

func (r *review) document(name string) *skill.Document {
	if r.documents[name] == nil {
		r.documents[name] = &skill.Document{Path: name}
		if i, found := slices.BinarySearchFunc(r.files, name, func(file source.File, name string) int { return strings.Compare(file.Path, name) }); found {
			r.documents[name].Source, _ = capability.Text(r.files[i])
		}
	}
	return r.documents[name]
}

func (r *review) at(file string, offset int) Place {
	document := r.document(file)
	line, column := document.Position(min(max(offset, 0), len(document.Source)))
	return Place{File: file, Path: r.display(file), Line: line, Column: column}
}

func (r *review) placeOf(fact capability.Fact) Place { return r.at(fact.File, fact.Offset) }

func (r *review) add(rule string, verdict Verdict, place Place, format string, args ...any) *Reason {
	r.Reasons = append(r.Reasons, Reason{Rule: rule, Verdict: verdict, Message: fmt.Sprintf(format, args...), Place: place})
	return &r.Reasons[len(r.Reasons)-1]
}

func (r *review) listFiles() {
	for _, file := range r.files {
		listed := File{Path: file.Path, Executable: file.Executable, Link: cmp.Or(file.Link, file.Opaque), Outside: file.Outside || file.Opaque != "", Content: file.Data}
		if file.Data != nil {
			listed.SHA256 = fmt.Sprintf("%x", sha256.Sum256(file.Data))
		}
		r.Files = append(r.Files, listed)
	}
}

// strength orders the facts that show one capability: a use beats a mention, and code beats an example.
func strength(fact capability.Fact) int {
	rank := slices.Index([]capability.Context{capability.InExample, capability.InText, capability.InScript, capability.InAutomatic}, fact.Context)
	if fact.Detail != capability.OnlyNamed && rank > 0 || fact.Context == capability.InScript {
		rank += 4
	}
	if fact.Detail != capability.OnlyNamed {
		rank += 2
	}
	return rank
}

// strongest keeps one fact of a kind for each value, in the order of first appearance.
func (r *review) strongest(kind capability.Kind) (kept []capability.Fact) {
	positions := map[string]int{}
	for _, fact := range r.facts {
		if fact.Kind != kind {
			continue
		}
		key := fact.Value
		if kind == capability.Unread || kind == capability.SecretSent {
			key += "\n" + fact.Detail
		}
		if i, seen := positions[key]; !seen {
			positions[key] = len(kept)
			kept = append(kept, fact)
		} else if strength(fact) > strength(kept[i]) {
			kept[i] = fact
		}
	}
	return kept
}

func (r *review) listCapabilities() {
	interest := func(fact capability.Fact) int {
		if fact.Detail == capability.Media || (fact.Kind == capability.Command && capability.IsUtility(fact.Value)) {
			return -1
		}
		return strength(fact)
	}
	for _, kind := range capability.Listed {
		facts := r.strongest(kind)
		slices.SortStableFunc(facts, func(a, b capability.Fact) int { return interest(b) - interest(a) })
		for _, fact := range facts {
			r.Capabilities = append(r.Capabilities, Capability{string(kind), fact.Value, fact.Detail, string(fact.Context), r.placeOf(fact)})
		}
	}
}

func (r *review) conclude() {
	slices.SortStableFunc(r.Reasons, func(a, b Reason) int {
		return cmp.Or(b.Verdict.rank()-a.Verdict.rank(), ruleOrder(a.Rule)-ruleOrder(b.Rule))
	})
	r.Verdict = Clear
	if len(r.Reasons) > 0 {
		r.Verdict = r.Reasons[0].Verdict
	}
}
