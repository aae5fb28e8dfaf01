package keeper

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/internal/proc"
)

func (m machine) findCode() cgc.Call {
	return cgc.Call{Name: "find_code", Arguments: map[string]any{"repo_path": m.Root}}
}

// awaitAnswer asks without waiting until the graph is ready, and checks that it then holds text.
func (m machine) awaitAnswer(text string) {
	m.t.Helper()
	m.await("an answer", func() bool {
		result, err := m.CallNow(m.t.Context(), m.findCode())
		if !errors.Is(err, cgc.ErrNotReady) && (err != nil || result.Gate.State != cgc.Clean || !strings.Contains(result.Text, text)) {
			m.t.Fatalf("got %+v, %v", result, err)
		}
		return err == nil
	})
}

func TestAQueryThatWillNotWaitStartsTheServerForTheNext(t *testing.T) {
	m := newMachine(t)
	m.index()
	m.awaitNoKeeper()
	if _, err := m.CallNow(t.Context(), m.findCode()); err != nil {
		t.Errorf("with no agent there is no next time, yet it gave %v", err)
	}
	m.awaitNoKeeper()
	m.register(false)
	starts := m.calls("mcp")
	if result, err := m.CallNow(t.Context(), m.findCode()); !errors.Is(err, cgc.ErrNotReady) || result.Gate.State != cgc.Clean {
		t.Fatalf("a cold server gave %+v, %v", result, err)
	}
	m.await("the server start", func() bool { return m.calls("mcp") > starts })
	m.awaitAnswer("pass")
}

func TestAProjectWithNoIndexIsNotSaidToBeGettingReady(t *testing.T) {
	m := newMachine(t)
	m.register(false)
	if _, err := m.CallNow(t.Context(), m.findCode()); !errors.Is(err, cgc.ErrNoIndex) {
		t.Errorf("got %v", err)
	}
}

func TestAQueryThatWillNotWaitIsNotHeldByASync(t *testing.T) {
	m := newMachine(t)
	t.Setenv("CGC_FRESHNESS_AUTO_SYNC", "1")
	m.register(false)
	m.index()
	m.write("stall", "")
	m.write("shop/a.py", "edited")
	if result, err := m.CallNow(t.Context(), m.findCode()); !errors.Is(err, cgc.ErrNotReady) || len(result.Gate.Drift) != 1 {
		t.Fatalf("during a sync it gave %+v, %v", result, err)
	}
	m.must(os.Remove(inHome("stall")))
	m.awaitAnswer("edited")
}

func TestAQueryWhoseCallerLeftIsDropped(t *testing.T) {
	s := newScene()
	waiting, asked, sync := s.ask(client.OpCall, 1), s.ask(client.OpCall, 1), s.ask(client.OpSync, 1)
	ctx, cancel := context.WithCancel(t.Context())
	asked.stage, asked.cancel = working, cancel
	s.callerLeft(caller{})
	if !errors.Is(waiting.err, context.Canceled) || ctx.Err() == nil || sync.stage != queued {
		t.Errorf("the waiting query has %v, the running one %v, and the sync is at stage %d", waiting.err, ctx.Err(), sync.stage)
	}
}

func TestAnAgentWithoutCGCChangesNothingForTheOthers(t *testing.T) {
	m := newMachine(t)
	m.register(false)
	m.index()
	t.Setenv("CGC_EXECUTABLE", "no-such-cgc")
	self, err := proc.Self()
	m.must(err)
	m.must(client.Register(m.Root, client.Agent{Process: self, Session: "s2"}))
	if gate := client.Recorded(m.Root); gate.State != cgc.Clean || !gate.Watched {
		t.Errorf("the others read %+v", gate)
	}
	if gate := client.ForCaller(m.Root); !gate.Disabled() {
		t.Errorf("the agent without cgc reads %+v", gate)
	}
}
