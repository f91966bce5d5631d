package tui

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"skillforge/internal/profile"
)

// login is a login that the author is making on the Record screen.
type login struct {
	address string
	// steps are only for showing.
	steps []string
}

// becomeLogin is for an author who meets a password field while recording. What led to it is no part of the skill.
func (s *recordScreen) becomeLogin(address string) {
	s.login, s.app.draft().Steps = &login{address: address}, s.stepsAtStart
	s.app.backend.isPrivate.Store(true)
}

// saveLogin keeps the browser's login as a profile, and begins the recording with it.
func (s *recordScreen) saveLogin() {
	a, d, address := s.app, s.app.snapshot(), s.login.address
	var name string
	a.start("Saving the login", func(ctx context.Context, b *backend) error {
		session := b.workshop.Browser
		state, err := session.State(ctx)
		if err != nil {
			return err
		}
		asksAgain := false
		if err := session.Tool(ctx, &asksAgain, "shows", "css=input[type=password]"); err != nil {
			return err
		}
		if asksAgain || len(state.Cookies)+len(state.Origins) == 0 {
			return errors.New("the site still asks for a password, or has stored no login yet")
		}
		page, err := url.Parse(address)
		if err != nil {
			return err
		}
		names, err := profile.Names()
		if err != nil {
			return err
		}
		name = unused(cmp.Or(slug(page.Host), "login"), func(name string) bool { return slices.Contains(names, name) })
		state.About.URL = (&url.URL{Scheme: page.Scheme, Host: page.Host, Path: page.Path}).String()
		state.About.Description = "Made for: " + d.Goal
		return profile.Save(name, state)
	}, func() {
		s.login, a.draft().Profile = nil, name
		s.open()
		a.tell("Saved the login as the profile %s.", name)
	})
}
