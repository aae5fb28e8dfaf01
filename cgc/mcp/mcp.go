// Package mcp serves an agent's graph tools over the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/tools"
	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
)

// listTimeout is how long an agent's start waits for a newly installed cgc to list its tools.
const listTimeout = 4 * time.Second

// protocolVersions leaves out 2026-07-28. There a server may not ask the user during a call, and
// the SDK would refuse the initialize that some agents send after server/discover.
var protocolVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

type server struct {
	*sdk.Server
	tools tools.Set
	agent client.Agent
	// textOnly leaves out structured content.
	textOnly bool
}

// Serve offers set until in or ctx ends, and has the graph kept up to date meanwhile. textOnly is for
// an agent that would give its model an answer's JSON in place of the shorter text.
func Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser, set tools.Set, textOnly bool) error {
	self, err := proc.Self()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := server{newSDKServer(), set, client.Agent{Process: self}, textOnly}
	s.register()
	defer client.Unregister(set.Root(), s.agent)

	s.AddReceivingMiddleware(s.routeCalls(ctx))
	if !s.addTools(ctx) {
		go func() {
			if watch.Until(ctx, client.ToolsDir(), client.KnowsTools) == nil {
				s.addTools(ctx) // The SDK tells the agent that the list has changed.
			}
		}()
	}
	return run(ctx, s.Server, in, out)
}

// ServeEmpty offers no tools. It is for an agent that has another graph server, and would report
// an error if this one exited.
func ServeEmpty(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	return run(ctx, newSDKServer(), in, out)
}

func newSDKServer() *sdk.Server {
	return sdk.NewServer(&sdk.Implementation{Name: "agent-hud", Version: binary.Version()}, &sdk.ServerOptions{
		Capabilities:              &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{ListChanged: true}},
		SupportedProtocolVersions: protocolVersions,
	})
}

// run treats the end of ctx as a normal exit.
func run(ctx context.Context, server *sdk.Server, in io.ReadCloser, out io.WriteCloser) error {
	if err := server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: cancelFilter{out}}); ctx.Err() == nil {
		return err
	}
	return nil
}

func (s server) register() { store.Log("mcp", client.Register(s.tools.Root(), s.agent)) }

// addTools lists the tools that are known by now, and reports whether cgc's are among them.
func (s server) addTools(ctx context.Context) (complete bool) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	list, err := s.tools.List(ctx)
	for _, tool := range list {
		listed := &sdk.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema}
		if tool.Annotations["readOnlyHint"] {
			listed.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true}
		}
		s.AddTool(listed, s.call)
	}
	return err == nil
}

// routeCalls passes on calls of unlisted tools too, so that the model is told why a tool is missing
// and what to do instead. It cancels calls when serving ends, because the SDK waits for them.
func (s server) routeCalls(serving context.Context) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			call, isCall := req.(*sdk.CallToolRequest)
			if !isCall {
				return next(ctx, method, req)
			}
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			return s.call(ctx, call)
		}
	}
}

func (s server) call(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	call := cgc.Call{Name: req.Params.Name}
	if raw := req.Params.Arguments; len(raw) > 0 && json.Unmarshal(raw, &call.Arguments) != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "arguments must be a JSON object"}
	}
	s.register() // Again, in case the state directory was deleted.
	set := s.tools
	set.Confirm = confirmFunc(req.Session)
	reply := set.Call(ctx, call)
	if ctx.Err() != nil {
		return nil, errCancelled
	}
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: reply.Text}}, IsError: reply.Failed}
	if reply.Structured != nil && !s.textOnly {
		result.StructuredContent = reply.Structured
	}
	if reply.Caveat != "" {
		result.Content = append(result.Content, &sdk.TextContent{Text: reply.Caveat})
	}
	return result, nil
}

// confirmFunc asks the user with an empty form. It is nil for an agent that cannot show one.
func confirmFunc(session *sdk.ServerSession) func(context.Context, string) bool {
	if can := session.InitializeParams().Capabilities; can == nil || can.Elicitation == nil {
		return nil
	}
	return func(ctx context.Context, question string) bool {
		result, err := session.Elicit(ctx, &sdk.ElicitParams{
			Message:         question,
			RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
		})
		return err == nil && result.Action == "accept"
	}
}
