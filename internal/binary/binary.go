// Package binary keeps the copy of agent-hud that hosts are told to call. A host shows an error for
// each hook whose program is missing, and the original may be moved, or be a temporary file of `go
// run`.
package binary

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"

	"agent-hud/internal/store"
)

// version is set by the Makefile.
var version string

// Version is the tag or the commit that the running program was built from.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return strings.TrimPrefix(cmp.Or(version, info.Main.Version), "v")
}

// The file names of the two programs, which are always shipped side by side.
const (
	mainName = "agent-hud"
	hookName = "agent-hud-hook"
)

// Main returns the path of the full agent-hud, for a hook to run: the running program, or the one
// beside it if this is agent-hud-hook.
func Main() (string, error) {
	self, err := os.Executable()
	if filepath.Base(self) == hookName {
		return filepath.Join(filepath.Dir(self), mainName), nil
	}
	return self, err
}

// Path is where the copy lives.
func Path() string { return store.Path("bin", "agent-hud") }

func originPath() string { return store.Path("bin", "origin.json") }

// Adopt makes the running program the original, which the copy follows from now on.
func Adopt() error {
	self, err := os.Executable()
	if err != nil || sameFile(self, Path()) {
		return err
	}
	// A package manager upgrades by moving the link that we were called by.
	if called, err := exec.LookPath(os.Args[0]); err == nil && sameFile(called, self) {
		self, _ = filepath.Abs(called)
	}
	return errors.Join(store.Save(originPath(), self), copyIfChanged(self))
}

// Disown stops the copy from following its original.
func Disown() { _ = os.Remove(originPath()) }

// Lend makes sure of a copy: of the original, or with none of the running program.
func Lend() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return copyIfChanged(cmp.Or(origin(), self))
}

// Refresh brings the copy up to date with its original, if that is still there.
func Refresh() error { return copyIfChanged(cmp.Or(origin(), Path())) }

func origin() string {
	path, _ := store.Load[string](originPath())
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func copyIfChanged(from string) error {
	if from == Path() {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	want, err := source.Stat()
	if err != nil {
		return err
	}
	if have, err := os.Stat(Path()); err == nil && have.Size() == want.Size() && have.ModTime().Equal(want.ModTime()) {
		return nil
	}
	_ = os.MkdirAll(filepath.Dir(Path()), store.DirMode)
	file, err := os.CreateTemp(filepath.Dir(Path()), ".new-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, source)
	if err := errors.Join(err, file.Chmod(0o700), file.Sync(), file.Close(), os.Chtimes(file.Name(), want.ModTime(), want.ModTime())); err != nil {
		return err
	}
	// The original may be half written, and a broken copy could not mend itself.
	trial := exec.Cmd{Path: file.Name(), Args: []string{Path(), "--version"}}
	if out, err := trial.Output(); err != nil || len(out) == 0 {
		return errors.Join(fmt.Errorf("a copy of %s does not run", from), err)
	}
	return os.Rename(file.Name(), Path())
}
