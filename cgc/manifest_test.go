package cgc

import (
	"maps"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestManifestSurvivesStorageWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := Manifest{IndexedAt: time.Unix(1_800_000_000, 123), Tree: Tree{time.Unix(1_800_000_001, 0), map[string]File{}}}
		for _, path := range rapid.SliceOf(rapid.SliceOf(rapid.ByteMin(1))).Draw(t, "paths") {
			n := rapid.Int64().Draw(t, "n")
			m.Files[string(path)] = File{Stamp{n, n + 1, n + 2, n + 3}, [16]byte{15: byte(n)}}
		}
		raw := m.Encode()
		back, err := DecodeManifest(raw)
		if err != nil || !maps.Equal(back.Files, m.Files) || !back.IndexedAt.Equal(m.IndexedAt) || !back.Taken.Equal(m.Taken) {
			t.Fatalf("read back %v, %v", back, err)
		}
		if _, err := DecodeManifest(raw[:rapid.IntRange(0, len(raw)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a cut manifest was accepted")
		}
	})
}

func FuzzManifest(f *testing.F) {
	f.Add(Manifest{IndexedAt: time.Unix(1, 0), Tree: Tree{time.Unix(2, 0), map[string]File{"a.py": {}}}}.Encode())
	f.Fuzz(func(t *testing.T, raw []byte) {
		if m, err := DecodeManifest(raw); err == nil {
			if again, err := DecodeManifest(m.Encode()); err != nil || m.Drift(again.Tree) != nil {
				t.Errorf("changed on its way through: %v", err)
			}
		}
	})
}
