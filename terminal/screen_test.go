package terminal

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestScreenAsksOnlyTheTerminalsThatCanGiveIt(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	if err := os.WriteFile(filepath.Join(dir, "wezterm"), []byte("#!/bin/sh\necho \"$WEZTERM_UNIX_SOCKET $*\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got, err := Screen(t.Context(), paneFromEnv(inWezTerm)); got != "/w cli get-text --pane-id 7\n" {
		t.Errorf("WezTerm got %q, %v", got, err)
	}
	for _, env := range []string{inITerm, "TERM=xterm"} {
		if _, err := Screen(t.Context(), paneFromEnv(env)); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: got %v", env, err)
		}
	}
}
