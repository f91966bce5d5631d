package lab

import (
	"context"
	"encoding/json"
)

// GuardQuestion is a question to the guard, whose rules are those that ship in a skill.
type GuardQuestion struct {
	// Question is arm, judge, vouch, noteAnswer or mayFollow.
	Question string `json:"question"`
	// Request is an Outgoing of the runtime.
	Request any `json:"request"`
	// Action numbers what the browser did last, Cause is its kind, and Values are the visit's arguments.
	Action int      `json:"action,omitempty"`
	Cause  string   `json:"cause,omitempty"`
	Values []string `json:"values,omitempty"`
	// Labels are those of a step that clicks or presses a key, and of the box that was last typed in.
	Labels string `json:"labels,omitempty"`
	// Answer is the site's, for noteAnswer.
	Answer any `json:"answer,omitempty"`
}

// AskGuard decodes the guard's answer, unless that is nil.
func (l *Lab) AskGuard(ctx context.Context, question GuardQuestion, answer any) error {
	raw, err := ask[json.RawMessage](ctx, l, "guard", question)
	if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(raw, answer)
}
