// Package har reads, writes and redacts HTTP Archive (HAR 1.2) recordings.
package har

import (
	"strings"
	"time"
)

// Log is a recording in memory. Bodies are decoded bytes, whatever form the file gave them.
type Log struct {
	Pages   []Page
	Entries []*Entry
}

// Page is one visit.
type Page struct {
	Title   string
	URL     string
	Started time.Time
	// DOM is the rendered document at the end of the visit, where forge made the recording.
	DOM string
}

// Entry is one request and its response.
type Entry struct {
	Started  time.Time
	Duration time.Duration
	// Type is the browser's resource type in lower case ("document", "xhr", "fetch", ...), where known.
	Type     string
	Request  Request
	Response Response
}

// Request is what was sent.
type Request struct {
	Method  string
	URL     string
	Headers Headers
	Body    []byte
}

// Response is what came back. Status is 0 when nothing did.
type Response struct {
	Status  int
	Headers Headers
	// MIMEType is the content type with its parameters. Its charset, if any, is that of Body.
	MIMEType string
	Body     []byte
	// Error says why there is no response or no body.
	Error string
}

// Header is one header line.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Headers keeps order and repeats.
type Headers []Header

// Get returns the first value under name, in any letter case.
func (h Headers) Get(name string) string {
	for _, header := range h {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}
