package session

import (
	"cmp"
	"time"
)

const (
	// turnsKept is how many of the latest turns a summary has. All of them are counted.
	turnsKept = 300
	// sameMoment is how far apart two signs of one prompt may be, when nothing else pairs them.
	sameMoment = time.Second
)

// TurnRecord is one turn of a session's timeline.
type TurnRecord struct {
	N      int    // counted from 1
	Prompt string // empty if no person began it
	Began  time.Time
	// FirstCall is when its first tool call began, and zero if it has made none.
	FirstCall time.Time
	// Turn is zero while it runs.
	Turn
	// Calls and USD cover every thread, until the next turn begins.
	Calls int
	USD   *float64 // nil if unknown
	// Files counts the files that it changed on disk, if that is known.
	Files *int
}

// timeline splits the session into turns, and returns the latest of them.
func (s *State) timeline(latest Turn) []TurnRecord {
	signs := s.Signs.Sorted
	work := workBetween(signs, &s.Tools.Times, &s.Spending.Times)
	split := turnSplitter{finished: make([]TurnRecord, 0, min(len(signs)/2, 2*turnsKept))}
	split.addWork(work[0])
	for i, sign := range signs {
		if sign.Kind == signPrompt && s.Prompts.overruled(sign.Keys, sign.FromTranscript) {
			sign.Kind, sign.Text = signTurnStarted, ""
		}
		split.addSign(sign)
		split.addWork(work[i+1])
	}
	if split.turn.N == 0 {
		return nil
	}
	// More is known of the latest turn, such as the host's own view of it.
	last := split.finish()
	if latest.Outcome != Running && !latest.TurnEnded.Before(last.Began) {
		last.Turn = latest
	} else if s.Lifecycle.inTurn() && !split.turn.endConfirmed {
		last.Turn = Turn{}
	}
	split.finished = append(split.finished, last)
	turns := split.finished[max(0, len(split.finished)-turnsKept):]
	for len(turns) > 1 && turns[0].Began.Before(s.Signs.textsSince()) {
		turns = turns[1:]
	}
	return turns
}

// turnSplitter takes a session's signs and work in the order of time.
type turnSplitter struct {
	finished []TurnRecord
	turn     openTurn
}

// openTurn is the latest turn so far. Any end that it has may yet be followed by more of its work.
type openTurn struct {
	TurnRecord
	spent        spend
	lastSign     time.Time
	words        time.Time // when it last said something, unless it has worked since
	endConfirmed bool
	// Its prompt, as each source reported it.
	hookPrompt, transcriptPrompt sign
}

func (t *openTurn) stopped() bool { return t.Outcome != Running }

func (t *openTurn) resume() { t.Turn, t.words, t.endConfirmed = Turn{}, time.Time{}, false }

// prompts returns the turn's prompt from one source, and from the other.
func (t *openTurn) prompts(fromTranscript bool) (own, other *sign) {
	if fromTranscript {
		return &t.transcriptPrompt, &t.hookPrompt
	}
	return &t.hookPrompt, &t.transcriptPrompt
}

func (p *turnSplitter) begin(at time.Time) {
	next := openTurn{TurnRecord: TurnRecord{N: p.turn.N + 1, Began: at}, lastSign: at}
	if p.turn.N > 0 {
		p.finished = append(p.finished, p.finish())
	}
	if len(p.finished) == 2*turnsKept {
		p.finished = append(p.finished[:0], p.finished[turnsKept:]...)
	}
	p.turn = next
}

// finish is the record of the turn if nothing more belongs to it.
func (p *turnSplitter) finish() TurnRecord {
	record := p.turn.TurnRecord
	record.Outcome = cmp.Or(record.Outcome, Interrupted)
	record.TurnEnded = cmp.Or(record.TurnEnded, p.turn.words, p.turn.lastSign)
	record.USD = p.turn.spent.usd()
	return record
}

func (p *turnSplitter) addWork(w work) {
	t := &p.turn
	if w.lastOwnCall != 0 {
		if t.N == 0 {
			p.begin(fromNanos(w.firstCall))
		}
		t.resume()
		t.lastSign = fromNanos(w.lastOwnCall)
	}
	if t.Calls += w.calls; w.calls > 0 && t.FirstCall.IsZero() {
		t.FirstCall = fromNanos(w.firstCall)
	}
	t.spent.add(w.spend)
}

func (p *turnSplitter) addSign(s sign) {
	t, at := &p.turn, fromNanos(s.At)
	switch s.Kind {
	case signPrompt:
		p.addPrompt(s)
	case signTurnStarted:
		if t.N == 0 || t.stopped() {
			p.begin(at)
		}
	case signContinued:
		t.resume()
	case signSaid:
		// Words end a turn for a host whose record has no other sign of that.
		t.Outcome, t.Error, t.Reply, t.words = cmp.Or(s.Outcome, Done), "", s.Text, at
	case signTentativeEnd, signEnd:
		t.TurnEnded, t.endConfirmed = cmp.Or(t.TurnEnded, at), t.endConfirmed || s.Kind == signEnd
		switch {
		case s.Outcome == Failed:
			t.Outcome, t.Error = Failed, cmp.Or(s.Text, string(Failed))
		case s.Outcome == Interrupted && t.Outcome != Failed:
			t.Outcome = Interrupted
		case !t.stopped():
			t.Outcome = Done
		}
	case signClosed:
		if !t.stopped() {
			t.Outcome, t.TurnEnded = Interrupted, at
		}
	case signStarted:
		// The process before this one is gone, and nothing says when it went.
		t.Outcome = cmp.Or(t.Outcome, Interrupted)
		return
	}
	if !t.stopped() {
		t.lastSign = at
	}
}

func (p *turnSplitter) addPrompt(s sign) {
	t, at := &p.turn, fromNanos(s.At)
	own, other := t.prompts(s.FromTranscript)
	atStart := at.Sub(t.Began) < sameMoment
	isSamePrompt := own.At == 0 && other.At != 0 && other.Keys.Opening == s.Keys.Opening && (atStart || !t.stopped())
	switch {
	case isSamePrompt:
	case t.N == 0 || t.stopped():
		p.begin(at)
	case own.At != 0 && t.Calls == 0 && !atStart && own.Keys.ID != s.Keys.ID:
		// A turn takes in a prompt only with the result of a call, so this one came to nothing and left no end.
		// A prompt that is told of while it still waits has the id of the running turn.
		p.begin(at)
	case own.At != 0 || t.Calls > 0 || other.At == 0 && !atStart:
		return // It was absorbed in mid-turn.
	}
	*own = s
	t.Prompt = cmp.Or(t.transcriptPrompt.Text, t.hookPrompt.Text)
}
