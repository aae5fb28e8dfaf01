//go:build e2e

package rig

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// Status returns `agent-hud status --json`, to be read by path: r.Status().Get("graph.state").
func (r *Rig) Status(args ...string) gjson.Result {
	r.t.Helper()
	out := r.Run("agent-hud", append([]string{"status", "--json"}, args...)...)
	if !json.Valid([]byte(out)) {
		r.t.Fatalf("status --json printed no JSON: %s", out)
	}
	return gjson.Parse(out)
}

// Fields maps paths in `status --json` to their values. A nil value stands for null.
type Fields map[string]any

// Reports waits until `status --json` has all the fields at once.
func (r *Rig) Reports(want Fields, args ...string) {
	r.t.Helper()
	var wrong []string
	matches := func() bool {
		status := r.Status(args...)
		wrong = nil
		for path, value := range want {
			if got := status.Get(path); !got.Exists() || encode(got.Value()) != encode(value) {
				wrong = append(wrong, fmt.Sprintf("%s is %s, want %v", path, got.Raw, value))
			}
		}
		return wrong == nil
	}
	if !poll(r.Timeout, matches) {
		r.t.Fatalf("after %v, status still differs: %q", r.Timeout, wrong)
	}
}

// StateFiles lists the regular files that agent-hud keeps.
func (r *Rig) StateFiles() []string { return r.stateEntries(0) }

// FIFOs lists agent-hud's named pipes.
func (r *Rig) FIFOs() []string { return r.stateEntries(fs.ModeNamedPipe) }

func (r *Rig) stateEntries(kind fs.FileMode) []string {
	var paths []string
	// Files come and go during the walk, so errors are expected.
	_ = filepath.WalkDir(r.State, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == kind {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
