package doctor

import (
	"context"
	"os"

	"agent-hud/host"
	"agent-hud/internal/version"
	"agent-hud/terminal"
)

// askVersion finds nothing for a host that has no version.
func askVersion(ctx context.Context, h host.Host) []finding {
	versioned, ok := h.(host.Versioned)
	if !ok {
		return nil
	}
	f := finding{subject: h.Name(), name: h.Name(), oldest: versioned.OldestTested(), basis: terminal.BasisTested}
	return []finding{withVersion(ctx, f, []string{h.Name(), "--version"})}
}

// checkTerminalVersion checks tmux where the terminal cannot be split, since `run` then opens that.
func (c checker) checkTerminalVersion(ctx context.Context) {
	if need, ok := terminal.RequirementOf(terminal.CurrentPane(os.Getenv)); ok {
		c.report(withVersion(ctx, finding{subject: "terminal", name: need.Command[0], oldest: need.Oldest, basis: need.Basis}, need.Command))
	}
}

// withVersion runs the command, and sets f's result by the version that it prints.
func withVersion(ctx context.Context, f finding, command []string) finding {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	var err error
	switch f.version, err = version.Ask(ctx, command[0], command[1:]...); {
	case err != nil:
		f.result, f.cause = versionUnknown, err.Error()
	case !version.Older(f.version, f.oldest):
		f.result = versionOK
	case f.basis != terminal.BasisRequired:
		f.result = versionUntested
	default:
		f.result = versionTooOld
	}
	return f
}
