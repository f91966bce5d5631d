package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillforge/forge/browser"
	"skillforge/forge/explore"
	"skillforge/forge/guard"
	"skillforge/forge/lab"
	"skillforge/forge/propose"
	"skillforge/forge/recipe"
	"skillforge/har"
	"skillforge/har/proxy"
	"skillforge/internal/profile"
	"skillforge/internal/secret"
	"skillforge/internal/step"
)

// Workshop holds what the stages share: the lab, the author's browser, and the recording.
// Its methods are for one goroutine at a time.
type Workshop struct {
	// Progress, if set, is told what is being done.
	Progress func(string)
	// Browser is the author's, once StartBrowser has been called.
	Browser   *browser.Session
	Recording *propose.Recording
	// Warnings are about the recording's file.
	Warnings []string

	Lab *lab.Lab
	// Guard stands between the site and whatever the browser and the lab send.
	Guard *guard.Guard
	// Repeats means that the draft's steps have been done before, so that Record lets them only read.
	Repeats bool
	// Login is the profile of the draft, or nil.
	Login *profile.State

	offline bool
}

// Open starts a workshop, which must be closed.
func Open(ctx context.Context, progress func(string)) (*Workshop, error) {
	l, err := lab.Start(ctx)
	if err != nil {
		return nil, err
	}
	return &Workshop{Progress: progress, Lab: l, Guard: guard.New(l)}, nil
}

// Close ends every process that the workshop started.
func (w *Workshop) Close() {
	w.CloseBrowser()
	w.Lab.Close()
}

// CloseBrowser ends the author's browser, if there is one.
func (w *Workshop) CloseBrowser() {
	if w.Browser != nil {
		w.Browser.Close()
		w.Browser = nil
	}
}

// Report tells the author what is being done.
func (w *Workshop) Report(format string, args ...any) {
	if w.Progress != nil {
		w.Progress(secret.ForLog(fmt.Sprintf(format, args...)))
	}
}

func (w *Workshop) loadLogin(d *Draft) (err error) {
	if w.Login = nil; d.Profile != "" {
		w.Login, err = profile.Load(d.Profile)
	}
	return err
}

// StartBrowser opens the author's browser on a blank page, with the draft's login.
func (w *Workshop) StartBrowser(ctx context.Context, d *Draft, options browser.Options) error {
	w.CloseBrowser()
	if err := w.loadLogin(d); err != nil {
		return err
	}
	options.Login = w.Login
	var err error
	if w.Browser, err = browser.Launch(ctx, options); err != nil {
		return err
	}
	return w.watch(d)
}

func (w *Workshop) watch(d *Draft) error {
	var values []string
	for _, param := range d.Params {
		values = append(values, param.Example)
	}
	return w.Guard.Watch(w.Browser, values)
}

// Record makes the draft's visit, or reads its HAR file.
func (w *Workshop) Record(ctx context.Context, d *Draft, options browser.Options) error {
	if d.HAR != "" {
		return w.readHAR(ctx, d)
	}
	if err := w.nameSteps(ctx, d, options); err != nil {
		return err
	}
	address, steps, err := exampleVisit(d)
	if err != nil {
		return err
	}
	// Whether a value in the query is a key is not known yet.
	page, _, _ := strings.Cut(address, "?")
	w.Report("Opening %s", page)
	if err := w.StartBrowser(ctx, d, options); err != nil {
		return err
	}
	w.Lab.Warm(ctx)
	if err := w.visit(ctx, d, address, steps); err != nil {
		return err
	}
	if err := w.Capture(ctx, d); err != nil {
		return err
	}
	if options.CDP != "" && len(w.Recording.State.Cookies) > 0 {
		w.Warnings = append(w.Warnings, "the skill runs without the running browser's cookies: if the page needs its login, "+
			"save that with forge profile login NAME URL --cdp ADDRESS, and use --profile in place of --cdp")
	}
	return nil
}

