package project

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/parallel"
	"agent-hud/internal/regular"

	"golang.org/x/sys/unix"
)

// clockTick is the coarsest grain of a file system's times. A file that
// changed so shortly before a scan can change again and keep its stamp.
const clockTick = 2 * time.Second

// gitFileLimit has room for the one path in a .git file.
const gitFileLimit = 4096

// Scan reads the workspace, hashing only what differs from known. The result may share known's map.
func (s Setup) Scan(known cgc.Tree) (cgc.Tree, error) {
	ignores, err := s.ignores()
	if err != nil {
		return cgc.Tree{}, err
	}
	return s.scan(ignores, known, func(string) {})
}

// scan calls enter, perhaps concurrently, before it reads each directory.
func (s Setup) scan(ignores ignores, known cgc.Tree, enter func(dir string)) (cgc.Tree, error) {
	w := walk{root: s.Root, ignores: ignores, enter: enter, known: known.Files, settled: known.Taken.Add(-clockTick).UnixNano()}
	taken := time.Now()
	top, err := w.read(directory{})
	if err != nil {
		return cgc.Tree{}, cgc.ErrUnreadable.WithDetail(err.Error())
	}
	// The tree is read one level at a time, so that the workers share a list that does not grow.
	listings := []listing{top}
	for level := top.dirs; len(level) > 0; {
		var below []directory
		for _, l := range w.readAll(level) {
			listings, below = append(listings, l), append(below, l.dirs...)
		}
		level = below
	}
	return cgc.Tree{Taken: taken, Files: w.join(listings)}, nil
}

// A walk is the input of one scan. It does not change, so its workers need no lock.
type walk struct {
	root    string
	ignores ignores
	enter   func(string)
	known   map[string]cgc.File
	// settled is the time before which a file must have last changed for its known stamp to be trusted.
	settled int64
}

type directory struct {
	prefix  string  // empty for the root, else the relative path and a slash
	verdict verdict // what the ignore rules say of it
}

// A listing is what one directory holds, less what is ignored.
type listing struct {
	dirs  []directory
	files []listedFile
	// changed means that a file is not in known, or differs from its entry there.
	changed bool
}

type listedFile struct {
	path string
	cgc.File
}

// readAll reads directories on all cores.
func (w *walk) readAll(dirs []directory) []listing {
	return parallel.Map(dirs, func(d directory) listing {
		l, _ := w.read(d) // Like cgc, pass over a directory that cannot be read.
		return l
	})
}

func (w *walk) read(d directory) (listing, error) {
	path := filepath.Join(w.root, d.prefix)
	w.enter(path)
	// O_NONBLOCK spares the four calls by which os would set it and take it back.
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
	if err != nil {
		return listing{}, err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	if d.prefix != "" && slices.ContainsFunc(entries, isGitFile) && isWorktree(path) {
		return listing{}, nil // It is a project of its own.
	}
	l := w.list(d, entries)
	w.statFiles(&l, dir)
	return l, err
}

// list picks the entries that cgc would take, and gives each file its known version.
func (w *walk) list(d directory, entries []os.DirEntry) listing {
	var l listing
	for i, entry := range entries {
		if !entry.IsDir() && !parsed(entry.Name()) {
			continue
		}
		path := d.prefix + entry.Name()
		switch verdict, ignored := w.ignores.judge(path, entry.IsDir(), d.verdict); {
		case ignored:
		case entry.IsDir():
			l.dirs = append(l.dirs, directory{path + "/", verdict})
		default:
			l.files = append(slices.Grow(l.files, len(entries)-i), listedFile{path: path})
		}
	}
	// In a loop of their own, the lookups' cache misses overlap.
	for i := range l.files {
		l.files[i].File = w.known[l.files[i].path]
	}
	return l
}

// statFiles gives each file the version that is on disk, and drops those that are not regular files.
func (w *walk) statFiles(l *listing, dir *os.File) {
	fd, kept := int(dir.Fd()), l.files[:0]
	for _, file := range l.files {
		var stat unix.Stat_t
		if unix.Fstatat(fd, filepath.Base(file.path), &stat, 0) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
			continue
		}
		stamp := cgc.Stamp{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(), Inode: int64(stat.Ino)}
		if stamp != file.Stamp || stamp.Changed >= w.settled {
			onDisk := cgc.File{Stamp: stamp, Sum: sum(filepath.Join(w.root, file.path))}
			l.changed = l.changed || onDisk != file.File
			file.File = onDisk
		}
		kept = append(kept, file)
	}
	l.files = kept
}

// join gathers the files of all listings. If none was added, changed or deleted, it returns known itself.
func (w *walk) join(listings []listing) map[string]cgc.File {
	count, changed := 0, w.known == nil
	for _, l := range listings {
		count, changed = count+len(l.files), changed || l.changed
	}
	if !changed && count == len(w.known) {
		return w.known
	}
	files := make(map[string]cgc.File, count)
	for _, l := range listings {
		for _, file := range l.files {
			files[file.path] = file.File
		}
	}
	return files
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

// sum hashes a file. One that cannot be read counts as empty, as it does to cgc.
func sum(path string) [16]byte {
	hash := sha256.New()
	if file, size, err := regular.Open(path, os.O_RDONLY); err == nil {
		_, _ = io.CopyN(hash, file, size)
		_ = file.Close()
	}
	return [16]byte(hash.Sum(nil))
}
