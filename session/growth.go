package session

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	// largestKept is how many contributors to the context are remembered.
	largestKept = 12
	// paceTurns is how many turns the context's rate of growth is taken over.
	paceTurns = 5
)

// Contributor is something that entered the context. Tokens is an estimate: the
// growth between two replies, shared out by length.
type Contributor struct {
	Tool   string `json:"tool"` // empty for a prompt
	Text   string `json:"text"`
	Tokens int    `json:"tokens"`
	at     time.Time
}

// GrowthTracker follows a conversation in order, and says what its context grew by.
type GrowthTracker struct {
	tokens  int
	request string
	largest [largestKept]int // what is smaller would not be kept
	lengths map[string]int
	sources map[string]Contributor
}

// Add notes some bytes of a prompt, or of the call with this id or its result.
// Only the first mention needs the tool and text.
func (in *GrowthTracker) Add(id, tool, text string, length int) {
	put(&in.lengths, id, in.lengths[id]+length)
	if _, known := in.sources[id]; !known {
		put(&in.sources, id, Contributor{Tool: tool, Text: text})
	}
}

// Tokens is the context's size at the latest reply.
func (in *GrowthTracker) Tokens() int { return in.tokens }

// Reply emits what the context has taken in since the reply before this one.
func (in *GrowthTracker) Reply(request string, tokens int, emit func(Event)) {
	if request == in.request || tokens == 0 {
		return
	}
	all := 0
	for _, length := range in.lengths {
		all += length
	}
	for _, id := range slices.Sorted(maps.Keys(in.lengths)) {
		length := in.lengths[id]
		share := (tokens - in.tokens) * length / max(all, 1)
		if in.tokens > 0 && share > in.largest[0] {
			emit(Event{Kind: ContextGrew, Name: in.sources[id].Tool, Text: in.sources[id].Text, Tokens: share})
			in.largest[0] = share
			slices.Sort(in.largest[:])
		}
	}
	in.request, in.tokens = request, tokens
	clear(in.lengths)
	clear(in.sources)
}

// growthLog knows what has filled the context since its last compaction, and how fast.
type growthLog struct {
	largest []Contributor
	// turns holds the context's size before each of the latest prompts, newest first.
	turns []sample
}

func (g *growthLog) apply(e Event, compacted time.Time) {
	switch {
	case e.Kind == Compacted || e.Kind == Rewound:
		g.largest = slices.DeleteFunc(g.largest, func(c Contributor) bool { return !c.at.After(compacted) })
		g.turns = slices.DeleteFunc(g.turns, func(s sample) bool { return !s.at.After(compacted) })
	case e.Tokens == 0 || !e.At.After(compacted):
	case e.Kind == ContextGrew:
		g.largest = ranked(g.largest, Contributor{e.Name, e.Text, e.Tokens, e.At}, largestKept, func(a, b Contributor) int {
			return cmp.Or(b.Tokens-a.Tokens, b.at.Compare(a.at), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Text, b.Text))
		})
	case e.Kind == Prompted:
		g.turns = ranked(g.turns, sample{at: e.At, tokens: e.Tokens}, paceTurns, func(a, b sample) int {
			return cmp.Or(b.at.Compare(a.at), a.tokens-b.tokens)
		})
	}
}

// ranked adds an item to a sorted list of limited length, unless it is there.
func ranked[T any](list []T, item T, limit int, compare func(a, b T) int) []T {
	if i, found := slices.BinarySearchFunc(list, item, compare); !found && i < limit {
		list = slices.Insert(list, i, item)
	}
	return list[:min(len(list), limit)]
}

// perTurn is the context's mean growth in the latest turns, or 0.
func (g *growthLog) perTurn(tokens int) int {
	if len(g.turns) == 0 {
		return 0
	}
	return max(0, tokens-g.turns[len(g.turns)-1].tokens) / len(g.turns)
}
