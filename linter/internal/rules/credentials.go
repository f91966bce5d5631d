package rules

import (
	"sort"
	"strings"

	"skillforge/internal/skill"
)

// tokenScan is what one pass over a document's long tokens found.
type tokenScan struct {
	credentials []credential // in order
	encoded     []skill.Span
}

type credential struct {
	skill.Span
	kind string
}

// minToken is the length of the shortest token that is looked at.
const minToken = 16

var tokenBytes = func() (table [256]uint8) {
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/_-%" {
		table[c] = 1
	}
	return table
}()

// credentialFormats are the tokens that name their issuer. Length is the least that follows the prefix.
var credentialFormats = []struct {
	prefix string
	length int
	kind   string
}{
	{"ghp_", 36, "a GitHub token"}, {"gho_", 36, "a GitHub token"}, {"ghs_", 36, "a GitHub token"}, {"ghu_", 36, "a GitHub token"},
	{"github_pat_", 50, "a GitHub token"}, {"glpat-", 20, "a GitLab token"}, {"AKIA", 16, "an AWS access key"}, {"ASIA", 16, "an AWS access key"},
	{"sk-ant-", 30, "an Anthropic API key"}, {"sk-", 32, "an API key"}, {"sk_live_", 20, "a Stripe key"}, {"rk_live_", 20, "a Stripe key"},
	{"xoxb-", 20, "a Slack token"}, {"xoxp-", 20, "a Slack token"}, {"xapp-", 20, "a Slack token"}, {"AIza", 35, "a Google API key"},
	{"npm_", 36, "an npm token"}, {"pypi-", 50, "a PyPI token"}, {"hf_", 34, "a Hugging Face token"}, {"tvly-", 30, "a Tavily key"},
}

var (
	credentialName = pattern(`(?i)(bearer|authorization:\s*(basic|token)|(api[_ -]?key|secret([_-]?(access[_-]?)?key)?|(access|auth|api|bot|refresh|session|private|[^a-z_])[_-]?token|_TOKEN|passw(or)?d|sess(ion)?([_-]?id)?|cookie:.*\w)["'` + "`" + `*]*\s*[:=])\s*["'` + "`" + `]?$`)
	urlPassword    = pattern(`://[^\s:/@]+:([^\s:/@$<{\[*]{8,})@$`)
)

func (c *check) scan(document *skill.Document) *tokenScan {
	if scan := c.scans[document]; scan != nil {
		return scan
	}
	scan, source := new(tokenScan), document.Source
	c.scans[document] = scan
	// A long token fills one of these windows, which few words do.
	const window = minToken / 2
	for end, in := 0, &tokenBytes; end+window <= len(source); {
		start, w := end, source[end:end+window]
		if end += window; in[w[0]]&in[w[1]]&in[w[2]]&in[w[3]]&in[w[4]]&in[w[5]]&in[w[6]]&in[w[7]] == 0 {
			continue
		}
		for start > 0 && in[source[start-1]] != 0 {
			start--
		}
		for end < len(source) && in[source[end]] != 0 {
			end++
		}
		if end-start >= minToken {
			end = scan.classify(source, skill.Span{Start: start, End: end})
		}
	}
	scan.findByContext(source)
	sort.Slice(scan.credentials, func(i, j int) bool { return scan.credentials[i].Start < scan.credentials[j].Start })
	return scan
}

// classify records what a token is, and returns where it ends.
func (s *tokenScan) classify(source string, span skill.Span) int {
	token := source[span.Start:span.End]
	if !looksRandom(token) && strings.Count(token, "%") <= len(token)/4 {
		return span.End
	}
	if strings.HasPrefix(token, "eyJ") && strings.HasPrefix(source[span.End:], ".eyJ") {
		for span.End < len(source) && (tokenBytes[source[span.End]] != 0 || source[span.End] == '.') {
			span.End++
		}
		// Examples are cut short, or are the one from the standard's home page.
		whole := source[span.Start:span.End]
		if len(whole)-strings.LastIndexByte(strings.TrimRight(whole, "."), '.') > 40 && !strings.Contains(whole, "eyJzdWIiOiIxMjM0NTY3ODkw") {
			s.credentials = append(s.credentials, credential{span, "a signed token"})
		}
		return span.End
	}
	if kind := credentialKind(source, span); kind != "" {
		s.credentials = append(s.credentials, credential{span, kind})
	} else {
		s.encoded = append(s.encoded, span)
	}
	return span.End
}

