package linter

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"skillforge/linter/internal/audit"
	"skillforge/linter/internal/audit/lock"
)

// ErrRejected means that a skill's verdict is reject, and it was not forced.
var ErrRejected = errors.New("the audit's verdict is reject")

// How an AuditedSkill compares with its lock.
const (
	Trusted   = audit.Trusted
	Changed   = audit.Changed
	Untrusted = audit.Untrusted
	Missing   = audit.Missing
)

// TrustOptions adjust Trust.
type TrustOptions struct {
	// Lock is as in AuditOptions.
	Lock string
	// Force trusts a skill whose verdict is reject.
	Force bool
}

// TrustResult is what Trust found and where it wrote.
type TrustResult struct {
	// Report compares the skills with the locks as they were before.
	Report *AuditReport
	Locks  []string
}

// Trust records skills and plugins in their lock, and forgets those that are gone from the targets.
// If any is rejected it records none, and returns the result with ErrRejected.
func Trust(ctx context.Context, targets []string, options TrustOptions) (*TrustResult, error) {
	run := newAuditRun(AuditOptions{Locked: true, Lock: options.Lock})
	report, err := run.audit(ctx, targets)
	if err != nil {
		return nil, err
	}
	result := &TrustResult{Report: report}
	var order []lock.Location
	groups := map[lock.Location][]*AuditedSkill{}
	for _, skill := range slices.Concat(report.Skills, report.Plugins) {
		if !skill.WasRead() {
			return nil, fmt.Errorf("%s %s", skill.Path, skill.Reasons[0].Message)
		}
		if skill.Verdict == VerdictReject && skill.Trust != Trusted && skill.Trust != Missing && !options.Force {
			return result, fmt.Errorf("%s: %w", skill.Path, ErrRejected)
		}
		at, err := run.locks.locate(skill.Source)
		if err != nil {
			return nil, err
		}
		if groups[at] == nil {
			order = append(order, at)
		}
		groups[at] = append(groups[at], skill)
	}
	for _, at := range order {
		if err := lock.Update(ctx, at, func(held *lock.Lock) { recordSkills(held, groups[at]) }); err != nil {
			return nil, err
		}
		result.Locks = append(result.Locks, at.Path)
	}
	return result, nil
}

func recordSkills(held *lock.Lock, skills []*AuditedSkill) {
	for _, skill := range skills {
		if skill.Trust == Missing {
			held.Forget(skill)
		} else {
			held.Record(skill)
		}
	}
}
