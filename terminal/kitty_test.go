package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// No registry has a build of kitty after 0.26, so this checks the command line against the manual of each version.
func TestKittyIsGivenTheFlagsThatItsVersionHas(t *testing.T) {
	const agent, other = `{"id": 3, "columns": 150}`, `{"id": 4, "columns": 20}`
	for _, c := range []struct{ version, layout, windows, want string }{
		{"", "fat", agent, ""},
		{"0.35.2", "fat", agent, ""},
		{"0.36.0", "fat", agent, "--bias 30 "},
		{"0.39.1", "splits", other + "," + agent, ""},
		{"0.40.0", "splits", other + "," + agent, "--next-to id:3 --bias 30 "},
		{"0.44.0", "tall", other + "," + agent, "--next-to id:3 "},
		{"1.0.0", "splits", `{"id": 3, "columns": 50}`, "--next-to id:3 --bias 50 "},
	} {
		kitty := filepath.Join(t.TempDir(), "kitty")
		t.Setenv("PATH", filepath.Dir(kitty))
		script := `#!/bin/sh
case $1$4 in
--version) echo kitty ` + c.version + ` created by Kovid Goyal;;
@ls) echo '[{"tabs": [{"layout": "` + c.layout + `", "windows": [` + c.windows + `]}]}]';;
@launch) echo "$@" > "$0.got";;
esac`
		if err := os.WriteFile(kitty, []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		err := Open(t.Context(), paneFromEnv(inKitty), Split{Command: []string{"hud"}, Width: 44})
		if got, _ := os.ReadFile(kitty + ".got"); err != nil || !strings.HasSuffix(string(got), "--title agent-hud "+c.want+"hud\n") {
			t.Errorf("%+v: got %s%v", c, got, err)
		}
	}
}
