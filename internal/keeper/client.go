package keeper

import (
	"context"
	"errors"
	"time"

	"agent-hud/cgc"
)

// Client asks the keeper about one workspace and waits for the result. It
// starts the keeper if need be.
type Client struct {
	Root string
	// Note is told what is happening before each step that takes long.
	Note func(string)
}

// Status is the gate, confirmed with cgc where that is needed and harmless.
func (c Client) Status(ctx context.Context) (cgc.Gate, error) {
	gate, _, err := c.call(ctx, request{Op: opStatus})
	if errors.Is(err, cgc.ErrNotInstalled) {
		return cgc.ErrNotInstalled.Gate(c.Root), nil
	}
	return gate, err
}

// Index creates the workspace's index, if it has none.
func (c Client) Index(ctx context.Context) (cgc.Gate, error) {
	gate, _, err := c.call(ctx, request{Op: opIndex})
	return gate, err
}

// Sync makes an existing index match the disk.
func (c Client) Sync(ctx context.Context) (cgc.Gate, error) {
	gate, _, err := c.call(ctx, request{Op: opSync})
	return gate, err
}

// Analyze is cgc's answer to `cgc analyze args` as if typed in dir, with the
// state of the graph that gave it.
func (c Client) Analyze(ctx context.Context, dir string, args []string) (cgc.Gate, string, error) {
	return c.call(ctx, request{Op: opAnalyze, Dir: dir, Args: args})
}

func (c Client) call(ctx context.Context, req request) (_ cgc.Gate, _ string, err error) {
	if req.Site, err = locate(c.Root); err != nil {
		return cgc.Gate{}, "", err
	}
	req.Private = privateEnv()
	for giveUp := time.Now().Add(redialFor); ; time.Sleep(redialEvery) {
		var last reply
		conn, err := dialOrStart()
		if err == nil {
			last, err = exchange(ctx, conn, req, c.Note)
		}
		switch {
		case ctx.Err() != nil:
			return cgc.Gate{}, "", ctx.Err()
		case errors.Is(err, errHandover) && time.Now().Before(giveUp):
		case err != nil:
			return cgc.Gate{}, "", err
		case last.Fault != nil:
			return cgc.Gate{}, "", *last.Fault
		default:
			return *last.Gate, last.Text, nil
		}
	}
}
