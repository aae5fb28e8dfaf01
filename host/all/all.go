// Package all is the table of supported agents.
package all

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"agent-hud/host"
	"agent-hud/host/claude"
	"agent-hud/host/codex"
	"agent-hud/host/gemini"
	"agent-hud/host/opencode"
	"agent-hud/host/pi"
)

// Hosts lists the supported agents.
func Hosts() []host.Host {
	return []host.Host{
		claude.Host{},
		pi.Host{},
		codex.Host{},
		opencode.Host{},
		gemini.Host{},
	}
}

// Names lists what the agents are called on the command line.
func Names() []string {
	var names []string
	for _, h := range Hosts() {
		names = append(names, h.Name())
	}
	return names
}

// Choice lists the names for a message, as in "a, b or c".
func Choice() string {
	names := Names()
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Named finds an agent by its name.
func Named(name string) (host.Host, error) {
	for _, h := range Hosts() {
		if h.Name() == name {
			return h, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q: use %s", name, Choice())
}

// WithStatusLine returns the one agent that has a status line.
func WithStatusLine() host.StatusLineHost { return claude.Host{} }

// OnPath lists the hosts that are installed on this machine.
func OnPath() []host.Host {
	return slices.DeleteFunc(Hosts(), func(h host.Host) bool {
		_, err := exec.LookPath(h.Name())
		return err != nil
	})
}
