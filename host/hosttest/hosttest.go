// Package hosttest is the conformance suite for a [host.Host]. Each host's package runs it over
// recordings of the real agent.
package hosttest

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"agent-hud/host"
	"agent-hud/session"
)

// Suite is a host and the recordings to check it against.
type Suite struct {
	Host       host.Host
	Recordings []Recording
	// Compare checks a recording's sessions, by id, against what the agent really did.
	Compare func(t *testing.T, r Recording, got map[string]session.Summary)
	// Setup, if set, prepares a scratch home and the environment that the agent gives its hooks.
	Setup func(t *testing.T, home string)

	// Stream is set if one hook process reads every payload, a line each.
	Stream bool
	// NeedsHooks is set if the agent's records alone do not give the expected figures.
	NeedsHooks bool
	// InstallRunsAgent is set if the steps of Install run the agent. They are then listed but not taken.
	InstallRunsAgent bool
}

// Run runs every check as a subtest. Optional interfaces are checked if the host has them.
func (s Suite) Run(t *testing.T) {
	if len(s.Recordings) == 0 {
		t.Fatal("no recordings")
	}
	checks := []struct {
		name string
		run  func(*testing.T, Recording)
	}{
		{"hooks then records", s.hooksThenRecords},
		{"records then hooks", s.recordsThenHooks},
		{"records alone", s.recordsAlone},
		{"repeats", s.repeats},
		{"pieces", s.pieces},
		{"checkpoints", s.checkpoints},
		{"sanitized", s.sanitized},
		{"bad payloads", s.badPayloads},
		{"bad records", s.badRecords},
		{"optional parts", s.optionalParts},
		{"history", s.history},
	}
	for _, r := range s.Recordings {
		for _, check := range checks {
			t.Run(r.Name+"/"+check.name, func(t *testing.T) { check.run(t, r) })
		}
	}
	t.Run("launch", s.launch)
	if installer, ok := s.Host.(host.Installer); ok {
		t.Run("install", func(t *testing.T) { s.install(t, installer) })
	}
}

// isolate gives the test its own home and state, and no multiplexer or cgc.
func (s Suite) isolate(t *testing.T) (home string) {
	home = t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "AGENT_HUD_HOME": t.TempDir(), "CGC_EXECUTABLE": filepath.Join(home, "no-cgc"),
		"XDG_CONFIG_HOME": "", "XDG_DATA_HOME": t.TempDir(), "TMUX": "", "ZELLIJ_PANE_ID": "", "TERM": "", "TERM_PROGRAM": "",
	} {
		t.Setenv(name, value)
	}
	if s.Setup != nil {
		s.Setup(t, home)
	}
	return home
}

// Equal fails the test unless got and want are deeply equal.
func Equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readFiles returns the contents of each file at or under the paths, by its path.
func readFiles(t *testing.T, paths ...string) map[string]string {
	files := map[string]string{}
	for _, root := range paths {
		check(t, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				var content []byte
				content, err = os.ReadFile(path)
				files[path] = string(content)
			}
			if os.IsNotExist(err) {
				return nil
			}
			return err
		}))
	}
	return files
}
