package session

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// State is the fold of a session's events. Each part merges by id and by time
// rather than by arrival, so a repeated or overtaken event changes nothing. The
// one exception: Forked must come before the history that it sets aside.
//
// The zero State is a session of which nothing is known. The fields are exported
// only so that a checkpoint can hold them: use Apply and Summary.
type State struct {
	Began, Forked time.Time

	Traits         traits
	Lifecycle      lifecycle
	Turn           turnLog
	Signs          signLog
	Jobs           jobLog
	Tools          toolLog
	Agents         agentLog
	Todos          todoList
	Spending       ledger
	Inherited      ledger
	Context        contextLog
	Figures        figuresLog
	Prompts        promptLog
	Compactions    twoSourceCount
	Card           latest[Outcome]
	RefusedFeature latest[string]
	Servers        map[string]latest[ServerState]
}

// Apply folds one event into the state.
func (s *State) Apply(e Event) {
	// Most calls, prompts and replies are replaced before anyone looks, so those are left for Mask.
	switch e.Kind {
	case ToolStarted, ToolEnded, Prompted, Injected, Said:
	default:
		e = e.Masked()
	}
	if s.Traits.apply(e); e.Kind == Named || e.Kind == Titled || e.Kind == Configured {
		return // These are no sign of work, and their times may only put them in order.
	}
	// A fork starts with its parent's context and plan, and none of its work.
	s.Context.apply(e)
	s.Todos.apply(e)
	if e.Copied || e.FromTranscript && e.At.Before(s.Forked) {
		s.Traits.inherit(e)
		if e.Kind == Replied {
			s.Inherited.add(e)
		}
		return
	}
	s.Began = value.Earlier(s.Began, e.At)
	s.Lifecycle.apply(e)
	s.Turn.apply(e)
	s.Signs.apply(e)
	s.Prompts.apply(e)
	s.Jobs.apply(e)
	s.Tools.apply(e)
	s.Agents.apply(e)
	s.Figures.apply(e)

	switch e.Kind {
	case Forked:
		s.Forked = value.Earlier(s.Forked, e.At)
	case Compacted:
		if e.Agent == "" {
			s.Compactions.add(e)
		}
	case Replied:
		s.Spending.add(e)
	case CardSent:
		s.Card.set(e.At, e.Outcome)
	case FeatureRefused:
		s.RefusedFeature.set(e.At, e.Name)
	case ServerSeen:
		state, seen := ServerConnected, s.Servers[e.Name]
		switch e.Outcome {
		case Failed:
			state = ServerFailed
		case Interrupted:
			state = ServerGone
		}
		seen.set(e.At, state)
		put(&s.Servers, e.Name, seen)
	}
}

// Mask masks the texts that the state has kept. Call it before storing the state.
// It covers those from the journal too, which older rules may have masked.
func (s *State) Mask() {
	s.Prompts.mask()
	s.Turn.mask()
	s.Signs.mask()
	s.Tools.mask()
}

// SummaryAfterExit is Summary for an agent whose process was gone by this time,
// whether or not it said so. One that went in the middle of its work without a word has failed.
func (s *State) SummaryAfterExit(at time.Time) Summary {
	before := s.Summary()
	if s.Lifecycle.ended() {
		return before
	}
	ended := *s
	ended.Lifecycle.apply(Event{Kind: Closed, At: value.Later(at, s.Lifecycle.Started)})
	sum := ended.Summary()
	agentsRan := slices.ContainsFunc(before.Agents, func(a Agent) bool { return a.Status == AgentRunning })
	if !before.Unconfirmed && (agentsRan || s.Lifecycle.inTurn() && !s.Lifecycle.stopping()) {
		sum.Turn = Turn{Outcome: Failed, Error: diedError, TurnEnded: value.Later(sum.Since, s.Lifecycle.LastActivity)}
		sum.Reason, sum.Turns = sum.Error, ended.timeline(sum.Turn)
	}
	return sum
}

// Summary derives what there is to show. The caller knows the session's id,
// host and workspace, and fills them in.
func (s *State) Summary() Summary {
	s.Mask()
	prompts, lastPrompt := s.Prompts.summary()
	sum := Summary{
		Began:       s.Began,
		Name:        cmp.Or(s.Traits.Name.Value, s.Traits.Title.Value, s.Traits.InheritedPrompt.Text, s.Prompts.first().Text),
		Mode:        s.Traits.Mode.Value,
		Effort:      s.Traits.Effort.Value,
		Model:       s.Context.Model.Value,
		Prompt:      lastPrompt.Text,
		Prompts:     prompts,
		Turn:        s.Turn.summary(&s.Lifecycle),
		Jobs:        s.Jobs.summary(&s.Lifecycle, &s.Agents.Roster),
		Compactions: s.Compactions.count(),
		Context:     s.Context.summary(s.Figures.Live.Figures),
		HostTotal:   s.Figures.hostTotal(&s.Spending, &s.Inherited),
		Limits:      s.Figures.limits(),
		CacheUntil:  s.Figures.Live.CacheUntil,
		Todos:       s.Todos.summary(),
		Files:       s.Tools.changedFiles(),
		Accounts:    s.Spending.summary(),
		Agents:      s.Agents.summary(&s.Lifecycle),
		Card:        s.Card.Value,
		Unconfirmed: s.Lifecycle.isUnconfirmed(),
	}
	if s.RefusedFeature.At.After(s.Lifecycle.Started) {
		sum.RefusedFeature = s.RefusedFeature.Value
	}
	s.addSpending(&sum)
	sum.Turns = s.timeline(sum.Turn)
	if n := len(sum.Turns); n > 0 && s.Context.tookBack(sum.Turns[n-1], s.Figures.Live.Figures, s.Lifecycle.Started) {
		sum.Prompt, sum.Turn = "", Turn{}
	}

	working := map[string]bool{}
	for _, a := range sum.Agents {
		working[a.ID] = a.Status == AgentRunning
	}
	sum.Tools = s.Tools.summary(func(c Call) bool {
		if c.Agent != "" {
			return working[c.Agent]
		}
		return !s.Lifecycle.ended() && c.Started.After(value.Later(s.Lifecycle.Stopped, s.Lifecycle.TentativeStop))
	})
	for i := range sum.Agents {
		sum.Agents[i].addActivity(sum.Accounts, sum.Tools.Recent)
	}
	sum.RepeatedFailure = repeatedFailure(sum.Tools.Recent, lastPrompt.At)
	sum.Phase, sum.Reason, sum.Since = s.Lifecycle.phase(sum.Agents, &s.Tools)
	if (sum.Phase == Idle || sum.Outcome == Failed) && sum.Reason == "" && sum.TurnEnded.After(s.Lifecycle.Started) {
		sum.Reason = sum.reason()
	}

	for _, name := range slices.Sorted(maps.Keys(s.Servers)) {
		sum.Servers = append(sum.Servers, Server{name, s.Servers[name].Value})
	}
	return sum
}
