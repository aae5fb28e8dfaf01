package cgc

import "fmt"

// The next steps that several causes share.
const (
	runIndex   = "agent-hud cgc index"
	runSync    = "agent-hud cgc sync"
	runDoctor  = "agent-hud cgc doctor"
	removeLink = "remove it, so nothing is written outside"
	// SeeStatus is the step for a fault that its Detail explains.
	SeeStatus = "agent-hud cgc status"
)

// wording is how a fault is shown. The cause and the next step each fit one line of a 44-column pane.
type wording struct {
	state       State
	cause, next string
}

func (f Fault) wording() wording {
	index, sync := runIndex, runSync
	if f.Locked {
		index, sync = "index once the agent has ended", "sync once the agent has ended"
	}
	behind := "Graph is 1 file behind"
	if f.Files > 1 {
		behind = fmt.Sprintf("Graph is %d files behind", f.Files)
	}
	return [endOfCauses]wording{
		ErrNotInstalled:   {Unavailable, "cgc is not installed", "pipx install codegraphcontext"},
		ErrTooBroad:       {Unavailable, "No graph for ~ or /", "start in a project"},
		ErrBroken:         {Unavailable, "cgc does not start", "reinstall codegraphcontext"},
		ErrUnreachable:    {Unavailable, "cgc cannot reach its database", runDoctor},
		ErrLinkInSettings: {Unavailable, ".codegraphcontext holds a link", removeLink},

		ErrLocked:    {Busy, "Another cgc holds the database", "wait for it, or stop it"},
		ErrInService: {Busy, "An agent's cgc server has the graph", "use its tools, or end that agent"},
		ErrOtherRun:  {Busy, "Another project is being indexed", "wait for it"},
		ErrWriting:   {Busy, "The graph is being written", "wait for it"},
		ErrNotReady:  {Busy, "The graph is not ready yet", "ask again in a moment"},

		ErrNoIndex:            {Unindexed, "This project is not indexed", index},
		ErrOnlyMainIndexed:    {Unindexed, "The index belongs to the main checkout", index},
		ErrNoGrammars:         {Unindexed, "cgc parsed no file (offline?)", index},
		ErrDanglingIgnoreFile: {Unindexed, ".cgcignore is a link to nothing", removeLink},

		ErrDamaged: {Corrupt, "cgc's database is damaged", SeeStatus},

		ErrServerLost:       {Unknown, "cgc's server stopped", SeeStatus},
		ErrFellBack:         {Unknown, "FalkorDB Lite did not start", runDoctor},
		ErrBackendConflict:  {Unknown, "Project picks another cgc backend", "set DEFAULT_DATABASE to match"},
		ErrTimedOut:         {Unknown, "cgc did not answer in time", SeeStatus},
		ErrFailed:           {Unknown, "cgc failed", SeeStatus},
		ErrGarbled:          {Unknown, "cgc's answer was not understood", SeeStatus},
		ErrUnreadable:       {Unknown, "The project cannot be read", SeeStatus},
		ErrSettingsTooLarge: {Unknown, "An ignore or settings file is too large", SeeStatus},
		ErrUnchecked:        {Unknown, "The graph has not been checked yet", SeeStatus},

		ErrIncomplete: {Drift, "Indexing did not finish", sync},
		ErrUnverified: {Drift, "Graph is unverified", sync},
		ErrBehind:     {Drift, behind, sync},
	}[f.Cause]
}

// withFault puts a fault into the gate, in the words that users read.
func (g Gate) withFault(f Fault) Gate {
	w := f.wording()
	g.State, g.Cause, g.Next, g.Detail = w.state, w.cause, w.next, f.Detail
	return g
}

// Phrase puts the reason into words that can follow a file's name.
func (g Gap) Phrase() string {
	if g == SyntaxError {
		return "syntax error"
	}
	return "skipped by cgc"
}

// Disabled reports that there is no cgc or no project, which is not worth a warning.
func (g Gate) Disabled() bool {
	return g.Cause == ErrNotInstalled.Gate("").Cause || g.Cause == ErrTooBroad.Gate("").Cause
}
