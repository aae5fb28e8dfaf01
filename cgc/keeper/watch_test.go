package keeper

import (
	"os"
	"strings"
	"testing"

	"agent-hud/cgc"
	"agent-hud/internal/watch"
)

func TestNewFileIsDriftBesideADanglingLink(t *testing.T) {
	m := newMachine(t)
	m.must(os.Symlink("gone", inHome("shop/.env")))
	m.register(false)
	m.index()
	m.status()
	m.write("shop/new.py", "")
	status := cgc.Describe(m.shows(cgc.Drift))
	if !strings.Contains(status, "new.py") || strings.Contains(status, "polled") != watch.Native().OpensEntries {
		t.Errorf("the status is:\n%s", status)
	}
}
