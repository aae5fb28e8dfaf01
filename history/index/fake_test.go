package index

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/price"
)

const (
	accountEnv = "FAKE_ACCOUNT"
	model      = "claude-sonnet-4-5"
)

var (
	start  = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	prices *price.Table
	opened atomic.Int64 // transcripts
)

// fakeHost keeps each session's events in a file of the directory that accountEnv names.
type fakeHost struct{ host.Host }

func fakeHosts() []host.Host { return []host.Host{fakeHost{}} }

func (fakeHost) Name() string                           { return "fake" }
func (fakeHost) ResumeCommand(registry.Record) []string { return nil }

func (fakeHost) Accounts(env map[string]string) []host.Account {
	if env == nil {
		env = host.PickEnv(accountEnv)
	}
	return []host.Account{env}
}

func (fakeHost) PastSessions(a host.Account) (found []host.PastSession, err error) {
	entries, err := os.ReadDir(a[accountEnv])
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		rec := registry.Record{ID: entry.Name(), Host: "fake", Transcript: filepath.Join(a[accountEnv], entry.Name()), Env: a}
		found = append(found, host.PastSession{Record: rec, Stamp: digest(fmt.Sprint(info.Size(), info.ModTime()))})
	}
	return found, err
}

func (fakeHost) NewHistorySource(rec registry.Record, _ *price.Table) host.Source {
	opened.Add(1)
	return &fakeSource{fifo.Tail{Path: rec.Transcript}}
}

type fakeSource struct{ tail fifo.Tail }

// line adds what an Event's JSON leaves out.
type line struct {
	Event   session.Event
	Copied  bool            `json:",omitempty"`
	Billing session.Billing `json:",omitzero"`
}

func (s *fakeSource) Paths() []string { return nil }
func (s *fakeSource) Progress() any   { return &s.tail.Position }

func (s *fakeSource) Read(emit func(session.Event)) (bool, error) {
	return s.tail.Read(host.ReadBudget, func(raw []byte) {
		var l line
		if json.Unmarshal(raw, &l) == nil {
			l.Event.Copied, l.Event.Billing = l.Copied, l.Billing
			emit(l.Event)
		}
	})
}

// scratch gives a test its own home and account, and returns the account's directory.
func scratch(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{store.HomeEnv, "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, filepath.Join(home, name))
	}
	t.Setenv(accountEnv, filepath.Join(home, "account"))
	prices = price.Load()
	return os.Getenv(accountEnv)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func record(t *testing.T, dir, id string, events ...session.Event) {
	t.Helper()
	var text strings.Builder
	for _, e := range events {
		must(t, json.NewEncoder(&text).Encode(line{e, e.Copied, e.Billing}))
	}
	must(t, os.MkdirAll(dir, 0o700))
	file, err := os.OpenFile(filepath.Join(dir, id), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	must(t, err)
	_, err = file.WriteString(text.String())
	must(t, err)
	must(t, file.Close())
}

func reply(id string, after time.Duration, output int) session.Event {
	return session.Event{Kind: session.Replied, ID: id, At: start.Add(after), Model: model, Usage: session.Usage{Output: output}}
}

func said(kind session.Kind, after time.Duration, text string) session.Event {
	return session.Event{Kind: kind, At: start.Add(after), Text: text}
}

// update returns where a damaged index was moved to, if one was.
func update(t *testing.T) string {
	t.Helper()
	problems, err := Update(context.Background(), Options{Hosts: fakeHosts(), Prices: prices})
	must(t, err)
	equal(t, "problems", problems, nil)
	return TakeDamageNotice()
}

// outputs is the output tokens of each session.
func outputs(t *testing.T) map[string]int {
	t.Helper()
	sums := map[string]int{}
	must(t, Tallies(Query{Prices: prices, WithOwners: true}, func(tally Tally) { sums[tally.Owner.ID] += tally.Usage.Output }))
	return sums
}

// fill records sessions of several days, and returns their outputs.
func fill(t *testing.T, dir string, sessions, requests int) map[string]int {
	t.Helper()
	want := map[string]int{}
	for s := range sessions {
		id, from := fmt.Sprint("s", s), time.Duration(s)*5*time.Hour
		events := []session.Event{said(session.Prompted, from, "prompt of "+id+".")}
		for r := range requests {
			events = append(events, reply(fmt.Sprint(id, "-", r), from+time.Duration(r)*time.Minute, r+1))
			want[id] += r + 1
		}
		record(t, dir, id, events...)
	}
	return want
}
