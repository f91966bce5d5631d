package tui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"skillforge/forge"
	"skillforge/forge/recipe"
	"skillforge/forge/skilldir"
	"skillforge/internal/allow"
	"skillforge/internal/profile"
)

const (
	noLogin    = "none"
	newLogin   = "log in first"
	reads      = "reads records"
	writes     = "changes the site"
	standsFree = "no other action"
)

// requirementsScreen asks what the skill is for.
type requirementsScreen struct {
	app *app
	form
	wantsLogin bool
}

func (s *requirementsScreen) stage() stage { return stageRequirements }

// show builds the questions afresh, since later screens add parameters and logins.
func (s *requirementsScreen) show() {
	d, isFirst := s.app.draft(), s.questions == nil
	s.questions = nil
	givenURL := d.URL
	if d.HAR == "" {
		givenURL = ""
	}
	s.ask(&question{
		label: "Goal", example: "such as: Search the shop's products by name.", input: newInput(d.Goal),
		about: "What should the skill do? One sentence, starting with a verb.",
	}, func(goal string) error {
		if d.Goal = goal; goal == "" {
			return errors.New("say in a sentence what the skill does")
		}
		return nil
	})
	s.ask(&question{
		label: "Page", example: "such as https://shop.example/search?q=lantern", input: newInput(cmp.Or(d.HAR, d.URL)),
		about: "The address at which to begin, or the path of a HAR file to work from.",
	}, func(page string) error { return takePage(d, page, givenURL) })
	s.askName()
	s.ask(&question{
		label: "Parameters", example: "optional, such as query=lantern", input: newInput(formatParams(d.Params)),
		about: "Values in the address or in your steps that become the skill's flags. You can also pick them after recording.",
	}, func(text string) error {
		params, err := parseParams(text)
		if err == nil {
			d.Params = params
		}
		return err
	})
	s.askSituations("Use when", "optional, such as the user asks what something costs", "should", &d.When)
	s.askSituations("Not when", "optional, such as the user wants to buy", "should not", &d.NotWhen)
	s.askLogin()
	chosenKind := reads
	if d.Write {
		chosenKind = writes
	}
	s.choose("Kind", "A skill that changes the site asks before it sends. While you record, its request is held back.",
		[]string{reads, writes}, chosenKind, func(kind string) error {
			if d.Write = kind == writes; d.Write && d.HAR != "" {
				return errors.New("a change cannot be made from a HAR file: give the page's address")
			}
			return nil
		})
	s.askHosts()
	s.askFollows()
	s.check()
	if isFirst {
		s.at = max(s.firstFault(), 0)
	}
}

// ask adds a question. An answer that is not valid yet is kept too, apart from the draft.
func (s *requirementsScreen) ask(q *question, take func(string) error) {
	saved := s.app.saved
	if typed, isKept := saved.Typed[q.label]; isKept {
		q.input.set(typed)
	}
	q.take = func(answer string) error {
		err := take(answer)
		// An address with an @ may hold a password.
		if delete(saved.Typed, q.label); err != nil && q.input.text() != "" && !strings.Contains(q.input.text(), "@") {
			if saved.Typed == nil {
				saved.Typed = map[string]string{}
			}
			saved.Typed[q.label] = q.input.Value()
		}
		return err
	}
	s.questions = append(s.questions, q)
}

func (s *requirementsScreen) choose(label, about string, choices []string, chosen string, take func(string) error) *question {
	q := &question{label: label, about: about, choices: choices, chosen: max(slices.Index(choices, chosen), 0), take: take}
	s.questions = append(s.questions, q)
	return q
}

// takePage reads an address, with or without its scheme, or a file's path. harURL is an address that came with a HAR file.
func takePage(d *forge.Draft, page, harURL string) error {
	d.URL, d.HAR = "", ""
	if info, err := os.Stat(page); err == nil && !info.IsDir() {
		d.HAR, d.URL = page, harURL
		return nil
	}
	host, _, _ := strings.Cut(page, "/")
	switch hasScheme := strings.Contains(page, "://"); {
	case page == "":
		return errors.New("give the page's address, or a HAR file")
	case hasScheme:
	case strings.HasSuffix(page, ".har"):
		return errors.New("there is no such file")
	case strings.HasPrefix(host, "localhost") || strings.HasPrefix(host, "127."):
		page = "http://" + page
	case strings.Contains(strings.Trim(host, "."), "."):
		page = "https://" + page
	}
	host, err := recipe.HostOf(page)
	if err != nil {
		return err
	}
	d.URL = page
	return allow.Check("http://" + host)
}

