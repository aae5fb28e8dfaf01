package hud

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/sys/unix"

	"agent-hud/feed"
	"agent-hud/hud/diff"
	"agent-hud/session"
)

const (
	manyFiles = 50_000
	// slowestListed is how many inputs BenchmarkKeys lists without -v.
	slowestListed = 8
)

// largestSnapshot has 200 subagents, 50,000 changed files, 50 other agents, and texts as long as the reducer keeps.
func largestSnapshot() feed.Snapshot {
	long := func(i int) string {
		return fmt.Sprint(i, strings.Repeat(" réécrire le module 認証 and its tests", 6))
	}
	snap := withChanges()
	s, changes := &snap.Session, &session.Changes{Exact: true}
	s.Prompt, s.Agents, s.Todos, s.Turns, s.Tools.Recent = long(0), nil, nil, nil, nil
	for i := range 200 {
		id := fmt.Sprint("id", i)
		s.Agents = append(s.Agents, session.Agent{ID: id, Type: "Explore", Task: long(i), Tool: "Bash", Tokens: 9000, Status: session.AgentRunning, Started: ago(9)})
		s.Tools.Recent = append(s.Tools.Recent, session.Call{ID: id, Agent: id, Name: "Bash", Text: long(i), Outcome: session.Running, Started: ago(9)})
		s.Todos = append(s.Todos, session.Todo{ID: id, Text: long(i), Status: session.TodoPending})
	}
	for i := range 300 {
		s.Turns = append(s.Turns, session.TurnRecord{N: i + 1, Prompt: long(i), Began: ago(9), Turn: session.Turn{Outcome: session.Done, Reply: long(i)}})
	}
	for i := range manyFiles {
		path := fmt.Sprintf("packages/p%d/src/file%d.ts", i/100, i)
		changes.Files = append(changes.Files, session.ChangedFile{Path: path, Change: session.FileModified, Added: new(1), Removed: new(1)})
		if i%50 == 0 {
			changes.Callers = append(changes.Callers, session.Caller{Symbol: "total", Path: "main.ts", Line: i, DefinedIn: path})
		}
	}
	snap.TurnChanges, snap.SessionChanges, snap.Others = changes, changes, nil
	for i := range 50 {
		other := *s
		other.ID, other.Name, other.Reason = fmt.Sprint("other", i), long(i), long(i)
		other.Phase, other.Attention = session.Waiting, session.AttentionWaiting
		snap.Others = append(snap.Others, other)
	}
	return snap
}

// patchOf changes one line in each file.
func patchOf(files []session.ChangedFile) (patch []byte) {
	for _, f := range files {
		patch = fmt.Appendf(patch, "diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1 +1 @@\n-const total = price * 3;\n+const total = price * rate;\n", f.Path)
	}
	return patch
}

// timings holds the milliseconds of CPU that each input took to make its frame. The thread's own clock leaves out
// whatever else the machine is doing.
type timings map[string][]float64

func (t timings) add(name string, m tea.Model, msg tea.Msg) {
	var began, ended unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &began)
	m.Update(msg)
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &ended)
	t[name] = append(t[name], float64(ended.Nano()-began.Nano())/float64(time.Millisecond))
}

func (t timings) report(b *testing.B) {
	at := func(percent int, times []float64) float64 {
		return slices.Sorted(slices.Values(times))[len(times)*percent/100]
	}
	names := slices.SortedFunc(maps.Keys(t), func(x, y string) int { return cmp.Compare(at(50, t[y]), at(50, t[x])) })
	for i, name := range names {
		if i < slowestListed || testing.Verbose() {
			b.Logf("%6.2f ms  %s", at(50, t[name]), name)
		}
	}
	all := slices.Concat(slices.Collect(maps.Values(t))...)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(at(50, all), "median-ms")
	b.ReportMetric(at(99, all), "p99-ms")
}

// inputs are the named keys, the mouse and a resize.
func inputs(keys ...string) map[string]tea.Msg {
	all := map[string]tea.Msg{
		"resize": tea.WindowSizeMsg{Width: 200, Height: 70},
		"click":  tea.MouseClickMsg{X: 5, Y: 20, Button: tea.MouseLeft},
		"wheel":  tea.MouseWheelMsg{X: 5, Y: 20, Button: tea.MouseWheelDown},
	}
	for _, name := range keys {
		all[name] = tea.KeyPressMsg{Text: name} // A key is matched by its text, if it has one.
	}
	return all
}

// BenchmarkKeys times every input in every view of the largest session, and lists the slowest. The renderer then waits
// for up to a frame, so an input has one frame, 16 ms, if it is to show within two.
func BenchmarkKeys(b *testing.B) {
	snap := largestSnapshot()
	b.Run("pane", func(b *testing.B) { timePane(b, snap) })
	// This part of opening a diff runs beside the pane, which says meanwhile that it is reading.
	b.Run("parse", func(b *testing.B) {
		patch := patchOf(snap.TurnChanges.Files)
		for b.Loop() {
			if _, err := diff.Parse(patch); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("inbox", func(b *testing.B) { timeInbox(b, snap.Others) })
}

func timePane(b *testing.B, snap feed.Snapshot) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	content, err := diff.Parse(patchOf(snap.TurnChanges.Files))
	if err != nil {
		b.Fatal(err)
	}
	start := newSteppedPane(60)
	start.Snapshot = snap
	views := map[string]func(*model){
		"overview": func(*model) {},
		"wide":     func(m *model) { m.width = 160 },
		"strip":    func(m *model) { m.width, m.height = 160, 2 },
		"help":     func(m *model) { m.help = true },
		"diff":     func(m *model) { m.diff = &diffView{content: content, top: len(content.Lines) / 2} },
	}
	for _, sec := range append(start.sections(), start.layoutSection(), start.turnsSection()) {
		views[sec.title] = func(m *model) { m.cursor = cursor{title: sec.title}.moveTo(sec, sec.size-2) }
	}
	keys := []string{"1"}
	for _, a := range actions() {
		keys = append(keys, a.Keys()[:min(len(a.Keys()), 1)]...)
	}
	// A file drops out of the list, so a cursor has to find its row again.
	next := snap
	next.TurnChanges = &session.Changes{Files: snap.TurnChanges.Files[1:], Callers: snap.TurnChanges.Callers}
	messages, times := inputs(keys...), timings{}
	messages["event"] = snapshotMsg(next)
	for b.Loop() {
		for view, open := range views {
			for name, msg := range messages {
				p := newSteppedPane(60)
				p.Snapshot = snap
				open(p.model)
				p.redraw()
				times.add(view+": "+name, p.model, msg)
			}
		}
	}
	times.report(b)
}

func timeInbox(b *testing.B, sessions []session.Summary) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	messages, times := inputs("j", "k", "g", "G", "pgdown", "pgup", "enter", "esc", "/", "x", "1"), timings{}
	messages["event"] = sessionsMsg(sessions)
	messages["screen"] = screenMsg{sessions[0].ID, slices.Repeat([]string{sessions[0].Name}, 200)}
	for b.Loop() {
		for view, keys := range map[string]string{"list": "", "filter": "/mod"} {
			for name, msg := range messages {
				d := openInbox(160, 60, sessions)
				d.press([]rune(keys)...)
				times.add(view+": "+name, d.inboxModel, msg)
			}
		}
	}
	times.report(b)
}
