package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/keepertest"
	"agent-hud/cgc/mcp"
	"agent-hud/cgc/tools"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// TestMain also plays `agent-hud mcp`, which exits at once if ~/no-mcp exists.
func TestMain(m *testing.M) {
	if len(os.Args) != 2 || os.Args[1] != "mcp" {
		keepertest.Main(m)
	} else if _, err := os.Stat(filepath.Join(os.Getenv("HOME"), "no-mcp")); err != nil {
		dir, _ := os.Getwd()
		store.Log("mcp", mcp.Serve(context.Background(), os.Stdin, os.Stdout, tools.For(proc.ID{}, dir), false))
	}
}

// wantReport runs a check and compares what it prints, line by line. A wanted line may be cut
// short, and has single spaces between its columns.
func wantReport(t *testing.T, c checker, check func(checker), want ...string) {
	t.Helper()
	var out strings.Builder
	c.report = func(f finding) { printFinding(&out, f) }
	check(c)
	got := strings.Split(strings.TrimSpace(out.String()), "\n")
	matches := len(got) == len(want)
	for i := 0; matches && i < len(want); i++ {
		matches = strings.HasPrefix(strings.Join(strings.Fields(got[i]), " "), want[i])
	}
	if !matches {
		t.Errorf("got:\n%swant:\n%s", &out, strings.Join(want, "\n"))
	}
}