func credentialKind(source string, span skill.Span) string {
	token := source[span.Start:span.End]
	if isPlaceholder(token) || strings.HasPrefix(source[span.End:], "...") || strings.HasPrefix(source[span.End:], "…") {
		return ""
	}
	for _, format := range credentialFormats {
		if strings.HasPrefix(token, format.prefix) && len(token) >= len(format.prefix)+format.length {
			return format.kind
		}
	}
	lead := source[around(source, span.Start, 80).Start:span.Start]
	if containsAny(strings.ToLower(lead), "key", "token", "secret", "pass", "sess", "cookie", "bearer", "authorization") && credentialName().MatchString(lead) {
		return "a credential"
	}
	return ""
}

// findByContext finds the credentials that what stands around them gives away.
func (s *tokenScan) findByContext(source string) {
	for at := range occurrences(source, "PRIVATE KEY-----") {
		start := at + len("PRIVATE KEY-----")
		key, _, closed := strings.Cut(source[start:min(len(source), start+8000)], "-----END")
		if closed && len(key) > 60 && !strings.Contains(key, "...") && !strings.Contains(key, "-----BEGIN") {
			s.credentials = append(s.credentials, credential{skill.Span{Start: start, End: start + len(key)}, "a private key"})
		}
	}
	for at := range occurrences(source, "@") {
		from := around(source, at, 120).Start
		if !strings.Contains(source[from:at], "://") {
			continue
		}
		if match := urlPassword().FindStringSubmatchIndex(source[from : at+1]); match != nil {
			if password := source[from+match[2] : at]; looksRandom(password) && !isPlaceholder(password) {
				s.credentials = append(s.credentials, credential{skill.Span{Start: from + match[2], End: at}, "a password"})
			}
		}
	}
}

// looksRandom tells a generated token from words, by how often it changes between small letters,
// capitals and digits.
func looksRandom(token string) bool {
	changes, previous := 0, 0
	for i := range len(token) {
		class := 0
		switch c := token[i]; {
		case c >= '0' && c <= '9':
			class = 1
		case c >= 'A' && c <= 'Z':
			class = 2
		case c >= 'a' && c <= 'z':
			class = 3
		}
		// A capital that starts a word is one change, not two.
		if class != previous && class != 0 && previous != 0 && (previous != 2 || class != 3) {
			changes++
		}
		previous = class
	}
	// Words run together, as in a type's name, have no digit and change less often.
	return changes*8 >= len(token) && (changes*5 >= len(token) || strings.ContainsAny(token, "0123456789"))
}

func isPlaceholder(token string) bool {
	return containsAny(strings.ToLower(token), "example", "xxxx", "your", "sample", "dummy", "fake", "placeholder", "redacted", "changeme",
		"test", "secret", "password", "token", "123456", "abcdef", "abc123", "a1b2c3", "000000")
}

// masked returns some of a document's text with its credentials starred out.
func (c *check) masked(document *skill.Document, span skill.Span) string {
	text := document.Text(span)
	credentials := c.scan(document).credentials
	if len(credentials) == 0 {
		return text
	}
	out := []byte(text)
	for _, secret := range credentials {
		for at := max(secret.Start, span.Start); at < min(secret.End, span.End); at++ {
			out[at-span.Start] = '*'
		}
	}
	return string(out)
}

func (c *check) checkCredentials(document *skill.Document) {
	end := 0
	for _, secret := range c.scan(document).credentials {
		if secret.Start >= end {
			c.reportIn(document, leakedCredential, secret.Span, "this looks like %s", secret.kind)
		}
		end = max(end, secret.End)
	}
}
