package keeper

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"agent-hud/cgc/client"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/cgc/cgctest"
	"agent-hud/internal/store"
)

func TestRecordFollowsTheGraphWithNoPaneOpen(t *testing.T) {
	m := newMachine(t)
	m.register(false)
	m.shows(cgc.Unindexed)
	if _, err := m.Sync(t.Context()); !errors.Is(err, cgc.ErrNoIndex) {
		t.Errorf("a sync with no index gave %v", err)
	}

	m.write("stall", "")
	var run sync.WaitGroup
	run.Go(func() { _, _ = m.Index(t.Context()) })
	m.shows(cgc.Indexing)
	if got := m.status().State; got != cgc.Indexing {
		t.Errorf("status during the run = %s", got)
	}
	m.must(os.Remove(inHome("stall")))
	run.Wait()
	m.shows(cgc.Clean)

	calls := m.calls("\n")
	m.write("shop/a.py", "edit\n")
	if got := m.shows(cgc.Drift).Drift; !slices.Equal(got, []cgc.FileDrift{{Path: "a.py", Change: cgc.Modified}}) {
		t.Errorf("drift = %v", got)
	}
	m.write("shop/a.py", "pass\n")
	m.shows(cgc.Clean)
	client.TurnEnded(m.Root)
	m.register(false)
	if m.status(); m.calls("\n") != calls {
		t.Error("cgc ran although its database had not changed")
	}
}

func TestCleanNeedsAFreshScanWithOrWithoutAKeeper(t *testing.T) {
	m := newMachine(t)
	m.index()
	m.awaitNoKeeper()
	calls := m.calls("\n")
	want := func(state cgc.State) {
		t.Helper()
		if got := project.Inspect(m.Root).State; got != state {
			t.Errorf("state = %s, want %s", got, state)
		}
	}
	want(cgc.Clean)
	m.write("shop/b.py", "")
	want(cgc.Drift)

	m.register(false)
	m.shows(cgc.Drift)
	m.must(os.Remove(inHome("shop/b.py")))
	want(cgc.Clean)
	m.must(os.Remove(inHome(cgctest.Database)))
	want(cgc.Unindexed)
	if m.calls("\n") != calls {
		t.Error("Inspect ran cgc")
	}
}

func TestSomeoneElsesIndexIsUnverifiedUntilASync(t *testing.T) {
	m := newMachine(t)
	m.index()
	m.awaitNoKeeper()
	m.register(false)
	m.shows(cgc.Clean)
	m.must(exec.Command(inHome("cgc"), "update", m.Root).Run())
	client.TurnEnded(m.Root)
	if !m.shows(cgc.Drift).Unverified {
		t.Error("an index that someone else made counts as verified")
	}

	var syncs sync.WaitGroup
	for range 3 {
		syncs.Go(func() {
			if gate, err := m.Sync(t.Context()); gate.State != cgc.Clean {
				t.Errorf("sync gave %s, %v", gate.State, err)
			}
		})
	}
	syncs.Wait()
	if got := m.calls("full run") - 2; got != 1 {
		t.Errorf("three syncs at once made %d runs", got)
	}
}

func TestInterruptedSyncIsNeverClean(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(sig.String(), func(t *testing.T) {
			m := newMachine(t)
			m.index()
			m.write("shop/a.py", "edit\n")
			m.write("stall", "")
			failed := make(chan error)
			go func() {
				_, err := m.Sync(t.Context())
				failed <- err
			}()
			m.await("the run write", func() bool { return m.calls("written") == 2 })
			m.must(m.keeper().Signal(sig))
			if <-failed == nil {
				t.Error("the sync claimed success")
			}
			m.must(os.Remove(inHome("stall")))
			m.write("shop/a.py", "pass\n")
			m.await("the database come free", func() bool { return project.Inspect(m.Root).State == cgc.Drift })
			if gate := m.status(); !gate.Unverified || gate.Cause != "Indexing did not finish" {
				t.Errorf("gate = %+v", gate)
			}
		})
	}
}

func TestAgentsOwnServerKeepsAKnownGraphInService(t *testing.T) {
	m := newMachine(t)
	m.index()
	m.write("shop/a.py", "edit\n")
	agent, _ := m.register(true)
	m.shows(cgc.Drift)
	stopServer := m.serve()
	calls := m.calls("\n")

	if _, err := m.Sync(t.Context()); !errors.Is(err, cgc.ErrInService) {
		t.Errorf("sync gave %v", err)
	}
	m.write("shop/a.py", "pass\n")
	if got := m.status().State; got != cgc.Clean || m.calls("\n") != calls {
		t.Errorf("state = %s after %d calls of cgc", got, m.calls("\n")-calls)
	}
	client.Unregister(m.Root, agent)
	stopServer()
}

func TestAnAnswerStandsInForAProbeUntilTheDatabaseIsFree(t *testing.T) {
	m := newMachine(t)
	_, killOwner := m.register(true)
	m.register(false)
	stopServer := m.serve()
	m.shows(cgc.Busy)
	client.GraphAnswered(m.Root)
	if !m.shows(cgc.Drift).Unverified || m.calls("probe") > 0 {
		t.Error("want an unverified graph and no probe")
	}
	stopServer()
	killOwner()
	m.shows(cgc.Unindexed)
}