// exampleVisit is the draft's address and steps, with the examples in place of any placeholders.
func exampleVisit(d *Draft) (string, []step.Step, error) {
	brief, err := BriefOf(d, d.Params)
	if err != nil {
		return "", nil, err
	}
	address, steps, err := propose.FillVisit(brief.Action.Visit, brief.Action.Examples())
	if !strings.Contains(d.URL, "{") {
		address = d.URL
	}
	return address, steps, err
}

// visit does the steps. They may change the site only the first time.
func (w *Workshop) visit(ctx context.Context, d *Draft, address string, steps []step.Step) error {
	w.Guard.Repeating(w.Repeats)
	defer w.Guard.Repeating(false)
	w.Repeats = true
	if d.Write {
		return w.visitHolding(ctx, d, address, steps)
	}
	known := len(w.Guard.Noted(0))
	err := w.Browser.Visit(ctx, address, steps, d.ExampleValues())
	if noted := w.Guard.Noted(known); err != nil && len(noted) > 0 && noted[0].IsHeld {
		return fmt.Errorf("%w (%s was held back: if its step only reads, give it as --safe-step)", err, noted[0])
	}
	return err
}

// visitHolding sends nothing that could change the site once the page has loaded, except in a safe step, and nothing
// at all in the last step.
func (w *Workshop) visitHolding(ctx context.Context, d *Draft, address string, steps []step.Step) error {
	if err := w.Browser.Visit(ctx, address, nil, nil); err != nil {
		return err
	}
	for i, next := range steps {
		var err error
		switch {
		case next.Safe:
			err = w.watch(d)
		case i == len(steps)-1:
			err = w.Browser.HoldWrites(func(har.Request) bool { return true })
		default:
			err = w.Browser.HoldWrites(propose.MayWrite)
		}
		if err != nil {
			return err
		}
		if err := w.Browser.Do(ctx, next); err != nil {
			return fmt.Errorf("step %d: %w%s", i+1, err, heldEarlier(w.Browser.Entries()))
		}
		if err := w.Browser.Settle(ctx, 400*time.Millisecond, nil); err != nil {
			return err
		}
	}
	return nil
}

// heldEarlier says which request of an earlier step was held back, since a later step may depend on its answer.
func heldEarlier(entries []*har.Entry) string {
	for _, entry := range slices.Backward(entries) {
		if entry.Response.Error == browser.Held && propose.RoleOf(entry) != propose.RoleAnalytics {
			return fmt.Sprintf(". Before it, %s was held back: if that changes nothing, as a preview does, give its step as --safe-step",
				guard.Name(entry.Request))
		}
	}
	return ""
}

// Capture ends the recording with the page as the author's browser shows it now.
func (w *Workshop) Capture(ctx context.Context, d *Draft) error {
	recording, err := explore.Capture(ctx, w.Browser)
	if err != nil {
		return err
	}
	if len(recording.Typed) > 0 {
		return errors.New("a step types a password, which must not go into a skill: log in with forge profile login, then pass --profile")
	}
	if err := w.Guard.Learn(ctx, recording.Entries); err != nil {
		return err
	}
	recording.HasLogin = w.Login != nil
	w.Recording, w.offline = recording, false
	if w.Login == nil {
		return nil
	}
	// Sites renew their cookies, and may refuse the old ones afterwards.
	w.Login.Cookies = recording.State.Cookies
	w.Login.Origins = renewed(w.Login.Origins, recording.State.Origins)
	return profile.Renew(d.Profile, w.Login)
}

