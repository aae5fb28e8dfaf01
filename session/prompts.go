package session

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	// promptsKept is how many of a source's first and latest prompts keep their text, in case some are overruled.
	promptsKept = 4
	// openingLength is how much of two texts is compared. It is short, because a journal has only a masked preview.
	openingLength = 32
)

// promptLog counts what the person typed. The hooks and the transcript both tell of prompts, and either may miss
// some. Often only one of them can tell a program's text from a person's, so each overrules the other on that.
type promptLog struct {
	Hooks, Transcript promptSource
}

type promptSource struct {
	All      map[uint64]promptKeys
	Latest   []prompt // newest first
	Earliest []prompt // oldest first
	// Injected has the keys of the texts that this source knows no person typed.
	Injected map[uint64]struct{}
}

// promptKeys are the hashes by which the other source may know a prompt.
type promptKeys struct{ ID, Opening uint64 }

func keysOf(e Event) promptKeys {
	opening := strings.Join(strings.Fields(e.Text[:min(len(e.Text), 4*openingLength)]), " ")
	return promptKeys{hashID(e.ID), hashID(opening[:min(len(opening), openingLength)])}
}

type prompt struct {
	At     time.Time
	Keys   promptKeys
	Text   string
	Masked bool
}

func (l *promptLog) apply(e Event) {
	if e.Kind != Prompted && e.Kind != Injected {
		return
	}
	keys := keysOf(e)
	source, identity := &l.Transcript, keys.ID
	if !e.FromTranscript {
		source, identity = &l.Hooks, identity+uint64(e.At.UnixNano())
	}
	if e.Kind == Injected {
		put(&source.Injected, keys.Opening, struct{}{})
		if e.ID != "" {
			put(&source.Injected, keys.ID, struct{}{})
		}
		return
	}
	put(&source.All, 31*identity+keys.Opening, keys)
	p := prompt{At: e.At, Keys: keys, Text: e.Text}
	source.Latest = insertRanked(source.Latest, p, promptsKept, newestPromptFirst)
	source.Earliest = insertRanked(source.Earliest, p, promptsKept, oldestPromptFirst)
}

func oldestPromptFirst(a, b prompt) int { return newestPromptFirst(b, a) }

func newestPromptFirst(a, b prompt) int {
	return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Keys.Opening, b.Keys.Opening), cmp.Compare(a.Keys.ID, b.Keys.ID))
}

func (l *promptLog) mask() {
	for _, kept := range [][]prompt{l.Hooks.Latest, l.Transcript.Latest, l.Hooks.Earliest, l.Transcript.Earliest} {
		for i, p := range kept {
			if !p.Masked {
				kept[i].Text, kept[i].Masked = Preview(p.Text), true
			}
		}
	}
}

func (l *promptLog) summary() (count int, last prompt) {
	inHooks, lastInHooks := l.Hooks.typed(&l.Transcript)
	inTranscript, lastInTranscript := l.Transcript.typed(&l.Hooks)
	return max(inHooks, inTranscript), slices.MinFunc([]prompt{lastInHooks, lastInTranscript}, newestPromptFirst)
}

// first is the earliest prompt with a text that a person typed.
func (l *promptLog) first() (first prompt) {
	consider := func(source, other *promptSource) {
		for _, p := range source.Earliest {
			if p.Text != "" && !other.overrules(p.Keys) && (first.Text == "" || oldestPromptFirst(p, first) < 0) {
				first = p
			}
		}
	}
	consider(&l.Hooks, &l.Transcript)
	consider(&l.Transcript, &l.Hooks)
	return first
}

// typed sums up the prompts that the other source does not overrule.
func (s *promptSource) typed(other *promptSource) (count int, last prompt) {
	for _, keys := range s.All {
		if !other.overrules(keys) {
			count++
		}
	}
	if i := slices.IndexFunc(s.Latest, func(p prompt) bool { return !other.overrules(p.Keys) }); i >= 0 {
		last = s.Latest[i]
	}
	return count, last
}

// overruled reports that the other source knows that no person typed a prompt.
func (l *promptLog) overruled(keys promptKeys, fromTranscript bool) bool {
	if fromTranscript {
		return l.Hooks.overrules(keys)
	}
	return l.Transcript.overrules(keys)
}

func (s *promptSource) overrules(keys promptKeys) bool {
	_, byID := s.Injected[keys.ID]
	_, byText := s.Injected[keys.Opening]
	return byID || byText
}
