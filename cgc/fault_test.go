package cgc

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
)

func TestEveryCauseFitsThePaneAndSurvivesStorage(t *testing.T) {
	const room = 44 - 4 // less the gutters and the mark
	for cause := ErrNotInstalled; cause < endOfCauses; cause++ {
		for _, locked := range []bool{false, true} {
			fault := Fault{Cause: cause, Detail: "why", Locked: locked}
			if g := fault.Gate(""); g.State == "" || g.Cause == "" || g.Next == "" || len(g.Cause) > room || len(g.Next) > room {
				t.Errorf("cause %d is shown as %+v", int(cause), g)
			}
			var back Fault
			if raw, err := json.Marshal(fault); err != nil || json.Unmarshal(raw, &back) != nil || back != fault {
				t.Errorf("%s came back as %#v", raw, back)
			}
		}
	}
}

func TestStoredFaultsAreRead(t *testing.T) {
	for stored, want := range map[string]Fault{
		`{"state":"corrupt","cause":"cgc's database is damaged","next":"agent-hud cgc status","detail":"Move it"}`: ErrDamaged.WithDetail("Move it"),
		`{"state":"unknown","cause":"Something new","next":"wait","detail":"More"}`:                                ErrFailed.WithDetail("Something new\nMore"),
	} {
		var got Fault
		if err := json.Unmarshal([]byte(stored), &got); err != nil || got != want {
			t.Errorf("%s gave %#v, %v", stored, got, err)
		}
	}
}

func TestCausesAndFaultsMatchThroughWrapping(t *testing.T) {
	for _, err := range []error{ErrLocked, ErrLocked.WithDetail("by 12")} {
		err = fmt.Errorf("probing: %w", err)
		if !errors.Is(err, ErrLocked) || errors.Is(err, ErrInService) || AsFault(err).Cause != ErrLocked {
			t.Errorf("%v is taken for %#v", err, AsFault(err))
		}
	}
}
