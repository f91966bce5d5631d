package mcp

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skillforge/forge/recipe"
	"skillforge/forge/skilldir"
)

// harbor is a site, and a skill for it in a project that is the working folder.
type harbor struct {
	t               *testing.T
	project, folder string
	host, source    string
	// stalled gets a value when a search for "stall" arrives, and another when its sender has gone.
	stalled chan struct{}
	skipped []string
	options Options

	mu       sync.Mutex
	received []string
}

func newHarbor(t *testing.T) *harbor {
	h := &harbor{t: t, project: t.TempDir(), stalled: make(chan struct{}, 2)}
	h.folder = filepath.Join(h.project, "skills", "harbor")
	site := httptest.NewServer(http.HandlerFunc(h.serveSite))
	t.Cleanup(site.Close)
	h.host, h.source = site.Listener.Addr().String(), string(must(os.ReadFile("testdata/forge.yaml")))
	h.build("")
	t.Setenv("FORGE_HOME", t.TempDir())
	t.Chdir(h.project)
	return h
}

// build writes the skill, with more keys at the end of its recipe.
func (h *harbor) build(more string) {
	forged := &skilldir.Skill{
		Recipe:   must(recipe.Parse("forge.yaml", []byte(strings.ReplaceAll(h.source+more, "HOST", h.host)))),
		Fixtures: map[string][]byte{"boats": []byte("{}"), "book": []byte("{}")},
	}
	for name, content := range must(forged.Files()) {
		h.write(name, string(content))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (h *harbor) serveSite(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query().Get("q")
	h.mu.Lock()
	h.received = append(h.received, r.Method+" "+query+string(must(io.ReadAll(r.Body))))
	h.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.Method == http.MethodPost:
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"id": 7}`)
	case query == "stall":
		h.stalled <- struct{}{}
		<-r.Context().Done()
		h.stalled <- struct{}{}
	case query == "private":
		w.WriteHeader(http.StatusUnauthorized)
	case query == "huge":
		_, _ = io.WriteString(w, `{"boats": [{"length": 1, "name": "`+strings.Repeat("a", largestOutput)+`"}]}`)
	default:
		_, _ = io.WriteString(w, `{"boats": [{"name": "Tern", "length": 9}, {"name": "Skua", "length": 12}, {"name": "Auk", "length": "n/a"}]}`)
	}
}

func (h *harbor) requests(method string) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(h.received), func(request string) bool { return !strings.HasPrefix(request, method) })
}

func (h *harbor) write(name, content string) {
	path := filepath.Join(h.folder, name)
	if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
		h.t.Fatal("cannot write", path)
	}
}

func (h *harbor) newServer(options Options) (*Server, error) {
	options.Skipped = func(why error) { h.skipped = append(h.skipped, why.Error()) }
	return NewServer(h.t.Context(), []string{h.project}, options)
}

// serve starts a server, and returns a client's ends of its pipes.
func (h *harbor) serve() (io.ReadCloser, io.WriteCloser) {
	server, err := h.newServer(h.options)
	if err != nil {
		h.t.Fatal(err, h.skipped)
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(h.t.Context(), serverIn, serverOut); serverOut.Close() })
	h.t.Cleanup(func() { clientIn.Close(); serving.Wait() })
	return clientIn, clientOut
}

type client struct {
	*sdk.ClientSession
	t *testing.T
}

// connect speaks one version of the protocol, or the newest if version is "".
func (h *harbor) connect(version string, options *sdk.ClientOptions) client {
	in, out := h.serve()
	transport := &sdk.IOTransport{Reader: in, Writer: out}
	session := must(sdk.NewClient(&sdk.Implementation{Name: "test"}, options).
		Connect(context.Background(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version}))
	return client{session, h.t}
}

type arguments = map[string]any

type outcome struct {
	Status, Code, Message, Token string
	Items                        json.RawMessage
	structured                   any
}

// want calls a tool, and checks its status or its code.
func (c client) want(statusOrCode, tool string, given any) outcome {
	c.t.Helper()
	return c.check(statusOrCode, must(c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: given})))
}

func (c client) check(statusOrCode string, result *sdk.CallToolResult) outcome {
	c.t.Helper()
	text := result.Content[0].(*sdk.TextContent).Text
	got := outcome{structured: result.StructuredContent}
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		c.t.Fatal(err)
	}
	if got.Status != statusOrCode && got.Code != statusOrCode || result.IsError != (got.Status == "failed") {
		c.t.Errorf("wanted %s, got isError %v and %.500s", statusOrCode, result.IsError, text)
	}
	return got
}

func (c client) tools() map[string]*sdk.Tool {
	tools := map[string]*sdk.Tool{}
	for _, listed := range must(c.ListTools(c.t.Context(), nil)).Tools {
		tools[listed.Name] = listed
	}
	return tools
}
