package project

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/regular"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// clockTick is the coarsest grain of a file system's times. A file that
// changed so shortly before a scan can change again and keep its stamp.
const clockTick = 2 * time.Second

// gitFileLimit has room for the one path in a .git file.
const gitFileLimit = 4096

// Scan reads the workspace, hashing only what differs from known. If enter is
// not nil it is called, perhaps concurrently, before each directory is read.
func (s Setup) Scan(known cgc.Tree, enter func(dir string)) (cgc.Tree, error) {
	ignores, err := s.ignores()
	if err != nil {
		return cgc.Tree{}, err
	}
	return s.scan(ignores, known, enter)
}

func (s Setup) scan(ignores ignores, known cgc.Tree, enter func(dir string)) (cgc.Tree, error) {
	w := walk{
		root: s.Root, ignores: ignores, enter: enter,
		known: known.Files, settled: known.Taken.Add(-clockTick).UnixNano(),
		tree: cgc.Tree{Taken: time.Now(), Files: make(map[string]cgc.File, len(known.Files))},
	}
	w.workers.SetLimit(runtime.GOMAXPROCS(0) - 1)
	err := w.dir("", 0)
	_ = w.workers.Wait()
	if err != nil {
		return cgc.Tree{}, cgc.ErrUnreadable.WithDetail(err.Error())
	}
	return w.tree, nil
}

type walk struct {
	root    string
	ignores ignores
	enter   func(string)
	known   map[string]cgc.File
	settled int64
	workers errgroup.Group

	mu   sync.Mutex
	tree cgc.Tree
}

// dir scans the directory with this prefix, which is empty or ends in a slash.
func (w *walk) dir(prefix string, above verdict) error {
	path := filepath.Join(w.root, prefix)
	if w.enter != nil {
		w.enter(path)
	}
	// O_NONBLOCK spares the four calls by which os would set it and take it back.
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	if prefix != "" && slices.ContainsFunc(entries, isGitFile) && isWorktree(path) {
		return nil // It is a project of its own.
	}
	for _, entry := range entries {
		if !entry.IsDir() && !parsed(entry.Name()) {
			continue
		}
		path := prefix + entry.Name()
		switch verdict, ignored := w.ignores.judge(path, entry.IsDir(), above); {
		case ignored:
		case entry.IsDir():
			// Like cgc, pass over a directory that cannot be read.
			descend := func() error { return w.dir(path+"/", verdict) }
			if !w.workers.TryGo(descend) {
				_ = descend()
			}
		default:
			w.file(dir, entry.Name(), path)
		}
	}
	return err
}

func isGitFile(entry os.DirEntry) bool { return entry.Name() == ".git" && !entry.IsDir() }

// isWorktree reports a linked worktree. A submodule has a .git file too, but that leads to no commondir.
func isWorktree(dir string) bool {
	text, _ := readText(filepath.Join(dir, ".git"), gitFileLimit)
	gitDir := strings.TrimSpace(strings.TrimPrefix(text, "gitdir:"))
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(dir, gitDir)
	}
	return text != "" && regular.Exists(filepath.Join(gitDir, "commondir"))
}

func (w *walk) file(dir *os.File, name, path string) {
	var stat unix.Stat_t
	if unix.Fstatat(int(dir.Fd()), name, &stat, 0) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return
	}
	now := cgc.Stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: int64(stat.Ino)}
	file := w.known[path]
	if file.Stamp != now || now.Changed >= w.settled {
		file = cgc.File{Stamp: now, Sum: sum(filepath.Join(w.root, path))}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tree.Files[path] = file
}

// sum hashes a file. One that cannot be read counts as empty, as it does to cgc.
func sum(path string) [16]byte {
	hash := sha256.New()
	if file, size, err := regular.Open(path, os.O_RDONLY); err == nil {
		_, _ = io.CopyN(hash, file, size)
		_ = file.Close()
	}
	return [16]byte(hash.Sum(nil))
}
