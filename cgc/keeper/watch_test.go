package keeper

import (
	"os"
	"strings"
	"testing"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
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

func TestGateRecoversWhenARefusedSettingsFileIsCorrected(t *testing.T) {
	m := newMachine(t)
	m.index()
	m.awaitNoKeeper()
	m.write(".codegraphcontext/.env", strings.Repeat("#\n", 1<<20))
	agent, _ := m.register(false)
	m.shows(cgc.ErrSettingsTooLarge.Gate(m.Root).State)

	m.write(".codegraphcontext/.env", "")
	m.must(client.Register(m.Root, agent)) // as at a prompt
	m.shows(cgc.Clean)
}
