package propose

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"skillforge/forge/recipe"
	"skillforge/forge/value"
	"skillforge/har"
	"skillforge/internal/jsonv"
	"skillforge/internal/lazy"
)

// browserHeader matches what any client sets for itself, and what only traces or caches a request.
var browserHeader = lazy.Compile(`^(?::|sec-|if-|proxy-|x-b3-|x-datadog-)|^(?:` +
	`host|cookie|connection|content-length|user-agent|accept-encoding|cache-control|pragma|priority|te|dnt|keep-alive|` +
	`upgrade-insecure-requests|traceparent|tracestate|sentry-trace|baggage|x-request-id|x-correlation-id)$`)

// acceptsPage is what a browser asks for in opening a page, without the image formats that each version lists differently.
const acceptsPage = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"

// requestOf turns a recorded request into one whose parts can be told apart. Its templates are all literal.
func requestOf(sent har.Request) *recipe.Request { return requestIn(sent, "") }

// requestIn is requestOf for a page whose forms are sent in an older charset.
func requestIn(sent har.Request, legacy string) *recipe.Request {
	r := &recipe.Request{Headers: jsonv.NewObject(), Charset: legacy}
	if sent.Method != http.MethodGet {
		r.Method = sent.Method
	}
	address, _, _ := strings.Cut(sent.URL, "#")
	base, query, _ := strings.Cut(address, "?")
	if r.Query = parseForm(query, legacy); r.Query != nil || query == "" {
		address = base
	}
	r.URL = recipe.Literal(address)

	contentType := sent.Headers.Get("Content-Type")
	mediaType, options, _ := mime.ParseMediaType(contentType)
	implied := "application/x-www-form-urlencoded"
	if document, err := jsonv.Parse(sent.Body); err == nil && document.Kind >= jsonv.Array {
		r.JSON, implied = unwrap(document), "application/json"
	} else if mediaType == implied {
		r.Form = parseForm(string(sent.Body), legacy)
	} else if mediaType == "multipart/form-data" {
		r.Multipart, implied = parseMultipart(sent.Body, options["boundary"]), mediaType
	}
	if r.JSON == nil && r.Form == nil && r.Multipart == nil {
		r.Body, implied = recipe.Literal(string(sent.Body)), ""
	}
	for _, header := range sent.Headers {
		name := strings.ToLower(header.Name)
		isDefault := name == "content-type" && mediaType == implied || name == "accept" && header.Value == "*/*"
		if name == "accept" && strings.HasPrefix(header.Value, "text/html,") && strings.Contains(header.Value, "*/*") {
			header.Value = acceptsPage
		}
		if !browserHeader.MatchString(name) && !isDefault {
			r.Headers.Set(name, jsonv.Str(recipe.Literal(header.Value)))
		}
	}
	return r
}

// legacyCharset is the charset of a page that is not in UTF-8, unless its own request plainly was.
func legacyCharset(entry *har.Entry) string {
	sent, _ := url.QueryUnescape(entry.Request.URL + string(entry.Request.Body))
	_, name, isDeclared := charset.DetermineEncoding(entry.Response.Body, entry.Response.MIMEType)
	isGuess := !isDeclared && !bytes.Contains(bytes.ToLower(entry.Response.Body[:min(len(entry.Response.Body), 1024)]), []byte("charset"))
	if RoleOf(entry) != RolePage || isGuess || name == "utf-8" || (utf8.ValidString(sent) && utf8.RuneCountInString(sent) < len(sent)) {
		return ""
	}
	return name
}

// parseForm returns nil unless the text is plainly names and values.
func parseForm(text, legacy string) *jsonv.Value {
	form := jsonv.NewObject()
	for pair := range strings.SplitSeq(strings.Trim(text, "&"), "&") {
		rawName, rawValue, isPair := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		value, valueErr := url.QueryUnescape(rawValue)
		if encoding, _ := charset.Lookup(legacy); encoding != nil {
			value, _ = encoding.NewDecoder().String(value) // Decoders replace what they cannot read.
		}
		if !isPair && !strings.Contains(text, "=") || nameErr != nil || valueErr != nil || !utf8.ValidString(name+value) {
			return nil
		}
		addMember(form, name, value)
	}
	return form
}

