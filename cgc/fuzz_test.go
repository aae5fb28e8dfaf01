package cgc

import (
	"testing"
	"time"
)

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

func FuzzIgnoreRule(f *testing.F) {
	f.Add("!/a/**/[b-", "a/x/b.py")
	f.Fuzz(func(t *testing.T, line, path string) {
		if r := parseRule(line); r.negated && (ignores{rules: []rule{r}}).ignored(path, false) {
			t.Error("a negated rule ignored a file")
		}
	})
}
