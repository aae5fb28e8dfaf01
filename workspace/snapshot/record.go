package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/vmihailenco/msgpack/v5"
	"golang.org/x/sys/unix"

	"agent-hud/internal/regular"
	"agent-hud/workspace/git"
)

const (
	// One snapshot reads at most this much that is new to it. Further files are only named.
	maxNewFiles = 5000
	maxNewBytes = 64 << 20
	// A file changed less than this long ago could change again and keep its timestamps.
	timestampResolution = 2 * time.Second

	plainMode, executableMode, symlinkMode = "100644", "100755", "120000"
)

// errStoringFiles is worth a retry, since a file may have been deleted while git read it.
var errStoringFiles = errors.New("storing files")

// file is a file to be recorded.
type file struct {
	name, path string // in its repository, and in the workspace
	mode       string // as git would record it, if that is known
	deleted    bool
	filtered   bool
}

// stamp tells whether a file may have changed, without reading it.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// fingerprint survives a rename, which changes only the time of the last change.
func (s stamp) fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %d %d", s.Size, s.Modified, s.Inode)))
}

// recorded is what the last snapshot made of a file.
type recorded struct {
	Stamp stamp
	Entry entry
	// Settled is set if any later edit changes Stamp.
	Settled bool
}

// recorder turns files into entries for one snapshot. It reads only those that changed since the last.
type recorder struct {
	*Store
	objects    *objects
	last, next map[string]recorded
	started    time.Time
	// What this snapshot may yet read and store.
	filesLeft, bytesLeft, spaceLeft int64
}

func (s *Store) newRecorder() *recorder {
	r := &recorder{
		Store: s, objects: s.objects(s.path("objects")), next: map[string]recorded{}, started: time.Now(),
		filesLeft: maxNewFiles, bytesLeft: maxNewBytes, spaceLeft: Budget*3/4 - s.used(),
	}
	if content, err := regular.Read(s.path("last"), Budget); err != nil || msgpack.Unmarshal(content, &r.last) != nil {
		r.last = nil
	}
	return r
}

// keepUnvisited is for a snapshot that broke off. The next would otherwise take a committed large file for an edit.
func (r *recorder) keepUnvisited() {
	for path, known := range r.last {
		if _, visited := r.next[path]; !visited {
			r.next[path] = known
		}
	}
}

func (r *recorder) close() error {
	if err := errors.Join(r.objects.err, r.charge(r.objects.blocks)); err != nil || maps.Equal(r.last, r.next) {
		return err
	}
	content, err := msgpack.Marshal(r.next)
	if err != nil {
		return err
	}
	return replace(r.path("last"), content)
}

func (r *recorder) stat(path string) (stamp, fs.FileMode, error) {
	var st unix.Stat_t
	err := unix.Lstat(filepath.Join(r.root, path), &st)
	mode := fs.FileMode(st.Mode) & fs.ModePerm
	switch st.Mode & syscall.S_IFMT {
	case syscall.S_IFREG:
	case syscall.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return stamp{st.Size, st.Mtim.Nano(), st.Ctim.Nano(), st.Ino}, mode, err
}

// stillUnstored lists a repository's files that the last snapshot only named, and that have not changed since.
func (r *recorder) stillUnstored(repo *git.Repo, prefix string) (paths []string) {
	submodules := map[string]bool{}
	for name := range repo.Submodules() {
		submodules[name] = true
	}
	for path, last := range r.last {
		if name, ok := strings.CutPrefix(path, prefix); ok && last.Entry.Fingerprint != "" && !within(submodules, name) {
			if now, _, err := r.stat(path); err == nil && now == last.Stamp {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// record returns the entries of a repository's files, by their path in the workspace.
func (r *recorder) record(ctx context.Context, repo *git.Repo, files []file) (map[string]entry, error) {
	entries := map[string]entry{}
	var toStore []file
	for _, f := range files {
		now, mode, err := r.stat(f.path)
		if f.deleted || err != nil || mode&fs.ModeIrregular != 0 {
			entries[f.path] = entry{}
			continue
		}
		e := r.examine(f, now, mode)
		if e.Object == "" && e.Fingerprint == "" {
			toStore = append(toStore, f)
		}
		entries[f.path] = e
		r.next[f.path] = recorded{now, e, r.started.Sub(time.Unix(0, now.Changed)) > timestampResolution}
	}
	ids, err := r.store(ctx, repo, toStore)
	for _, f := range toStore {
		if rec := r.next[f.path]; err != nil {
			delete(r.next, f.path)
		} else {
			rec.Entry.Object = ids[f.name]
			entries[f.path], r.next[f.path] = rec.Entry, rec
		}
	}
	return entries, err
}

// examine returns a file's entry, with only its mode if git is to store it.
func (r *recorder) examine(f file, now stamp, mode fs.FileMode) entry {
	path, e := filepath.Join(r.root, f.path), entry{Mode: gitMode(f.mode, mode)}
	last := r.last[f.path]
	// A file that is read again only because it is young is stored or named as before, and costs nothing.
	again := last.Stamp == now
	switch {
	case again && (last.Settled || last.Entry.Fingerprint == now.fingerprint()):
		e.Object, e.Fingerprint = last.Entry.Object, last.Entry.Fingerprint
	case mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		if err != nil {
			return entry{Mode: e.Mode, Fingerprint: now.fingerprint()}
		}
		e.Object = r.objects.put("blob", []byte(target))
	case !again && !r.admit(now.Size) || unix.Access(path, unix.R_OK) != nil:
		e.Fingerprint = now.fingerprint()
	case f.filtered, again && last.Entry.Fingerprint != "", !again && !r.reserve(now.Size):
		content, err := regular.Read(path, MaxFileSize)
		if _, e.Fingerprint = r.objects.encode("blob", content); err != nil {
			e.Fingerprint = now.fingerprint()
		}
	}
	return e
}

// admit reports whether a file of this size may be read.
func (r *recorder) admit(size int64) bool {
	if size > min(MaxFileSize, r.bytesLeft) || r.filesLeft == 0 {
		return false
	}
	r.filesLeft, r.bytesLeft = r.filesLeft-1, r.bytesLeft-size
	return true
}

// reserve reports whether a file of this size may be stored.
func (r *recorder) reserve(size int64) bool {
	need := (blocks(size) + 1) * blockSize
	if need > r.spaceLeft {
		return false
	}
	r.spaceLeft -= need
	return true
}

// gitMode prefers the mode that git gave, which heeds core.fileMode and core.symlinks.
func gitMode(known string, mode fs.FileMode) string {
	switch {
	case mode&fs.ModeSymlink != 0:
		return symlinkMode
	case known != "":
		return known
	case mode&0o100 != 0:
		return executableMode
	}
	return plainMode
}