func addMember(form *jsonv.Value, name, text string) {
	value := unwrap(jsonv.Str(text))
	switch old := form.Get(name); {
	case old == nil:
		form.Set(name, value)
	case old.Kind == jsonv.Array:
		old.Items = append(old.Items, value)
	default:
		form.Set(name, &jsonv.Value{Kind: jsonv.Array, Items: []*jsonv.Value{old, value}})
	}
}

func parseMultipart(body []byte, boundary string) *jsonv.Value {
	form := jsonv.NewObject()
	for reader := multipart.NewReader(bytes.NewReader(body), boundary); ; {
		part, err := reader.NextPart()
		if err != nil {
			return form
		}
		// A file input that was left empty is not sent again.
		if value, _ := io.ReadAll(part); !strings.Contains(part.Header.Get("Content-Disposition"), "filename=") {
			addMember(form, part.FormName(), string(value))
		}
	}
}

// unwrap makes strings literal templates, and opens the JSON that some of them hold, plainly or in base64.
func unwrap(v *jsonv.Value) *jsonv.Value {
	for i, item := range v.Items {
		v.Items[i] = unwrap(item)
	}
	if v.Kind != jsonv.String {
		return v
	}
	if inner, err := jsonv.Parse([]byte(v.Text)); err == nil && len(inner.Items) > 0 {
		return wrap(recipe.WrapJSON, unwrap(inner))
	}
	v.Text = recipe.Literal(v.Text)
	return v
}

func wrap(wrapper string, inner *jsonv.Value) *jsonv.Value {
	return &jsonv.Value{Kind: jsonv.Object, Keys: []string{wrapper}, Items: []*jsonv.Value{inner}}
}

// fromBase64 returns the readable text that a value encodes, and the wrapper that encodes it again.
func fromBase64(text string) (decoded, wrapper string) {
	for i, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
		wrapper := []string{recipe.WrapBase64, recipe.WrapBase64URL}[i]
		data, err := encoding.Strict().DecodeString(text)
		if err == nil && len(data) >= 3 && utf8.Valid(data) && !bytes.ContainsFunc(data, unicode.IsControl) {
			return string(data), wrapper
		}
	}
	return "", ""
}

// slot is one value in a request.
type slot struct {
	// place is "path", "query", "headers", "json", "form", "multipart" or "body".
	place string
	// name is the value's key, or the path segment before it. trail is unique in the request.
	name, trail string
	node        *jsonv.Value
	parent      *jsonv.Value
	// isJSON means that the value has a JSON type of its own.
	isJSON bool
}

// literal is the slot's text, if it has no placeholder.
func (s slot) literal() (string, bool) {
	parts := recipe.Parts(s.node.Text)
	if len(parts) != 1 || parts[0].Name != "" {
		return "", s.node.Text == ""
	}
	return parts[0].Text, true
}

// fill replaces the whole value with a placeholder, keeping its JSON type.
func (s slot) fill(name string, filters ...string) {
	if s.node.Kind == jsonv.Number && s.isJSON {
		filters = append(filters, "number")
	}
	*s.node = *jsonv.Str(recipe.Placeholder(name, filters...))
}

// editor opens a request for changes to its slots. Its path is held as decoded segments until close.
type editor struct {
	*recipe.Request
	origin, rest string
	segments     []*jsonv.Value
	raw          map[string]string
	body         *jsonv.Value
	// aside are values that slots leaves out.
	aside []*jsonv.Value
}

func edit(r *recipe.Request) *editor {
	e := &editor{Request: r, raw: map[string]string{}, body: jsonv.Str(r.Body)}
	scheme, rest, _ := strings.Cut(r.URL, "://")
	host, path, _ := strings.Cut(rest, "/")
	e.origin = scheme + "://" + host
	if at := strings.IndexByte(path, '?'); at >= 0 {
		path, e.rest = path[:at], path[at:]
	}
	for segment := range strings.SplitSeq(path, "/") {
		decoded, err := url.PathUnescape(segment)
		if err != nil || !utf8.ValidString(decoded) {
			decoded = segment
		}
		e.raw[decoded] = segment
		e.segments = append(e.segments, jsonv.Str(decoded))
	}
	return e
}

// bareInPath undoes the escapes that browsers do not make in a path.
var bareInPath = strings.NewReplacer("%2C", ",", "%3B", ";", "%28", "(", "%29", ")", "%27", "'")

