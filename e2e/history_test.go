//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

func TestASessionOfARemovedWorktreeIsResumedInItsProject(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Model.On("start", rig.Say("Started."))
	r.Run("sh", "-c", "git worktree add -q ../side && (cd ../side && claude -p start) && agent-hud usage && git worktree remove --force ../side")
	resume := gjson.Parse(r.Run("agent-hud", "history", "--json")).Get("0.resume").Str
	r.Model.On("go on", rig.Say("Gone on."))
	r.Run("sh", "-c", "cd / && "+resume+" -p 'go on'")
	if sent := r.Model.RequestsFor("go on"); len(sent) != 1 || sent[0].Count("Started.") != 1 {
		t.Errorf("%s did not resume the session: %v", resume, sent)
	}
}

func TestHistoryWithNothingInstalled(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	ask := func(args ...string) gjson.Result { return gjson.Parse(r.Run("agent-hud", append(args, "--json")...)) }
	const want = `{"input":1007,"output":203,"cache_read":30005,"cache_write":401}`
	wantTotals := func(when string) {
		t.Helper()
		byHost := ask("usage", "--by", "host")
		for _, name := range []string{"claude", "pi"} {
			if row := byHost.Get(`rows.#(key=="` + name + `")`); row.Get("usage|@ugly").Raw != want || row.Get("usd").Num <= 0 {
				t.Errorf("%s, %s used %s; want %s", when, name, row, want)
			}
		}
	}

	for _, name := range []string{"claude", "pi"} {
		first, second := "start with "+name, "go on in "+name
		r.Model.On(first, rig.Say("Started.").Using(rig.Usage{Input: 1000, Output: 200, CacheRead: 30000, CacheWrite: 400}))
		r.Model.On(second, rig.Say("Gone on.").Using(rig.Usage{Input: 7, Output: 3, CacheRead: 5, CacheWrite: 1}))
		r.Run(name, "-p", first)

		past := ask("history", "start", name).Get("0")
		r.Run("sh", "-c", "cd / && "+past.Get("resume").Str+" -p '"+second+"'")
		if sent := r.Model.RequestsFor(second); len(sent) != 1 || sent[0].Count("Started.") != 1 {
			t.Errorf("%s did not resume the session: %v", past.Get("resume"), sent)
		}
		if s := ask("report", first).Get("session"); s.Get("usage|@ugly").Raw != want || s.Get("[prompts,phase,outcome]").Raw != `[2,"ended","done"]` {
			t.Errorf("the report of %s: %s", name, s)
		}
	}
	wantTotals("at first")

	for _, dir := range []string{filepath.Join(r.Home, ".claude/projects"), r.PiFile("sessions")} {
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
	}
	wantTotals("with no transcripts")
	if got := ask("history").Get("#.[deleted,resume]").Raw; got != "[[true,null],[true,null]]" {
		t.Errorf("deleted sessions are listed as %s", got)
	}
	if got := ask("report", "start with pi").Get("total.usage|@ugly").Raw; got != want {
		t.Errorf("the report of a deleted session has %s", got)
	}
}
