package snapshot

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"agent-hud/workspace/git"
)

// maxNames is how many paths go on one command line.
const maxNames = 200

// manifest is the content of a snapshot. It is stored as MessagePack, since a path need not be UTF-8.
type manifest struct {
	// Heads holds the commit of the repository, under "", and of each submodule, under its path and a slash.
	// A repository with no commit has "".
	Heads map[string]string
	// Files holds the files that may differ from those commits.
	Files map[string]entry
	// Ignored holds the files and directories of which nothing is known.
	Ignored    map[string]bool
	ObjectDirs []string
}

// entry is one version of a file. The zero entry is a file that does not exist.
type entry struct {
	Mode   string
	Object string
	// Fingerprint takes the place of Object for a file that is named but not stored. If the file was read,
	// it is the id that its object would have.
	Fingerprint string
}

func (e entry) exists() bool { return e.Mode != "" }

func (e entry) same(other entry) bool {
	return e.Mode == other.Mode && e.Object+e.Fingerprint == other.Object+other.Fingerprint
}

// row is a pair of a map. Maps are stored as sorted rows, so that equal snapshots have one ID.
type row[V any] struct {
	Key   string
	Value V
}

type storedManifest struct {
	Heads      []row[string]
	Files      []row[entry]
	Ignored    []row[bool]
	ObjectDirs []string
}

func toRows[V any](m map[string]V) (rows []row[V]) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		rows = append(rows, row[V]{key, m[key]})
	}
	return rows
}

func fromRows[V any](rows []row[V]) map[string]V {
	m := make(map[string]V, len(rows))
	for _, r := range rows {
		m[r.Key] = r.Value
	}
	return m
}

func (s *Store) save(m *manifest) (ID, error) {
	dirs := slices.Compact(slices.Sorted(slices.Values(m.ObjectDirs)))
	content, err := msgpack.Marshal(storedManifest{toRows(m.Heads), toRows(m.Files), toRows(m.Ignored), dirs})
	if err != nil {
		return "", err
	}
	if s.used()+int64(len(content)) > Budget {
		return "", ErrFull
	}
	o := s.objects(s.path("objects"))
	id := o.put("blob", content)
	if o.err != nil {
		return "", o.err
	}
	return ID(id), s.charge(o.blocks)
}

func (s *Store) load(id ID) (*manifest, error) {
	var stored storedManifest
	content, err := s.getOwn(string(id))
	if err == nil {
		err = msgpack.Unmarshal(content, &stored)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s", ErrGone, err.Error())
	}
	return &manifest{fromRows(stored.Heads), fromRows(stored.Files), fromRows(stored.Ignored), stored.ObjectDirs}, nil
}

// within reports whether file, or a directory above it, is in set.
func within(set map[string]bool, file string) bool {
	for ; file != "." && file != "/"; file = path.Dir(file) {
		if set[file] {
			return true
		}
	}
	return false
}

func (m *manifest) ignores(file string) bool {
	_, listed := m.Files[file]
	return !listed && within(m.Ignored, file)
}

// owner returns the key in Heads of the innermost repository that holds file.
func (m *manifest) owner(file string) (prefix string) {
	for p := range m.Heads {
		if len(p) > len(prefix) && strings.HasPrefix(file, p) {
			prefix = p
		}
	}
	return prefix
}

// lookup returns those of the paths that are files in a snapshot.
func (r reader) lookup(ctx context.Context, m *manifest, paths []string) (map[string]entry, error) {
	found, borrowed := map[string]entry{}, map[string][]string{}
	for _, file := range paths {
		if e, listed := m.Files[file]; e.exists() {
			found[file] = e
		} else if prefix := m.owner(file); !listed && !m.ignores(file) && isClean(file) {
			borrowed[prefix] = append(borrowed[prefix], file[len(prefix):])
		}
	}
	for prefix, names := range borrowed {
		committed, err := r.listCommit(ctx, m.Heads[prefix], names)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if e, ok := committed[name]; ok {
				found[prefix+name] = e
			}
		}
	}
	return found, nil
}

// isClean reports whether file is a path as git would write it.
func isClean(file string) bool { return path.Clean("/"+file) == "/"+file && file != "" }

// listCommit returns a commit's files: at least the named ones, or with no names, all.
func (r reader) listCommit(ctx context.Context, commit string, names []string) (map[string]entry, error) {
	if commit == "" {
		return nil, nil
	} else if len(names) > maxNames {
		names = nil
	}
	out, err := r.git(ctx, []string{commit}, append([]string{"ls-tree", "-r", "-z", commit, "--"}, names...)...)
	files := map[string]entry{}
	for _, line := range git.Entries(out) {
		info, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(info); fields[1] == "blob" { // mode, kind, object
			files[name] = entry{Mode: fields[0], Object: fields[2]}
		}
	}
	return files, err
}
