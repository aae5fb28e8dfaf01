//go:build e2e

package rig

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Model serves the providers' APIs from scripts, and logs what it is asked.
type Model struct {
	URL string

	mu      sync.Mutex
	scripts map[string][]Reply
	log     []Request
}

type object = map[string]any

// api is one provider's form of a request and its reply.
type api struct {
	route string
	// read gives a request's Kind and Session, and its conversation, oldest first.
	read  func(req *http.Request, body gjson.Result) (Request, []message)
	write func(w http.ResponseWriter, q Request, reply Reply, serial int)
}

var apis = []api{
	anthropic,
	chatCompletions,
	responses,
	google,
}

// message is a reply of the model, or a text that may be a prompt.
type message struct {
	isReply bool
	text    string
}

func newModel(t testing.TB) *Model {
	m := &Model{scripts: map[string][]Reply{}}
	mux := http.NewServeMux()
	for _, a := range apis {
		mux.HandleFunc(a.route, func(w http.ResponseWriter, req *http.Request) { m.serve(a, w, req) })
	}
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

func (m *Model) serve(a api, w http.ResponseWriter, req *http.Request) {
	raw, err := io.ReadAll(req.Body)
	if err != nil {
		return
	}
	body := gjson.ParseBytes(raw)
	q, conversation := a.read(req, body)
	q.Body = body
	reply, serial := m.answer(q, conversation)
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
	a.write(w, q, reply, serial)
}

func (m *Model) answer(q Request, conversation []message) (reply Reply, serial int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch q.Kind {
	case Title:
		reply = Say(`{"title":"Scripted session"}`)
	case Summary:
		reply = Say("<summary>Some work was done.</summary>")
	default:
		reply = Say("OK")
		q.Prompt, q.Step = m.scriptPosition(conversation)
		if script := m.scripts[q.Prompt]; q.Step < len(script) {
			reply = script[q.Step]
		}
	}
	q.Usage = reply.usage
	m.log = append(m.log, q)
	return reply, len(m.log)
}

// scriptPosition finds the latest scripted prompt and counts the replies since. Using only the request's history
// keeps retries, resumed sessions and concurrent agents apart.
func (m *Model) scriptPosition(conversation []message) (prompt string, step int) {
	for _, said := range slices.Backward(conversation) {
		if said.isReply {
			step++
		} else if m.scripts[said.text] != nil {
			return said.text, step
		}
	}
	return "", 0
}

func encode(value any) string {
	out, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a mistake in a script gets here.
	}
	return string(out)
}
