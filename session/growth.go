package session

import (
	"cmp"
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
	Tool   string    `json:"tool"` // empty for a prompt
	Text   string    `json:"text"`
	Tokens int       `json:"tokens"`
	At     time.Time `json:"-"`
}

// GrowthTracker follows a conversation in order, and says what its context grew by.
type GrowthTracker struct {
	ContextTokens int
	Request       string
	Largest       [largestKept]int // the largest shares so far, ascending; a smaller one is not emitted
	Lengths       map[string]int
	Sources       map[string]Contributor
}

// Add notes some bytes of a prompt, or of the call with this id or its result.
// Only the first mention needs the tool and text.
func (g *GrowthTracker) Add(id, tool, text string, length int) {
	put(&g.Lengths, id, g.Lengths[id]+length)
	if _, known := g.Sources[id]; !known {
		put(&g.Sources, id, Contributor{Tool: tool, Text: text})
	}
}

// Sanitize makes the texts that the tracker holds fit for disk.
func (g *GrowthTracker) Sanitize() {
	for id, source := range g.Sources {
		g.Sources[id] = Contributor{Tool: Label(source.Tool), Text: Preview(source.Text)}
	}
}

// Reply emits what the context has taken in since the reply before this one.
func (g *GrowthTracker) Reply(request string, tokens int, emit func(Event)) {
	if request == g.Request || tokens == 0 {
		return
	}
	all, ids := 0, make([]string, 0, 8)
	for id, length := range g.Lengths {
		all, ids = all+length, append(ids, id)
	}
	slices.Sort(ids)
	for _, id := range ids {
		length := g.Lengths[id]
		share := (tokens - g.ContextTokens) * length / max(all, 1)
		if g.ContextTokens > 0 && share > g.Largest[0] {
			emit(Event{Kind: ContextGrew, Name: g.Sources[id].Tool, Text: g.Sources[id].Text, Tokens: share})
			g.Largest[0] = share
			slices.Sort(g.Largest[:])
		}
	}
	g.Request, g.ContextTokens = request, tokens
	clear(g.Lengths)
	clear(g.Sources)
}

// growthLog knows what has filled the context since its last compaction, and how fast.
type growthLog struct {
	Largest []Contributor
	// Turns holds the context's size before each of the latest prompts, newest first.
	Turns []sample
}

func (g *growthLog) without(gone func(time.Time) bool) growthLog {
	return growthLog{
		Largest: slices.DeleteFunc(slices.Clone(g.Largest), func(c Contributor) bool { return gone(c.At) }),
		Turns:   slices.DeleteFunc(slices.Clone(g.Turns), func(s sample) bool { return gone(s.At) }),
	}
}

func (g *growthLog) apply(e Event, gone *dropped) {
	switch {
	case e.Kind == Compacted || e.Kind == Rewound:
		*g = g.without(gone.has)
	case e.Tokens == 0 || gone.has(e.At):
	case e.Kind == ContextGrew:
		g.Largest = insertRanked(g.Largest, Contributor{e.Name, e.Text, e.Tokens, e.At}, largestKept, func(a, b Contributor) int {
			return cmp.Or(b.Tokens-a.Tokens, b.At.Compare(a.At), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Text, b.Text))
		})
	case e.Kind == Prompted:
		g.Turns = insertRanked(g.Turns, sample{At: e.At, Tokens: e.Tokens}, paceTurns, func(a, b sample) int {
			return cmp.Or(b.At.Compare(a.At), a.Tokens-b.Tokens)
		})
	}
}

// perTurn is the context's mean growth in the latest turns, or 0.
func (g *growthLog) perTurn(tokens int) int {
	if len(g.Turns) == 0 {
		return 0
	}
	return max(0, tokens-g.Turns[len(g.Turns)-1].Tokens) / len(g.Turns)
}
