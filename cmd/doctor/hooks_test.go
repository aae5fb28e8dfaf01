package doctor

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"agent-hud/cgc/keepertest"
	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/registry"
)

func journalAt(t *testing.T, id string, at time.Time) {
	t.Helper()
	channel := fifo.ForSession(id)
	if err := errors.Join(channel.Append([]byte("{}")), os.Chtimes(channel.Journal(), at, at)); err != nil {
		t.Fatal(err)
	}
}

type hostWithPast struct {
	fakeHost
	host.Historian
	past []host.PastSession
	load host.Problem
}

func (hostWithPast) Accounts(map[string]string) []host.Account               { return []host.Account{nil} }
func (h hostWithPast) PastSessions(host.Account) ([]host.PastSession, error) { return h.past, nil }
func (h hostWithPast) CheckLoad(context.Context) (host.Problem, error)       { return h.load, nil }

func TestOldEventsProveNothingAgainstNewerSigns(t *testing.T) {
	p := keepertest.NewProject(t)
	want := func(h host.Host, lines ...string) {
		t.Helper()
		wantReport(t, checker{hosts: []host.Host{h}}, func(c checker) { c.checkAgents(t.Context()) }, lines...)
	}
	heard := registry.Record{ID: "heard", Host: "a", Transcript: p.Path("heard")}
	p.Write("heard", "")
	p.Write("unheard", "")
	p.Must(registry.Register(heard))
	journalAt(t, heard.ID, time.Now().Add(-time.Hour))
	h := hostWithPast{fakeHost: fakeHost{name: "a", installation: host.Installation{Kind: "plugin", Installed: true}}, past: []host.PastSession{{Record: heard}}}
	want(h, "ok a the plugin is installed", "ok a hooks arrive")

	broken := h
	broken.load = host.Problem{Cause: "it failed to load", Fix: "install it again"}
	want(broken, "-- a the plugin is installed", "FAIL a it failed to load", "→ install it again", "-- a the last event came")

	h.past = append(h.past, host.PastSession{Record: registry.Record{ID: "unheard", Transcript: p.Path("unheard")}})
	want(h, "-- a the plugin is installed", "-- a the last event came", "→ start a, send a prompt")
}

func TestVersions(t *testing.T) {
	p := keepertest.NewProject(t)
	for _, h := range all.Hosts() {
		p.Write("bin/"+h.Name(), "#!/bin/sh\necho 0.0.1\n")
		if found := askVersion(t.Context(), h); len(found) != 1 || found[0].result != versionUntested {
			t.Errorf("%s 0.0.1: %+v", h.Name(), found)
		}
	}
	check := func(c checker) { c.checkTerminalVersion(t.Context()) }
	for prints, want := range map[string][]string{
		"tmux 3.2a":   {"ok terminal tmux 3.2a; the oldest tested is 3.2a"},
		"tmux 3.1c":   {"-- terminal tmux 3.1c; the oldest tested is 3.2a", "→ upgrade tmux"},
		"tmux master": {"-- terminal version unknown (tmux printed no version); the oldest tested is 3.2a"},
	} {
		p.Write("bin/tmux", "#!/bin/sh\necho "+prints+"\n")
		wantReport(t, checker{}, check, want...)
	}
	t.Setenv("TERM_PROGRAM", "WezTerm")
	t.Setenv("WEZTERM_PANE", "1")
	t.Setenv("WEZTERM_UNIX_SOCKET", p.Path("socket"))
	p.Write("bin/wezterm", "#!/bin/sh\necho wezterm 20220624-141144-bd1b7c5d\n")
	wantReport(t, checker{}, check, "FAIL terminal wezterm 20220624-141144-bd1b7c5d; the oldest with the commands that we use is 20230326", "→ upgrade wezterm")
}
