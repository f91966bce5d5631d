package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"skillforge/internal/lazy"
	"skillforge/internal/terminal"
)

// Identity is the fingerprint of a site: what its pages say about whose they are. It outlasts a redesign.
type Identity struct {
	// Name is the one that the page declares, or gives its link home.
	Name   string `json:"name,omitempty"`
	Title  string `json:"title,omitempty"`
	Icon   string `json:"icon,omitempty"`
	Footer string `json:"footer,omitempty"`
}

var (
	titleBreak  = lazy.Compile(`\s+[-–—·•|:»/]+\s+|\s*[|｜]\s*|:\s+`)
	genericName = lazy.Compile(`(?i)^(?:home|home ?page|logo|start|index|main(?: page)?|dashboard|top|back|\W*)$`)
)

func attribute(n *html.Node, name string) string {
	if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return n.Attr[at].Val
	}
	return ""
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode && inner.Parent.DataAtom != atom.Script && inner.Parent.DataAtom != atom.Style {
			text.WriteString(inner.Data + " ")
		}
	}
	return terminal.Line(strings.Join(strings.Fields(text.String()), " "), 120)
}

// IdentityOf reads a page as it was served.
func IdentityOf(page string) Identity {
	var id Identity
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return id
	}
	siteNameKeys := []string{"og:site_name", "application-name"}
	home := ""
	for n := range root.Descendants() {
		switch {
		case n.DataAtom == atom.Meta && slices.Contains(siteNameKeys, cmp.Or(attribute(n, "property"), attribute(n, "name"))):
			id.Name = cmp.Or(id.Name, terminal.Line(attribute(n, "content"), 120))
		case n.DataAtom == atom.Title && n.Namespace == "":
			id.Title = cmp.Or(id.Title, textOf(n))
		case n.DataAtom == atom.Link && slices.Contains(strings.Fields(attribute(n, "rel")), "icon"):
			address, _, _ := strings.Cut(attribute(n, "href"), "?")
			id.Icon = cmp.Or(id.Icon, terminal.Line(address, 120))
		case n.DataAtom == atom.Footer:
			// Years, versions and timings change by themselves.
			id.Footer = digitRun.ReplaceAllString(textOf(n), "#")
		case n.DataAtom == atom.A && attribute(n, "href") == "/" && !genericName.MatchString(textOf(n)):
			home = cmp.Or(home, textOf(n))
		}
	}
	// A link home bears the site's name only if the title has it too.
	if id.Name == "" && strings.Contains(id.Title, home) {
		id.Name = home
	}
	return id
}

func (id Identity) mentions(name string) bool {
	spaced := func(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }
	return len(wordsOf(name)) > 0 && strings.Contains(spaced(id.Name+" "+id.Title+" "+id.Footer), spaced(name))
}

// Stranger says why a site seems to be someone else's now, or returns nothing.
// hasKnownRecords speaks for a site whose pages give no name.
func (id Identity) Stranger(now Identity, hasKnownRecords bool) string {
	parts := titleBreak.Split(id.Title, -1)
	switch {
	case id.Name != "" && (now.mentions(id.Name) || id.mentions(now.Name)):
		return ""
	case id.Name != "" && now.Name != "":
	case hasKnownRecords || id.Title == "" || id.Footer != "" && id.Footer == now.Footer:
		return ""
	case id.Name != "":
	case len(parts) == 1 && id.Icon == now.Icon && id.Footer == now.Footer:
		// A bare title may be data.
		return ""
	case now.mentions(parts[len(parts)-1]) || now.mentions(parts[0]) && id.Icon == now.Icon && id.Footer == now.Footer:
		return ""
	}
	const message = "The site was %q and now is %q: the domain may have changed hands."
	return fmt.Sprintf(message, cmp.Or(id.Name, id.Title), cmp.Or(now.Name, now.Title))
}
