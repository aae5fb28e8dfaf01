//go:build e2e

package rig

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// anthropic is the Messages API, which Claude Code and pi use.
var anthropic = api{route: "POST /v1/messages", read: readMessages, write: stream}

func readMessages(req *http.Request, body gjson.Result) (Request, []message) {
	var conversation []message
	for _, m := range body.Get("messages").Array() {
		switch m.Get("role").Str {
		case "assistant":
			conversation = append(conversation, message{isReply: true})
		case "user":
			for _, text := range userTexts(m) {
				conversation = append(conversation, message{text: unwrapped(text)})
			}
		}
	}
	return Request{Kind: classify(req.Header, body), Session: req.Header.Get("X-Claude-Code-Session-Id")}, conversation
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

// unwrapped takes a prompt of one line out of the text that Claude Code puts around a teammate's or a workflow agent's.
func unwrapped(text string) string {
	if lines := strings.Split(text, "\n"); len(lines) > 1 && (strings.HasPrefix(text, "<teammate-message") || strings.Contains(lines[0], "computed task]")) {
		text = lines[1]
	}
	return strings.TrimSpace(text)
}

func stream(w http.ResponseWriter, q Request, reply Reply, serial int) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event string, data object) {
		data["type"] = event
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, encode(data)) // An interrupted client hangs up.
	}

	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.text}, "end_turn"
	if reply.tool != "" {
		block = object{"type": "tool_use", "id": fmt.Sprintf("toolu_%04d", serial), "name": reply.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(reply.input)}, "tool_use"
	}
	send("message_start", object{"message": object{
		"id": cmp.Or(reply.id, fmt.Sprintf("msg_%04d", serial)), "type": "message", "role": "assistant", "model": q.Body.Get("model").Str, "content": []any{},
		"usage": object{
			"input_tokens":                reply.usage.Input,
			"output_tokens":               1,
			"cache_read_input_tokens":     reply.usage.CacheRead,
			"cache_creation_input_tokens": reply.usage.CacheWrite,
		},
	}})
	send("content_block_start", object{"index": 0, "content_block": block})
	send("content_block_delta", object{"index": 0, "delta": delta})
	send("content_block_stop", object{"index": 0})
	usage := object{"output_tokens": reply.usage.Output}
	if reply.steps != nil {
		usage["iterations"] = reply.steps
	}
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	send("message_stop", object{})
}
