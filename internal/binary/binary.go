// Package binary keeps the copy of agent-hud that hosts are told to call. A
// host shows an error for each hook whose program is missing, and the original
// may be moved, or be a temporary file of `go run`. It may import store.
package binary

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/google/renameio/v2"

	"agent-hud/internal/store"
)

// Path is where the copy lives.
func Path() string { return store.Path("bin", "agent-hud") }

// version is set by the Makefile.
var version string

// Version is the tag or the commit that the running program was built from.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return strings.TrimPrefix(cmp.Or(version, info.Main.Version), "v")
}

func originPath() string { return store.Path("bin", "origin.json") }

// Keep copies the running program to Path.
func Keep() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	running, err := os.Stat(self)
	if err != nil {
		return err
	}
	if kept, _ := os.Stat(Path()); os.SameFile(running, kept) {
		return nil
	}
	return errors.Join(store.Save(originPath(), self), Refresh())
}

// Refresh brings the copy up to date after its original was upgraded in place.
// With the original gone, the copy stays as it is.
func Refresh() error {
	origin, err := store.Load[string](originPath())
	if err == nil {
		err = copyIfChanged(origin, Path())
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func copyIfChanged(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	want, err := source.Stat()
	if err != nil {
		return err
	}
	if have, err := os.Stat(to); err == nil && have.Size() == want.Size() && have.ModTime().Equal(want.ModTime()) {
		return nil
	}
	file, err := renameio.NewPendingFile(to, renameio.WithTempDir(filepath.Dir(to)), renameio.WithPermissions(0o700))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // After the rename there is nothing to remove.
	if _, err := io.Copy(file, source); err != nil {
		return err
	}
	if err := os.Chtimes(file.Name(), want.ModTime(), want.ModTime()); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
