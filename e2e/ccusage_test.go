//go:build e2e

package e2e

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/e2e/workday"
	"agent-hud/host"
	"agent-hud/session"
)

// tokensByDay reads the rows of `usage --json`.
func tokensByDay(report string) map[string]session.Usage {
	days := map[string]session.Usage{}
	for _, row := range host.FieldsOf([]byte(report)).Objects("rows") {
		days[row.Text("key")] = row.Object("usage").Usage("input", "output", "cache_read", "cache_write")
	}
	return days
}

// ccusageByDay reads the rows of `ccusage daily --json`.
func ccusageByDay(report string) map[string]session.Usage {
	days := map[string]session.Usage{}
	for _, row := range host.FieldsOf([]byte(report)).Objects("daily") {
		days[row.Text("date")+row.Text("period")] = row.Usage("inputTokens", "outputTokens", "cacheReadTokens", "cacheCreationTokens")
	}
	return days
}

func wantSameDays(t testing.TB, ours, theirs map[string]session.Usage) {
	t.Helper()
	days := maps.Clone(ours)
	maps.Copy(days, theirs)
	if len(days) == 0 {
		t.Error("no day has any tokens")
	}
	for day := range days {
		if ours[day] != theirs[day] {
			t.Errorf("on %s we count %+v, and ccusage %+v", day, ours[day], theirs[day])
		}
	}
}

// ccusageErrors is what ccusage counts too much, or too little.
var ccusageErrors = map[string]session.Usage{
	// It counts again the reply that a fork copied.
	"pi/lifecycle":        {Input: 1000, Output: 50, CacheRead: 200, CacheWrite: 100},
	"pi/lifecycle-0.85.1": {Input: 1000, Output: 50, CacheRead: 200, CacheWrite: 100},
	// It leaves out the requests of a compaction, which pi's own total has.
	"pi/compaction":        {Input: -2000, Output: -100, CacheRead: -400, CacheWrite: -200},
	"pi/compaction-0.85.1": {Input: -2000, Output: -100, CacheRead: -400, CacheWrite: -200},
	// It goes by the split of cache writes, which this version fills with zeros if the server sends none.
	"claude/claude-2.1.240": {CacheWrite: -3568},
}

// addRequestIDs gives each reply the id that Anthropic's API sends and the scripted model does not.
// Without one, ccusage counts a reply once for each of its lines.
func addRequestIDs(t *testing.T, r *rig.Rig, dir string) {
	if err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		var text strings.Builder
		for line := range strings.Lines(r.Read(path)) {
			if id := gjson.Get(line, "message.id"); id.Exists() {
				line = `{"requestId":` + id.Raw + "," + line[1:]
			}
			text.WriteString(line)
		}
		r.Write(path, text.String())
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func TestRecordingsHaveTheTokensThatCcusageCounts(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for pattern, agent := range map[string]string{"host/claude/testdata/*": "claude", "feed/testdata/claude-*": "claude", "host/pi/testdata/*": "pi"} {
		recordings, _ := filepath.Glob(rig.Source(pattern))
		if len(recordings) == 0 {
			t.Fatal("found no recordings in", pattern)
		}
		for _, recording := range recordings {
			name := agent + "/" + filepath.Base(recording)
			t.Run(name, func(t *testing.T) {
				home := t.TempDir()
				dir := filepath.Join(home, map[string]string{"claude": ".claude/projects", "pi": ".pi/agent/sessions"}[agent], "shop")
				if err := os.CopyFS(dir, os.DirFS(recording)); err != nil {
					t.Fatal(err)
				}
				// ccusage does not read the file of Claude Code's requests outside the conversation.
				r.Run("find", dir, "(", "-name", "hooks.jsonl", "-o", "-name", "statusline.jsonl", "-o", "-name", "calls.jsonl.record", ")", "-delete")
				ours := tokensByDay(r.Run("env", "HOME="+home, "TZ=UTC", "agent-hud", "usage", "--json"))
				addRequestIDs(t, r, dir)
				theirs := ccusageByDay(r.Run("env", "HOME="+home, "TZ=UTC", ccusage(), agent, "daily", "--json", "--offline"))
				for day := range theirs { // Those with an error lie within one day.
					theirs[day] = theirs[day].Minus(ccusageErrors[name])
				}
				wantSameDays(t, ours, theirs)
			})
		}
	}
}

func TestAYearHasTheTokensThatCcusageCounts(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Setenv("TZ", "America/New_York")
	compare := func() {
		t.Helper()
		wantSameDays(t, tokensByDay(r.Run("agent-hud", "usage", "--json")), ccusageByDay(r.Run(ccusage(), "claude", "daily", "--json", "--offline")))
	}
	account := workday.Account{Dir: r.Home + "/.claude", Start: time.Date(2025, 1, 1, 3, 0, 0, 0, time.UTC), Days: 365, Write: (*workday.Session).WriteShortTurns}
	sessions, err := account.Fill(100, megabyte)
	// Two sessions run for days on end, through each change of the clocks.
	for i, start := range []time.Time{time.Date(2025, 3, 8, 0, 0, 0, 0, time.UTC), time.Date(2025, 11, 1, 0, 0, 0, 0, time.UTC)} {
		s := account.NewSession(1000+i, start)
		s.Step = 7 * time.Minute
		err = errors.Join(err, account.Grow(s, 400_000))
	}
	if err != nil {
		t.Fatal(err)
	}
	compare()

	other := workday.Account{Dir: r.Home + "/.config/claude", Write: account.Write}
	for i, s := range sessions {
		text, later := r.Read(account.Path(s)), s.At.Add(50*time.Hour)
		switch i % 4 {
		case 0: // A fork, whose parent goes on too.
			fork := account.NewSession(2000+i, later)
			r.Write(account.Path(fork), strings.ReplaceAll(text, s.ID, fork.ID))
			err = errors.Join(err, account.Grow(fork, 5000), account.Grow(s, 5000))
		case 1: // A resume.
			s.At = later
			err = errors.Join(err, account.Grow(s, 5000))
		case 2: // A copy in another account, which is resumed there.
			r.Write(other.Path(s), text)
			s.At = later
			err = errors.Join(err, other.Grow(s, 5000))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	compare()
	r.Run("rm", "-r", indexDir(r))
	compare()
}
