package session

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// recentCalls is how many calls keep their details. All of them are counted.
const recentCalls, briefCalls = 200, 8

// toolLog counts each call once, by its id.
type toolLog struct {
	brief   bool
	tallies map[uint64]tally
	calls   map[string]int
	failed  int
	lookups map[Lookup]int
	recent  map[string]Call
	files   map[string]File
}

// tally is the little that is kept of every call.
type tally struct {
	rank                  int8
	named, edited, looked bool
}

// byRank settles two accounts of one call. Denied is the weakest, because a hook
// can only infer it; an interrupt overrules the error that it causes.
var byRank = [...]Outcome{Running, Denied, Done, Failed, Interrupted}

func (o Outcome) rank() int8 { return int8(slices.Index(byRank[:], o)) }

func (t *toolLog) apply(e Event) {
	if e.Kind != ToolStarted && e.Kind != ToolEnded {
		return
	}
	t.count(e)
	t.remember(e)
}

func (t *toolLog) count(e Event) {
	key := digest(e.ID)
	seen := t.tallies[key]
	if e.Name != "" && !seen.named {
		seen.named = true
		put(&t.calls, e.Name, t.calls[e.Name]+1)
	}
	if e.Lookup != "" && !seen.looked {
		seen.looked = true
		put(&t.lookups, e.Lookup, t.lookups[e.Lookup]+1)
	}
	if rank := e.Outcome.rank(); rank > seen.rank {
		if e.Outcome == Failed {
			t.failed++
		} else if seen.rank == Failed.rank() {
			t.failed--
		}
		seen.rank = rank
	}
	if e.Edit != nil && (!seen.edited || t.files[e.Edit.Path].Path != "") {
		file := t.files[e.Edit.Path]
		file.Path, file.At = e.Edit.Path, later(file.At, e.At)
		if !seen.edited {
			seen.edited = true
			file.Added += e.Edit.Added
			file.Removed += e.Edit.Removed
		}
		put(&t.files, file.Path, file)
	}
	put(&t.tallies, key, seen)
}

func (t *toolLog) remember(e Event) {
	call := t.recent[e.ID]
	call.ID, call.Agent = e.ID, max(call.Agent, e.Agent)
	call.Name, call.Text = max(call.Name, e.Name), max(call.Text, e.Text)
	call.Started = earlier(call.Started, e.At)
	call.Edit = cmp.Or(call.Edit, e.Edit)
	if e.Kind == ToolEnded {
		call.Ended = earlier(call.Ended, e.At)
	}
	// The tally outlives the details, and so knows the outcome of a call that returns.
	call.Outcome = byRank[t.tallies[digest(e.ID)].rank]
	put(&t.recent, e.ID, call)

	limit := recentCalls
	if t.brief {
		limit = briefCalls
	}
	if len(t.recent) > 3*limit {
		// A slow call may outlast any number of quick ones, so open calls get a share of their own.
		kept := map[bool]int{}
		for _, old := range t.newestFirst() {
			open := old.Outcome == Running
			if kept[open]++; kept[open] > limit {
				delete(t.recent, old.ID)
			}
		}
	}
}

func (t *toolLog) newestFirst() []Call {
	return slices.SortedFunc(maps.Values(t.recent), func(a, b Call) int {
		return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.ID, a.ID))
	})
}

// summary needs to be told which calls may still run: one that is interrupted,
// or whose agent dies, never gets an end of its own.
func (t *toolLog) summary(mayRun func(Call) bool) Tools {
	sum := Tools{Calls: map[string]int{}, Failed: t.failed, GraphQueries: t.lookups[GraphQuery], TextSearches: t.lookups[TextSearch]}
	maps.Copy(sum.Calls, t.calls)
	for _, call := range t.newestFirst() {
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

// endedSince reports whether the thread's use of a tool, open at some time, is over.
func (t *toolLog) endedSince(thread, tool string, at time.Time) bool {
	var last Call
	for _, call := range t.recent {
		if call.Agent == thread && call.Name == tool && !call.Started.After(at) && call.Started.After(last.Started) {
			last = call
		}
	}
	return last.Ended.After(at)
}

func (t *toolLog) changedFiles() []File {
	files := slices.AppendSeq([]File{}, maps.Values(t.files))
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Path, b.Path)) })
	return files
}

// failing finds a call that has failed again and again since the person last spoke.
func failing(newestFirst []Call, prompted time.Time) (worst *RepeatedFailure) {
	const often = 3
	times := map[[2]string]int{}
	for _, c := range newestFirst {
		switch key := [2]string{c.Name, c.Text}; {
		case c.Started.Before(prompted), c.Text == "", times[key] < 0:
		case c.Outcome == Done:
			times[key] = -1
		case c.Outcome == Failed:
			if times[key]++; times[key] >= often && (worst == nil || times[key] > worst.Times) {
				worst = &RepeatedFailure{c.Text, times[key]}
			}
		}
	}
	return worst
}
