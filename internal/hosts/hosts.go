// Package hosts is the table of supported agents. It may import host and its
// subpackages.
package hosts

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"agent-hud/internal/host"
	"agent-hud/internal/host/claude"
	"agent-hud/internal/host/pi"
)

// All lists the supported agents.
func All() []host.Host {
	return []host.Host{
		claude.Host{},
		pi.Host{},
	}
}

// Names lists what the agents are called on the command line.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name())
	}
	return names
}

// Choice is Names for a sentence.
func Choice() string { return strings.Join(Names(), " or ") }

// Named finds an agent by its name.
func Named(name string) (host.Host, error) {
	for _, h := range All() {
		if h.Name() == name {
			return h, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q: use %s", name, Choice())
}

// Tapper is the agent that has a status line.
func Tapper() host.Tapper { return claude.Host{} }

// OnPath lists the hosts that are installed on this machine.
func OnPath() []host.Host {
	return slices.DeleteFunc(All(), func(h host.Host) bool {
		_, err := exec.LookPath(h.Name())
		return err != nil
	})
}
