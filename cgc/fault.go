package cgc

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// Cause is a reason why a graph cannot be read, written or trusted. The zero Cause is none.
type Cause int //nolint:errname // It is as much a part of the gate as an error.

// The causes. wording.go has the sentence and the next step for each.
const (
	ErrNotInstalled Cause = iota + 1
	ErrTooBroad
	ErrBroken
	ErrUnreachable
	ErrLinkInSettings

	ErrLocked
	ErrInService
	ErrOtherRun
	ErrWriting
	// ErrNotReady answers a query that would have had to wait for cgc's start or for a sync.
	ErrNotReady

	ErrNoIndex
	ErrOnlyMainIndexed
	ErrNoGrammars
	ErrDanglingIgnoreFile

	ErrDamaged

	// ErrServerLost means that another call had ended the server before this one was sent.
	ErrServerLost
	ErrFellBack
	ErrBackendConflict
	ErrTimedOut
	ErrFailed
	ErrGarbled
	ErrUnreadable
	ErrSettingsTooLarge
	ErrUnchecked

	ErrIncomplete
	ErrUnverified
	ErrBehind

	endOfCauses //nolint:errname // It counts the causes, and is not one.
)

func (c Cause) Error() string { return Fault{Cause: c}.Error() }

// As lets errors.As take a bare Cause for a Fault.
func (c Cause) As(target any) bool {
	fault, ok := target.(*Fault)
	if ok {
		*fault = Fault{Cause: c}
	}
	return ok
}

// WithDetail is a Fault with this cause.
func (c Cause) WithDetail(detail string) Fault { return Fault{Cause: c, Detail: detail} }

// Gate is the verdict on a workspace whose cgc cannot be tried at all.
func (c Cause) Gate(root string) Gate { return Fault{Cause: c}.Gate(root) }

// Fault is a Cause with its particulars.
type Fault struct { //nolint:errname // As Cause.
	Cause Cause
	// Detail is the longer account, often in cgc's own words.
	Detail string
	// Files is how many files the graph is behind by.
	Files int
	// Locked means that no run can start until an agent's own server has ended.
	Locked bool
}

func (f Fault) Error() string {
	w := f.wording()
	if w.next != SeeStatus {
		w.cause += ": " + w.next
	}
	return strings.TrimSpace(w.cause + "\n" + f.Detail)
}

// Is matches a fault with its Cause.
func (f Fault) Is(target error) bool { return target == error(f.Cause) }

// State is the state that the fault puts the gate in, or "" for the zero Fault.
func (f Fault) State() State { return f.wording().state }

// Gate is the verdict on a workspace whose cgc cannot be tried at all.
func (f Fault) Gate(root string) Gate { return Gate{Root: root, Drift: []FileDrift{}}.withFault(f) }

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

// storedFault is a Fault on disk and on the keeper's socket, where its sentence names the cause.
type storedFault struct {
	State  State  `json:"state"`
	Cause  string `json:"cause"`
	Next   string `json:"next"`
	Detail string `json:"detail,omitempty"`
	Locked bool   `json:"locked,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (f Fault) MarshalJSON() ([]byte, error) {
	w := f.wording()
	return json.Marshal(storedFault{w.state, w.cause, w.next, f.Detail, f.Locked})
}

// UnmarshalJSON reads a cause that it does not know as ErrFailed, and keeps its words.
func (f *Fault) UnmarshalJSON(raw []byte) error {
	var stored storedFault
	if err := json.Unmarshal(raw, &stored); err != nil {
		return err
	}
	for cause := range endOfCauses {
		if *f = (Fault{Cause: cause, Detail: stored.Detail, Locked: stored.Locked}); f.wording().cause == stored.Cause {
			return nil
		}
	}
	*f = ErrFailed.WithDetail(strings.TrimSpace(stored.Cause + "\n" + stored.Detail))
	return nil
}
