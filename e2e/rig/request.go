//go:build e2e

package rig

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Kind says what a request to the model is for.
type Kind string

// The kinds of request.
const (
	Turn     Kind = "turn"
	Subagent Kind = "subagent"
	Summary  Kind = "summary" // compaction
	Title    Kind = "title"   // or any other side request without tools
)

// Request is one entry of the model's log.
type Request struct {
	Kind    Kind
	Session string // as the agent names it, if it does
	Prompt  string // the scripted prompt that it continues, if any
	Step    int    // replies since that prompt
	Body    gjson.Result
	Usage   Usage // what the reply reported
}

func (q Request) String() string {
	return fmt.Sprintf("%s %q step %d, %d messages", q.Kind, q.Prompt, q.Step, q.Body.Get("messages.#").Int())
}

// Count says how often a text occurs in all that the model was sent.
func (q Request) Count(text string) int { return count(q.Body, text) }

func count(value gjson.Result, text string) int {
	if value.Type != gjson.JSON {
		return strings.Count(value.Str, text)
	}
	n := 0
	for _, child := range value.ForEach {
		n += count(child, text)
	}
	return n
}
