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
