package gemini

import (
	"slices"
	"strings"
	"time"

	"agent-hud/host"
	"agent-hud/session"
)

// Nothing is written when the person allows a call. A command may then run for minutes, during which the agent
// must not seem to wait. So the source looks for that command among the agent's processes.

// noteOpenCalls remembers what a thread's latest reply is waiting for.
func (t *thread) noteOpenCalls(calls []host.Fields) {
	t.Calling, t.Commands = false, nil
	for _, fields := range calls {
		if c := callOf(fields); c.Is("status", scheduled) && c.name != agentTool {
			if t.Calling = true; c.name == shellTool {
				t.Commands = append(t.Commands, host.Hash([]byte(strings.TrimSpace(c.args.Text("command")))))
			}
		}
	}
}

// soleCaller returns the one thread with open calls in this turn. With several, another may be the one that asks.
func (s *source) soleCaller() (caller *thread) {
	for _, t := range s.Threads {
		if !t.Calling || len(s.Prompts) > 0 && t.At.Before(s.Prompts[len(s.Prompts)-1].At) {
			continue
		} else if caller != nil {
			return nil
		}
		caller = t
	}
	return caller
}

// NeedsPolling implements host.Poller.
func (s *source) NeedsPolling() bool {
	caller := s.soleCaller()
	return caller != nil && len(caller.Commands) > 0 && s.rec.Process.Alive()
}

// noticeRunning tells, once for each command, that it has begun. The time must be from before the files were read,
// so that whatever they gain later overrules it.
func (s *source) noticeRunning(at time.Time, emit func(session.Event)) {
	if !s.NeedsPolling() {
		return
	}
	caller := s.soleCaller()
	for _, child := range s.rec.Process.Children() {
		if i := slices.Index(caller.Commands, host.Hash([]byte(commandIn(child.Args())))); i >= 0 {
			caller.Commands = slices.Delete(caller.Commands, i, i+1)
			emit(session.Event{Kind: session.PhaseReported, Phase: session.Active, At: at, Session: s.rec.ID, FromTranscript: true})
		}
	}
}

// commandIn takes a command out of the script that Gemini CLI runs it with, or gives "".
func commandIn(args []string) string {
	if len(args) == 0 {
		return ""
	}
	_, rest, _ := strings.Cut(args[len(args)-1], " EXIT\n")
	return rest[:max(0, strings.LastIndex(rest, "\n)\n"))]
}