func (s *requirementsScreen) askName() {
	d := s.app.draft()
	if d.Into != "" {
		s.ask(&question{
			label:   "Action",
			input:   newInput(d.Action),
			example: "follows from the goal",
			about:   "The action's name: the word after run.mjs on the command line.",
			suggest: func() string { return slug(strings.SplitN(d.Goal, " ", 2)[0]) },
		}, func(name string) error {
			if err := recipe.CheckName(name); err != nil {
				return err
			}
			d.Action = name
			skill, err := skilldir.Load(d.Into)
			if err == nil && skill.Recipe.Action(name) != nil {
				return fmt.Errorf("the skill already has the action %s", name)
			}
			return err
		})
		return
	}
	suggest := func() string {
		if d.Goal == "" {
			return ""
		}
		return forge.SuggestName(d.URL, d.Goal)
	}
	given := d.Name
	if given == suggest() {
		given = ""
	}
	s.ask(&question{
		label: "Name", input: newInput(given), example: "follows from the goal", suggest: suggest,
		about: "The skill's name, and its folder's: lower-case letters, digits and hyphens.",
	}, func(name string) error {
		d.Name = ""
		if err := recipe.CheckName(name); err != nil {
			return err
		}
		d.Name = name
		if _, err := os.Lstat(d.Folder()); err == nil {
			return fmt.Errorf("%s exists: choose another name, or add to it with forge new --into", d.Folder())
		}
		return nil
	})
}

func (s *requirementsScreen) askSituations(label, example, should string, situations *[]string) {
	given := *situations
	s.ask(&question{
		label: label, example: example, input: newInput(strings.Join(given, "; ")),
		about: "Situations in which an agent " + should + " use the skill. Put a semicolon between two.",
	}, func(text string) error {
		if *situations = given; text != strings.Join(given, "; ") {
			*situations = nil
			for situation := range strings.SplitSeq(text, ";") {
				if situation = strings.TrimSpace(situation); situation != "" {
					*situations = append(*situations, situation)
				}
			}
		}
		return nil
	})
}

func (s *requirementsScreen) askLogin() {
	d := s.app.draft()
	// A profile that cannot be listed or read is reported when it is chosen.
	names, _ := profile.Names()
	if d.Profile != "" && !slices.Contains(names, d.Profile) {
		names = append(names, d.Profile)
	}
	const lead, about = "profile ", "If the page needs a login, make one now or take a saved profile. Passwords never go into a skill."
	choices := []string{noLogin, newLogin}
	for _, name := range names {
		choices = append(choices, lead+name)
	}
	chosen := lead + d.Profile
	if s.wantsLogin && d.Profile == "" {
		chosen = newLogin
	}
	var q *question
	q = s.choose("Login", about, choices, chosen, func(choice string) error {
		name, isProfile := strings.CutPrefix(choice, lead)
		d.Profile, s.wantsLogin, q.about = "", choice == newLogin, about
		if s.wantsLogin && d.HAR != "" {
			return errors.New("with a HAR file nothing is sent to the site, so take a saved profile or none")
		}
		if !isProfile {
			return nil
		}
		d.Profile = name
		state, err := profile.Load(name)
		if err == nil {
			q.about = plain("Saved for " + cmp.Or(hostOf(state.About.URL), "an unknown site") + ". " + state.About.Description)
		}
		return err
	})
}

func (s *requirementsScreen) askHosts() {
	const thisSite, anyHost = "this site", "any copy of this app"
	d, chosen := s.app.draft(), thisSite
	if d.AnyHost {
		chosen = anyHost
	}
	about := "For an app that people host themselves, or that has a staging site, the skill can take another address as --base-url."
	s.choose("Works on", about, []string{thisSite, anyHost}, chosen, func(choice string) error {
		d.AnyHost = choice == anyHost
		return nil
	})
}

func (s *requirementsScreen) askFollows() {
	d := s.app.draft()
	if d.Into == "" {
		return
	}
	const lead = "each record of "
	choices := []string{standsFree}
	if skill, err := skilldir.Load(d.Into); err == nil {
		for _, action := range skill.Recipe.Actions {
			if action.Follows == nil && (action.Kind == "" || action.Kind == "read") {
				choices = append(choices, lead+action.Name)
			}
		}
	}
	s.choose(
		"Follows",
		"Also run it for each record of another action, as a search is followed by reading each hit.",
		choices,
		lead+d.Follows,
		func(choice string) error {
			if d.Follows = ""; choice != standsFree {
				d.Follows = strings.TrimPrefix(choice, lead)
			}
			if d.Follows != "" && d.Write {
				return errors.New("only an action that reads can follow another")
			}
			return nil
		},
	)
}

func (s *requirementsScreen) key(key tea.KeyMsg) {
	if key.Type == tea.KeyEsc {
		s.app.back()
	} else if s.form.key(key) {
		s.app.push(newPlan(s.app, s.wantsLogin))
	}
}

func (s *requirementsScreen) view(width, height int) []string {
	title := "What should the skill do?"
	if into := s.app.draft().Into; into != "" {
		title = "What should the new action of " + plain(filepath.Base(into)) + " do?"
	}
	return append([]string{heading(title, "", width), ""}, s.form.view(width, height-2)...)
}

func (s *requirementsScreen) help() []hint { return s.form.help("continue") }
