package session

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Only the latest signs keep their text, since each must be masked.
const (
	// startsWithText is for each source, and allows for prompts that began no turn.
	startsWithText = turnsKept + turnsKept/10
	// signsWithText allows for eight a turn, from both sources.
	signsWithText = 8 * turnsKept
	// signTextLimit is in bytes, and about a row of a wide screen.
	signTextLimit = 120
	// signScanLimit goes further, since what marks a secret may come after it.
	signScanLimit = 2 * signTextLimit
)

// signLog keeps the signs of the main thread's turns beginning and ending. A late one may split or join
// turns, so they are put together only for a summary. Old ones stay, without their text, for the numbering.
type signLog struct {
	Sorted, Added []sign
	TextsFrom     int // in Sorted
}

// sign is an event that may begin or end a turn, cut down to what the timeline needs.
type sign struct {
	At                     int64 // in Unix nanoseconds
	Keys                   promptKeys
	Text                   string
	Outcome                Outcome
	Kind                   signKind
	FromTranscript, Masked bool
}

type signKind uint8

// Signs of the same time are taken in this order.
const (
	signSaid signKind = iota
	signTentativeEnd
	signContinued
	signEnd
	signClosed
	signStarted
	signPrompt
	signTurnStarted
)

func (l *signLog) apply(e Event) {
	if e.Agent != "" || e.Absorbed || e.At.IsZero() {
		return
	}
	s := sign{At: e.At.UnixNano(), Outcome: e.Outcome, FromTranscript: e.FromTranscript}
	switch e.Kind {
	case Prompted:
		s.Kind = signPrompt
	case TurnStarted:
		s.Kind = signTurnStarted
	case TurnContinued:
		s.Kind = signContinued
	case Said:
		s.Kind = signSaid
	case TurnEnded:
		if s.Kind = signEnd; e.Tentative {
			s.Kind = signTentativeEnd
		}
	case Started:
		s.Kind = signStarted
	case Closed:
		s.Kind = signClosed
	default:
		return
	}
	s.Keys, s.Text = keysOf(e), strings.Clone(e.Text[:min(len(e.Text), signScanLimit+1)])
	// Sorting goes over everything, so it must get rarer as the log grows.
	if l.Added = append(l.Added, s); len(l.Added) > max(signsWithText, len(l.Sorted)/4) {
		l.sort()
	}
}

// sort merges in the added signs, drops repeated ones, and lets go of old texts.
func (l *signLog) sort() {
	if len(l.Added) == 0 {
		return
	}
	from, _ := slices.BinarySearchFunc(l.Sorted, slices.MinFunc(l.Added, compareSigns), compareSigns)
	l.Sorted, l.Added = append(l.Sorted, l.Added...), nil
	slices.SortFunc(l.Sorted[from:], compareSigns)
	unique := slices.CompactFunc(l.Sorted[from:], func(a, b sign) bool { return compareSigns(a, b) == 0 })
	l.Sorted = l.Sorted[:from+len(unique)]
	l.TextsFrom = textsFrom(l.Sorted)
	for i := range l.TextsFrom {
		l.Sorted[i].Text = ""
	}
}

func textsFrom(signs []sign) int {
	// A prompt and the start of a turn are counted apart, as some hosts give both for one turn.
	var inHooks, inTranscript [signTurnStarted + 1]int
	for i := len(signs) - 1; i > 0; i-- {
		s, counts := &signs[i], &inHooks
		if s.FromTranscript {
			counts = &inTranscript
		}
		if counts[s.Kind]++; s.Kind >= signPrompt && counts[s.Kind] == startsWithText || len(signs)-i == signsWithText {
			return i
		}
	}
	return 0
}

func compareSigns(a, b sign) int {
	if a.At != b.At {
		return cmp.Compare(a.At, b.At)
	}
	order := cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Outcome, b.Outcome),
		cmp.Compare(a.Keys.Opening, b.Keys.Opening), cmp.Compare(a.Keys.ID, b.Keys.ID))
	switch {
	case order != 0 || a.FromTranscript == b.FromTranscript:
		return order
	case a.FromTranscript:
		return 1
	}
	return -1
}

// textsSince is the time from which signs have their text.
func (l *signLog) textsSince() time.Time {
	if l.TextsFrom == 0 {
		return time.Time{}
	}
	return fromNanos(l.Sorted[l.TextsFrom].At)
}

func (l *signLog) mask() {
	l.sort()
	for i := l.TextsFrom; i < len(l.Sorted); i++ {
		if s := &l.Sorted[i]; !s.Masked {
			s.Text, s.Masked = cut(previewOf(s.Text, signScanLimit), signTextLimit), true
		}
	}
}

func fromNanos(at int64) time.Time { return time.Unix(0, at).UTC() }
