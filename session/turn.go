package session

import (
	"cmp"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// endsKept is how many signs of a turn's end are remembered. One end gives several.
const endsKept = 8

// diedError is the Error of a turn in which the agent died.
const diedError = "the agent's process died in mid-turn"

// turnLog knows how the main thread's latest turn ended.
type turnLog struct {
	Worked time.Time   // the last sign of a turn under way, other than the host's own view
	Ends   []time.Time // newest first
	// Interrupted and Failure are the latest of their kind, which may be from an earlier turn.
	Interrupted time.Time
	Failure     latest[string]
	Words       latest[string]
	WordsMasked bool
	Asked       time.Time // when words last put a question
}

func (t *turnLog) apply(e Event) {
	if e.Agent != "" {
		return
	}
	switch e.Kind {
	case Prompted, TurnStarted, TurnContinued, ToolStarted:
		t.Worked = value.Later(t.Worked, e.At)
	case Said:
		if e.At.After(t.Words.At) {
			t.Words, t.WordsMasked = latest[string]{e.At, e.Text}, false
		} else if e.At.Equal(t.Words.At) {
			t.mask() // A tie must not depend on which text is masked already.
			t.Words.set(e.At, Preview(e.Text))
		}
		if e.Outcome == Asked {
			t.Asked = value.Later(t.Asked, e.At)
		}
	case TurnEnded:
		t.Ends = insertRanked(t.Ends, e.At, endsKept, func(a, b time.Time) int { return b.Compare(a) })
		switch e.Outcome {
		case Failed:
			t.Failure.set(e.At, cmp.Or(e.Text, string(Failed)))
		case Interrupted:
			t.Interrupted = value.Later(t.Interrupted, e.At)
		}
	}
}

func (t *turnLog) mask() {
	if !t.WordsMasked {
		t.Words.Value, t.WordsMasked = Preview(t.Words.Value), true
	}
}

// Turn is how the latest turn ended. It is zero during a turn, and if nothing says how.
type Turn struct {
	Outcome Outcome `json:"outcome"` // Done, Asked, Failed or Interrupted
	Error   string  `json:"error"`   // why it failed
	Reply   string  `json:"reply"`   // the gist of its last words, or the question that they put
	// TurnEnded is the first sign of its end, so later ones do not move it.
	TurnEnded time.Time `json:"-"`
}

func (t *turnLog) summary(life *lifecycle) (turn Turn) {
	if life.inTurn() {
		return turn
	}
	// Words come after the last call, so they date a turn that had no other sign of work.
	last := t.Worked
	if t.Words.At.After(last) {
		turn.Reply, last = t.Words.Value, t.Words.At
	}
	for _, at := range slices.Backward(t.Ends) {
		if !at.Before(t.Worked) {
			turn.TurnEnded = at
			break
		}
	}
	switch {
	case !t.Failure.At.IsZero() && !t.Failure.At.Before(last):
		turn.Outcome, turn.Error = Failed, t.Failure.Value
	case !t.Interrupted.IsZero() && !t.Interrupted.Before(last):
		turn.Outcome = Interrupted
	case turn.Reply != "" && t.Asked.Equal(last):
		turn.Outcome = Asked
	case turn.Reply != "" || !turn.TurnEnded.IsZero():
		turn.Outcome = Done
	case life.ended() && t.Worked.After(life.Rested):
		turn.Outcome, last = Interrupted, life.Closed
	default:
		return Turn{}
	}
	turn.TurnEnded = cmp.Or(turn.TurnEnded, last)
	return turn
}

// Died reports that the turn ended with the death of the agent's process.
func (t Turn) Died() bool { return t.Error == diedError }

// reason says how the turn ended, if not well.
func (t Turn) reason() string {
	if t.Outcome == Interrupted {
		return string(Interrupted)
	}
	return t.Error
}
