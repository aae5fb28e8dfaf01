package keeper

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
)

// keepAsking has several clients ask for the gate until stop is called.
func (m machine) keepAsking() (stop func()) {
	done := make(chan struct{})
	var clients sync.WaitGroup
	for _, ask := range []func(){
		func() { _, _ = m.Status(m.t.Context()) },
		func() { client.LiveGate(m.Root) },
		func() { client.TurnEnded(m.Root); client.LiveGate(m.Root) },
	} {
		clients.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
					ask()
				}
			}
		})
	}
	return sync.OnceFunc(func() {
		close(done)
		clients.Wait()
	})
}

// The fake cgc copies the records at each step of a run, which is what a crash at that step would leave.
func TestRecordsAreNeverCleanDuringARun(t *testing.T) {
	const runs = 40
	m := newMachine(t)
	m.register(false)
	m.index()
	m.write("spy", project.Resolve(m.Root, os.Environ()).SavedPath()+"\n"+client.RecordPath(m.Root))
	stop := m.keepAsking()
	defer stop()
	for i := range runs {
		m.write("shop/a.py", fmt.Sprint("edit ", i))
		if gate, err := m.Sync(t.Context()); err != nil || gate.State != cgc.Clean {
			t.Fatalf("sync gave %s, %v", gate.State, err)
		}
	}
	stop()
	copies, err := os.ReadFile(inHome("spied"))
	m.must(err)
	if steps := strings.Count(string(copies), "\n"); steps < 3*runs {
		t.Fatalf("only %d steps were seen", steps)
	}
	for step := range strings.Lines(string(copies)) {
		if !strings.Contains(step, `"standing":"incomplete"`) || !strings.Contains(step, `"state":"syncing"`) {
			t.Fatalf("during a run the records were %s", step)
		}
	}
}

func TestAKilledRunLeavesNoCleanRecord(t *testing.T) {
	m := newMachine(t)
	_, killAgent := m.register(false)
	m.index()
	m.write("stall", "")
	var rebuild sync.WaitGroup
	rebuild.Go(func() { _, _ = m.Rebuild(t.Context()) }) // No file has changed, so only the records can tell.
	m.await("the run write", func() bool { return m.calls("written") == 2 })
	m.status()
	m.must(m.keeper().Signal(syscall.SIGKILL))
	rebuild.Wait()
	killAgent()
	m.must(os.Remove(inHome("stall")))
	m.awaitFreeDatabase()
	// A dying process closes its socket before it is seen to be gone.
	m.await("the keeper gone", func() bool { return !client.Recorded(m.Root).Watched })

	if recorded := client.Recorded(m.Root); recorded.State != cgc.Rebuilding {
		t.Errorf("the record has %+v", recorded)
	}
	for _, gate := range []cgc.Gate{project.Inspect(m.Root), m.status()} {
		if gate.State != cgc.Drift || !gate.Unverified {
			t.Errorf("gate = %+v", gate)
		}
	}
}
