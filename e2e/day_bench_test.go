//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/e2e/workday"
	_ "agent-hud/internal/sqlite/engine"
)

const (
	dayAgents       = 20
	dayPanes        = 7 // They take most of the CPU.
	dayRepositories = 7
	dayTurnsPerHour = 13
	dayHour         = 15 * time.Second // or longer, if the machine cannot keep up
	dayStep         = 5 * time.Millisecond
	dayFaultEvery   = 250 * time.Millisecond
	// After these hours the monitor is only frozen, so that one process lives from before noon to the evening.
	dayMonitorKillHours = 2
)

// day is one machine with its agents, and all that they have done.
type day struct {
	b            *testing.B
	r            *rig.Rig
	hook         string // the installed hook program
	saboteur     *saboteur
	repositories []string
	agents       []*standIn
	sessions     []*workday.Live
	steadyPanes  []int

	mu     sync.Mutex
	counts map[string]int
	store  *sqlite3.Conn // OpenCode's
}

// BenchmarkDay plays a working day in fast time, an hour for each iteration, with agents of every host and random
// faults. What agent-hud holds must level off, and its figures must be right. E2E_SEED chooses another day.
func BenchmarkDay(b *testing.B) {
	seed, _ := strconv.ParseUint(os.Getenv("E2E_SEED"), 10, 64)
	d := newDay(b, seed)
	var samples []daySample
	for b.Loop() {
		d.playHour(len(samples))
		samples = append(samples, d.sample())
	}
	b.Logf("seed %d: %v", seed, d.counts)
	evening := samples[len(samples)-1]
	if noon := len(samples)/2 - 1; noon >= dayMonitorKillHours {
		d.wantLevel(samples[noon], evening)
	}
	for _, a := range d.agents {
		a.exit()
	}
	d.r.Eventually("every process to end", func() bool { return len(d.r.Processes()) == 0 })
	d.wantRightFigures()
	if stores, _ := filepath.Glob(filepath.Join(d.r.State, "sessions/*/changes")); len(stores) < len(d.sessions)/2 {
		b.Errorf("only %d of %d sessions have snapshots", len(stores), len(d.sessions))
	}
	if log, err := os.ReadFile(filepath.Join(d.r.State, "errors.log")); err == nil {
		b.Logf("errors.log ends:\n%s", log[max(0, len(log)-2000):])
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(evening.steadyPanes.rssMiB/float64(evening.steadyPanes.processes), "pane-MiB")
	b.ReportMetric(evening.monitor.rssMiB, "monitor-MiB")
	b.ReportMetric(evening.sessionKiB/float64(evening.turns), "KiB/turn")
}

func newDay(b *testing.B, seed uint64) *day {
	r := rig.New(b)
	r.Run("agent-hud", "install", "claude") // for the copies of the programs, which all hosts share
	d := &day{
		b: b, r: r, hook: filepath.Join(r.State, "bin/agent-hud-hook"), counts: map[string]int{},
		saboteur: &saboteur{Rand: rand.New(rand.NewPCG(seed, dayAgents)), t: b, r: r},
	}
	for i := range dayRepositories {
		d.repositories = append(d.repositories, filepath.Join(r.Home, fmt.Sprint("project", i)))
		r.Run("git", "clone", "-q", r.Workspace, d.repositories[i])
	}
	for i := range dayAgents {
		a := &standIn{
			Rand: rand.New(rand.NewPCG(seed, uint64(i))), day: d, host: workday.Hosts[i%len(workday.Hosts)],
			dir: d.repositories[i%dayRepositories], inTmux: i < dayPanes, steady: i < len(workday.Hosts),
		}
		d.agents = append(d.agents, a)
		a.launch()
		a.startSession()
		if a.steady {
			d.must(a.play(a.session.Turn())) // OpenCode gets its pane at the first prompt.
			a.terminal.Beside()
		}
		if i == len(workday.Hosts)-1 {
			r.Eventually("a pane for each steady agent", func() bool {
				d.steadyPanes = d.pids(isPane)
				return len(d.steadyPanes) == len(d.agents)
			})
		}
	}
	return d
}

func (d *day) playHour(hour int) {
	spared := d.steadyPanes
	if hour >= dayMonitorKillHours {
		spared = slices.Concat(spared, d.pids(isMonitor))
	}
	if hour > 0 {
		for _, dir := range d.repositories {
			d.r.Run("git", "-C", dir, "add", "-A")
			d.r.Run("git", "-C", dir, "commit", "-q", "-m", "Work")
		}
		for _, a := range d.agents {
			a.changeSession()
		}
	}
	ctx, stop := context.WithCancel(d.b.Context())
	var agents, faults sync.WaitGroup
	faults.Go(func() { d.sabotage(ctx, spared) })
	errs := make([]error, len(d.agents))
	for i, a := range d.agents {
		agents.Go(func() { errs[i] = a.workHour() })
	}
	agents.Wait()
	stop()
	faults.Wait()
	d.must(errors.Join(errs...))
	// A prompt brings the monitor back, if the hour's last fault killed it.
	d.r.Eventually("a monitor", func() bool {
		d.must(d.agents[0].play(d.agents[0].session.Turn()))
		return len(d.pids(isMonitor)) > 0
	})
}

// wantRightFigures compares the counts with what the agents did, and the costs with what a new state directory makes of their records.
func (d *day) wantRightFigures() {
	undisturbed := func(args ...string) gjson.Result {
		return gjson.Parse(d.r.Run("env", slices.Concat([]string{"AGENT_HUD_HOME=" + filepath.Join(d.r.Temp, "undisturbed"), "agent-hud"}, args, []string{"--json"})...))
	}
	row := func(report gjson.Result, key string) gjson.Result {
		return report.Get(fmt.Sprintf("rows.#(key==%q)", key))
	}
	compare := func(what string, got, want workday.Totals, gotUSD, wantUSD float64) {
		if got != want || wantUSD <= 0 || math.Abs(gotUSD-wantUSD) > 1e-6 {
			d.b.Errorf("%s:\n got %+v $%f\nwant %+v $%f", what, got, gotUSD, want, wantUSD)
		}
	}
	tokensByHost, bySession := map[string]workday.Totals{}, undisturbed("usage", "--by", "session")
	for _, s := range d.sessions {
		status := d.r.Status("--session", s.ID).Get("session")
		got := tokensOf(status)
		got.Prompts = int(status.Get("prompts").Int())
		for _, calls := range status.Get("tools.calls").Map() {
			got.Calls += int(calls.Int())
		}
		compare(s.Host+" session "+s.ID, got, s.Totals, status.Get("cost.usd").Num, row(bySession, s.ID).Get("usd").Num)
		if phase, running := status.Get("phase").Str, status.Get("tools.running").Int(); phase != "ended" || running != 0 {
			d.b.Errorf("%s session %s is %s, with %d calls running", s.Host, s.ID, phase, running)
		}
		sum := tokensByHost[s.Host]
		tokensByHost[s.Host] = workday.Totals{
			Input: sum.Input + s.Totals.Input, Output: sum.Output + s.Totals.Output,
			CacheRead: sum.CacheRead + s.Totals.CacheRead, CacheWrite: sum.CacheWrite + s.Totals.CacheWrite,
		}
	}
	got, want := hudJSON(d.r, "usage", "--by", "host"), undisturbed("usage", "--by", "host")
	for host, tokens := range tokensByHost {
		compare("usage of "+host, tokensOf(row(got, host)), tokens, row(got, host).Get("usd").Num, row(want, host).Get("usd").Num)
	}
}

func tokensOf(figures gjson.Result) workday.Totals {
	count := func(name string) int { return int(figures.Get("usage." + name).Int()) }
	return workday.Totals{Input: count("input"), Output: count("output"), CacheRead: count("cache_read"), CacheWrite: count("cache_write")}
}

func (d *day) pids(match func(rig.Process) bool) (pids []int) {
	for _, p := range d.r.Processes() {
		if match(p) {
			pids = append(pids, p.PID)
		}
	}
	return pids
}

func (d *day) note(what string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.counts[what]++
}

func (d *day) execSQL(path, statements string) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.store == nil {
		if d.store, err = sqlite3.Open(path); err != nil {
			return err
		}
		d.b.Cleanup(func() { _ = d.store.Close() })
		if err := d.store.Exec("PRAGMA busy_timeout = 30000; PRAGMA journal_mode = wal; PRAGMA synchronous = off"); err != nil {
			return err
		}
	}
	return d.store.Exec("BEGIN IMMEDIATE;" + statements + "COMMIT")
}

func (d *day) must(err error) {
	d.b.Helper()
	if err != nil {
		d.b.Fatal(err)
	}
}
