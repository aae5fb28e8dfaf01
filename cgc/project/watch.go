package project

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/watch"

	"github.com/fsnotify/fsnotify"
)

// Watch follows a workspace. It says when a scan is worthwhile, and leaves it
// to the scan to say what changed.
type Watch struct {
	// Changed has the time of the latest event that may alter the next Scan.
	Changed chan time.Time
	setup   Setup
	watcher *watch.Dirs

	scanning sync.Mutex
	tree     cgc.Tree

	mu      sync.Mutex
	ignores ignores
	dirs    map[string]bool // those that are watched
	// below lists the subdirectories that lead to watches, so that dropping one does not search all of dirs.
	below map[string]map[string]bool
}

// Watch starts a watch, which sees nothing before its first Scan. known saves hashing.
func (s Setup) Watch(kernel watch.Kernel, known cgc.Tree) *Watch {
	w := &Watch{
		setup: s, Changed: make(chan time.Time, 1), tree: known,
		dirs: map[string]bool{}, below: map[string]map[string]bool{},
	}
	w.watcher = watch.NewDirs(kernel, w.handle, w.lost)
	return w
}

// Scan reads the workspace and watches each directory that is new.
func (w *Watch) Scan() (cgc.Tree, error) {
	w.scanning.Lock()
	defer w.scanning.Unlock()
	ignores, err := w.setup.ignores()
	if err != nil {
		w.add(w.setup.Root) // to notice when the file is corrected
		return cgc.Tree{}, err
	}
	w.mu.Lock()
	w.ignores = ignores
	w.mu.Unlock()
	tree, err := w.setup.scan(ignores, w.tree, w.add)
	if err == nil {
		w.tree = tree
	}
	return tree, err
}

// Matches reports that a scan with s would give the same files, or the same error, as this Watch does.
func (w *Watch) Matches(s Setup) bool {
	return slices.Equal(w.setup.IgnoreDirs, s.IgnoreDirs) && w.setup.IgnoreFile == s.IgnoreFile &&
		errors.Is(w.setup.settingsErr, s.settingsErr)
}

// Close gives up the watches. Scan still works.
func (w *Watch) Close() { w.watcher.Close() }

// Polled counts the directories that the kernel does not watch for us.
func (w *Watch) Polled() int { return w.watcher.Polled() }

func (w *Watch) add(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watcher.Add(dir) == nil {
		w.dirs[dir] = true
		w.link(dir)
	}
}

// link enters dir below its parent, and likewise each directory above it that was forgotten during the scan.
func (w *Watch) link(dir string) {
	for parent := filepath.Dir(dir); len(dir) > len(w.setup.Root) && !w.below[parent][dir]; dir, parent = parent, filepath.Dir(parent) {
		if w.below[parent] == nil {
			w.below[parent] = map[string]bool{}
		}
		w.below[parent][dir] = true
	}
}

func (w *Watch) handle(event fsnotify.Event) {
	if w.matters(event) {
		w.changed()
	}
}

// lost handles dropped events: the next scan sets up every watch again.
func (w *Watch) lost() {
	w.forget(w.setup.Root)
	w.changed()
}

// changed replaces an unread time. Only the watcher's goroutine sends, so it never blocks.
func (w *Watch) changed() {
	select {
	case <-w.Changed:
	default:
	}
	w.Changed <- time.Now()
}

func (w *Watch) matters(event fsnotify.Event) bool {
	if event.Has(fsnotify.Remove|fsnotify.Rename) && w.forget(event.Name) {
		return true
	}
	path := strings.TrimPrefix(event.Name, w.setup.Root+"/")
	if path == ".gitignore" || path == ".cgcignore" {
		return true
	}
	isDir := false
	if event.Has(fsnotify.Create) {
		info, err := os.Lstat(event.Name)
		isDir = err == nil && info.IsDir()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return (isDir || parsed(filepath.Base(path))) && !w.ignores.ignored(path, isDir)
}

// forget drops the watches at and below dir, which would otherwise follow it
// to its new name, and reports whether there were any.
func (w *Watch) forget(dir string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.dirs[dir] {
		return false
	}
	w.drop(dir)
	return true
}

func (w *Watch) drop(dir string) {
	for child := range w.below[dir] {
		w.drop(child)
	}
	delete(w.below, dir)
	delete(w.below[filepath.Dir(dir)], dir)
	delete(w.dirs, dir)
	w.watcher.Remove(dir)
}
