//go:build e2e

package rig

import (
	"fmt"
	"net/http"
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
	Session string // as Claude Code names it
	Prompt  string // the scripted prompt that it continues, if any
	Step    int    // replies since that prompt
	Body    gjson.Result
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

func classify(header http.Header, body gjson.Result) Kind {
	switch {
	case count(body.Get("messages|@reverse|#(role==\"user\")"), "create a detailed summary") > 0:
		return Summary
	case body.Get("tools.#").Int() == 0:
		return Title
	case header.Get("X-Claude-Code-Agent-Id") != "":
		return Subagent
	default:
		return Turn
	}
}

// userTexts returns the texts of a user message, leaving out tool results.
func userTexts(message gjson.Result) []string {
	content := message.Get("content")
	if !content.IsArray() {
		return []string{content.Str}
	}
	var texts []string
	for _, text := range content.Get("#.text").Array() {
		texts = append(texts, text.Str)
	}
	return texts
}
