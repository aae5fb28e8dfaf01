package pi

import (
	"strings"
	"testing"

	"agent-hud/host/hosttest"
	"agent-hud/internal/config"
)

func TestAModeCountsOnlyAfterItsOption(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	for line, want := range map[string]bool{"--mode json": false, "-c --mode rpc": false, "--mode text": true, "--name rpc": true, "fix the json": true} {
		launch, err := Host{}.Launch(strings.Fields(line), config.Default())
		if err != nil {
			t.Fatal(err)
		}
		hosttest.Equal(t, "Interactive for "+line, launch.Interactive, want)
	}
}