func TestAStrangersLockIsBusyUntilItGoes(t *testing.T) {
	m := newMachine(t)
	m.index()
	stopServer := m.serve()
	calls := m.calls("\n")
	m.register(false)
	if m.shows(cgc.Busy); m.calls("\n") != calls {
		t.Error("cgc ran into a lock that was plain to see")
	}
	stopServer()
	m.shows(cgc.Clean)
}

func TestAFaultIsNotRetriedOnEveryTurn(t *testing.T) {
	m := newMachine(t)
	m.write("fail", "boom password=hunter22 \x1b]0;title\a")
	agent, _ := m.register(false)
	m.await("the fault", func() bool { return client.Recorded(m.Root).Cause != "" })
	if gate := client.Recorded(m.Root); gate.State != cgc.Unknown || gate.Detail != "boom password=••• " {
		t.Errorf("gate = %#v", gate)
	}
	for range 3 {
		m.must(client.Register(m.Root, agent))
		client.TurnEnded(m.Root)
		project.Inspect(m.Root)
	}
	if got := m.calls("mcp"); got != 1 {
		t.Errorf("%d probes", got)
	}

	m.must(os.Remove(inHome("fail")))
	agent.Session = "s2"
	m.must(client.Register(m.Root, agent))
	m.shows(cgc.Unindexed)
	if got := m.calls("--version"); got != 1 {
		t.Errorf("asked for the version %d times", got)
	}
}

func TestProjectsInOneDatabaseDoNotSetEachOtherOff(t *testing.T) {
	shop := newMachine(t)
	blog := shop
	blog.Root = inHome("blog")
	blog.write("blog/a.py", "")
	shop.register(false)
	blog.register(false)
	shop.index()
	blog.index()
	shop.status()
	calls := shop.calls("\n")
	if blog.status().State != cgc.Clean || shop.status().State != cgc.Clean || shop.calls("\n") != calls {
		t.Errorf("%d more calls of cgc", shop.calls("\n")-calls)
	}
}

func TestKeeperLivesAsLongAsAnyAgent(t *testing.T) {
	m := newMachine(t)
	t.Setenv(store.HomeEnv, inHome(strings.Repeat("too long for a socket ", 6)))
	leaving, _ := m.register(false)
	_, kill := m.register(false)
	m.index()

	m.must(m.keeper().Signal(syscall.SIGKILL))
	m.awaitNoKeeper()
	m.must(client.Register(m.Root, leaving))
	client.Unregister(m.Root, leaving)
	m.write("shop/b.py", "")
	m.shows(cgc.Drift)

	kill()
	m.awaitNoKeeper()
}

func TestNothingStartsWhereThereCanBeNoGraph(t *testing.T) {
	m := newMachine(t)
	home := m
	home.Root = os.Getenv("HOME")
	home.register(false)
	m.must(os.Remove(inHome("cgc")))
	m.register(false)
	for _, gate := range []cgc.Gate{client.Recorded(home.Root), project.Inspect(home.Root), client.Recorded(m.Root), project.Inspect(m.Root), m.status()} {
		if gate.State != cgc.Unavailable {
			t.Errorf("gate = %+v", gate)
		}
	}
	if _, err := os.Stat(store.Path("graph", "keeper.lock")); err == nil {
		t.Error("a keeper was started")
	}
}

func TestSecretsReachCGCButNotTheDisk(t *testing.T) {
	m := newMachine(t)
	other := m
	other.Root = inHome("other")
	other.register(false) // The keeper starts without the password.
	other.shows(cgc.Unindexed)
	m.awaitFreeDatabase() // Our probes hold no lock.

	t.Setenv("NEO4J_PASSWORD", "hunter22")
	m.register(false)
	m.await("cgc get the password", func() bool { return m.calls("mcphunter22") > 0 })
	m.shows(cgc.Unindexed)
	m.must(filepath.WalkDir(store.Path(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "hunter22") {
			t.Errorf("%s holds the password", path)
		}
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	}))
}

func TestCgcsOwnHomeIsNotAProjectsIndex(t *testing.T) {
	m := newMachine(t)
	m.write(".codegraphcontext/config.yaml", "mode: global\n")
	m.write("other/b.py", "pass\n")
	machine{client.Client{Root: inHome("other")}, t}.index()
	if gate := m.status(); gate.State != cgc.Unindexed {
		t.Errorf("got %+v", gate)
	}
}

func TestALockThatOnlyCgcReportsIsWaitedOut(t *testing.T) {
	m := newMachine(t)
	m.index()
	m.awaitNoKeeper()
	m.write(cgctest.Database, "{}")
	m.write("fail", "Could not set lock on file")
	m.register(false)
	m.shows(cgc.Busy)
	m.must(os.Remove(inHome("fail")))
	m.shows(cgc.Unindexed)
	if starts := m.calls("mcp"); starts > 4 {
		t.Errorf("cgc was started %d times", starts)
	}
}
