// Package prove tests a candidate by experiment, with the extractor that will ship.
package prove

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillforge/forge/guard"
	"skillforge/forge/lab"
	"skillforge/forge/propose"
	"skillforge/forge/reading"
	"skillforge/forge/recipe"
	"skillforge/forge/render"
	"skillforge/forge/witness"
	"skillforge/internal/jsonv"
	"skillforge/internal/profile"
)

// Rejection says why a candidate is not the source. Any other error means that proving itself broke.
type Rejection struct {
	Reason string
	// OnlyThePage means that the request may work if the page itself makes it.
	OnlyThePage bool
	// Step, if it is not 0, numbers the step whose Request the guard held back. Marking it safe would let it through.
	Step    int
	Request string
	// Flag, if it is set, names the flag that cannot be optional. The source may hold without that.
	Flag string
}

func (r *Rejection) Error() string { return r.Reason }

func reject(format string, args ...any) error {
	return &Rejection{Reason: fmt.Sprintf(format, args...)}
}

func needsPage(format string, args ...any) error {
	return &Rejection{Reason: fmt.Sprintf(format, args...), OnlyThePage: true}
}

// Evidence is why each part of a recipe is believed.
type Evidence struct {
	Source     []string `json:"source"`
	Fields     []string `json:"fields"`
	Pagination []string `json:"pagination"`
}

// Proof is an action that has been tried, with what is needed to ship it.
type Proof struct {
	Action   *recipe.Action
	Hosts    []string
	Evidence Evidence
	// Doubts are what could not be proved, for the author to decide on.
	Doubts []string
	// Checks are the witness's, and Questions are what only the author can settle.
	Checks    []reading.Check
	Questions []lab.OpenQuestion
	// Unpressed are the controls whose requests were held back in the search for page 2.
	Unpressed []Unpressed
	// Items are the records for the example's arguments.
	Items   []*jsonv.Value
	Fixture []byte
	// RealFixture is set where Fixture holds stand-ins. It never goes into the skill.
	RealFixture []byte
	Secrets     []string

	// runs and emptyAnswer are what the fixture was made from, on which a further lesson can be tried at once.
	runs        []visitRun
	emptyAnswer *lab.Response
}

// Prover proves candidates from one recording.
type Prover struct {
	Lab *lab.Lab
	// Finder looks for controls in markup. Without one, the lab does.
	Finder Finder
	// Guard knows which of the visit's requests are not shown to read.
	Guard     *guard.Guard
	Recording *propose.Recording
	// Offline means that nothing is sent to the site: the recording answers.
	Offline bool
	// Browser is on the page at the end of the visit, unless Offline.
	Browser Browser
	// Next is the author's step to the next page, if there is one.
	Next     string
	Login    *profile.State
	Examples []lab.Example
	// Optional has the flags that may be left out, each with its default.
	Optional map[string]string
	Progress func(string)
	// Folder is where the skill goes, for the commands that answer its questions.
	Folder string
	// ShownList gives the list in which the rendered page shows the example, or nil.
	ShownList func(context.Context) (*propose.Candidate, error)

	// showing is the arguments of the visit that the browser has just made, or nil once it has gone on.
	showing map[string]string
	moved   bool
	// textWithOther remembers for each parameter what the page shows for another value.
	textWithOther map[string]string
	// shown is the recording's page as the witness sees it.
	shown *witness.Page
}

// experiment is the proving of one candidate. The first error that is not a rejection sticks, and ends it.
type experiment struct {
	*Prover
	*Proof
	ctx       context.Context
	candidate *propose.Candidate
	err       error
	// first is the first page for the example's arguments, and empty the response when nothing matches.
	first *lab.Result
	empty *lab.Response
	// wide are arguments that give more records than the example's, where some were found.
	wide map[string]string
	// otherControls have been pressed, and do something else than turn the page.
	otherControls []recipe.Control
}

// Prove runs the experiments on a candidate.
func (p *Prover) Prove(ctx context.Context, candidate *propose.Candidate) (*Proof, error) {
	x := p.begin(ctx, candidate)
	if x.Action.IsWrite() {
		return x.through(x.checkWrite, x.settleDefaults, x.finish)
	}
	return x.through(x.readRecording, x.replay, x.varyParams, x.findPaging, x.learnLogin, x.settleFlags, x.finish,
		x.learnCoverage, x.learnSyntax)
}