func TestRunCountsOnlyFailures(t *testing.T) {
	p := keepertest.NewProject(t)
	store.Log("hook", os.ErrPermission)
	var out strings.Builder
	err := Run(t.Context(), &out, p.Root)
	if fmt.Sprint(err) != "2 of the checks failed" {
		t.Errorf("with no agent and no tmux, got %v:\n%s", err, &out)
	}
	for _, want := range []string{"FAIL  agent     found no claude", "\n                → install one\n", "0.6.13 on kuzudb", "--    graph", "ok    mcp", "--    errors"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func TestOtherProgramsTextIsCleaned(t *testing.T) {
	var out strings.Builder
	printFinding(&out, finding{subject: "graph", result: graphFailed, cause: "one\x1b[2J\ntwo", fix: "password=hunter22"})
	if got := out.String(); strings.Contains(got, "\x1b") || strings.Contains(got, "hunter22") || !strings.HasPrefix(got, "FAIL  graph     one\n                two\n") {
		t.Errorf("got %q", got)
	}
}

func TestBadSettingAndStateDirectory(t *testing.T) {
	p := keepertest.NewProject(t)
	c := checker{root: p.Root}
	wantReport(t, c, func(c checker) { c.checkConfig(); c.checkFIFO(t.Context()) }, "ok config", "ok fifo events pass through /")

	t.Setenv("CGC_TIMEOUT_MS", "soon")
	t.Setenv(store.HomeEnv, p.Path("shop/a.py/state"))
	wantReport(t, c, func(c checker) { c.checkAll(t.Context()) },
		"FAIL config CGC_TIMEOUT_MS", "→ correct it", "FAIL fifo journal: open ", "fifo: not a directory", "→ set "+store.HomeEnv)
}

// fakeHost has only the methods that doctor calls.
type fakeHost struct {
	host.Host
	host.Installer
	name         string
	installation host.Installation
	servers      []host.Server
}

func (h fakeHost) Name() string                             { return h.name }
func (h fakeHost) Check() host.Installation                 { return h.installation }
func (h fakeHost) MCPServers(registry.Record) []host.Server { return h.servers }

type hostWithStatusLine struct {
	fakeHost
	host.StatusLineDecoder
}

func TestAgents(t *testing.T) {
	p := keepertest.NewProject(t)
	self, err := proc.Self()
	p.Must(err)
	agent := func(name string, in host.Installation) fakeHost {
		in.Kind = "plugin"
		return fakeHost{name: name, installation: in}
	}
	want := func(wantWired bool, hosts []host.Host, lines ...string) {
		t.Helper()
		wantReport(t, checker{hosts: hosts}, func(c checker) {
			if c.checkAgents(t.Context()) != wantWired {
				t.Errorf("%s: wired = %t", lines[0], !wantWired)
			}
		}, lines...)
	}
	bare, problem := agent("a", host.Installation{}), host.Problem{Cause: "it is off", Fix: "turn it on"}
	running := agent("b", host.Installation{Installed: true, Running: []proc.ID{self}})

	want(false, []host.Host{bare}, "FAIL a the plugin is not installed", "→ agent-hud install a, or start it with: agent-hud run a")
	want(false, []host.Host{agent("a", host.Installation{PendingReview: "trust it"})}, "FAIL a the plugin awaits your review", "→ trust it")
	want(false, []host.Host{hostWithStatusLine{fakeHost: agent("a", host.Installation{Problems: []host.Problem{problem}})}}, "FAIL a it is off", "→ turn it on")
	want(true, []host.Host{bare, running},
		"-- a the plugin is not installed", "→", "-- b the plugin is installed",
		fmt.Sprint("FAIL b no hook has come from process ", self.PID), "→ restart", "-- b no hook has arrived yet", "→ start b")

	began := time.Date(2026, 5, 4, 3, 2, 1, 0, time.Local)
	p.Must(registry.Register(registry.Record{ID: "s", Host: "b", Process: self, Since: began}))
	want(true, []host.Host{running}, "-- b the plugin is installed", "-- b no hook has arrived yet", "→ start b")
	journalAt(t, "s", began)
	want(true, []host.Host{hostWithStatusLine{fakeHost: running}},
		"ok b the plugin is installed", "ok b the status line is tapped", "ok b hooks arrive; the last event came 2026-05-04 03:02:01")
	want(true, []host.Host{agent("a", host.Installation{StatusLineProblem: problem})}, "-- a the plugin is not installed", "→", "-- a it is off", "→ turn it on")

	if _, _, fix := describe(finding{subject: "a", result: notInstalled, required: true}); fix != "agent-hud install a" {
		t.Errorf("where run needs the installation, the fix is %q", fix)
	}
}

func TestBinary(t *testing.T) {
	p := keepertest.NewProject(t)
	wantReport(t, checker{}, func(c checker) { c.checkBinary(t.Context(), false) }, "ok binary")
	check := func(c checker) { c.checkBinary(t.Context(), true) }
	wantReport(t, checker{}, check, "FAIL binary the copy that agents call does not run", "→ agent-hud install")

	p.Write("state/bin/agent-hud", "#!/bin/sh\necho agent-hud version 0.0.1\n")
	wantReport(t, checker{}, check, "FAIL binary agents call 0.0.1, and this is", "→ agent-hud install")
	current := "#!/bin/sh\necho 'version " + binary.Version() + "'\n"
	p.Write("state/bin/agent-hud", current)
	wantReport(t, checker{}, check, "FAIL binary the copy that agents call does not run", "→ agent-hud install")

	if err := binary.Refresh(); err != nil {
		t.Fatal(err)
	}
	wantReport(t, checker{}, check, "-- binary "+binary.Version()+"; hooks run the full agent-hud, which is slower", "→ put agent-hud-hook")
	_ = os.Remove(binary.HookPath())
	p.Write("state/bin/agent-hud-hook", current)
	wantReport(t, checker{}, check, "ok binary "+binary.Version()+", also for the agents")
}

func TestTerminal(t *testing.T) {
	p := keepertest.NewProject(t)
	check := func(c checker) { c.checkTerminal(t.Context()) }
	wantReport(t, checker{}, check, "FAIL terminal this one cannot be split, and there is no tmux", "→ install tmux")

	p.Write("bin/tmux", "#!/bin/sh\necho no server running >&2; exit 1\n")
	wantReport(t, checker{}, check, "-- terminal this one cannot be split", "→ agent-hud run opens tmux")

	t.Setenv("KITTY_WINDOW_ID", "1")
	wantReport(t, checker{}, check, "FAIL terminal kitty takes no commands", "→ put `allow_remote_control")

	t.Setenv("TMUX", p.Path("tmux")+",1,0")
	t.Setenv("TMUX_PANE", "%0")
	wantReport(t, checker{}, check, "FAIL terminal tmux: exit status 1: no server running", "→ put tmux on PATH")

	p.Write("bin/tmux", "#!/bin/sh\n")
	wantReport(t, checker{}, check, "ok terminal tmux answers")
}

func TestCGC(t *testing.T) {
	p := keepertest.NewProject(t)
	want := func(root string, wantWorks bool, lines ...string) {
		t.Helper()
		wantReport(t, checker{root: root}, func(c checker) {
			if c.checkGraph(t.Context()) != wantWorks {
				t.Errorf("%s: works = %t", lines[0], !wantWorks)
			}
		}, lines...)
	}
	want(p.Home, false, "-- cgc No graph for ~ or /", "→ start in a project")

	holder := exec.Command("cgc", "mcp", "start")
	in, _ := holder.StdinPipe()
	out, _ := holder.StdoutPipe()
	p.Must(holder.Start())
	_, _ = out.Read(make([]byte, 1)) // It has the lock once it prints.
	want(p.Root, false, fmt.Sprintf("-- cgc the database is held by process %d (cgc mcp start)", holder.Process.Pid),
		"FAIL graph Another cgc holds the database", "→ wait for it")
	p.Must(in.Close())
	p.Must(holder.Wait())

	t.Setenv("PATH", p.Path("empty"))
	want(p.Root, false, "-- cgc cgc is not installed", "→ pipx install")
	t.Setenv("CGC_EXECUTABLE", p.Path("typo"))
	want(p.Root, false, "FAIL cgc "+p.Path("typo")+" is not a program", "→ correct cgc.executable")
}

func TestGraphStates(t *testing.T) {
	for _, c := range []struct {
		gate cgc.Gate
		want []string
	}{
		{cgc.Gate{State: cgc.Clean}, []string{"ok graph clean"}},
		{cgc.Gate{State: cgc.Indexing}, []string{"ok graph indexing"}},
		{cgc.Gate{State: cgc.Drift, AutoSync: true}, []string{"ok graph drift"}},
		{cgc.Gate{State: cgc.Drift, Cause: "Sync is off", Next: "sync"}, []string{"-- graph Sync is off", "→ sync"}},
		{cgc.ErrNoIndex.Gate(""), []string{"-- graph This project is not indexed", "→ agent-hud cgc index"}},
		{cgc.Gate{State: cgc.Corrupt, Cause: "Damaged", Next: cgc.SeeStatus, Detail: "Move it"}, []string{"FAIL graph Damaged", "→ Move it"}},
		{cgc.Gate{State: cgc.Unknown}, []string{"FAIL graph The graph has not been checked", "→ " + cgc.SeeStatus}},
	} {
		wantReport(t, checker{}, func(k checker) { k.report(graphFinding(c.gate)) }, c.want...)
	}
}

func TestMCP(t *testing.T) {
	p := keepertest.NewProject(t)
	check := func(c checker) { c.checkMCP(t.Context()) }
	agent := fakeHost{name: "a", servers: []host.Server{
		{Command: []string{"cgc", "mcp", "start"}, Remove: "a mcp remove cgc"},
		{Command: []string{"notes"}},
	}}
	wantReport(t, checker{root: p.Root, hosts: []host.Host{agent}}, check,
		"ok mcp agent-hud mcp offers 6 tools", "-- mcp a starts its own cgc server", "→ a mcp remove cgc")

	p.Write("no-mcp", "")
	wantReport(t, checker{root: p.Root}, check, "FAIL mcp agent-hud mcp does not answer", "→ agent-hud cgc doctor")
}
