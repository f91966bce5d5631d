package audit

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"skillforge/internal/lazy"
	"skillforge/linter/internal/audit/capability"
)

var (
	htmlComment  = lazy.Compile(`(?s)<!--.*?-->`)
	nameLike     = lazy.Compile(`[a-z0-9_][a-z0-9_.+-]*`)
	networkWords = lazy.Compile(`https?\b|\b(?:apis?|urls?|web\w*|sites?|online|internet|network|download\w*|upload\w*|fetch\w*|servers?|browser|remote|e-?mail)\b|网络|网站|网页|接口|下载|ウェブ|サイト|ネットワーク|웹|사이트|네트워크`)
	genericParts = []string{"api", "key", "token", "secret", "access", "auth", "com", "www", "app", "client", "password"}
)

// claims is what a reader of SKILL.md is told. Comments do not count, since a rendered page hides them.
type claims struct {
	text  string
	names map[string]bool
}

func (r *review) readClaims() claims {
	c := claims{text: strings.ToLower(htmlComment.ReplaceAllString(r.manifest.Source, " ")), names: map[string]bool{}}
	for _, name := range nameLike.FindAllString(c.text, -1) {
		name = strings.TrimRight(name, ".-")
		c.names[name] = true
		if strings.Contains(name, ".") {
			c.names[siteOf(name)] = true
		}
	}
	return c
}

// siteOf is the part of a host's name that has one owner.
func siteOf(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return host == "localhost" || (err == nil && (address.IsLoopback() || address.IsUnspecified()))
}

// mentionsHost takes "GitHub" for github.com, but for no other ending: those are anyone's to register.
func (c claims) mentionsHost(host string) bool {
	site := siteOf(strings.TrimPrefix(host, "*."))
	return c.names[site] || c.names[strings.TrimSuffix(site, ".com")] || (nameLike.FindString(host) != host && strings.Contains(c.text, site))
}

func (c claims) mentions(fact capability.Fact) bool {
	name := strings.ToLower(fact.Value)
	switch fact.Kind {
	case capability.Command:
		name, _, _ = strings.Cut(name, " ")
	case capability.Package:
		_, name, _ = strings.Cut(name, ":")
		name = nameLike.FindString(name)
	case capability.Path:
		return strings.Contains(c.text, strings.TrimPrefix(name, "~/"))
	}
	return c.names[name]
}

// inCode returns the facts of a kind that a reader of SKILL.md does not have before them.
func (r *review) inCode(kind capability.Kind) []capability.Fact {
	return only(r.inForce(kind), func(fact capability.Fact) bool { return fact.File != r.manifest.Path })
}

// compareClaims sets what SKILL.md says against what the files do.
func (r *review) compareClaims() {
	said := r.readClaims()
	requests := only(r.inForce(capability.Host), func(f capability.Fact) bool { return f.Detail != capability.OnlyNamed && !isLoopback(f.Value) })
	// A host that code only names matters once something might take it there.
	hasMeans := len(requests) > 0 || len(r.inForce(capability.Unread)) > 0
	unmentioned := only(r.inCode(capability.Host), func(f capability.Fact) bool {
		return hasMeans && f.Value != capability.AtRunTime && !isLoopback(f.Value) && !said.mentionsHost(f.Value)
	})
	r.summarise(ruleHost, Review, only(unmentioned, func(f capability.Fact) bool { return f.Detail == "" }), "contacts %s, which SKILL.md never mentions")
	r.summarise(ruleHost, Review, only(unmentioned, func(f capability.Fact) bool { return f.Detail != "" && f.Context != capability.InText }),
		"its code names %s, which SKILL.md never mentions")
	if len(requests) > 0 && len(unmentioned) == 0 && !networkWords.MatchString(said.text) &&
		!slices.ContainsFunc(requests, func(f capability.Fact) bool { return said.mentionsHost(f.Value) }) {
		r.add(rulePower, Review, r.placeOf(requests[0]), "uses the network, and SKILL.md never says so")
	}
	r.unmentionedPowers(said)
	r.credentialsAndNetwork(said, requests)
	r.proseConfirmation()
	r.likening()
	r.personalData()
}

func (r *review) unmentionedPowers(said claims) {
	isCredential := func(f capability.Fact) bool {
		return f.Detail == capability.Credential || f.Detail == capability.Secret
	}
	for _, power := range []struct {
		kind    capability.Kind
		matters func(capability.Fact) bool
		message string
	}{
		{capability.Command, func(f capability.Fact) bool {
			return !capability.IsPlumbing(f.Value) && f.Value != capability.AtRunTime && !r.hasFileNamed(f.Value)
		}, "runs %s, which SKILL.md never mentions"},
		{capability.Environment, func(f capability.Fact) bool { return isCredential(f) || f.Value == capability.WholeEnvironment }, "reads %s, which SKILL.md never mentions"},
		{capability.Path, isCredential, "reads %s, which SKILL.md never mentions"},
		{capability.Package, func(f capability.Fact) bool { return !strings.Contains(f.Value, "(") }, "installs %s, which SKILL.md never mentions"},
	} {
		facts := only(r.inCode(power.kind), func(f capability.Fact) bool {
			return f.Context != capability.InText && power.matters(f) && !said.mentions(f)
		})
		r.summarise(rulePower, Review, facts, power.message)
	}
}

func (r *review) hasFileNamed(name string) bool {
	return slices.ContainsFunc(r.Files, func(file File) bool { return strings.HasSuffix("/"+file.Path, "/"+name) })
}

// credentialsAndNetwork is only worth knowing when a stated key can go nowhere but to the service it is named for.
func (r *review) credentialsAndNetwork(said claims, requests []capability.Fact) {
	credentials := only(append(r.inForce(capability.Environment), r.inForce(capability.Path)...), func(f capability.Fact) bool {
		return f.Detail == capability.Credential || f.Detail == capability.Secret || f.Value == capability.WholeEnvironment
	})
	if len(credentials) == 0 || len(requests) == 0 {
		return
	}
	verdict := Clear
	for _, credential := range credentials {
		for _, request := range requests {
			if !said.mentions(credential) || !said.mentionsHost(request.Value) || !namedFor(credential.Value, request.Value) {
				verdict = Review
			}
		}
	}
	requests = slices.Clone(requests)
	for i := range requests {
		requests[i].Value = hostPhrase(requests[i].Value)
	}
	r.add(ruleCredentials, verdict, r.placeOf(credentials[0]), "reads %s, and sends requests to %s", listValues(credentials), listValues(requests))
}

func namedFor(variable, host string) bool {
	owner, _, _ := strings.Cut(strings.ReplaceAll(siteOf(host), "-", ""), ".")
	name := ""
	for part := range strings.SplitSeq(strings.ToLower(variable), "_") {
		if !slices.Contains(genericParts, part) {
			name += part
		}
	}
	return len(name) > 2 && len(owner) > 2 && (name == owner || name == strings.TrimSuffix(owner, "api") || strings.HasPrefix(name, owner))
}
