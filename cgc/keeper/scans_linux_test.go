package keeper

import (
	"encoding/binary"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"agent-hud/cgc"
)

// countOpens returns a function that says how often an empty directory has been opened.
func (m machine) countOpens(dir string) func() int {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	m.must(err)
	m.t.Cleanup(func() { _ = unix.Close(fd) })
	// The closes are watched too, or the kernel would merge the opens.
	_, err = unix.InotifyAddWatch(fd, dir, unix.IN_OPEN|unix.IN_CLOSE_NOWRITE)
	m.must(err)
	return func() (opens int) {
		events := make([]byte, 1<<16)
		n, _ := unix.Read(fd, events)
		for i := 0; i < n; i += unix.SizeofInotifyEvent {
			if mask := binary.NativeEndian.Uint32(events[i+4:]); mask&unix.IN_OPEN != 0 {
				opens++
			}
		}
		return opens
	}
}

func TestTheQueriesOfOneAnswerShareOneScan(t *testing.T) {
	m := newMachine(t)
	m.must(os.Mkdir(inHome("shop/empty"), 0o700))
	m.register(false)
	m.index()
	m.status()
	scans := m.countOpens(inHome("shop/empty"))

	m.Asked = time.Now().Add(-time.Minute) // The latest scan began after that.
	for range 3 {
		_, err := m.Call(t.Context(), m.findCode())
		m.must(err)
	}
	if got := scans(); got != 0 {
		t.Errorf("%d more scans for the same question", got)
	}
	m.Asked = time.Time{}
	_, err := m.Call(t.Context(), m.findCode())
	if got := scans(); got != 1 || err != nil {
		t.Errorf("a new question cost %d scans: %v", got, err)
	}
}

func TestOneEditCostsTwoScans(t *testing.T) {
	m := newMachine(t)
	t.Setenv("CGC_FRESHNESS_AUTO_SYNC", "1")
	m.must(os.Mkdir(inHome("shop/empty"), 0o700))
	_, killAgent := m.register(false)
	m.index()
	m.status()
	scans := m.countOpens(inHome("shop/empty"))

	m.write("draft", "edited")
	m.must(os.Rename(inHome("draft"), inHome("shop/a.py"))) // One event, however slow the machine is.
	m.graphHolds("edited")
	m.shows(cgc.Clean)
	killAgent()
	m.awaitNoKeeper() // so that no later scan is missed
	if got := scans(); got != 2 {
		t.Errorf("%d scans, want the one that finds the edit and the one that verifies the run", got)
	}
}
