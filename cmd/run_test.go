package cmd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/watch"
	"agent-hud/terminal"
)

// wiredHost is an agent with a given launch and installation.
type wiredHost struct {
	host.Host
	host.Installer
	launch       host.Launch
	installation host.Installation
}

func (wiredHost) Name() string                                          { return "other" }
func (h wiredHost) Launch([]string, config.Config) (host.Launch, error) { return h.launch, nil }
func (h wiredHost) Check() host.Installation                            { return h.installation }

func prepare(t *testing.T, h host.Host, stderr io.Writer) (host.Launch, error) {
	for _, name := range []string{"HOME", "AGENT_HUD_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	return prepareLaunch(h, nil, config.Config{}, stderr)
}

func TestLaunchEnvironmentReachesTheAgentInItsOwnTmux(t *testing.T) {
	const value = `{"plugin":["a b;#{pane_id} $HOME"]}`
	t.Setenv("WIRING", "the user's")
	t.Setenv("TMUX", "")
	seen := filepath.Join(t.TempDir(), "seen")
	launch, err := prepare(t, wiredHost{launch: host.Launch{
		Command: []string{"sh", "-c", `printf %s "$WIRING" >"$0.new"; mv "$0.new" "$0"`, seen},
		Env:     map[string]string{"WIRING": value},
	}}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	wrapped, err := terminal.InNewTmux(launch.Command, "true")
	if err != nil {
		t.Skip(err)
	}
	socket := wrapped[slices.Index(wrapped, "-S")+1]
	t.Cleanup(func() {
		_ = exec.Command("tmux", "-S", socket, "kill-server").Run() // It may have ended by itself.
		_ = os.RemoveAll(filepath.Dir(socket))
	})

	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	// Control mode needs no terminal, and lasts while its input is open.
	tmux := exec.CommandContext(ctx, wrapped[0], append([]string{"-C"}, wrapped[1:]...)...)
	if _, err := tmux.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := tmux.Start(); err != nil {
		t.Fatal(err)
	}
	var got []byte
	err = watch.Until(ctx, seen, func() bool {
		got, _ = os.ReadFile(seen)
		return len(got) > 0
	})
	cancel()
	_ = tmux.Wait()
	if string(got) != value {
		t.Errorf("the agent saw %q (%v)", got, err)
	}
}

func TestRunAsksForAnInstallationThatIsRequired(t *testing.T) {
	h := wiredHost{installation: host.Installation{Required: true}}
	if _, err := prepare(t, h, io.Discard); err == nil || !strings.Contains(err.Error(), "agent-hud install other") {
		t.Errorf("not installed: %v", err)
	}
	h.installation.Installed = true
	if _, err := prepare(t, h, io.Discard); err != nil {
		t.Errorf("installed: %v", err)
	}
}

func TestInstallGoesOnAfterAnAgentFails(t *testing.T) {
	var out bytes.Buffer
	install := &cobra.Command{}
	install.SetOut(&out)
	failure := errors.New("its settings are broken")
	next := failure
	err := wireEach(install, []host.Host{wiredHost{}, wiredHost{}}, func(host.Host, host.Installer) (_ []host.Step, err error) {
		err, next = next, nil
		return nil, err
	}, false)
	if !errors.Is(err, failure) || out.String() != "other: nothing to do\n" {
		t.Errorf("printed %q, and failed with %v", &out, err)
	}
}

func TestRunAndInstallSayThatAReviewIsPending(t *testing.T) {
	h := wiredHost{
		launch:       host.Launch{Interactive: true},
		installation: host.Installation{Kind: "hook", Installed: true, PendingReview: "trust it"},
	}
	var out bytes.Buffer
	if _, err := prepare(t, h, &out); err != nil {
		t.Fatal(err)
	}
	install := &cobra.Command{}
	install.SetOut(&out)
	if err := runSteps(install, h, []host.Step{{Description: "write", Do: func(context.Context) error { return nil }}}, false); err != nil {
		t.Fatal(err)
	}
	const notice = "the hook does nothing until you review it: trust it\n"
	if want := "agent-hud: " + notice + "other: write\nother: " + notice; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
