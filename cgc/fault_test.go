package cgc

import "testing"

func TestWarningsFitThePane(t *testing.T) {
	const room = 44 - 4 // less the gutters and the mark
	gates := []Gate{Evidence{Index: Index{Status: Absent}, Locked: true}.Gate(), Evidence{Index: Index{Status: Incomplete}, Locked: true}.Gate()}
	for _, f := range []Fault{
		ErrNotInstalled, ErrTooBroad, ErrLocked, ErrInService, ErrOtherRun, ErrWriting, ErrNoIndex, ErrBroken, ErrUnreachable,
		ErrNoGrammars, ErrDamaged, ErrFellBack, ErrBackendConflict, ErrLinkInSettings, ErrDanglingIgnoreFile, ErrTimedOut, ErrFailed, ErrGarbled, ErrUnreadable,
	} {
		gates = append(gates, f.Gate(""))
	}
	for _, g := range gates {
		if g.Cause == "" || g.Next == "" || len(g.Cause) > room || len(g.Next) > room {
			t.Errorf("%q, %q", g.Cause, g.Next)
		}
	}
}
