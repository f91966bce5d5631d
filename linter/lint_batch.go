package linter

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"skillforge/internal/skill"
	"skillforge/linter/internal/rules"
)

// Skills are parsed and checked a few at a time, which is a tenth quicker than one by one.
const (
	maxBatchSkills = 16
	maxBatchBytes  = 512 << 10
)

// outcome is what checking one skill gave.
type outcome struct {
	rules.Checked
	fixed int
}

func (r *lintRun) checkAll(ctx context.Context, files []string) (*Result, error) {
	const batchesPerWorker = 8 // at least, so that the workers finish together
	var (
		outcomes    = make([]outcome, len(files))
		workerCount = min(runtime.GOMAXPROCS(0), len(files))
		size        = min(len(files)/(workerCount*batchesPerWorker)+1, maxBatchSkills)
		taken       atomic.Int64
		workers     sync.WaitGroup
	)
	for range workerCount {
		workers.Go(func() {
			checker := &rules.Checker{Target: r.Target}
			for start := int(taken.Add(1)-1) * size; start < len(files); start = int(taken.Add(1)-1) * size {
				for end := min(start+size, len(files)); start < end && ctx.Err() == nil; {
					start += r.checkBatch(checker, files[start:end], outcomes[start:end])
				}
			}
		})
	}
	workers.Wait()
	return r.gather(outcomes), ctx.Err()
}

func (r *lintRun) gather(outcomes []outcome) *Result {
	count, summaries := 0, make([]rules.Summary, len(outcomes))
	for i := range outcomes {
		count, summaries[i] = count+len(outcomes[i].Findings), outcomes[i].Summary
	}
	shared := r.config.Apply(rules.CheckCollection(summaries, r.Target))
	result := &Result{Skills: len(outcomes), Findings: make([]Finding, 0, count+len(shared))}
	for i := range outcomes {
		result.Findings = append(result.Findings, outcomes[i].Findings...)
		result.Fixed += outcomes[i].fixed
	}
	result.Findings = append(result.Findings, shared...)
	return result
}

// checkBatch fills in the outcomes of the first files, as many as fit in a batch, and says how many.
func (r *lintRun) checkBatch(checker *rules.Checker, files []string, outcomes []outcome) (done int) {
	defer func() {
		// A fault of ours on one odd file must not stop the rest.
		switch cause := recover(); {
		case cause == nil:
		case len(files) > 1:
			done = r.checkBatch(checker, files[:1], outcomes)
		default:
			outcomes[0].Checked = rules.Checked{Findings: []Finding{rules.Unreadable(files[0], fmt.Errorf("forge failed on it: %v", cause))}}
			done = 1
		}
	}()
	var (
		skills []*skill.Skill
		places []*outcome
	)
	for size := 0; done < len(files) && size < maxBatchBytes; done++ {
		loaded, err := skill.Read(files[done])
		if err != nil {
			outcomes[done].Findings = r.config.Apply([]Finding{rules.Unreadable(files[done], err)})
			continue
		}
		loaded.Entries, size = r.entries[files[done]], size+len(loaded.Source)
		skills, places = append(skills, loaded), append(places, &outcomes[done])
	}
	skill.ParseAll(skills...)
	for i, checked := range checker.Check(skills...) {
		checked.Findings = r.config.Apply(checked.Findings)
		if places[i].Checked = checked; r.Fix {
			r.fix(checker, skills[i], places[i])
		}
	}
	return done
}
