package keeper

import (
	"context"
	"errors"
	"os"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

// Client asks the keeper about one workspace and waits for the result. It
// starts the keeper if need be. What it has begun goes on when its context ends.
type Client struct {
	Root string
	// Progress, if set, is told what is happening before and during each step that takes long.
	Progress func(string)

	site site // if not the caller's own
}

// OnBehalf runs a command with the settings of the agent that works at root. A
// pane has only the multiplexer's.
func OnBehalf(root string, command func(Client, context.Context) (cgc.Gate, error)) error {
	if root == "" || workspace.TooBroad(root) {
		return cgc.ErrTooBroad
	}
	_, err := command(Client{Root: root, site: readRecord(root).Site}, context.Background())
	return err
}

// Result is an answer, with the state of the graph that gave it.
type Result struct {
	cgc.Answer
	Gate cgc.Gate `json:"gate"`
}

// Status is the gate, confirmed with cgc where that is needed and harmless.
func (c Client) Status(ctx context.Context) (cgc.Gate, error) {
	gate, err := c.gateAfter(ctx, opStatus)
	if errors.Is(err, cgc.ErrNotInstalled) {
		return cgc.ErrNotInstalled.Gate(c.Root), nil
	}
	return gate, err
}

// Index creates the workspace's index, if it has none.
func (c Client) Index(ctx context.Context) (cgc.Gate, error) { return c.gateAfter(ctx, opIndex) }

// Sync makes an existing index match the disk.
func (c Client) Sync(ctx context.Context) (cgc.Gate, error) { return c.gateAfter(ctx, opSync) }

// Rebuild drops the index and makes it anew. The person must have agreed.
func (c Client) Rebuild(ctx context.Context) (cgc.Gate, error) { return c.gateAfter(ctx, opRebuild) }

// Call uses one of cgc's tools. The caller has checked its paths and had any consent.
func (c Client) Call(ctx context.Context, call cgc.Call) (Result, error) {
	// cgc has its own limits. This one is for a keeper that has stopped in its tracks.
	limits := config.Load("").CGC
	ctx, cancel := context.WithTimeout(ctx, limits.VersionProbeTimeout+4*limits.Timeout+2*patience)
	defer cancel()
	result, err := c.send(ctx, request{Op: opCall, Call: call})
	if errors.Is(err, errCutShort) && cgc.IsQuery(call.Name) {
		return c.send(ctx, request{Op: opCall, Call: call})
	}
	return result, err
}

// RunCLI runs an errand, on the same terms as Call.
func (c Client) RunCLI(ctx context.Context, errand cgc.CLICommand) (Result, error) {
	return c.send(ctx, request{Op: opErrand, Errand: errand})
}

// Tools lists the tools of cgc's server, which it starts only for a cgc that is new to us.
func (c Client) Tools(ctx context.Context) ([]cgc.Tool, error) {
	s, err := locate(c.Root)
	if err != nil {
		return nil, err
	}
	path := toolsPath(s.Program)
	if tools, err := store.Load[[]cgc.Tool](path); err == nil {
		return tools, nil
	}
	if _, err := c.send(ctx, request{Op: opTools}); err != nil {
		return nil, err
	}
	return store.Load[[]cgc.Tool](path)
}

// KnowsTools reports that Tools would answer at once.
func KnowsTools() bool {
	s, _ := locate("")
	_, err := os.Stat(toolsPath(s.Program))
	return err == nil
}

// Holder is the process that has the workspace's database to itself, if any does.
func Holder(root string) proc.ID {
	s, _ := locate(root)
	holder, _ := proc.Of(s.setup().Database.Use().Holder)
	return holder
}

// Doctor is the gate, and then what cgc says of its own installation.
func (c Client) Doctor(ctx context.Context) (cgc.Answer, error) {
	gate, err := c.Status(ctx)
	if err != nil {
		return cgc.Answer{}, err
	}
	result, err := c.RunCLI(ctx, cgc.Doctor())
	broken := gate.State == cgc.Corrupt || gate.State == cgc.Unavailable || gate.State == cgc.Unknown
	return cgc.Answer{Text: Describe(gate) + "\n" + result.Text, Failed: result.Failed || broken}, err
}

func (c Client) gateAfter(ctx context.Context, what op) (cgc.Gate, error) {
	result, err := c.send(ctx, request{Op: what})
	return result.Gate, err
}

func (c Client) send(ctx context.Context, req request) (_ Result, err error) {
	if req.Site = c.site; req.Site.Program == "" {
		if req.Site, err = locate(c.Root); err != nil {
			return Result{}, err
		}
		req.Private = new(privateEnv())
	}
	for giveUp := time.Now().Add(redialFor); ; time.Sleep(redialEvery) {
		var last reply
		conn, err := dialOrStart()
		if err == nil {
			last, err = exchange(ctx, conn, req, c.Progress)
		}
		switch {
		case ctx.Err() != nil:
			return Result{}, ctx.Err()
		case errors.Is(err, errHandover) && time.Now().Before(giveUp):
		case err != nil:
			return Result{}, err
		case last.Fault != nil:
			return Result{}, *last.Fault
		default:
			return *last.Result, nil
		}
	}
}