func (x *experiment) through(stages ...func() error) (*Proof, error) {
	for _, stage := range stages {
		if err := stage(); x.err != nil {
			return nil, x.err
		} else if err != nil {
			return nil, err
		}
	}
	return x.Proof, nil
}

func (p *Prover) begin(ctx context.Context, candidate *propose.Candidate) *experiment {
	proof := &Proof{Action: candidate.Action.Clone(), Doubts: slices.Clone(candidate.Doubts), Secrets: slices.Clone(candidate.Secrets)}
	proof.Evidence.Source, proof.Hosts = slices.Clone(candidate.Reasons), proof.Action.Hosts()
	lab.AdoptBrowser(proof.Action, p.Recording.Entries)
	x := &experiment{Prover: p, Proof: proof, ctx: ctx, candidate: candidate}
	x.allow(candidate.Response.URL)
	if proof.Action.Visits() {
		x.allow(p.Recording.Page.URL)
	}
	return x
}

// Preview reads a candidate's records from the recording.
func (p *Prover) Preview(ctx context.Context, candidate *propose.Candidate) ([]*jsonv.Value, error) {
	x := p.begin(ctx, candidate)
	result := x.read(x.Action, candidate.Response, x.Action.Examples())
	return result.Items, errors.Join(x.err, result.Err())
}

func (x *experiment) allow(address string) {
	if host, err := recipe.HostOf(recipe.Literal(address)); err == nil && !slices.Contains(x.Hosts, host) {
		x.Hosts = append(x.Hosts, host)
	}
}

func (x *experiment) report(format string, args ...any) {
	if x.Progress != nil {
		x.Progress(fmt.Sprintf(format, args...))
	}
}

// doubt tells the author, and limit tells the skill's users too.
func (x *experiment) doubt(format string, args ...any) {
	x.Doubts = append(x.Doubts, fmt.Sprintf(format, args...))
}

func (x *experiment) limit(format string, args ...any) {
	x.doubt(format, args...)
	x.Action.Limits = append(x.Action.Limits, fmt.Sprintf(format, args...))
}

// keep notes an error and reports whether the experiment can go on.
func (x *experiment) keep(err error) bool {
	if x.err == nil {
		x.err = err
	}
	return x.err == nil
}

func (x *experiment) source(a *recipe.Action) string {
	hosts := slices.Compact(slices.Sorted(slices.Values(slices.Concat(x.Hosts, a.Hosts()))))
	return render.Extractor(&recipe.Recipe{Hosts: hosts}, a)
}

func (x *experiment) try(run func(context.Context, lab.Trial) (*lab.Result, error), a *recipe.Action, trial lab.Trial) *lab.Result {
	trial.Source, trial.Login = x.source(a), x.Login
	if x.Offline && trial.Answer == nil {
		trial.Recorded, trial.Now = x.recorded(a), x.Recording.Entries[0].Started.UnixMilli()
	}
	if x.err == nil {
		result, err := run(x.ctx, trial)
		if x.keep(err) {
			x.Secrets = append(x.Secrets, result.Secrets...)
			if strings.HasPrefix(result.Code, "browser_") {
				x.keep(result.Err())
			}
			return result
		}
	}
	return &lab.Result{Code: "stopped"}
}

func (x *experiment) recorded(a *recipe.Action) []lab.Exchange {
	exchanges := []lab.Exchange{}
	for _, entry := range x.Recording.Entries {
		if role := propose.RoleOf(entry); role == propose.RoleData || role == propose.RolePage {
			request := lab.Wire{Method: entry.Request.Method, URL: entry.Request.URL, Body: string(entry.Request.Body)}
			exchanges = append(exchanges, lab.Exchange{Request: request, Response: lab.ResponseOf(entry)})
		}
	}
	if x.candidate == nil {
		return exchanges // A sitting replays the pages of its proof.
	}
	return append(exchanges, lab.Exchange{Request: lab.Wire{First: true, URL: a.Visit.URL}, Response: x.candidate.Response})
}

