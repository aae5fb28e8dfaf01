package cmd

import (
	"path/filepath"
	"reflect"
	"testing"

	"agent-hud/internal/config"
	"agent-hud/internal/store"
)

// Only a live pane applies the saved layout, so the script that opens the rest of this directory cannot check it.
func TestLayoutSavedByTheFirstReleaseIsApplied(t *testing.T) {
	home, err := filepath.Abs("../testdata/released/home")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv(store.HomeEnv, filepath.Join(home, ".local/state/agent-hud"))

	display := config.Load("").Display
	want := config.Layout{Order: []string{"todos"}, Folded: []string{"todos"}, Hidden: []string{"cost"}}
	if got := (control{display.Layout}).display(display).Layout; !reflect.DeepEqual(got, want) {
		t.Errorf("layout = %+v, want %+v", got, want)
	}
}
