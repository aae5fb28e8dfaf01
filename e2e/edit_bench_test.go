//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// peerEvery is how often an edit is timed in codegraph too. That spreads its samples over all the files, and over
// the whole run, in which the files grow and the machine's speed drifts.
const peerEvery = 9

// editedFiles are edited in turn. They range from small to large, and from imported everywhere to nowhere.
var editedFiles = []string{
	"django/utils/text.py",
	"django/db/models/query.py",
	"django/contrib/admin/views/main.py",
	"django/http/request.py",
	"django/core/management/commands/check.py",
}

// BenchmarkEdits measures what edits to Django cost, on FalkorDB Lite and on Kuzu, beside `codegraph sync` on a copy.
//
// The first edit comes as a session starts, with no process of ours running, and a query comes right after it.
// The other edits find the server warm. Their CPU time is the mean over the keeper and the server, so it includes
// work that these put off. The growth is from the end of the first edit to the most that the server held after any other.
func BenchmarkEdits(b *testing.B) {
	for _, kind := range []string{"falkor", "locking"} {
		b.Run(kind, func(b *testing.B) { measureEdits(b, kind) })
	}
}

func measureEdits(b *testing.B, kind string) {
	r, peer := corpusRig(b, kind, "django"), corpusRig(b, kind, "django")
	r.Timeout = 2 * time.Minute
	index := secondsOf(func() { indexCorpus(b, r) })
	peerIndex := secondsOf(func() { peer.Run("codegraph", "init") })
	awaitNoGraphProcess(r)

	states, session := r.GateStates(), &longSession{b: b, r: r}
	session.keep()
	var query float64
	var answer string
	var queryErr error
	answered := make(chan struct{})
	first := secondsOf(func() {
		addCaller(r, 0)
		go func() {
			defer close(answered)
			query = secondsOf(func() { answer, queryErr = r.Try("agent-hud", "cgc", "analyze", "callers", "added_0", "--json") })
		}()
		states.WaitFor("syncing", "clean")
	})
	<-answered
	if got := gjson.Parse(answer); queryErr != nil || got.Get("total").Int() != 1 || got.Get("state").Str != "clean" && got.Get("notes.#").Int() == 0 {
		b.Errorf("the query during the first edit lacks its caller or its caveat: %v\n%s", queryErr, answer)
	}
	addCaller(peer, 0)
	peerFirst := secondsOf(func() { peer.Run("codegraph", "sync") })

	time.Sleep(settleTime)
	cpuBefore, memoryBefore := graphUsage(r)
	var seconds []float64
	var peerCPU, peerEdits float64
	peak := memoryBefore
	for b.Loop() {
		session.keep()
		n := len(seconds) + 1
		seconds = append(seconds, secondsOf(func() {
			addCaller(r, n)
			states.WaitFor("syncing", "clean")
		}))
		_, memory := graphUsage(r)
		peak = max(peak, memory)
		timed := n%peerEvery == 1
		if timed {
			peer.Run("codegraph", "sync") // for the edits in between
		}
		if addCaller(peer, n); timed {
			peerCPU, peerEdits = peerCPU+measure(b, peer.Command("codegraph", "sync"), nil).cpuMS/1000, peerEdits+1
			wantText(b, peer.Run("codegraph", "callers", fmt.Sprint("added_", n)), fmt.Sprint("uses_added_", n))
		}
	}
	time.Sleep(settleTime)
	cpuAfter, _ := graphUsage(r)

	// An answer about callers would find these by its search, with or without the graph.
	count := `MATCH (:Function)-[:CALLS]->(f:Function) WHERE f.name STARTS WITH 'added_' RETURN count(f) AS calls`
	if got := session.call("execute_cypher_query", rig.Input{"cypher_query": count}); int(gjson.Get(got, "results.0.calls").Int()) != 1+len(seconds) {
		b.Errorf("want %d new calls in the graph, got %s", 1+len(seconds), got)
	}

	ours, theirs := (cpuAfter-cpuBefore).Seconds()/float64(len(seconds)), peerCPU/peerEdits
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(index, "index-s")
	b.ReportMetric(peerIndex, "codegraph-index-s")
	b.ReportMetric(first, "first-edit-s")
	b.ReportMetric(peerFirst, "codegraph-first-edit-s")
	b.ReportMetric(query, "query-meanwhile-s")
	b.ReportMetric(median(seconds), "edit-s")
	b.ReportMetric(ours, "edit-cpu-s")
	b.ReportMetric(theirs, "codegraph-edit-cpu-s")
	b.ReportMetric(ours/theirs, "cpu/codegraph")
	b.ReportMetric(memoryBefore, "server-MiB")
	b.ReportMetric(peak-memoryBefore, "growth-MiB")
}

// addCaller makes the nth edit: a new function, and another that calls it.
func addCaller(r *rig.Rig, n int) {
	path := editedFiles[n%len(editedFiles)]
	r.Write(path, r.Read(path)+fmt.Sprintf("\n\ndef added_%[1]d():\n    pass\n\n\ndef uses_added_%[1]d():\n    added_%[1]d()\n", n))
}

// graphUsage is the CPU time that the keeper and the server have used so far, and the memory that the server holds.
// FalkorDB Lite's Redis counts as part of the server.
func graphUsage(r *rig.Rig) (cpu time.Duration, serverMiB float64) {
	for _, p := range r.Processes() {
		server := strings.HasPrefix(filepath.Base(p.Args[0]), "python") || strings.Contains(p.Args[0], "redis-server")
		if server || slices.Contains(p.Args, "keeper") {
			cpu += r.CPUTime(p.PID)
		}
		if server {
			serverMiB += r.MemoryMiB(p.PID, "VmRSS")
		}
	}
	return cpu, serverMiB
}

// longSession keeps the server running. The rig ends a client after some minutes, so a new one takes over before that.
type longSession struct {
	client
	b     *testing.B
	r     *rig.Rig
	since time.Time
}

func (s *longSession) keep() {
	if time.Since(s.since) > time.Minute {
		s.client, s.since = connect(s.b, s.r), time.Now()
	}
}

func secondsOf(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}
