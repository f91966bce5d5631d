package demo

// state is what the switches set. A request sees one copy throughout.
type state struct {
	design     string
	data       edition
	owner      owner
	challenged bool
}

type owner int

const (
	founder owner = iota
	stranger
	parked
)

var brands = map[owner]struct{ Name, Icon, Footer string }{
	founder:  {"Tern & Tackle", "/static/icon.svg", "Tern & Tackle is forge's demo site. Everything here is made up."},
	stranger: {"MegaBargain Outlet", "/static/outlet.svg", "© MegaBargain Holdings. Lowest prices, every day!"},
}

// ChangeData replaces a quarter of the listed records, or all of them, and adds
// a few. The design stays, and old products and articles keep their own pages.
func (s *Site) ChangeData(all bool) {
	s.change(func(now *state) {
		now.data = partlyNew
		if all {
			now.data = allNew
		}
	})
}

// ChangeHands gives the domain to a stranger who runs the same software: every
// request still works, under another name and icon and with other records.
func (s *Site) ChangeHands() {
	s.change(func(now *state) { now.owner, now.data = stranger, allNew })
}

// Park answers the site's pages and APIs with 200 and a for-sale notice.
func (s *Site) Park() { s.change(func(now *state) { now.owner = parked }) }

// Challenge puts the whole site behind the challenge page, or takes it out
// again. Either way, earlier passes end.
func (s *Site) Challenge(on bool) {
	s.passes.Expire()
	s.change(func(now *state) { now.challenged = on })
}

// ExpireLogins ends every session.
func (s *Site) ExpireLogins() { s.logins.Expire() }

func (s *Site) change(edit func(*state)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(&s.state)
}

func (s *Site) current() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}
