package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/price"
)

func TestTheSumsFollowSpendingTheDateAndALeavingSession(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", store.HomeEnv} {
		t.Setenv(name, home)
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	self, _ := proc.Self()
	rec := registry.Record{
		ID: "s1", Host: "claude", Dir: home, Root: home, Process: self, Env: map[string]string{"HOME": home},
		Transcript: filepath.Join(home, ".claude/projects/p/s1.jsonl"),
	}
	check(registry.Register(rec))
	check(os.MkdirAll(filepath.Dir(rec.Transcript), store.DirMode))
	c := spendCounter{prices: price.Load(), unread: map[string]bool{}, complete: true, scannedAt: time.Now()}
	var transcript []byte
	usage, requests := session.Usage{Output: 1000}, 0
	reply := func(model string, at time.Time) {
		requests++
		transcript = fmt.Appendf(transcript, `{"type":"assistant","sessionId":"s1","cwd":%q,"uuid":"u%[2]d","timestamp":%q,`+
			`"message":{"id":"m%[2]d","model":%[4]q,"usage":{"output_tokens":1000}}}`+"\n", home, requests, at.Format(time.RFC3339), model)
		check(os.WriteFile(rec.Transcript, transcript, store.FileMode))
	}
	const model = "claude-opus-5-6"
	each := *c.prices.Cost(price.Request{Model: model, Usage: usage})
	want := func(when string, priced session.Money) {
		t.Helper()
		for _, got := range []session.Amount{c.record.Today, c.record.Week, c.record.Projects[home]} {
			if got.USD == nil || *got.USD != priced.USD() || fmt.Sprint(got.Unpriced) != "[local]" {
				t.Fatalf("%s: %+v, want $%v without local", when, c.record.Spent, priced.USD())
			}
		}
	}

	reply(model, time.Now().AddDate(0, 0, -8))
	reply(model, time.Now())
	reply("local", time.Now())
	c.onSessions([]session.Summary{{ID: rec.ID, Cwd: home, Usage: usage}})
	c.count(t.Context())
	want("at first", each)

	c.record.Spent = session.Spent{DayEnds: time.Now().Add(-time.Hour)}
	c.count(t.Context())
	want("after sleeping through midnight", each)

	reply(model, time.Now())
	c.leave(t.Context())
	check(os.Remove(rec.Transcript))
	var err error
	c.record.Spent, err = addUp(c.prices, []session.Summary{{Cwd: home}}, time.Now())
	check(err)
	want("after the host has deleted it", 2*each)
}
