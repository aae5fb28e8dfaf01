// Package client is how hooks, panes and commands reach the keeper. The hook program links it, so it
// imports nothing that is slow to start.
package client

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/config"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

// Client asks the keeper about one workspace and waits for the result. It
// starts the keeper if need be. The end of a context cancels a query. Any other work goes on.
type Client struct {
	Root string
	// Progress, if set, is told what is happening before and during each step that takes long.
	Progress func(string)
	// Asked, if set, is when the question came that this client's queries answer. They then share
	// one scan of the workspace, where each would have its own.
	Asked time.Time

	target Target // if not the caller's own
}

// AsAgent runs a command with the settings of the agent that works at root. A
// pane has only the multiplexer's.
func AsAgent(root string, command func(Client, context.Context) (cgc.Gate, error)) error {
	if root == "" || workspace.TooBroad(root) {
		return cgc.ErrTooBroad
	}
	_, err := command(Client{Root: root, target: ReadRecord(root).Target}, context.Background())
	return err
}

// Status is the gate, confirmed with cgc where that is needed and harmless.
func (c Client) Status(ctx context.Context) (cgc.Gate, error) {
	gate, err := c.gateAfter(ctx, OpStatus)
	if errors.Is(err, cgc.ErrNotInstalled) {
		return cgc.ErrNotInstalled.Gate(c.Root), nil
	}
	return gate, err
}

// Index creates the workspace's index, if it has none.
func (c Client) Index(ctx context.Context) (cgc.Gate, error) { return c.gateAfter(ctx, OpIndex) }

// Sync makes an existing index match the disk.
func (c Client) Sync(ctx context.Context) (cgc.Gate, error) { return c.gateAfter(ctx, OpSync) }

// Rebuild drops the index and makes it anew. The person must have agreed.
func (c Client) Rebuild(ctx context.Context) (cgc.Gate, error) { return c.gateAfter(ctx, OpRebuild) }

// Call uses one of cgc's tools. The caller has checked its paths and had any consent.
func (c Client) Call(ctx context.Context, call cgc.Call) (Result, error) {
	return c.call(ctx, Request{Op: OpCall, Call: call})
}

// CallNow is Call for a query that has another way to an answer. If cgc's server has yet to start, or
// a sync takes more than a moment, it fails with cgc.ErrNotReady, and the Result has only the gate.
// The keeper then gets ready for the next query. Where no agent runs the server would not stay for
// that, so CallNow waits as Call does.
func (c Client) CallNow(ctx context.Context, call cgc.Call) (Result, error) {
	return c.call(ctx, Request{Op: OpCall, Call: call, NoWait: true})
}

func (c Client) call(ctx context.Context, req Request) (Result, error) {
	// cgc has its own limits. This one is for a keeper that is frozen.
	limits := config.Load("").CGC
	ctx, cancel := context.WithTimeout(ctx, limits.VersionProbeTimeout+4*limits.Timeout+2*SyncWaitTimeout)
	defer cancel()
	result, err := c.send(ctx, req)
	if errors.Is(err, errCutShort) && cgc.IsQuery(req.Call.Name) {
		return c.send(ctx, req)
	}
	return result, err
}

// RunCLI runs a command of cgc's, on the same terms as Call.
func (c Client) RunCLI(ctx context.Context, command cgc.CLICommand) (Result, error) {
	return c.send(ctx, Request{Op: OpCLI, Command: command})
}

// Tools lists the tools of cgc's server, which it starts only for a cgc that is new to us.
func (c Client) Tools(ctx context.Context) ([]cgc.Tool, error) {
	s, err := Locate(c.Root)
	if err != nil {
		return nil, err
	}
	path := ToolsPath(s)
	if tools, err := store.Load[[]cgc.Tool](path); err == nil {
		return tools, nil
	}
	if _, err := c.send(ctx, Request{Op: OpTools}); err != nil {
		return nil, err
	}
	return store.Load[[]cgc.Tool](path)
}

// KnowsTools reports that Tools would answer at once.
func KnowsTools() bool {
	s, _ := Locate("")
	_, err := os.Stat(ToolsPath(s))
	return err == nil
}

// Doctor is the gate, and then what cgc says of its own installation.
func (c Client) Doctor(ctx context.Context) (cgc.Answer, error) {
	gate, err := c.Status(ctx)
	if err != nil {
		return cgc.Answer{}, err
	}
	result, err := c.RunCLI(ctx, cgc.Doctor())
	broken := gate.State == cgc.Corrupt || gate.State == cgc.Unavailable || gate.State == cgc.Unknown
	return cgc.Answer{Text: cgc.Describe(gate) + "\n" + result.Text, Failed: result.Failed || broken}, err
}

func (c Client) gateAfter(ctx context.Context, what Op) (cgc.Gate, error) {
	result, err := c.send(ctx, Request{Op: what})
	return result.Gate, err
}

func (c Client) send(ctx context.Context, req Request) (_ Result, err error) {
	if req.Target = c.target; req.Target.Program == "" {
		if req.Target, err = Locate(c.Root); err != nil {
			return Result{}, err
		}
		req.Private = new(privateEnv())
	}
	for giveUp := time.Now().Add(redialFor); ; time.Sleep(redialEvery) {
		var last Reply
		conn, err := dialOrStart()
		if !c.Asked.IsZero() {
			req.Age = time.Since(c.Asked)
		}
		if err == nil {
			last, err = conn.exchange(ctx, req, c.Progress)
		}
		switch {
		case ctx.Err() != nil:
			return Result{}, ctx.Err()
		case errors.Is(err, ErrNoAnswer) && time.Now().Before(giveUp):
		case err != nil:
			return Result{}, err
		case last.Fault != nil:
			return *cmp.Or(last.Result, &Result{}), *last.Fault
		default:
			return *last.Result, nil
		}
	}
}

// LiveGate asks a running keeper for the gate of root. It reports false if none keeps that graph.
func LiveGate(root string) (cgc.Gate, bool) {
	conn, err := dial()
	if err != nil {
		return cgc.Gate{}, false
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookTimeout)
	defer cancel()
	last, _ := conn.exchange(ctx, Request{Op: OpLook, Target: Target{Root: root}}, nil)
	if last.Result == nil {
		return cgc.Gate{}, false
	}
	return last.Result.Gate, true
}
