// Package mcp serves one agent's tools.Box over the Model Context Protocol.
//
// The protocol's own SDK would link an HTTP stack into the binary that is also
// the hook, and slow every hook by a fifth. The tests use its client.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"

	"agent-hud/cgc"
	"agent-hud/cgc/tools"
	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

// listWait is how long an agent's start may be held up by a cgc that is new to us.
const listWait = 4 * time.Second

// versions are the protocol's revisions that we speak, the newest first.
var versions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

type server struct {
	box      *tools.Set
	canAsk   atomic.Bool
	awaiting sync.Once
}

// Serve answers until in ends. With no box it offers no tools.
func Serve(ctx context.Context, in io.Reader, out io.WriteCloser, box *tools.Set) {
	s := &server{box: box}
	if box != nil {
		s.enlist()
	}
	<-driver.Connect(ctx, in, out, io.Discard, jsonrpc2.AsyncHandler(jsonrpc2.HandlerWithError(s.handle))).DisconnectNotify()
}

// enlist has the graph kept for as long as this process lives.
func (s *server) enlist() {
	self, err := proc.Self()
	store.Log("mcp", cmp.Or(err, client.Register(s.box.Root(), client.Agent{Process: self})))
}

func (s *server) handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	var params []byte
	if req.Params != nil {
		params = *req.Params
	}
	switch {
	case req.Notif, req.Method == "ping":
		return struct{}{}, nil
	case req.Method == "initialize":
		return s.greet(gjson.ParseBytes(params)), nil
	case req.Method == "tools/list":
		return map[string]any{"tools": s.list(ctx, conn)}, nil
	case req.Method == "tools/call" && s.box != nil:
		var call cgc.Call
		if err := json.Unmarshal(params, &call); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		return s.call(ctx, conn, call), nil
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "no method " + req.Method}
}

func (s *server) greet(hello gjson.Result) any {
	s.canAsk.Store(hello.Get("capabilities.elicitation").IsObject())
	return map[string]any{
		"protocolVersion": versions[max(0, slices.Index(versions, hello.Get("protocolVersion").Str))],
		"capabilities":    map[string]any{"tools": map[string]bool{"listChanged": true}},
		"serverInfo":      map[string]string{"name": "agent-hud", "version": binary.Version()},
	}
}

func (s *server) list(ctx context.Context, conn *jsonrpc2.Conn) []cgc.Tool {
	if s.box == nil {
		return []cgc.Tool{}
	}
	waiting, cancel := context.WithTimeout(ctx, listWait)
	defer cancel()
	list, err := s.box.List(waiting)
	if err != nil {
		s.awaiting.Do(func() { go s.announceTools(ctx, conn) })
	}
	return list
}

// announceTools tells the agent once cgc's server has run, and its tools are known.
func (s *server) announceTools(ctx context.Context, conn *jsonrpc2.Conn) {
	if watch.Until(ctx, client.ToolsDir(), client.KnowsTools) == nil {
		_ = conn.Notify(ctx, "notifications/tools/list_changed", struct{}{}) // It fails only if the agent has gone.
	}
}

func (s *server) call(ctx context.Context, conn *jsonrpc2.Conn, call cgc.Call) any {
	s.enlist() // The keeper may have lost its files.
	box := *s.box
	if s.canAsk.Load() {
		box.Confirm = func(ctx context.Context, question string) bool {
			var answer struct{ Action string }
			form := map[string]any{"message": question, "requestedSchema": map[string]any{"type": "object", "properties": struct{}{}}}
			return conn.Call(ctx, "elicitation/create", form, &answer) == nil && answer.Action == "accept"
		}
	}
	reply := box.Call(ctx, call)
	content := []map[string]string{{"type": "text", "text": reply.Text}}
	if reply.Caveat != "" {
		content = append(content, map[string]string{"type": "text", "text": reply.Caveat})
	}
	return map[string]any{"content": content, "isError": reply.Failed}
}
