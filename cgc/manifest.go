package cgc

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// Tree is the files that cgc parses in a workspace, by relative path.
type Tree struct {
	Taken time.Time
	Files map[string]File
}

// File is one version of a file. The zero File equals none on disk.
type File struct {
	Stamp Stamp
	Sum   [16]byte
}

// Stamp is what stat says about a file. While it stays the same, the file is not read again.
type Stamp struct{ Size, Modified, Changed, Inode int64 }

// Manifest is what the index with this stamp was made from. cgc keeps no such
// record, so without one nobody can say that a graph is current.
type Manifest struct {
	IndexedAt time.Time
	Tree
	// Unparsed lists the source files whose code is not all in the graph.
	Unparsed []UnparsedFile
	// Probe is the graph right after the run. It is not stored.
	Probe Probe
	// Skipped holds the files that the run passed over. It is not stored.
	Skipped map[string]File
}

// Syncable reports whether another run could lessen this drift from now.
func (m Manifest) Syncable(drift []FileDrift, now Tree) bool {
	return slices.ContainsFunc(drift, func(d FileDrift) bool {
		file, skipped := m.Skipped[d.Path]
		return !skipped || file.Sum != now.Files[d.Path].Sum
	})
}

// Drift lists the files in which now differs from the manifest, by path.
func (m Manifest) Drift(now Tree) []FileDrift {
	var drift []FileDrift
	remaining := 0
	for path, file := range now.Files {
		indexed, ok := m.Files[path]
		if !ok {
			drift = append(drift, FileDrift{path, Added})
			continue
		}
		remaining++
		if indexed.Sum != file.Sum {
			drift = append(drift, FileDrift{path, Modified})
		}
	}
	if remaining < len(m.Files) {
		for path := range m.Files {
			if _, ok := now.Files[path]; !ok {
				drift = append(drift, FileDrift{path, Deleted})
			}
		}
	}
	slices.SortFunc(drift, func(a, b FileDrift) int { return cmp.Compare(a.Path, b.Path) })
	return drift
}

// A stored manifest is a line with this header and any unparsed files, the two times
// and the number of files, then for each file its path, a NUL, its stamp and its sum.
// JSON for those would take longer to read than the workspace does to scan, and would
// mangle paths that are not UTF-8.
const (
	manifestHeader = "agent-hud manifest 1"
	storedHeadSize = 3 * 8
	storedFileSize = 4*8 + 16
)

var errBadManifest = errors.New("not a manifest that this agent-hud reads")

// Encode gives the manifest's stored form.
func (m Manifest) Encode() []byte {
	raw := []byte(manifestHeader)
	if len(m.Unparsed) > 0 {
		unparsed, _ := json.Marshal(m.Unparsed) // Strings always encode.
		raw = append(raw, unparsed...)
	}
	raw = appendNumbers(append(raw, '\n'), m.IndexedAt.UnixNano(), m.Taken.UnixNano(), int64(len(m.Files)))
	for path, file := range m.Files {
		raw = append(append(raw, path...), 0)
		raw = appendNumbers(raw, file.Stamp.Size, file.Stamp.Modified, file.Stamp.Changed, file.Stamp.Inode)
		raw = append(raw, file.Sum[:]...)
	}
	return raw
}

// DecodeManifest reads what Encode gave.
func DecodeManifest(raw []byte) (Manifest, error) {
	line, raw, _ := bytes.Cut(raw, []byte{'\n'})
	unparsed, ok := bytes.CutPrefix(line, []byte(manifestHeader))
	if !ok || len(raw) < storedHeadSize {
		return Manifest{}, errBadManifest
	}
	count := number(raw, 2)
	files := make(map[string]File, max(0, min(count, int64(len(raw)/storedFileSize))))
	m := Manifest{IndexedAt: time.Unix(0, number(raw, 0)).UTC(), Tree: Tree{time.Unix(0, number(raw, 1)), files}}
	if len(unparsed) > 0 && json.Unmarshal(unparsed, &m.Unparsed) != nil {
		return Manifest{}, errBadManifest
	}
	for raw = raw[storedHeadSize:]; len(raw) > 0; raw = raw[storedFileSize:] {
		var path []byte
		if path, raw, _ = bytes.Cut(raw, []byte{0}); len(raw) < storedFileSize {
			return Manifest{}, errBadManifest
		}
		files[string(path)] = File{Stamp{number(raw, 0), number(raw, 1), number(raw, 2), number(raw, 3)}, [16]byte(raw[4*8:])}
	}
	if int64(len(files)) != count {
		return Manifest{}, errBadManifest
	}
	return m, nil
}

func appendNumbers(raw []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(n))
	}
	return raw
}

func number(raw []byte, i int) int64 { return int64(binary.LittleEndian.Uint64(raw[8*i:])) }
