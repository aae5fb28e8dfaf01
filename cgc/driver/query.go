package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"agent-hud/cgc"

	"github.com/sourcegraph/jsonrpc2"
)

// queryMethod is tools/call for a tool that only reads. Our Python program runs these side by side,
// and can cancel them.
const queryMethod = "agent_hud/query"

// cancelGrace is added to the query timeout to give the time that a cancelled query may take to stop.
// On FalkorDB it can go on for as long again as it has run.
const cancelGrace = 5 * time.Second

// query is request for a call that waits behind no other. At its deadline, or when ctx ends, it is
// cancelled, and the server goes on serving.
func (s *Server) query(ctx context.Context, call cgc.Call) (json.RawMessage, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	} else if s.disconnected() {
		return nil, cgc.ErrServerLost
	}
	id := jsonrpc2.ID{Str: fmt.Sprint("query-", s.queries.Add(1)), IsString: true}
	var result json.RawMessage
	sent, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		reply, err := s.conn.DispatchCall(context.Background(), queryMethod, call, jsonrpc2.PickID(id))
		if close(sent); err == nil {
			err = reply.Wait(context.Background(), &result)
		}
		ended <- err
	}()
	var why error
	select {
	case err := <-ended:
		if _, refused := errors.AsType[*jsonrpc2.Error](err); err != nil && !refused {
			return nil, s.crashed()
		}
		return result, err
	case <-ctx.Done():
		why = ctx.Err()
	case <-time.After(s.runner.Timeouts.Query):
		why = cgc.TimedOut(s.runner.Timeouts.Query)
	}
	go func() {
		<-sent
		_ = s.conn.Notify(context.Background(), "notifications/cancelled", map[string]any{"requestId": id}) // If it has gone, so has the query.
	}()
	go s.stopIfStuck(ended)
	return nil, why
}

// stopIfStuck stops the server if a cancelled query does not end, though never during a run.
func (s *Server) stopIfStuck(ended <-chan error) {
	for {
		select {
		case <-ended:
			return
		case <-time.After(s.runner.Timeouts.Query + cancelGrace):
			if !s.writing.Load() {
				s.Stop()
			}
		}
	}
}
