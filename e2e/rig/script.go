//go:build e2e

package rig

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
)

// Reply is one scripted answer of the model: a text, a tool call or an error.
type Reply struct {
	text  string
	tool  string
	input Input
	usage Usage
	id    string
	steps []Input
	latch *Latch
	// status is that of an HTTP error, whose message is the text.
	status int
}

// Input is the arguments of a tool call.
type Input map[string]any

// Usage is the token count that a reply reports.
type Usage struct{ Input, Output, CacheRead, CacheWrite int }

// DefaultUsage is what a reply reports unless it is told otherwise.
var DefaultUsage = Usage{Input: 100, Output: 50, CacheRead: 12000, CacheWrite: 900}

// Say ends the turn with a text.
func Say(text string) Reply { return Reply{text: text, usage: DefaultUsage} }

// RateLimit refuses the request with a 429, and asks the client not to try again.
func RateLimit() Reply { return Reply{status: http.StatusTooManyRequests, text: "Too many requests"} }

// BadRequest refuses the request with a 400, which no client tries again.
func BadRequest(text string) Reply { return Reply{status: http.StatusBadRequest, text: text} }

// Call uses a tool.
func Call(tool string, input Input) Reply {
	return Reply{tool: tool, input: input, usage: DefaultUsage}
}

// Using sets the reply's token count.
func (r Reply) Using(usage Usage) Reply {
	r.usage = usage
	return r
}

// WithID gives the reply a message id of the script's choice, as a gateway may.
func (r Reply) WithID(id string) Reply {
	r.id = id
	return r
}

// InSteps sets the iterations that the reply's usage lists.
func (r Reply) InSteps(steps ...Input) Reply {
	r.steps = steps
	return r
}

// After holds the reply back until the latch opens.
func (r Reply) After(latch *Latch) Reply {
	r.latch = latch
	return r
}

// Latch blocks a reply or a shell command until the test opens it.
type Latch struct {
	r    *Rig
	path string
}

// Latch returns a closed latch.
func (r *Rig) Latch() *Latch {
	r.t.Helper()
	dir, err := os.MkdirTemp(r.dir, "latch")
	r.must(err)
	l := &Latch{r: r, path: filepath.Join(dir, "open")}
	r.Write(filepath.Join(dir, "wait"), fmt.Sprintf("until [ -e %s ]; do sleep 0.1; done\n", l.path))
	return l
}

// Command is a shell command that ends when the latch opens.
func (l *Latch) Command() string { return "sh " + filepath.Join(filepath.Dir(l.path), "wait") }

// Open releases everything that waits on the latch.
func (l *Latch) Open() {
	l.r.t.Helper()
	l.r.Write(l.path, "")
}

func (l *Latch) isOpen() bool {
	_, err := os.Stat(l.path)
	return err == nil
}
