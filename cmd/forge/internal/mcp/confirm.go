package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skillforge/internal/terminal"
)

const (
	confirmFlag = "--confirm="
	questionKey = "approval"
	// approvalLifetime is that of a skill's token.
	approvalLifetime = 5 * time.Minute
)

// approvals keeps the token of each write that a person is being asked about. The client gets only the key.
type approvals struct {
	mu      sync.Mutex
	waiting map[string]approval
}

type approval struct {
	folder string
	words  []string
	token  string
	asked  time.Time
}

func (a *approvals) put(waiting approval) (key string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.waiting == nil {
		a.waiting = map[string]approval{}
	}
	maps.DeleteFunc(a.waiting, func(_ string, old approval) bool { return time.Since(old.asked) > approvalLifetime })
	key = rand.Text()
	a.waiting[key] = waiting
	return key
}

// take gives an approval out once.
func (a *approvals) take(key string) approval {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer delete(a.waiting, key)
	return a.waiting[key]
}

func canAskThePerson(request *sdk.CallToolRequest) bool {
	client := request.ClientCapabilities()
	if client == nil || client.Elicitation == nil {
		return false
	}
	// A client that names no mode has forms.
	return client.Elicitation.Form != nil || client.Elicitation.URL == nil
}

// runAsking runs an action for a client that can ask the person. A write then takes two rounds: the first ends in
// the question, and the second brings the answer. The SDK plays both for a client of an older protocol.
// No result holds a token, so the model has no way around the person.
func (s *Server) runAsking(ctx context.Context, t *tool, words []string, call *sdk.CallToolParamsRaw) *sdk.CallToolResult {
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, confirmFlag) }) && !t.hasParam("confirm") {
		const message = "Nothing was sent. Call again without confirm, and the user will be asked."
		return failure(t.action.Name, codeBadArguments, message).result()
	}
	if call.RequestState != "" {
		return s.runAnswered(ctx, t, words, call).result()
	}
	printed := s.run(ctx, t, words)
	if printed.Token == "" {
		return printed.result()
	}
	return &sdk.CallToolResult{
		RequestState: s.approvals.put(approval{t.folder, words, printed.Token, time.Now()}),
		InputRequests: sdk.InputRequestMap{questionKey: &sdk.ElicitParams{
			Mode: "form", Message: question(t, printed),
			RequestedSchema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}},
		}},
	}
}

func (s *Server) runAnswered(ctx context.Context, t *tool, words []string, call *sdk.CallToolParamsRaw) document {
	void := failure(t.action.Name, codeUnconfirmed,
		"Nothing was sent: the approval is used, too old, or for a request that has since changed. Call again, and the user will be asked.")
	waiting := s.approvals.take(call.RequestState)
	if waiting.folder != t.folder || !slices.Equal(waiting.words, words) {
		return void
	}
	if answer, _ := call.InputResponses[questionKey].(*sdk.ElicitResult); answer == nil || answer.Action != "accept" {
		return failure(t.action.Name, codeDeclined, "Nothing was sent: the user did not approve it. Do not try again unless they ask.")
	}
	if printed := s.run(ctx, t, append(words, confirmFlag+waiting.token)); printed.Code != codeUnconfirmed {
		return printed
	}
	return void
}

// question shows the person the skill's summary of a write, and the whole request.
func question(t *tool, printed document) string {
	// The rest of the skill's message tells an agent how to use the token.
	summary := printed.Message
	if end := strings.LastIndex(summary, "Show this"); end >= 0 {
		summary = summary[:end]
	}
	summary = strings.TrimSpace(strings.TrimPrefix(summary, "Nothing was sent."))
	// The summary has the fields that change, and the body has them all.
	printed.Request.Delete("fields")
	var request bytes.Buffer
	_ = json.Indent(&request, []byte(printed.Request.JSON()), "", "  ") // What JSON gives is valid.
	ask := fmt.Sprintf("Let %s change %s? %s", t.name, strings.Join(t.recipe.Hosts, ", "), summary)
	return terminal.Text(strings.TrimSpace(ask) + "\n\nIf you accept, this request is sent once:\n" + request.String())
}
