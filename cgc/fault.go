package cgc

import (
	"errors"
	"strings"
	"time"
)

// Fault is a reason why the graph cannot be read or written. Cause and Next
// each fit one line of a 44-column pane.
type Fault struct { //nolint:errname // It is as much a part of the gate as an error.
	State  State  `json:"state"`
	Cause  string `json:"cause"`
	Next   string `json:"next"`
	Detail string `json:"detail,omitempty"` // cgc's own last words
}

func (f Fault) Error() string {
	text := f.Cause
	if f.Next != SeeStatus {
		text += ": " + f.Next
	}
	return strings.TrimSpace(text + "\n" + f.Detail)
}

// Is matches faults by their cause, whatever the detail.
func (f Fault) Is(target error) bool {
	other, ok := target.(Fault)
	return ok && other.Cause == f.Cause
}

func (f Fault) WithDetail(detail string) Fault {
	f.Detail = detail
	return f
}

// The next steps that several warnings share.
const (
	runIndex  = "agent-hud cgc index"
	runSync   = "agent-hud cgc sync"
	runDoctor = "agent-hud cgc doctor"
	// SeeStatus is the step for a fault that its Detail explains.
	SeeStatus = "agent-hud cgc status"
)

// The faults that callers raise or tell apart.
var (
	ErrNotInstalled = Fault{State: Unavailable, Cause: "cgc is not installed", Next: "pipx install codegraphcontext"}
	ErrTooBroad     = Fault{State: Unavailable, Cause: "No graph for ~ or /", Next: "start in a project"}
	ErrLocked       = Fault{State: Busy, Cause: "Another cgc holds the database", Next: "wait for it, or stop it"}
	ErrInService    = Fault{State: Busy, Cause: "An agent's cgc server has the graph", Next: "use its tools, or end that agent"}
	ErrOtherRun     = Fault{State: Busy, Cause: "Another project is being indexed", Next: "wait for it"}
	ErrWriting      = Fault{State: Busy, Cause: "The graph is being written", Next: "wait for it"}
	// ErrServerLost means that another call had ended the server before this one was sent.
	ErrServerLost = Fault{State: Unknown, Cause: "cgc's server stopped", Next: SeeStatus}
	ErrNoIndex    = Fault{State: Unindexed, Cause: "This project is not indexed", Next: runIndex}
)

var (
	ErrBroken             = Fault{State: Unavailable, Cause: "cgc does not start", Next: "reinstall codegraphcontext"}
	ErrUnreachable        = Fault{State: Unavailable, Cause: "cgc cannot reach its database", Next: runDoctor}
	ErrNoGrammars         = Fault{State: Unindexed, Cause: "cgc parsed no file (offline?)", Next: runIndex}
	ErrDamaged            = Fault{State: Corrupt, Cause: "cgc's database is damaged", Next: SeeStatus}
	ErrFellBack           = Fault{State: Unknown, Cause: "FalkorDB Lite did not start", Next: runDoctor}
	ErrBackendConflict    = Fault{State: Unknown, Cause: "Project picks another cgc backend", Next: "set DEFAULT_DATABASE to match"}
	ErrLinkInSettings     = Fault{State: Unavailable, Cause: ".codegraphcontext holds a link", Next: "remove it, so nothing is written outside"}
	ErrDanglingIgnoreFile = Fault{State: Unindexed, Cause: ".cgcignore is a link to nothing", Next: "remove it, so nothing is written outside"}
	ErrTimedOut           = Fault{State: Unknown, Cause: "cgc did not answer in time", Next: SeeStatus}
	ErrFailed             = Fault{State: Unknown, Cause: "cgc failed", Next: SeeStatus}
	ErrGarbled            = Fault{State: Unknown, Cause: "cgc's answer was not understood", Next: SeeStatus}
	ErrUnreadable         = Fault{State: Unknown, Cause: "The project cannot be read", Next: SeeStatus}
)

// TimedOut is the fault of a cgc that said nothing for this long.
func TimedOut(limit time.Duration) Fault {
	return ErrTimedOut.WithDetail("It was stopped after " + limit.String() + ".")
}

// AsFault is the Fault in err, or else a general one that quotes err.
func AsFault(err error) Fault {
	if fault, ok := errors.AsType[Fault](err); ok {
		return fault
	}
	return ErrFailed.WithDetail(err.Error())
}