func (e *editor) close() *recipe.Request {
	segments := make([]string, len(e.segments))
	for i, segment := range e.segments {
		raw, unchanged := e.raw[segment.Text]
		if !unchanged {
			parts := recipe.Parts(segment.Text)
			for k := range parts {
				parts[k].Text = bareInPath.Replace(url.PathEscape(parts[k].Text))
			}
			raw = recipe.Join(parts)
		}
		segments[i] = raw
	}
	e.URL, e.Body = e.origin+"/"+strings.Join(segments, "/")+e.rest, e.body.Text
	if e.Headers.IsBlank() {
		e.Headers = nil
	}
	return e.Request
}

func (e *editor) slots() []slot {
	var slots []slot
	for i, segment := range e.segments {
		s := slot{place: "path", trail: "path/" + strconv.Itoa(i), node: segment}
		if i > 0 {
			s.name = e.segments[i-1].Text
		}
		slots = append(slots, s)
	}
	var walk func(slot)
	walk = func(s slot) {
		if s.node.Kind < jsonv.Array {
			slots = append(slots, s)
		}
		for i, item := range s.node.Items {
			isJSON := s.isJSON || recipe.Wrapper(s.node) == recipe.WrapJSON
			inner := slot{s.place, s.name, s.trail + "/" + strconv.Itoa(i), item, s.node, isJSON}
			if s.node.Kind == jsonv.Object && recipe.Wrapper(s.node) == "" {
				inner.name, inner.trail = s.node.Keys[i], s.trail+"/"+s.node.Keys[i]
			}
			walk(inner)
		}
	}
	for i, part := range []*jsonv.Value{e.Query, e.JSON, e.Form, e.Multipart, e.Headers} {
		if place := []string{"query", "json", "form", "multipart", "headers"}[i]; part != nil {
			walk(slot{place: place, trail: place, node: part, isJSON: place == "json"})
		}
	}
	if e.body.Text != "" {
		walk(slot{place: "body", trail: "body", node: e.body})
	}
	return slices.DeleteFunc(slots, func(s slot) bool { return slices.Contains(e.aside, s.node) })
}

var graphQLOperation = lazy.Compile(`(?s)^\s*(?:#[^\n]*\n\s*)*(?:(query|mutation|subscription|fragment)\b[^{]*)?\{.*\}\s*$`)

// graphQL returns the request's GraphQL document, if it has one.
func (e *editor) graphQL() string {
	for _, s := range e.slots() {
		text, _ := s.literal()
		if (s.name == "query" || s.place == "body") && graphQLOperation.MatchString(text) && !strings.Contains(text, `="`) {
			return text
		}
	}
	return ""
}

var mutation = lazy.Compile(`(?:^|["}\s]|\\n)mutation\b[^{}]*\{|"operationName":"\w*Mutation"`)

// IsWrite reports whether a request is plainly one that changes the site.
func IsWrite(r har.Request) bool {
	mayRead := []string{"GET", "HEAD", "OPTIONS", "POST", "QUERY", "PROPFIND", "REPORT", "SEARCH"}
	return !slices.Contains(mayRead, r.Method) || mutation.Match(r.Body)
}

// MayWrite reports whether a request could change the site. Only a GraphQL query is known not to, among POSTs.
func MayWrite(r har.Request) bool {
	return IsWrite(r) || r.Method == http.MethodPost && edit(requestOf(r)).graphQL() == ""
}

// substitute puts a placeholder wherever a template's plain text holds a value as whole words.
func substitute(template, value string, placeholder recipe.Part) (string, int) {
	var parts []recipe.Part
	count := 0
	for _, part := range recipe.Parts(template) {
		for part.Name == "" {
			at := indexOfValue(part.Text, value)
			if at < 0 {
				break
			}
			parts = append(parts, recipe.Part{Text: part.Text[:at]}, placeholder)
			part.Text = part.Text[at+len(value):]
			count++
		}
		parts = append(parts, part)
	}
	return recipe.Join(parts), count
}

var decimalAround = lazy.Compile(`\d[.:]\x00|\x00[.:]\d`)

// indexOfValue is value.IndexOfWords, but a number is not found inside a version, a time or an address.
func indexOfValue(text, sought string) int {
	at := value.IndexOfWords(text, sought)
	if at >= 0 && isDigits(sought) && decimalAround.MatchString(text[:at]+"\x00"+text[at+len(sought):]) {
		return -1
	}
	return at
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
