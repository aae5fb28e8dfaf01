package terminal

import (
	"slices"
	"testing"
)

// The conformance suite runs Ghostty's adapter as on a Mac, in this process and in the panes' programs.
func init() { //nolint:gochecknoinits // Those programs never reach TestMain.
	at := slices.IndexFunc(multiplexers, func(m multiplexer) bool { return m.name() == "ghostty" })
	multiplexers[at] = ghostty{platform: "darwin"}
}

// Where no terminal is located, run opens tmux.
func TestGhosttyIsLocatedOnlyWhereItCanSplit(t *testing.T) {
	for _, c := range []struct {
		platform, version string
		want              bool
	}{{"darwin", "1.3.1", true}, {"darwin", "1.10.0-main+1a2b", true}, {"darwin", "2.0.0", true}, {"darwin", "1.2.3", false}, {"linux", "1.3.1", false}} {
		env := map[string]string{"TERM_PROGRAM": "ghostty", "TERM_PROGRAM_VERSION": c.version}
		if _, got := (ghostty{platform: c.platform}).locate(func(name string) string { return env[name] }); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
