package binary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

// trialTimeout bounds the runs of --version in one update, which holds a lock.
const trialTimeout = time.Minute

// originalRecord holds the path of the agent-hud that the copies follow.
func originalRecord() string { return store.Path("bin", "origin.json") }

// original returns that path, or "" if none is recorded or the file has gone.
func original() string {
	path, _ := store.Load[string](originalRecord())
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// Install copies the running program, and records it as the original that the copies follow.
func Install() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if sameFile(self, Path()) {
		return Refresh()
	}
	// A package manager upgrades by moving the link that we were called by.
	if called, err := exec.LookPath(os.Args[0]); err == nil && sameFile(called, self) {
		self, _ = filepath.Abs(called)
	}
	return errors.Join(store.Save(originalRecord(), self), copyBoth(self))
}

// ForgetOriginal stops the copies from following their original. Running agents still need them.
func ForgetOriginal() { _ = os.Remove(originalRecord()) }

// EnsureCopies copies the original, or the running program if none is installed.
func EnsureCopies() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return copyBoth(cmp.Or(original(), self))
}

// Refresh brings the copies up to date with the original, if that is still there.
func Refresh() error { return copyBoth(cmp.Or(original(), Path())) }

// copyBoth copies the agent-hud at from, and the agent-hud-hook beside it.
func copyBoth(from string) error {
	if err := os.MkdirAll(stagingDir(), store.DirMode); err != nil {
		return err
	}
	lock := store.NewLock(store.Path("bin", ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	originals := describe(from, hookBeside(from))
	if checked, _ := store.Load[string](checkedRecord()); checked == originals+describe(Path(), HookPath()) {
		return nil // Asking for their versions would start three processes at each session's start.
	}
	ctx, cancel := context.WithTimeout(context.Background(), trialTimeout)
	defer cancel()

	// If this fails the old copy stays, and the hook must match that one.
	if err := errors.Join(copyIfChanged(ctx, from, Path()), copyHook(ctx, from)); err != nil || HookIsLink() {
		return err // The cause of a link may pass, so the next update looks again.
	}
	return store.Save(checkedRecord(), originals+describe(Path(), HookPath()))
}

// checkedRecord describes the originals and the copies as they were at the last update.
func checkedRecord() string { return store.Path("bin", "checked.json") }

// describe returns a text that changes whenever one of the files does.
func describe(paths ...string) (text string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			text += fmt.Sprint(path, info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
		text += ";"
	}
	return text
}

// hookBeside is where the agent-hud-hook that was shipped with main would be, or "" if main has gone.
func hookBeside(main string) string {
	main, err := filepath.EvalSymlinks(main)
	if err != nil {
		return ""
	}
	return filepath.Join(filepath.Dir(main), hookName)
}

// copyHook leaves a program at HookPath that has the same version as Path.
func copyHook(ctx context.Context, main string) error {
	want, err := VersionOf(ctx, Path())
	if err != nil {
		return err
	}
	matches := func(path string) bool {
		got, _ := VersionOf(ctx, path)
		return got == want
	}
	if from := hookBeside(main); matches(from) && copyIfChanged(ctx, from, HookPath()) == nil {
		return nil
	}
	if matches(HookPath()) {
		return nil
	}
	link := staging(HookPath())
	return errors.Join(os.Symlink(mainName, link), os.Rename(link, HookPath()))
}

func stagingDir() string { return store.Path("bin", ".new") }

// staging returns a free path at which to prepare the file that will replace to. The lock makes it
// ours, and a fixed name leaves no litter after a kill.
func staging(to string) string {
	path := filepath.Join(stagingDir(), filepath.Base(to))
	_ = os.Remove(path)
	return path
}

// copyIfChanged replaces to atomically, unless it has the size and time of from.
func copyIfChanged(ctx context.Context, from, to string) error {
	source, _, err := regular.Open(from, os.O_RDONLY)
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
	file, err := os.OpenFile(staging(to), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, source)
	if err := errors.Join(err, file.Sync(), file.Close(), os.Chtimes(file.Name(), want.ModTime(), want.ModTime())); err != nil {
		return err
	}
	// The original may be half written, and a broken copy could not repair itself.
	if _, err := VersionOf(ctx, file.Name()); err != nil {
		return fmt.Errorf("a copy of %s does not run: %w", from, err)
	}
	return os.Rename(file.Name(), to)
}
