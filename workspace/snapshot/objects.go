package snapshot

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1" //nolint:gosec // It is how git names objects.
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-hud/internal/regular"
)

// blockSize is the unit in which files take up a disk.
const blockSize = 4 << 10

// used returns the space that the objects take. The file "used" grows by a byte for each block, so that
// counting needs no lock.
func (s *Store) used() int64 {
	info, err := os.Stat(s.path("used"))
	if err != nil {
		return 0
	}
	return info.Size() * blockSize
}

func blocks(size int64) int64 { return (size + blockSize - 1) / blockSize }

func (s *Store) charge(blocks int64) error {
	file, _, err := regular.Open(s.path("used"), os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, blocks))
	return errors.Join(err, file.Close())
}

// replace renames a new file into place. It does not sync: a snapshot lost in a crash is not worth the wait.
func replace(path string, content []byte) error {
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// removeLeftovers deletes the temporary files of processes that were killed.
func (s *Store) removeLeftovers() {
	entries, _ := os.ReadDir(s.dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && strings.HasPrefix(e.Name(), "tmp") && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(s.path(e.Name()))
		}
	}
}

// objects writes git's loose objects to a directory. The first error sticks.
type objects struct {
	dir    string
	sha256 bool
	blocks int64 // newly written
	err    error
	packer *zlib.Writer // reused, since each takes a megabyte
}

func (s *Store) objects(dir string) *objects {
	config, err := os.ReadFile(s.path("config"))
	return &objects{dir: dir, sha256: bytes.Contains(config, []byte("sha256")), err: err}
}

func objectPath(dir, id string) string { return filepath.Join(dir, id[:2], id[2:]) }

// encode returns an object as git hashes it, and its id.
func (o *objects) encode(kind string, content []byte) (object []byte, id string) {
	object = append(fmt.Appendf(nil, "%s %d\x00", kind, len(content)), content...)
	hash := sha1.New() //nolint:gosec // It is how git names objects.
	if o.sha256 {
		hash = sha256.New()
	}
	hash.Write(object)
	return object, hex.EncodeToString(hash.Sum(nil))
}

func (o *objects) put(kind string, content []byte) (id string) {
	object, id := o.encode(kind, content)
	if o.err != nil || o.has(id) {
		return id
	}
	var packed bytes.Buffer
	if o.packer == nil {
		o.packer, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed)
	}
	o.packer.Reset(&packed)
	_, _ = o.packer.Write(object)
	_ = o.packer.Close()
	o.err = replace(objectPath(o.dir, id), packed.Bytes())
	o.blocks += blocks(int64(packed.Len()))
	return id
}

// putTree writes the tree that holds just these files.
func (o *objects) putTree(files map[string]entry) (id string) {
	// A directory's name ends in a slash here, which gives git's order.
	children, dirs := map[string]entry{}, map[string]map[string]entry{}
	for path, e := range files {
		if dir, rest, nested := strings.Cut(path, "/"); nested {
			if dirs[dir] == nil {
				dirs[dir] = map[string]entry{}
			}
			dirs[dir][rest] = e
		} else {
			children[path] = e
		}
	}
	for dir, inside := range dirs {
		children[dir+"/"] = entry{Mode: "40000", Object: o.putTree(inside)}
	}
	var tree []byte
	for _, name := range slices.Sorted(maps.Keys(children)) {
		e := children[name]
		if e.Fingerprint != "" {
			// The NUL makes the stand-in binary, so git counts no lines.
			e.Object = o.put("blob", []byte("\x00"+e.Fingerprint))
		}
		tree = fmt.Appendf(tree, "%s %s\x00", e.Mode, strings.TrimSuffix(name, "/"))
		tree, _ = hex.AppendDecode(tree, []byte(e.Object))
	}
	return o.put("tree", tree)
}

// getOwn returns the content of an object that is in the store itself.
func (s *Store) getOwn(id string) ([]byte, error) {
	if raw, err := hex.DecodeString(id); err != nil || len(raw) < sha1.Size {
		return nil, fmt.Errorf("%q is not an id", id)
	}
	file, _, err := regular.Open(objectPath(s.path("objects"), id), os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := zlib.NewReader(file)
	if err != nil {
		return nil, err
	}
	object, err := io.ReadAll(io.LimitReader(r, Budget))
	_, content, _ := bytes.Cut(object, []byte{0})
	return content, err
}

// adopt moves an object here from another directory.
func (o *objects) adopt(from, id string) {
	if o.err != nil || o.has(id) {
		return
	}
	source, target := objectPath(from, id), objectPath(o.dir, id)
	info, err := os.Stat(source)
	if o.err = errors.Join(err, os.MkdirAll(filepath.Dir(target), 0o700), os.Rename(source, target)); o.err == nil {
		o.blocks += blocks(info.Size())
	}
}

// has passes over an empty file, which a crash can leave.
func (o *objects) has(id string) bool {
	info, err := os.Stat(objectPath(o.dir, id))
	return err == nil && info.Size() > 0
}