// renewed takes the new values of the items that the login has. What this visit alone stored, such as a dismissed notice, stays out.
func renewed(login, now []profile.Origin) []profile.Origin {
	renew := func(items, current []profile.Item) []profile.Item {
		items = slices.Clone(items)
		for _, item := range current {
			if at := slices.IndexFunc(items, func(old profile.Item) bool { return old.Name == item.Name }); at >= 0 {
				items[at] = item
			} else if secret.SensitiveName(item.Name) {
				items = append(items, item)
			}
		}
		return items
	}
	origins := slices.Clone(login)
	for i, old := range origins {
		if at := slices.IndexFunc(now, func(o profile.Origin) bool { return o.Origin == old.Origin }); at >= 0 {
			origins[i].LocalStorage = renew(old.LocalStorage, now[at].LocalStorage)
			origins[i].SessionStorage = renew(old.SessionStorage, now[at].SessionStorage)
		}
	}
	return origins
}

// Log is the recording as a HAR. It is not redacted.
func (w *Workshop) Log() *har.Log {
	return &har.Log{Pages: []har.Page{w.Recording.Page}, Entries: w.Recording.Entries}
}

// readHAR works from a file. Where that lacks the rendered page, a browser renders it from the recording alone.
func (w *Workshop) readHAR(ctx context.Context, d *Draft) error {
	w.Report("Reading %s", d.HAR)
	log, warnings, err := har.ReadFile(d.HAR)
	if err != nil {
		return err
	}
	if len(log.Entries) == 0 {
		return fmt.Errorf("%s holds no requests", d.HAR)
	}
	if err := w.loadLogin(d); err != nil {
		return err
	}
	w.Recording, w.Warnings, w.offline = &propose.Recording{Entries: log.Entries, State: w.Login, HasLogin: w.Login != nil}, warnings, true
	if w.Recording.IsFromFile = true; len(log.Pages) > 0 {
		w.Recording.Page = log.Pages[len(log.Pages)-1]
	}
	first := slices.IndexFunc(log.Entries, func(e *har.Entry) bool { return propose.RoleOf(e) == propose.RolePage })
	d.URL = cmp.Or(d.URL, log.Entries[max(first, 0)].Request.URL)
	if w.Recording.Page.DOM == "" && first >= 0 {
		if err := w.renderFrom(ctx, log, d); err != nil {
			if ctx.Err() != nil {
				return err
			}
			w.Warnings = append(w.Warnings, "the page could not be rendered from the recording: "+err.Error())
		}
	}
	w.Recording.Page.URL = cmp.Or(w.Recording.Page.URL, d.URL)
	w.Recording.Text = propose.TextOf(w.Recording.Page.DOM)
	return nil
}

func (w *Workshop) renderFrom(ctx context.Context, log *har.Log, d *Draft) error {
	w.Report("Rendering the page from the recording")
	server, err := proxy.Replay(log, "")
	if err != nil {
		return err
	}
	defer server.Close()
	session, err := browser.Launch(ctx, browser.Options{Flags: server.BrowserFlags()})
	if err != nil {
		return err
	}
	defer session.Close()
	steps, err := step.ParseAll(d.Steps)
	if err != nil {
		return err
	}
	if err := session.Visit(ctx, d.URL, steps, d.ExampleValues()); err != nil {
		return err
	}
	w.Recording.Page, err = session.Page(ctx)
	return err
}

// BriefOf says what every candidate starts from.
func BriefOf(d *Draft, params []recipe.Param) (propose.Brief, error) {
	steps, err := step.ParseAll(d.Steps)
	if err != nil {
		return propose.Brief{}, err
	}
	visit, cues, err := propose.PlaceInVisit(d.URL, steps, d.Params, d.HAR == "")
	action := &recipe.Action{Name: d.actionName(), Does: strings.TrimSpace(d.Goal), Params: slices.Clone(params), Visit: visit}
	if d.Write {
		action.Kind = "write"
	}
	return propose.Brief{Action: action, Cues: cues, Examples: d.Fields}, err
}

// Secrets are the credentials of the recording and of the login.
func (w *Workshop) Secrets() *secret.Set {
	secrets := new(secret.Set)
	for _, value := range slices.Concat(har.Secrets(w.Log()), w.Login.Secrets()) {
		secrets.Add(value)
	}
	return secrets
}
