package terminal

import (
	"slices"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

// maxSessions bounds the search through a process's ancestors.
const maxSessions = 8

// CurrentPane finds the pane of the calling process, which has this environment.
func CurrentPane(getenv func(string) string) registry.PaneID {
	return paneOf(getenv, func() proc.ID {
		self, _ := proc.Self()
		return self
	})
}

// PaneOf finds the pane of another process.
func PaneOf(process proc.ID) registry.PaneID {
	return paneOf(process.Getenv(), func() proc.ID { return process })
}

// An identifier is a multiplexer whose variables name no pane, so that the process has to.
type identifier interface {
	identify(proc.ID) registry.PaneID
}

// paneOf runs no program, since hooks call it.
func paneOf(getenv func(string) string, process func() proc.ID) registry.PaneID {
	pane := innermost(getenv, process)
	m, _ := multiplexerOf(pane)
	if byProcess, ok := m.(identifier); ok {
		return byProcess.identify(process())
	}
	return pane
}

// innermost picks among the terminals whose variables are set, since each passes on those of the one that it was
// started in. With only one, it looks at no process.
func innermost(getenv func(string) string, process func() proc.ID) registry.PaneID {
	claims := claimsOf(getenv)
	if len(claims) == 0 {
		return registry.PaneID{}
	}
	program := getenv("TERM_PROGRAM")
	if len(claims) == 1 && (program == "" || !keepsTermProgram(claims[0])) {
		return claims[0]
	}
	// A terminal starts a session for each pane. What it has in its own environment comes from further out.
	ancestor := process()
	for range maxSessions {
		leader, err := ancestor.Leader()
		if ancestor = leader.Parent(); err != nil || !ancestor.Alive() {
			break
		}
		outer := ancestor.Getenv()
		if outer("PATH") == "" {
			continue // Its environment cannot be read.
		}
		inherited := claimsOf(outer)
		if own := slices.IndexFunc(claims, func(pane registry.PaneID) bool { return !slices.Contains(inherited, pane) }); own >= 0 {
			return claims[own]
		} else if outer("TERM_PROGRAM") != program {
			return registry.PaneID{} // An editor's terminal, or another that has no adapter.
		}
	}
	return claims[0]
}

// claimsOf lists the pane that each terminal's variables name.
func claimsOf(getenv func(string) string) (claims []registry.PaneID) {
	for _, m := range multiplexers {
		if pane, ok := m.locate(getenv); ok {
			pane.Kind = m.name()
			claims = append(claims, pane)
		}
	}
	return claims
}

// keepsTermProgram reports whether the terminal passes on the outer TERM_PROGRAM. If so, that variable does not tell
// whether its program runs outside the terminal or inside.
func keepsTermProgram(pane registry.PaneID) bool {
	return pane.Kind == zellij{}.name() || pane.Kind == herdr{}.name() || pane.Kind == cmuxTUI{}.name()
}
