package codex

import (
	"errors"
	"path/filepath"
	"slices"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// source follows a session's rollout, those that it leads to, and the list of titles.
type source struct {
	progress
	id, home string
	prices   *price.Table
	lines    host.Indexer
	// forHistory leaves out what the index of past sessions does not need.
	forHistory bool
}

type progress struct {
	Rollouts []*rollout
	// Title is a hash of the last one that was emitted.
	Title uint64
}

// NewSource implements host.Host.
func (Host) NewSource(rec registry.Record, prices *price.Table) host.Source {
	// The record may name a subagent's rollout, or one that has been archived since.
	if filepath.IsAbs(rec.Transcript) && (threadOf(rec.Transcript) != rec.ID || host.Stamp(rec.Transcript) == 0) {
		if path := findRollout(homeOf(rec.Transcript), rec.ID); path != "" {
			rec.Transcript = path
		}
	}
	return newSource(rec, prices)
}

func newSource(rec registry.Record, prices *price.Table) *source {
	s := &source{id: rec.ID, prices: prices}
	if filepath.IsAbs(rec.Transcript) {
		first := &rollout{Tail: fifo.Tail{Path: rec.Transcript}, Thread: threadOf(rec.Transcript)}
		if s.home, s.Rollouts = homeOf(rec.Transcript), []*rollout{first}; first.Thread != rec.ID {
			first.Agent = first.Thread
		}
	}
	return s
}

// follow adds a rollout, unless it is there already.
func (s *source) follow(next *rollout) {
	if next.Thread != "" && !slices.ContainsFunc(s.Rollouts, func(r *rollout) bool { return r.Thread == next.Thread }) {
		s.Rollouts = append(s.Rollouts, next)
	}
}

func (s *source) Progress() any {
	for _, r := range s.Rollouts {
		r.Growth.Sanitize()
	}
	return &s.progress
}

func (s *source) Paths() (paths []string) {
	for _, r := range s.Rollouts {
		if r.Tail.Path == "" {
			paths = append(paths, dirsOf(s.home, r.Thread)...)
		} else if !r.Finished {
			paths = append(paths, r.Tail.Path)
		}
	}
	if s.home != "" {
		paths = append(paths, titlesPath(s.home))
	}
	return paths
}

func (s *source) Read(emit func(session.Event)) (more bool, err error) {
	if len(s.Rollouts) == 0 {
		return false, nil
	}
	budget := int64(host.ReadBudget)
	if s.forHistory {
		budget *= 8 // It passes over most lines.
	}
	defer func() { s.lines = host.Indexer{} }() // The index of a huge line is not kept.
	for i := 0; i < len(s.Rollouts); i++ {      //nolint:intrange // Reading one may add others.
		r := reader{source: s, rollout: s.Rollouts[i], sink: emit}
		if r.Tail.Path == "" {
			r.Tail.Path = findRollout(s.home, r.Thread)
		}
		if r.Tail.Path == "" || r.Finished {
			continue
		}
		unread, readErr := r.Tail.Read(budget, r.decode)
		if err = errors.Join(err, readErr); unread {
			return true, err
		}
	}
	s.readTitle(emit)
	return false, err
}
