package mcp

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skillforge/forge/recipe"
	"skillforge/internal/jsonv"
	"skillforge/internal/terminal"
)

const statusFailed = "failed"

// These codes are a skill's.
const (
	codeBadArguments = "bad_arguments"
	codeUnconfirmed  = "confirmation_required"
)

// Only the server gives these.
const (
	codeDeclined     = "declined"
	codeSkillChanged = "skill_changed"
	codeTooLarge     = "too_large"
	codeRunFailed    = "run_failed"
)

// document is the JSON that a run prints, with the parts that the server acts on.
type document struct {
	text    json.RawMessage
	Status  string      `json:"status"`
	Code    string      `json:"code"`
	Message string      `json:"message"`
	Request jsonv.Value `json:"request"`
	Token   string      `json:"token"`
}

// failure is a fault of the server's own, in the shape of a skill's so that a model meets only one.
func failure(action, code, message string) document {
	text, _ := json.Marshal(map[string]any{ // Plain values always encode.
		"action": action, "status": statusFailed, "count": 0, "items": []any{}, "error": true, "code": code, "message": message,
	})
	return document{text: text, Status: statusFailed, Code: code, Message: message}
}

func (d document) result() *sdk.CallToolResult {
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: string(d.text)}},
		StructuredContent: d.text,
		IsError:           d.Status == statusFailed,
	}
}

// jsonTypes gives JSON Schema's name for each type of a recipe's fields.
var jsonTypes = map[string]string{"string": "string", "number": "number", "boolean": "boolean", "list": "array", "object": "object"}

// outputSchema describes a document whose records have these fields. typed gives the types of those that it knows.
func outputSchema(fields []string, typed []recipe.Field) *jsonschema.Schema {
	record := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, name := range fields {
		record.Properties[name] = &jsonschema.Schema{Description: "Any value, or null."}
		i := slices.IndexFunc(typed, func(field recipe.Field) bool { return field.Name == name })
		if i >= 0 && jsonTypes[typed[i].Type] != "" {
			// A client discards a whole result that breaks the schema, and a site can change a value's type at any time.
			record.Properties[name] = &jsonschema.Schema{Description: terminal.Text(typed[i].Description), AnyOf: []*jsonschema.Schema{
				{Type: jsonTypes[typed[i].Type]}, {Description: "Null, or a value that the site gave in another type."},
			}}
		}
	}
	return &jsonschema.Schema{
		Type: "object", Required: []string{"status", "count", "items", "error"},
		Properties: map[string]*jsonschema.Schema{
			"action": {Types: []string{"string", "null"}},
			"status": {
				Type:        "string",
				Enum:        []any{"completed", "capped", "partial", statusFailed},
				Description: "completed: every record. capped: stopped at a limit. partial: some records, then a fault. failed: nothing usable.",
			},
			"count":    {Type: "integer"},
			"items":    {Type: "array", Items: record},
			"error":    {Type: "boolean"},
			"code":     {Type: "string", Description: "The kind of fault, such as login_required or not_found."},
			"message":  {Type: "string"},
			"next":     {Type: "string", Description: "Pass it as resume to go on."},
			"warnings": {Type: "array", Items: &jsonschema.Schema{Type: "object"}},
			"request":  {Type: "object", Description: "What a write would send."},
			"token":    {Type: "string", Description: "Pass it as confirm, once the user has approved the request."},
		},
	}
}
