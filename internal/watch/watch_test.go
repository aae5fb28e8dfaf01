package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestDirectoryIsFollowedThroughADeletionThatAnOpenFileHides(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state", "slot")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	held, err := os.Create(filepath.Join(dir, "lock"))
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	s := New()
	defer s.Close()
	file := filepath.Join(dir, "new")
	s.Watch(1, file)
	<-s.C
	if err := errors.Join(os.RemoveAll(filepath.Dir(dir)), os.MkdirAll(dir, 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	select {
	case <-s.C:
	case <-ctx.Done():
		t.Error("the new file was not reported")
	}
}

func TestADirectoryMadeWhileEventsWereDroppedIsWatched(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "later")
	s := New()
	defer s.Close()
	s.Watch(1, dir)
	s.dirs.Remove(root) // The kernel now reports nothing, as when its queue is full.
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	s.lost()
	<-s.C

	if err := os.WriteFile(filepath.Join(dir, "new"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	select {
	case <-s.C:
	case <-time.After(10 * time.Second):
		t.Error("the new file was not reported")
	}
}