func (x *experiment) page(a *recipe.Action, args map[string]string, cursor *jsonv.Value) *lab.Result {
	return x.try(x.Lab.Page, a, lab.Trial{Args: args, Cursor: cursor})
}

func (x *experiment) read(a *recipe.Action, response *lab.Response, args map[string]string) *lab.Result {
	return x.try(x.Lab.Page, a, lab.Trial{Args: args, Answer: response})
}

func (x *experiment) run(a *recipe.Action, args map[string]string) *lab.Result {
	return withValuesExcused(x.try(x.Lab.Run, a, lab.Trial{Args: args, MaxPages: mostPages}))
}

// withValuesExcused counts a run as completed if only some values are in doubt.
// That says nothing against its source or its paging, and the author is asked once the readings are final.
func withValuesExcused(run *lab.Result) *lab.Result {
	isAboutARow := func(q lab.OpenQuestion) bool { return q.Field == "" }
	if run.Code == "uncertain" && len(run.Questions) > 0 && !slices.ContainsFunc(run.Questions, isAboutARow) {
		run.Status, run.Code, run.Message = "completed", "", ""
	}
	return run
}

// readRecording checks the extractor against the response that it was proposed from.
func (x *experiment) readRecording() error {
	for i := range x.Action.Fields {
		// Which fields are always filled is learnt at the end.
		x.Action.Fields[i].Optional = true
	}
	x.first = x.read(x.Action, x.candidate.Response, x.Action.Examples())
	if err := x.exampleComesBack(x.first); err != nil {
		return err
	}
	if x.Action.Single && len(x.first.Items) > 1 && x.Action.Source != recipe.DOM {
		return reject("it stands for one record, and %d fit", len(x.first.Items))
	}
	if x.Action.Source != recipe.DOM || x.Action.Visits() || x.Recording.Page.DOM == "" || x.Action.Single {
		return nil
	}
	// The page's scripts may add rows to what was served, or filter it.
	shown := x.read(x.Action, x.Recording.Rendered(), x.Action.Examples())
	if len(shown.Items) > 0 && len(shown.Items) != len(x.first.Items) &&
		x.candidate.Response.URL == strings.Split(x.Recording.Page.URL, "#")[0] {
		return reject("the served page has %d records, and the rendered one %d", len(x.first.Items), len(shown.Items))
	}
	return nil
}

// isAlike compares two pages of records, allowing for values that change from one moment to the next.
func isAlike(a, b *lab.Result) bool {
	if a.Code != "" || b.Code != "" || len(a.Items) != len(b.Items) || (a.Total != nil && b.Total != nil && *a.Total != *b.Total) {
		return false
	}
	return resemblance(a.Items, b.Items) >= 0.8
}

// resemblance is the share of a's records that have half their values in common with one of b's.
func resemblance(a, b []*jsonv.Value) float64 {
	if len(a) == 0 {
		return 1
	}
	a = a[:min(len(a), 50)]
	matched := 0
	for _, item := range a {
		if slices.ContainsFunc(b, func(other *jsonv.Value) bool {
			same := 0
			for i, key := range item.Keys {
				if item.Items[i].Plain() == other.Get(key).Plain() {
					same++
				}
			}
			return same == len(item.Keys) || (same >= len(item.Keys)-1 && same*2 >= len(item.Keys))
		}) {
			matched++
		}
	}
	return float64(matched) / float64(len(a))
}

// ProveLister proves an action that lists a parameter's choices: it must give those that the page offers.
func (p *Prover) ProveLister(ctx context.Context, candidate *propose.Candidate, choices []recipe.Choice) (*Proof, error) {
	own := *p
	own.Examples = nil
	x := own.begin(ctx, candidate)
	hasAll := func() error {
		for _, choice := range choices {
			isChoice := func(item *jsonv.Value) bool { return item.Get("value").Plain() == choice.Value }
			if choice.Value != "" && !slices.ContainsFunc(x.first.Items, isChoice) {
				return reject("it lacks some of the choices")
			}
		}
		if p.Login != nil {
			x.Action.Login = &recipe.Login{URL: p.Login.About.URL, Optional: true}
		}
		return nil
	}
	return x.through(x.readRecording, hasAll, x.replay, x.finish)
}
