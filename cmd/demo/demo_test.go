package demo

import (
	"path/filepath"
	"testing"

	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

func TestTheDemoLeavesTheUsersRepositoryAlone(t *testing.T) {
	for _, name := range []string{store.HomeEnv, "CLAUDE_CONFIG_DIR", "CGC_EXECUTABLE"} {
		t.Setenv(name, "") // This restores what newPlayer sets.
	}
	theirs := filepath.Join(t.TempDir(), "repository")
	t.Setenv("GIT_DIR", theirs)
	p, err := newPlayer(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if regular.Exists(theirs) || !regular.Exists(filepath.Join(p.root, ".git")) {
		t.Error("git init went to GIT_DIR, and not to the demo's project")
	}
}
