package keeper

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/cgc/client"

	"agent-hud/cgc"
	"agent-hud/cgc/cgctest"
	"agent-hud/internal/config"
)

// autoSyncing is a machine with the default settings and an agent on an indexed project.
func autoSyncing(t *testing.T) (machine, client.Agent) {
	t.Helper()
	m := newMachine(t)
	t.Setenv("CGC_FRESHNESS_AUTO_SYNC", "")
	t.Setenv("CGC_LIFECYCLE_SYNC_ON_START", "")
	agent, _ := m.register(false)
	m.index()
	return m, agent
}

func (m machine) query() (client.Result, error) {
	return m.Call(m.t.Context(), cgc.Call{Name: "find_code", Arguments: map[string]any{"repo_path": m.Root}})
}

func (m machine) graphHolds(text string) {
	m.t.Helper()
	m.await("a clean graph with "+text, func() bool {
		stored, _ := os.ReadFile(inHome(cgctest.Database))
		return strings.Contains(string(stored), text) && client.Recorded(m.Root).State == cgc.Clean
	})
}

func TestEditsAreSyncedWithoutLimitEvenDuringARun(t *testing.T) {
	m, _ := autoSyncing(t)
	m.write("stall", "")
	m.write("shop/a.py", "first")
	m.await("the run write", func() bool { return m.calls("written") == 2 })
	if got := m.shows(cgc.Syncing).Drift; len(got) != 1 {
		t.Errorf("drift during the run = %v", got)
	}
	m.write("shop/a.py", "second")
	m.must(os.Remove(inHome("stall")))
	m.graphHolds("second")
	for _, text := range []string{"third", "fourth"} {
		m.write("shop/b.py", text)
		m.graphHolds(text)
	}
	if full, servers := m.calls("full run"), m.calls("mcp"); full != 1 || servers != 1 {
		t.Errorf("%d full runs and %d servers", full, servers)
	}
}

func TestAProjectThatGoesAwayDuringARunIsSyncedWhenItIsBack(t *testing.T) {
	m, _ := autoSyncing(t)
	m.write("stall", "")
	m.write("shop/a.py", "first")
	m.await("the run write", func() bool { return m.calls("written") == 2 })
	m.must(os.Rename(m.Root, inHome("moved")))
	m.must(os.Remove(inHome("stall")))
	if gate := m.shows(cgc.Unknown); gate.Cause != "The project cannot be read" {
		t.Errorf("gate = %+v", gate)
	}
	m.write("shop/a.py", "second")
	client.TurnEnded(m.Root)
	if m.graphHolds("second"); m.calls("full run") != 1 {
		t.Errorf("%d full runs", m.calls("full run"))
	}
}

func TestAFileThatCGCPassesOverIsNotTriedForEver(t *testing.T) {
	m, _ := autoSyncing(t)
	m.write("shop/init.el", "")
	m.await("drift that stays", func() bool {
		gate := client.Recorded(m.Root)
		return gate.State == cgc.Drift && !gate.AutoSync
	})
	result, err := m.query()
	if m.must(err); result.Gate.State != cgc.Drift || m.calls("incremental run") != 1 {
		t.Errorf("%s after %d runs", result.Gate.State, m.calls("incremental run"))
	}
}

func TestFullReconcilesHaveABudgetForEachSession(t *testing.T) {
	m, agent := autoSyncing(t)
	t.Setenv("CGC_FRESHNESS_MAX_SYNCS_PER_SESSION", "1")
	m.must(client.Register(m.Root, agent))
	foreignIndex := func() cgc.State {
		m.await("a foreign run", func() bool {
			m.write("trouble", "crash") // This frees the database, but only until the keeper has started its server again.
			_, _ = m.query()
			m.must(os.Remove(inHome("trouble")))
			return exec.Command(inHome("cgc"), "update", m.Root).Run() == nil
		})
		var result client.Result
		m.await("an answer", func() (ok bool) {
			var err error
			result, err = m.query()
			return err == nil
		})
		return result.Gate.State
	}
	if first, second := foreignIndex(), foreignIndex(); first != cgc.Clean || second != cgc.Drift {
		t.Errorf("states = %s, %s", first, second)
	}
	agent.Session = "s2"
	m.must(client.Register(m.Root, agent))
	m.shows(cgc.Clean)
}

