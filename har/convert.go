package har

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"skillforge/har/internal/coding"
)

// convert turns an entry as some exporter wrote it into the one form that the rest of forge knows.
func (s *scanner) convert(wire *wireEntry) *Entry {
	entry := &Entry{
		Started:  wire.Started.time(),
		Duration: time.Duration(max(wire.Time, 0) * number(time.Millisecond)).Round(time.Microsecond),
		Type:     strings.ToLower(string(wire.Type)),
		Request:  s.request(&wire.Request),
		Response: s.response(&wire.Response),
	}
	response := &entry.Response
	expectsBody := entry.Request.Method != http.MethodHead && response.Status/100 == 2 && wire.Response.Content.Size > 0
	if expectsBody && len(response.Body) == 0 && response.Error == "" {
		response.Error = "the recording left out this body"
	}
	return entry
}

func (s *scanner) request(wire *wireRequest) Request {
	request := Request{
		Method:  strings.ToUpper(cmp.Or(string(wire.Method), http.MethodGet)),
		URL:     string(wire.URL),
		Headers: headersOf(wire.Message.Headers),
	}
	if request.Method != http.MethodConnect {
		request.URL = s.absolute(request.URL, cmp.Or(request.Headers.Get("Host"), request.Headers.Get(":authority")))
	}
	if len(wire.Query) > 0 && !strings.ContainsAny(request.URL, "?#") {
		request.URL += "?" + joinPairs(wire.Query, "&", url.QueryEscape)
	}
	request.Headers.addMissing("Cookie", joinPairs(wire.Message.Cookies, "; ", strings.TrimSpace))
	post := wire.PostData
	if post == nil {
		return request
	}
	post.Body.Encoding = cmp.Or(post.Body.Encoding, post.Encoding)
	var err error
	if request.Body, err = s.body(&post.Body, request.Headers); err != nil {
		s.warn("request body: %v", err)
	}
	contentType := cmp.Or(request.Headers.Get("Content-Type"), string(post.Body.MIMEType))
	// Where text and params disagree, text is what was sent.
	if len(request.Body) == 0 && len(post.Params) > 0 {
		request.Body, contentType = formBody(post.Params, contentType)
		request.Headers.set("Content-Type", contentType)
	}
	if len(request.Body) > 0 {
		request.Headers.addMissing("Content-Type", contentType)
	}
	return request
}

func (s *scanner) absolute(address, host string) string {
	if !strings.HasPrefix(address, "/") {
		if strings.HasPrefix(address, "http") {
			s.lastURL = address
		}
		return address
	}
	base, err := url.Parse(s.lastURL)
	if err != nil || cmp.Or(host, base.Host) == "" {
		s.warn("its URL names no host")
		return address
	}
	scheme := cmp.Or(base.Scheme, "https")
	if strings.HasPrefix(address, "//") {
		return scheme + ":" + address
	}
	host = cmp.Or(host, base.Host)
	s.warn("its URL is relative; assumed that it is on %q", host)
	return scheme + "://" + host + address
}

func (s *scanner) response(wire *wireResponse) Response {
	stored := &wire.Content.Body
	response := Response{
		Status:   max(int(wire.Status), 0),
		Headers:  headersOf(wire.Message.Headers),
		MIMEType: string(stored.MIMEType),
		Error:    string(cmp.Or(wire.Error, wire.FailureText)),
	}
	if response.Status/100 == 3 {
		response.Headers.addMissing("Location", string(wire.RedirectURL))
	}
	if response.Headers.Get("Set-Cookie") == "" {
		for _, cookie := range wire.Message.Cookies {
			response.Headers = append(response.Headers, Header{"Set-Cookie", string(cookie.Name + "=" + cookie.Value)})
		}
	}
	// Chrome leaves the parameters out of mimeType, and writes "x-unknown" for none.
	declared := response.Headers.Get("Content-Type")
	if !strings.Contains(response.MIMEType, "/") || strings.HasPrefix(declared, response.MIMEType+";") {
		response.MIMEType = declared
	}
	var err error
	if response.Body, err = s.body(stored, response.Headers); err != nil {
		s.warn("response body: %v", err)
		response.Error = cmp.Or(response.Error, err.Error())
	}
	if len(stored.Text) > 0 && !stored.isBase64() {
		response.MIMEType = withUTF8(response.MIMEType)
	}
	return response
}

