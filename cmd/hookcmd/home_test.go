package hookcmd

import (
	"os"
	"os/user"
	"path/filepath"
	"testing"

	"agent-hud/internal/config"
	"agent-hud/internal/store"
)

func TestWithoutHOMETheAccountsDirectoryServes(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", store.HomeEnv} {
		t.Setenv(name, "")
	}
	Run([]string{"status"})
	if got, want := store.Path(), filepath.Join(account.HomeDir, ".local/state/agent-hud"); got != want {
		t.Errorf("state is in %s, want %s", got, want)
	}
	if got, want := config.Dir(os.Getenv), filepath.Join(account.HomeDir, ".config/agent-hud"); got != want {
		t.Errorf("settings are in %s, want %s", got, want)
	}
}
