package propose

import (
	"cmp"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"skillforge/forge/lab"
	"skillforge/forge/recipe"
	"skillforge/forge/value"
	"skillforge/har"
	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
	"skillforge/internal/profile"
	"skillforge/internal/secret"
)

// kept is a value that the browser holds, in a cookie or in storage.
type kept struct {
	text    string
	value   recipe.Value
	filters []string
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

func (t *tracer) keptValues(entry *har.Entry) []kept {
	var all []kept
	addCookie := func(name, value, origin string) {
		cookie := recipe.Value{Cookie: name, Origin: origin, Secret: true}
		all = append(all, kept{value, cookie, nil})
		if decoded, err := url.PathUnescape(value); err == nil && decoded != value {
			all = append(all, kept{decoded, cookie, []string{"unurl"}})
		}
	}
	origin := originOf(entry.Request.URL)
	if t.State == nil {
		for pair := range strings.SplitSeq(entry.Request.Headers.Get("Cookie"), ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			addCookie(name, value, origin+"/")
		}
		return all
	}
	for _, cookie := range t.State.Cookies {
		owner := origin
		if !strings.Contains(origin, strings.TrimPrefix(cookie.Domain, ".")) {
			owner = originOf(t.Page.URL)
		}
		addCookie(cookie.Name, cookie.Value, owner+cookie.Path)
	}
	for _, stored := range t.State.Origins {
		add := func(item profile.Item, value recipe.Value) {
			value.Origin, value.Secret = stored.Origin, true
			document, err := jsonv.Parse([]byte(item.Value))
			if err != nil || document.Kind < jsonv.String {
				all = append(all, kept{item.Value, value, nil})
				return
			}
			for _, l := range plainLeaves(document, nil) {
				value.Path = l.path.String()
				if l.value.Kind == jsonv.String && !strings.Contains(value.Path, "[?") && !strings.Contains(value.Path, "[first") {
					all = append(all, kept{l.value.Text, value, nil})
				}
			}
		}
		for _, item := range stored.LocalStorage {
			add(item, recipe.Value{LocalStorage: item.Name})
		}
		for _, item := range stored.SessionStorage {
			add(item, recipe.Value{SessionStorage: item.Name})
		}
	}
	slices.SortStableFunc(all, func(a, b kept) int { return len(b.text) - len(a.text) })
	return all
}

// fromLogin explains a value by what the browser keeps: as it is, in base64, or joined from several parts.
func (t *tracer) fromLogin(s slot, entry *har.Entry) bool {
	text, _ := s.literal()
	scheme := authScheme.FindString(text)
	values := slices.DeleteFunc(t.keptValues(entry), func(k kept) bool {
		// Without a login, storage is empty at run time. So is a cookie that no response set.
		return len(k.text) < 3 || !t.HasLogin && t.setterOf(k.value.Cookie, entry) == nil
	})
	template := func(joined []kept) string {
		var parts []recipe.Part
		for _, k := range joined {
			if k.value.Origin == "" {
				parts = append(parts, recipe.Part{Text: k.text})
				continue
			}
			if setter := t.setterOf(k.value.Cookie, entry); setter != nil && (!t.HasLogin || setter.Request.Method == http.MethodGet) {
				t.lookup(setter, 0)
			}
			parts = append(parts, recipe.Part{Name: t.add(k.value, nameOf(k.value)), Filters: k.filters})
		}
		return recipe.Join(parts)
	}
	if joined, isWhole := assemble(text[len(scheme):], values); isWhole {
		*s.node = *jsonv.Str(scheme + template(joined))
		return true
	}
	decoded, wrapper := fromBase64(text[len(scheme):])
	joined, isWhole := assemble(decoded, values)
	if isWhole {
		name := t.add(recipe.Value{Text: template(joined), Secret: true}, "credentials")
		*s.node = *jsonv.Str(scheme + recipe.Placeholder(name, wrapper[1:]))
	}
	return isWhole
}

func nameOf(v recipe.Value) string {
	path, _ := recipe.ParsePath(v.Path)
	return cmp.Or(path.LastKey(), v.Cookie, v.LocalStorage, v.SessionStorage)
}

// assemble cuts a text into kept values and the plain text between them, which must not itself be a credential.
func assemble(text string, values []kept) (parts []kept, isWhole bool) {
	for _, k := range values {
		before, after, found := strings.Cut(text, k.text)
		if !found || value.IndexOfWords(text, k.text) < 0 {
			continue
		}
		head, headOK := assemble(before, values)
		tail, tailOK := assemble(after, values)
		isGlue := func(between string) bool {
			const longestGlue = 12
			isPlain := len(between) <= longestGlue && !strings.ContainsAny(between, "0123456789")
			return isPlain && (len(between) < 3 || strings.ContainsAny(between, "= "))
		}
		if (headOK || isGlue(before)) && (tailOK || isGlue(after)) {
			return slices.Concat(head, []kept{k}, tail), true
		}
	}
	if text != "" {
		parts = []kept{{text: text}}
	}
	return parts, false
}

// setterOf finds the earlier response that set a cookie.
func (t *tracer) setterOf(cookie string, entry *har.Entry) *har.Entry {
	for _, earlier := range t.before(entry) {
		sets := slices.ContainsFunc(earlier.Response.Headers, func(h har.Header) bool {
			return strings.EqualFold(h.Name, "Set-Cookie") && strings.HasPrefix(h.Value, cookie+"=")
		})
		if cookie != "" && sets && !IsWrite(earlier.Request) && earlier.Response.Status < 400 {
			return earlier
		}
	}
	return nil
}

// fromResponse finds a value in an earlier response. Unless it is a credential or belongs to one load of
// the page, it counts only where that response depends on a parameter: elsewhere it is a constant.
func (t *tracer) fromResponse(s slot, text string, entry *har.Entry, depth int, isSecret bool, consider func(*har.Entry) bool) bool {
	if depth >= deepestLookup {
		return false
	}
	var best recipe.Value
	var source *har.Entry
	bestCost := 1000
	for _, earlier := range t.before(entry) {
		role := RoleOf(earlier)
		// A long script is the site's code, in which any id could stand by chance.
		const longestDataScript = 2000
		isCode := role == RoleScript && !isSecret && len(earlier.Response.Body) > longestDataScript
		isNoise := role == RoleAsset || role == RoleAnalytics || isCode
		if !consider(earlier) || IsWrite(earlier.Request) || earlier.Response.Status/100 != 2 || isNoise {
			continue
		}
		// A response that only repeats what its own request sent is not where the value began.
		address, _, _ := strings.Cut(earlier.Request.URL, "?")
		wasSent := len(text) >= shortestTelling && strings.Contains(earlier.Request.URL+string(earlier.Request.Body), text)
		if wasSent || slices.Contains(strings.Split(address, "/"), text) {
			continue
		}
		value, cost, found := t.findIn(earlier, s, text, isSecret)
		if cost += score(role == RoleScript, 40); found && cost < bestCost {
			best, source, bestCost = value, earlier, cost
		}
	}
	if source == nil {
		return false
	}
	best.Request, best.Secret = t.lookup(source, depth), isSecret
	hint := s.name
	if s.place == "path" {
		hint = strings.Join(wordsOf(s.name), "_") + "_id"
	}
	s.put(text, t.add(best, hint), nil)
	if s.isJSON && !isSecret && isDigits(text) && !strings.HasSuffix(s.node.Text, "|number}") && recipe.Parts(s.node.Text)[0].Name != "" {
		s.node.Text = strings.TrimSuffix(s.node.Text, "}") + "|string}"
	}
	return true
}

func (t *tracer) findIn(earlier *har.Entry, s slot, text string, isSecret bool) (value recipe.Value, cost int, found bool) {
	isRare := isSecret || secret.Random(text)
	for _, header := range earlier.Response.Headers {
		if isRare && header.Value == text && !strings.EqualFold(header.Name, "ETag") {
			return recipe.Value{Header: strings.ToLower(header.Name)}, 5, true
		}
	}
	body := lab.ResponseOf(earlier).Body
	if !strings.Contains(body, text) && !strings.Contains(body, html.EscapeString(text)) && !strings.ContainsAny(text, "/+") {
		return value, 0, false
	}
	depends := t.carriesParam(earlier) || t.followsParam(earlier)
	document, err := jsonv.Parse([]byte(body))
	if err != nil {
		if !isRare && (!depends || !isIDName(s.name) && s.place != "path" || !strings.ContainsAny(text, "0123456789")) {
			return value, 0, false
		}
		value.After, value.Until = landmarks(body, text, s.name, isRare, t.action.Params)
		return value, 20, value.After != ""
	}

	f := flattener{params: t.action.Params, skip: func(_ string, node *jsonv.Value) bool {
		return !holds(node, func(v *jsonv.Value) bool { return v.Text == text })
	}}
	f.walk(document, leaf{path: recipe.Path{Root: recipe.RootHere}})
	cost = 1000
	isByPosition := false
	for _, l := range f.leaves {
		key, path := l.path.LastKey(), l.path.String()
		isNamed := isIDName(key) || shareWord(key, s.name)
		isConstant := !depends && !l.tied && (!isRare || strings.Contains(path, "["))
		if l.value.Text != text || (isConstant && !isSecret) || (!isRare && !isNamed) || strings.Contains(path, "[first") {
			continue
		}
		if own := l.cost - score(shareWord(path, s.name), 3) - score(key == "id", 1); own < cost {
			value.Path, cost = path, own
			isByPosition = slices.ContainsFunc(l.path.Steps, func(step recipe.Step) bool { return isIndex(step) && step.Index != 0 })
		}
	}
	if isByPosition {
		t.doubts = append(t.doubts,
			"The request takes "+value.Path+" from an earlier response by its position, which may differ for other arguments.")
	}
	return value, cost, value.Path != ""
}

// followsParam reports whether a request is already known to be a lookup that depends on a parameter.
func (t *tracer) followsParam(entry *har.Entry) bool {
	return slices.ContainsFunc(t.before(entry), func(first *har.Entry) bool {
		if RoleOf(first) != RoleData || !t.carriesParam(first) {
			return false
		}
		return slices.ContainsFunc(edit(requestOf(entry.Request)).slots(), func(s slot) bool {
			return s.mayBeID() && len(s.node.Text) >= 3 && indexOfValue(string(first.Response.Body), s.node.Text) >= 0
		})
	})
}

var landmarkStart = lazy.Compile(`[A-Za-z_][\w-]*`)

// landmarks finds the shortest text that leads to a value in a page, and the character that ends the value.
func landmarks(body, value, name string, isRare bool, params []recipe.Param) (after, until string) {
	best := 0
	spellings := []string{value, html.EscapeString(value), strings.ReplaceAll(value, "+", "&#43;"), strings.ReplaceAll(value, "/", `\/`)}
	for _, spelt := range slices.Compact(spellings) {
		for from, tries := 0, 0; tries < 50; tries++ {
			at := indexOfValue(body[from:], spelt)
			if at < 0 || from+at+len(spelt) >= len(body) {
				break
			}
			at += from
			from = at + len(spelt)
			end := body[from : from+1]
			lead := body[max(at-120, 0):at]
			words := landmarkStart.FindAllStringIndex(lead, -1)
			for _, word := range slices.Backward(words) {
				text := lead[word[0]:]
				isInText := func(p recipe.Param) bool { return isTelling(p, params) && strings.Contains(text, p.Example) }
				if secret.Random(text) || slices.ContainsFunc(params, isInText) {
					break
				}
				namesSecret := slices.ContainsFunc(landmarkStart.FindAllString(text, -1), secret.SensitiveName)
				isNamed := shareWord(text, name) || namesSecret || isIDName(text)
				if strings.Index(body, text)+len(text) != at || strings.Contains(spelt, end) || end[0] >= 0x80 || len(text) < 8 {
					continue
				}
				if points := 1 + score(isNamed, 200-len(text)); points > best && (isNamed || isRare) {
					best, after, until = points, text, end
				}
			}
		}
	}
	return after, until
}
