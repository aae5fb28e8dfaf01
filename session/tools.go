package session

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// recentCalls is how many calls keep their details. All of them are counted.
const recentCalls = 200

// toolLog counts each call once, by its id.
type toolLog struct {
	Counted idMap[countedCall]
	Times   callTimes
	Calls   map[string]int
	Failed  int
	Lookups map[Lookup]int
	Recent  map[string]*recentCall
	Files   map[string]File
	// Waits has when the agent began to wait for the person, newest first.
	Waits []time.Time
}

// recentCall is a call whose details are kept.
type recentCall struct {
	Call
	// A transcript's text replaces a hook's, which was cut before the workspace's path was taken out of it.
	TextFromTranscript, Masked bool
}

// countedCall is the little that is kept of every call.
type countedCall struct {
	Place            int32 // in Times, once its name is known
	Rank             int8
	Edited, LookedUp bool
}

// outcomesByRank settles two accounts of one call. Denied is the weakest, because a hook
// can only infer it; an interrupt overrules the error that it causes.
var outcomesByRank = [...]Outcome{Running, Denied, Done, Failed, Interrupted}

func (o Outcome) rank() int8 { return int8(slices.Index(outcomesByRank[:], o)) }

func (t *toolLog) apply(e Event) {
	if e.Kind == WaitStarted || e.Kind == PhaseReported && e.Phase == Waiting {
		t.Waits = insertRanked(t.Waits, e.At, 2*recentCalls, newestTimeFirst)
	}
	if e.Kind != ToolStarted && e.Kind != ToolEnded {
		return
	}
	t.correctEdit(e)
	t.remember(e, t.count(e))
}

// correctEdit puts a hook's count of lines in place of a transcript's that came first. A transcript
// may not say what a write replaced.
func (t *toolLog) correctEdit(e Event) {
	call := t.Recent[e.ID]
	if e.FromTranscript || len(e.Edits) != 1 || call == nil || call.Edit == nil || call.Edit.Path != e.Edits[0].Path {
		return
	}
	edit := sumEdits(e.Edits)
	if file, listed := t.Files[edit.Path]; listed {
		file.Added += edit.Added - call.Edit.Added
		file.Removed += edit.Removed - call.Edit.Removed
		t.Files[edit.Path] = file
	}
	call.Edit = edit
}

// count returns the call's outcome so far, which outlives its details.
func (t *toolLog) count(e Event) Outcome {
	key := hashID(e.ID)
	seen, _ := t.Counted.get(key)
	if e.Name != "" {
		if seen.Place == 0 {
			put(&t.Calls, e.Name, t.Calls[e.Name]+1)
		}
		seen.Place = t.Times.note(seen.Place, e)
	}
	if e.Lookup != "" && !seen.LookedUp {
		seen.LookedUp = true
		put(&t.Lookups, e.Lookup, t.Lookups[e.Lookup]+1)
	}
	if rank := e.Outcome.rank(); rank > seen.Rank {
		if e.Outcome == Failed {
			t.Failed++
		} else if seen.Rank == Failed.rank() {
			t.Failed--
		}
		seen.Rank = rank
	}
	for _, edit := range e.Edits {
		file, listed := t.Files[edit.Path]
		if seen.Edited && !listed {
			continue
		}
		file.Path, file.At = edit.Path, value.Later(file.At, e.At)
		if !seen.Edited {
			file.Added += edit.Added
			file.Removed += edit.Removed
		}
		put(&t.Files, file.Path, file)
	}
	seen.Edited = seen.Edited || len(e.Edits) > 0
	t.Counted.set(key, seen)
	return outcomesByRank[seen.Rank]
}

func (t *toolLog) remember(e Event, outcome Outcome) {
	call := t.Recent[e.ID]
	if call == nil {
		call = &recentCall{}
		put(&t.Recent, e.ID, call)
	}
	call.ID, call.Agent = e.ID, max(call.Agent, e.Agent)
	call.Name = max(call.Name, e.Name)
	if e.Text != "" && (call.Text == "" || e.FromTranscript && !call.TextFromTranscript) {
		call.Text, call.TextFromTranscript, call.Masked = e.Text, e.FromTranscript, false
	}
	if call.Description == "" && e.Description != "" {
		call.Description, call.Masked = e.Description, false
	}
	call.Started = value.Earlier(call.Started, e.At)
	if call.Edit == nil && len(e.Edits) > 0 {
		call.Edit = sumEdits(e.Edits)
	}
	if e.Kind == ToolEnded {
		call.Ended = value.Earlier(call.Ended, e.At)
	}
	call.Outcome, call.Took = outcome, max(call.Took, e.Took)

	if len(t.Recent) > 3*recentCalls {
		t.dropOldest()
	}
}

// dropOldest gives open calls a share of their own, since a slow call may outlast any number of quick ones.
func (t *toolLog) dropOldest() {
	var open, ended int
	for _, old := range t.newestFirst() {
		kept := &ended
		if old.Outcome == Running {
			kept = &open
		}
		if *kept++; *kept > recentCalls {
			delete(t.Recent, old.ID)
		}
	}
}

func (t *toolLog) mask() {
	for _, call := range t.Recent {
		if !call.Masked {
			call.Text, call.Description, call.Masked = Preview(call.Text), Preview(call.Description), true
		}
	}
}

func sumEdits(edits []File) *File {
	sum := File{Path: edits[0].Path}
	for _, edit := range edits {
		sum.Added, sum.Removed = sum.Added+edit.Added, sum.Removed+edit.Removed
	}
	return &sum
}

func (t *toolLog) newestFirst() []*recentCall {
	return slices.SortedFunc(maps.Values(t.Recent), func(a, b *recentCall) int {
		if order := b.Started.Compare(a.Started); order != 0 {
			return order
		}
		return cmp.Compare(b.ID, a.ID)
	})
}

// summary needs to be told which calls may still run: one that is interrupted,
// or whose agent dies, never gets an end of its own.
func (t *toolLog) summary(mayRun func(Call) bool) Tools {
	sum := Tools{Calls: map[string]int{}, Failed: t.Failed, GraphQueries: t.Lookups[GraphQuery], TextSearches: t.Lookups[TextSearch]}
	maps.Copy(sum.Calls, t.Calls)
	for _, recent := range t.newestFirst() {
		call := recent.Call
		call.Waited = t.waitedDuring(call)
		switch {
		case call.Outcome != Running:
		case mayRun(call):
			sum.Running++
		default:
			call.Outcome = Interrupted
		}
		if call.Name != "" && (len(sum.Recent) < recentCalls || call.Outcome == Running) {
			sum.Recent = append(sum.Recent, call)
		}
	}
	return sum
}

// waitedDuring looks at the waits of every thread, since a wait names no call and may hold up several.
func (t *toolLog) waitedDuring(call Call) bool {
	i, _ := slices.BinarySearchFunc(t.Waits, call.Ended, newestTimeFirst)
	return i < len(t.Waits) && !t.Waits[i].Before(call.Started)
}

func newestTimeFirst(a, b time.Time) int { return b.Compare(a) }

// endedSince reports whether the thread's use of a tool, open at some time, is over.
func (t *toolLog) endedSince(thread, tool string, at time.Time) bool {
	var last Call
	for _, call := range t.Recent {
		if call.Agent == thread && call.Name == tool && !call.Started.After(at) && call.Started.After(last.Started) {
			last = call.Call
		}
	}
	return last.Ended.After(at)
}

func (t *toolLog) changedFiles() []File {
	files := slices.AppendSeq([]File{}, maps.Values(t.Files))
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Path, b.Path)) })
	return files
}
