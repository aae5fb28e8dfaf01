package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Every hook pays for the start-up of all that is linked. Measure with `make bench` before adding to this.
var allowedModules = []string{
	"agent-hud",
	"github.com/charmbracelet/x/term",
	"github.com/fsnotify/fsnotify",
	"github.com/gofrs/flock",
	"github.com/google/renameio/v2",
	"github.com/kballard/go-shellquote",
	"github.com/pelletier/go-toml/v2",
	"github.com/rogpeppe/go-internal", // for diff, which sets nothing up
	"github.com/tidwall/gjson",
	"github.com/tidwall/jsonc",
	"github.com/tidwall/match",
	"github.com/tidwall/pretty",
	"golang.org/x/sys",
}

// bannedPackages are the heavy parts of the standard library and of this module.
var bannedPackages = []string{
	"net", "database/sql", "text/template", "crypto/rand",
	"agent-hud/cmd", "agent-hud/hud", "agent-hud/feed", "agent-hud/cgc/keeper", "agent-hud/cgc/mcp", "agent-hud/cgc/tools",
}

func TestLinksNothingHeavy(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{.ImportPath}} {{with .Module}}{{.Path}}{{end}}", ".").Output()
	if err != nil || !strings.Contains(string(out), "agent-hud/host/hook ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		pkg, module, _ := strings.Cut(strings.TrimSpace(line), " ")
		if slices.Contains(bannedPackages, pkg) || module != "" && !slices.Contains(allowedModules, module) {
			t.Errorf("agent-hud-hook links %s", pkg)
		}
	}
}