func TestAPlainServerIsNeverEmptiedUnasked(t *testing.T) {
	m := newMachine(t)
	t.Setenv("CGC_FRESHNESS_AUTO_SYNC", "1")
	m.write("plain", "")
	m.register(false)
	m.index()
	m.write("shop/a.py", "edit")
	if result, err := m.query(); err != nil || result.Gate.State != cgc.Drift || result.Gate.AutoSync || m.calls("update") > 0 {
		t.Errorf("got %+v, %v", result, err)
	}
	if gate, err := m.Sync(t.Context()); gate.State != cgc.Clean || m.calls("update") != 1 {
		t.Errorf("sync gave %s, %v", gate.State, err)
	}
}

func TestAnIndexIsCreatedUnaskedOnlyWithAutoCreate(t *testing.T) {
	m := newMachine(t)
	t.Setenv("CGC_FRESHNESS_AUTO_SYNC", "1")
	agent, _ := m.register(false)
	if _, err := m.query(); !errors.Is(err, cgc.ErrNoIndex) {
		t.Errorf("a query gave %v", err)
	}
	t.Setenv("CGC_LIFECYCLE_AUTO_CREATE", "1")
	agent.Session = "s2"
	m.must(client.Register(m.Root, agent))
	m.shows(cgc.Clean)
}

func TestAServerInTroubleCostsOneAnswer(t *testing.T) {
	for trouble, want := range map[string]string{"hang": "did not answer in time", "crash": "Segmentation fault", "babble": ""} {
		t.Run(trouble, func(t *testing.T) {
			m := newMachine(t)
			if trouble == "hang" {
				t.Setenv("CGC_TIMEOUT_MS", "1000")
			}
			m.register(false)
			m.index()
			m.write("trouble", trouble)
			if _, err := m.query(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			m.must(os.Remove(inHome("trouble")))
			if result, err := m.query(); result.Gate.State != cgc.Clean || !strings.Contains(result.Text, "pass") {
				t.Errorf("then got %+v, %v", result, err)
			}
		})
	}
}

func TestOurServerMakesWayForAnAgentsOwn(t *testing.T) {
	m, _ := autoSyncing(t)
	m.register(true)
	m.awaitFreeDatabase()
	m.serve()
	if _, err := m.query(); !errors.Is(err, cgc.ErrInService) {
		t.Errorf("got %v", err)
	}
}

func TestOutputIsMaskedSpilledAndSwept(t *testing.T) {
	m, agent := autoSyncing(t)
	result, err := m.RunCLI(t.Context(), cgc.Doctor())
	m.must(err)
	text := client.LimitOutput(result.Text, agent.Process, config.Default().Output)
	spills, _ := filepath.Glob(client.SpillDir("*/*"))
	if len(spills) != 1 || !strings.Contains(text, spills[0]) || len(text) > 17<<10 {
		t.Fatalf("spilled %v for %d bytes", spills, len(text))
	}
	if whole, _ := os.ReadFile(spills[0]); strings.Count(string(whole), "password=•••") != 1000 {
		t.Errorf("the spill begins %.50q", whole)
	}
	agent.Session = "s2"
	m.must(client.Register(m.Root, agent))
	m.await("the spill go", func() bool {
		_, err := os.Stat(spills[0])
		return err != nil
	})
}

func TestIdenticalCommandsInFlightAreOneRun(t *testing.T) {
	m, _ := autoSyncing(t)
	m.write("stall", "")
	s, err := client.Locate(m.Root)
	m.must(err)
	var replies []*json.Decoder
	for range 3 {
		path, _ := client.SocketPath()
		conn, err := net.Dial("unix", path)
		m.must(err)
		defer conn.Close()
		m.must(json.NewEncoder(conn).Encode(client.Request{Op: client.OpCLI, Target: s, Command: cgc.Doctor()}))
		replies = append(replies, json.NewDecoder(conn))
		m.must(replies[len(replies)-1].Decode(new(client.Reply))) // It has been taken up.
	}
	m.status()
	m.must(os.Remove(inHome("stall")))
	for _, from := range replies {
		var last client.Reply
		if m.must(from.Decode(&last)); !strings.Contains(last.Result.Text, "Checked") || m.calls("doctor") != 1 {
			t.Errorf("%d runs", m.calls("doctor"))
		}
	}
}
