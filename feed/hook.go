package feed

import (
	"agent-hud/internal/binary"
	"agent-hud/session"
)

// hookProgram notices that the program which agents call has been deleted, as a rule with the state directory.
// One that was never there is no fault: an agent can be wired to agent-hud itself.
type hookProgram struct{ seen, gone bool }

// check looks at the disk, and reports whether the program has gone or come back.
func (h *hookProgram) check() (changed bool) {
	missing, wasGone := binary.HookMissing(), h.gone
	h.seen = h.seen || !missing
	h.gone = h.seen && missing
	return h.gone != wasGone
}

// explain names the fix, since no wait will bring the hooks back.
func (h *hookProgram) explain(snap *Snapshot) {
	if !h.gone || snap.Session.ID == "" || snap.Session.Phase == session.Ended {
		return
	}
	snap.Reconnecting = false
	fix := Warning{Cause: "The hook program is gone", Next: "agent-hud install " + snap.Session.Host}
	snap.Warnings = append([]Warning{fix}, snap.Warnings...)
}
