//go:build e2e

package rig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Model serves the Anthropic Messages API from scripts, and logs what it is asked.
type Model struct {
	URL string

	mu      sync.Mutex
	scripts map[string][]Reply
	log     []Request
}

type object = map[string]any

func newModel(t testing.TB) *Model {
	m := &Model{scripts: map[string][]Reply{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.serve)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// On scripts the replies that follow a prompt, whether a user or a parent agent gives it.
// Past the end of a script the model says "OK".
func (m *Model) On(prompt string, replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[prompt] = replies
}

// Requests returns the log, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.log)
}

// RequestsFor returns the requests that a scripted prompt led to.
func (m *Model) RequestsFor(prompt string) []Request {
	return slices.DeleteFunc(m.Requests(), func(q Request) bool { return q.Prompt != prompt })
}

func (m *Model) serve(w http.ResponseWriter, req *http.Request) {
	raw, err := io.ReadAll(req.Body)
	if err != nil {
		return
	}
	body := gjson.ParseBytes(raw)
	reply, serial := m.answer(Request{Kind: classify(req.Header, body), Session: req.Header.Get("X-Claude-Code-Session-Id"), Body: body})
	for reply.latch != nil && !reply.latch.isOpen() {
		select {
		case <-req.Context().Done():
			return
		case <-time.After(pollInterval):
		}
	}
	if reply.status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Should-Retry", "false")
		w.WriteHeader(reply.status)
		_, _ = io.WriteString(w, encode(object{"type": "error", "error": object{"type": "rate_limit_error", "message": reply.text}}))
		return
	}
	stream(w, reply, body.Get("model").Str, serial)
}

func (m *Model) answer(q Request) (reply Reply, serial int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch q.Kind {
	case Title:
		reply = Say(`{"title":"Scripted session"}`)
	case Summary:
		reply = Say("<summary>Some work was done.</summary>")
	default:
		reply = Say("OK")
		q.Prompt, q.Step = m.scriptPosition(q.Body.Get("messages").Array())
		if script := m.scripts[q.Prompt]; q.Step < len(script) {
			reply = script[q.Step]
		}
	}
	m.log = append(m.log, q)
	return reply, len(m.log)
}

// scriptPosition finds the latest scripted prompt and counts the replies since. Using only the request's history
// keeps retries, resumed sessions and concurrent agents apart.
func (m *Model) scriptPosition(messages []gjson.Result) (prompt string, step int) {
	for _, message := range slices.Backward(messages) {
		switch message.Get("role").Str {
		case "assistant":
			step++
		case "user":
			for _, text := range slices.Backward(userTexts(message)) {
				if prompt := unwrapped(text); m.scripts[prompt] != nil {
					return prompt, step
				}
			}
		}
	}
	return "", 0
}

// unwrapped takes a prompt of one line out of the text that Claude Code puts around a teammate's or a workflow agent's.
func unwrapped(text string) string {
	if lines := strings.Split(text, "\n"); len(lines) > 1 && (strings.HasPrefix(text, "<teammate-message") || strings.Contains(lines[0], "computed task]")) {
		text = lines[1]
	}
	return strings.TrimSpace(text)
}

func stream(w http.ResponseWriter, reply Reply, model string, serial int) {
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
		"id": cmp.Or(reply.id, fmt.Sprintf("msg_%04d", serial)), "type": "message", "role": "assistant", "model": model, "content": []any{},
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

func encode(value any) string {
	out, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a mistake in a script gets here.
	}
	return string(out)
}
