// Package keepertest gives a test a scratch project with a real keeper and cgctest's cgc.
package keepertest

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"agent-hud/cgc"
	"agent-hud/cgc/cgctest"
	"agent-hud/cgc/client"
	"agent-hud/cgc/keeper"
	"agent-hud/internal/store"
)

// Main is the body of TestMain. The test binary is also started as the keeper and as cgc.
func Main(m *testing.M) {
	cgctest.RunTests(m, func() { store.Log("keeper", keeper.Serve(context.Background())) })
}

// Project is Home/shop, with one file, a.py. It is not indexed, and syncs only when asked.
type Project struct {
	Home, Root string

	t *testing.T
}

// NewProject replaces the whole environment for the rest of the test. PATH holds only cgc.
func NewProject(t *testing.T) Project {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	p := Project{home, filepath.Join(home, "shop"), t}
	p.Must(err)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		t.Setenv(name, "") // Restores it after the test.
		p.Must(os.Unsetenv(name))
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", p.Path("bin"))
	t.Setenv(store.HomeEnv, p.Path("state"))
	t.Setenv("DEFAULT_DATABASE", "kuzudb")
	t.Setenv("CGC_FRESHNESS_AUTO_SYNC", "0")
	t.Setenv("CGC_LIFECYCLE_SYNC_ON_START", "0")
	t.Setenv("GORACE", "atexit_sleep_ms=0")

	self, err := os.Executable()
	p.Must(err)
	p.Must(os.Mkdir(p.Path("bin"), 0o700))
	p.Must(os.Symlink(self, p.Path("bin/cgc")))
	p.Write("shop/a.py", "pass\n")
	lock := flock.New(store.Path("graph", "keeper.lock"))
	t.Cleanup(func() { p.waitForKeeperExit(lock) })
	return p
}

func (p Project) waitForKeeperExit(lock *flock.Flock) {
	_ = os.Remove(p.Path("stall"))
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	defer lock.Close()
	// Any other error means that no keeper ever ran.
	if _, _ = lock.TryRLockContext(ctx, 5*time.Millisecond); ctx.Err() != nil {
		p.t.Error("the keeper did not exit")
	}
}

// Path resolves a path relative to Home.
func (p Project) Path(path string) string { return filepath.Join(p.Home, path) }

// Write creates an executable file below Home.
func (p Project) Write(path, content string) {
	p.t.Helper()
	p.Must(os.MkdirAll(filepath.Dir(p.Path(path)), 0o700))
	p.Must(os.WriteFile(p.Path(path), []byte(content), 0o700))
}

// Index leaves the graph clean.
func (p Project) Index() {
	p.t.Helper()
	if gate, err := (client.Client{Root: p.Root}).Index(p.t.Context()); err != nil || gate.State != cgc.Clean {
		p.t.Fatalf("indexing gave %+v, %v", gate, err)
	}
}

// Must ends the test on an error.
func (p Project) Must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
