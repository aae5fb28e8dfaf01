package session

import (
	"cmp"
	"hash/fnv"
	"maps"
	"slices"
	"time"
)

// State is the fold of a session's events. Each part merges by id and by time
// rather than by arrival, so a repeated or overtaken event changes nothing. The
// one exception: Forked must come before the history that it sets aside.
//
// The zero State is a session of which nothing is known.
type State struct {
	began, forked time.Time

	life        lifecycle
	tools       toolLog
	agents      agentLog
	todos       todoList
	spending    ledger
	inherited   ledger
	context     contextLog
	quotes      quoteLog
	prompts     witnessCount
	compactions witnessCount
	prompt      latest[string]
	card        latest[Outcome]
	degraded    latest[string]
	servers     map[string]latest[ServerState]
}

// Brief is a State that keeps the details of only the last few calls.
func Brief() State { return State{tools: toolLog{brief: true}} }

// Blank is a State like this one that has had no event.
func (s *State) Blank() State { return State{tools: toolLog{brief: s.tools.brief}} }

// Apply folds one event into the state.
func (s *State) Apply(e Event) {
	// A fork starts with its parent's context and plan, and none of its work.
	s.context.apply(e)
	s.todos.apply(e)
	if e.FromTranscript && e.At.Before(s.forked) {
		if e.Kind == Replied {
			s.inherited.add(e)
		}
		return
	}
	s.began = earlier(s.began, e.At)
	s.life.apply(e)
	s.tools.apply(e)
	s.agents.apply(e)
	s.quotes.apply(e)

	switch e.Kind {
	case Forked:
		s.forked = earlier(s.forked, e.At)
	case Prompted:
		s.prompts.add(e)
		s.prompt.set(e.At, e.Text)
	case Compacted:
		if e.Agent == "" {
			s.compactions.add(e)
		}
	case Replied:
		s.spending.add(e)
	case CardSent:
		s.card.set(e.At, e.Outcome)
	case FeatureRefused:
		s.degraded.set(e.At, e.Name)
	case ServerSeen:
		state, seen := ServerConnected, s.servers[e.Name]
		if e.Outcome == Failed {
			state = ServerFailed
		}
		seen.set(e.At, state)
		put(&s.servers, e.Name, seen)
	}
}

// Summary derives what there is to show. The caller knows the session's id,
// host and workspace, and fills them in.
func (s *State) Summary() Summary {
	sum := Summary{
		Began:       s.began,
		Model:       s.context.model.value,
		Prompt:      s.prompt.value,
		Prompts:     s.prompts.count(),
		Compactions: s.compactions.count(),
		Context:     s.context.summary(s.quotes.live.Figures),
		HostTotal:   s.quotes.bill(&s.spending, &s.inherited),
		Limits:      slices.Clone(s.quotes.live.Limits),
		CacheUntil:  s.quotes.live.CacheUntil,
		Todos:       s.todos.summary(),
		Files:       s.tools.changedFiles(),
		Accounts:    s.spending.summary(),
		Agents:      s.agents.summary(&s.life),
		Card:        s.card.value,
		Unconfirmed: s.life.unsure(),
	}
	if s.degraded.at.After(s.life.started) {
		sum.RefusedFeature = s.degraded.value
	}
	sum.Usage, sum.Cost = total(sum.Accounts)
	// A total that is behind our own sum has missed something, or was reset.
	if bill := sum.HostTotal; s.quotes.live.Cost != nil && covers(bill.Total-bill.Inherited, s.spending.cost()) {
		sum.Cost = Cost{new((bill.Total - bill.Inherited).USD()), HostReported}
	}
	if accounts := s.inherited.summary(); accounts != nil {
		usage, cost := total(accounts)
		sum.Inherited = &Spending{usage, cost}
	}

	working := map[string]bool{}
	for _, a := range sum.Agents {
		working[a.ID] = a.Status == AgentRunning
	}
	sum.Tools = s.tools.summary(func(c Call) bool {
		if c.Agent != "" {
			return working[c.Agent]
		}
		return !s.life.ended() && c.Started.After(s.life.rest)
	})
	for i := range sum.Agents {
		sum.Agents[i].describe(sum.Accounts, sum.Tools.Recent)
	}
	sum.RepeatedFailure = failing(sum.Tools.Recent, s.prompt.at)
	sum.Phase, sum.Reason, sum.Since = s.life.phase(sum.Agents, &s.tools)

	for _, name := range slices.Sorted(maps.Keys(s.servers)) {
		sum.Servers = append(sum.Servers, Server{name, s.servers[name].value})
	}
	return sum
}

// latest keeps the value with the newest time. The greater value wins a tie,
// so that the order of arrival never decides.
type latest[T cmp.Ordered] struct {
	at    time.Time
	value T
}

func (l *latest[T]) set(at time.Time, value T) {
	if at.After(l.at) || at.Equal(l.at) && value > l.value {
		l.at, l.value = at, value
	}
}

// witnessCount counts things that both the hooks and the transcript tell of,
// with no id in common. Either may have missed some; neither invents any.
type witnessCount struct {
	hooked, logged map[uint64]struct{}
}

func (w *witnessCount) add(e Event) {
	if e.FromTranscript {
		put(&w.logged, digest(e.ID), struct{}{})
	} else {
		put(&w.hooked, uint64(e.At.UnixNano()), struct{}{})
	}
}

func (w *witnessCount) count() int { return max(len(w.hooked), len(w.logged)) }

// digest stands in for an id that is only compared: a long session has many.
func digest(id string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(id))
	return h.Sum64()
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// earlier takes the zero time to mean never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
