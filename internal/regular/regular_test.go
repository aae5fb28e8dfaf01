package regular

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReadTakesOnlyARegularFileWithinTheLimit(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(
		os.WriteFile("full", []byte("1234"), 0o600), os.WriteFile("over", []byte("12345"), 0o600),
		os.WriteFile("empty", nil, 0o600), os.WriteFile("huge", nil, 0o600), os.Truncate("huge", 1<<30),
		os.Symlink("full", "link"), os.Symlink("/dev/zero", "device"), syscall.Mkfifo("pipe", 0o600),
	); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]struct {
		text string
		err  error
	}{
		"full": {text: "1234"}, "link": {text: "1234"}, "empty": {},
		"over": {err: ErrTooLarge}, "huge": {err: ErrTooLarge}, "missing": {err: fs.ErrNotExist},
		"device": {err: ErrNotRegular}, "pipe": {err: ErrNotRegular}, ".": {err: ErrNotRegular},
	} {
		if got, err := Read(path, 4); string(got) != want.text || !errors.Is(err, want.err) {
			t.Errorf("%s: got %q, %v; want %+v", path, got, err, want)
		}
	}
}

func TestOpenKeepsAppending(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for _, text := range []string{"a", "b"} {
		file, _, err := Open(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := file.WriteString(text); errors.Join(err, file.Close()) != nil {
			t.Fatal(err)
		}
	}
	if !Holds(path, []byte("ab")) || Holds(path, []byte("a")) {
		t.Error("the file does not hold just ab")
	}
}
