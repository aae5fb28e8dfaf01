package keeper

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/cgc/cgctest"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// TestMain also plays the keeper and cgc, so that tests meet real processes.
func TestMain(m *testing.M) {
	cgctest.RunTests(m, func() {
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
		_ = os.WriteFile(inHome("keeper.pid"), fmt.Append(nil, os.Getpid()), 0o600)
		_ = Serve(ctx)
		stop()
	})
}

func inHome(path string) string { return filepath.Join(os.Getenv("HOME"), path) }

// machine is a scratch home with a fake cgc and one project. It syncs only when asked.
type machine struct {
	client.Client
	t *testing.T
}

func newMachine(t *testing.T) machine {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	m := machine{client.Client{Root: filepath.Join(home, "shop"), Progress: func(string) {}}, t}
	m.must(err)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if name == "PATH" || name == "TMPDIR" {
			continue
		}
		t.Setenv(name, "") // to have it restored
		m.must(os.Unsetenv(name))
	}
	t.Setenv("HOME", home)
	t.Setenv(store.HomeEnv, inHome("state"))
	t.Setenv("CGC_EXECUTABLE", inHome("cgc"))
	t.Setenv("DEFAULT_DATABASE", "kuzudb")
	t.Setenv("CGC_FRESHNESS_AUTO_SYNC", "0")
	t.Setenv("CGC_LIFECYCLE_SYNC_ON_START", "0")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	self, err := os.Executable()
	m.must(err)
	m.must(os.Symlink(self, inHome("cgc")))
	m.write("shop/a.py", "pass\n")
	t.Cleanup(func() {
		_ = os.Remove(inHome("stall"))
		m.awaitNoKeeper()
	})
	return m
}

func (m machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) write(path, content string) {
	m.t.Helper()
	m.must(os.MkdirAll(filepath.Dir(inHome(path)), 0o700))
	m.must(os.WriteFile(inHome(path), []byte(content), 0o600))
}

// calls counts the lines of the fake's log that hold text.
func (m machine) calls(text string) int {
	log, _ := os.ReadFile(inHome("calls"))
	return strings.Count(string(log), text)
}

func (m machine) await(what string, cond func() bool) {
	m.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !cond(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.t.Fatalf("never saw %s; the record has %+v", what, client.Recorded(m.Root))
		}
	}
}

// shows waits for the record, which is all that a pane or a hook sees.
func (m machine) shows(state cgc.State) (gate cgc.Gate) {
	m.t.Helper()
	m.await(string(state), func() bool {
		gate = client.Recorded(m.Root)
		return gate.State == state
	})
	return gate
}

func (m machine) status() cgc.Gate {
	m.t.Helper()
	gate, err := m.Status(m.t.Context())
	m.must(err)
	return gate
}

func (m machine) index() {
	m.t.Helper()
	if gate, err := m.Index(m.t.Context()); err != nil || gate.State != cgc.Clean {
		m.t.Fatalf("indexing gave %+v, %v", gate, err)
	}
}

func (m machine) keeper() proc.ID {
	text, _ := os.ReadFile(inHome("keeper.pid"))
	pid, _ := strconv.Atoi(string(text))
	id, _ := proc.Of(pid)
	return id
}

func (m machine) awaitNoKeeper() {
	m.t.Helper()
	m.await("the keeper leave", func() bool {
		lock, err := os.Open(store.Path("graph", "keeper.lock"))
		if err != nil {
			return true
		}
		defer lock.Close()
		return !m.keeper().Alive() && syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil
	})
}

func (m machine) awaitFreeDatabase() {
	m.t.Helper()
	m.await("the database come free", func() bool { return !project.Resolve(m.Root, os.Environ()).Database.Use().Locked })
}

// start runs cmd until the test ends or stop is called.
func (m machine) start(cmd *exec.Cmd) (stop func()) {
	m.t.Helper()
	_, err := cmd.StdinPipe()
	m.must(err)
	m.must(cmd.Start())
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	m.t.Cleanup(stop)
	return stop
}

// register starts a process and registers it as an agent.
func (m machine) register(ownServer bool) (_ client.Agent, kill func()) {
	m.t.Helper()
	cmd := exec.Command("cat")
	kill = m.start(cmd)
	id, err := proc.Of(cmd.Process.Pid)
	m.must(err)
	agent := client.Agent{Process: id, Session: "s1", OwnServer: ownServer}
	m.must(client.Register(m.Root, agent))
	return agent, kill
}

// serve starts a cgc server, which takes the database.
func (m machine) serve() (stop func()) {
	m.t.Helper()
	m.awaitFreeDatabase()
	cmd := exec.Command(inHome("cgc"), "mcp")
	out, err := cmd.StdoutPipe()
	m.must(err)
	stop = m.start(cmd)
	first := make([]byte, 1)
	if _, _ = out.Read(first); first[0] != 'r' {
		m.t.Fatal("the server could not open the database")
	}
	return stop
}
