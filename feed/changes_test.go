package feed_test

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/history/changes"
	"agent-hud/internal/registry"
)

func TestChangesFollowTheDiskAndAreCountedForOthers(t *testing.T) {
	a := newAgent(t)
	check(t, exec.Command("git", "init", "-q", a.root).Run())
	b := a.another("s2")
	a.start()
	b.start()
	own, other := follow(t, feed.Session(must(registry.Load(a.id)))), follow(t, feed.Session(must(registry.Load(b.id))))
	record := func(event string, fields object) {
		a.clock = time.Now().Add(-time.Second)
		a.hook(event, fields)
		check(t, changes.Record(t.Context(), a.snapshot().Session, nil))
	}

	record("UserPromptSubmit", object{"prompt": "go"})
	own.await("no changes", func(s feed.Snapshot) bool { return s.TurnChanges != nil && len(s.TurnChanges.Files) == 0 })
	a.write(filepath.Join(filepath.Base(a.root), "new.go"), "package shop\n")
	own.await("an edit that no tool reported", func(s feed.Snapshot) bool {
		return len(s.TurnChanges.Files) == 1 && s.SessionChanges != nil && len(s.SessionChanges.Files) == 1
	})

	record("StopFailure", object{"error": "rate_limit"})
	other.await("the count", func(s feed.Snapshot) bool {
		return len(s.Others) == 1 && s.Others[0].ChangedFiles != nil && *s.Others[0].ChangedFiles == 1
	})
}