func (b *wireBody) isBase64() bool { return strings.EqualFold(string(b.Encoding), "base64") }

func (s *scanner) body(stored *wireBody, headers Headers) (body []byte, err error) {
	switch {
	case len(stored.Text) == 0 && stored.File == "":
		return nil, nil
	case len(stored.Text) == 0:
		if body, err = s.sideFile(string(stored.File)); err != nil {
			return nil, fmt.Errorf("side file %q: %w", stored.File, err)
		}
	case stored.isBase64():
		if body, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(stored.Text, "=\r\n")); err != nil {
			return nil, errors.New("marked as base64, but it is not")
		}
	default:
		return stored.Text, nil
	}
	// HAR bodies should be stored decoded, but some proxies keep the bytes as they came.
	if encoding := headers.Get("Content-Encoding"); encoding != "" && !utf8.Valid(body) {
		if decoded, err := coding.Decode(body, encoding); err == nil || errors.Is(err, coding.ErrTooLarge) {
			return decoded, err
		}
	}
	return body, nil
}

// sideFile reads a body kept beside the recording. No path or link leads out of that folder.
func (s *scanner) sideFile(name string) ([]byte, error) {
	root, err := os.OpenRoot(s.folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("no such file inside the recording's folder")
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return coding.ReadAll(file)
}

// formBody rebuilds a body of which only the fields were kept, and gives its content type.
func formBody(params []wirePair, contentType string) ([]byte, string) {
	mediaType, options, _ := mime.ParseMediaType(contentType)
	if mediaType != "multipart/form-data" {
		return []byte(joinPairs(params, "&", escapeOnce)), cmp.Or(contentType, formType)
	}
	// Writing to a buffer cannot fail.
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	_ = writer.SetBoundary(cmp.Or(options["boundary"], "form-boundary"))
	for _, param := range params {
		if param.FileName == "" {
			_ = writer.WriteField(string(param.Name), string(param.Value))
		} else if part, err := writer.CreateFormFile(string(param.Name), string(param.FileName)); err == nil {
			_, _ = part.Write([]byte(param.Value))
		}
	}
	_ = writer.Close()
	return body.Bytes(), writer.FormDataContentType()
}

// escapeOnce allows for Chrome, which stores form fields still escaped where others decode them.
func escapeOnce(value string) string {
	if _, err := url.QueryUnescape(value); err == nil && strings.Contains(value, "%") && !strings.ContainsAny(value, " &=") {
		return value
	}
	return url.QueryEscape(value)
}

func joinPairs(pairs []wirePair, separator string, escape func(string) string) string {
	parts := make([]string, len(pairs))
	for i, pair := range pairs {
		parts[i] = escape(string(pair.Name)) + "=" + escape(string(pair.Value))
	}
	return strings.Join(parts, separator)
}

func withUTF8(contentType string) string {
	mediaType, options, _ := mime.ParseMediaType(contentType)
	if mediaType == "" || strings.EqualFold(options["charset"], "utf-8") {
		return contentType
	}
	if len(options) == 0 {
		return mediaType + "; charset=utf-8"
	}
	options["charset"] = "utf-8"
	return mime.FormatMediaType(mediaType, options)
}

func headersOf(pairs []wirePair) Headers {
	var headers Headers
	for _, pair := range pairs {
		// Firefox and Safari join repeated headers with line feeds.
		for value := range strings.SplitSeq(string(pair.Value), "\n") {
			headers = append(headers, Header{string(pair.Name), value})
		}
	}
	return headers
}

func (h *Headers) addMissing(name, value string) {
	if value != "" && h.Get(name) == "" {
		h.set(name, value)
	}
}

func (h *Headers) set(name, value string) {
	for i, header := range *h {
		if strings.EqualFold(header.Name, name) {
			(*h)[i].Value = value
			return
		}
	}
	*h = append(*h, Header{name, value})
}
