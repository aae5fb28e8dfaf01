package claude

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/cgc/client"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/registry"
)

// Check implements host.Installer.
func (Host) Check() host.Installation {
	in := host.Installation{Kind: "plugin", Running: runningAgents()}
	fault := func(cause, fix string) { in.Problems = append(in.Problems, host.Problem{Cause: cause, Fix: fix}) }
	own, err := jsonfile.Read(settingsPath())
	if err != nil {
		fault(err.Error(), "fix that file")
		return in
	}
	var enabled, hooksOff bool
	var command string
	files, unreadable := settings(registry.Record{Dir: ".", Env: environment()})
	for _, file := range files {
		if entry := file.Get(pluginsKey, pluginID); entry.Exists() {
			in.Installed, enabled = true, entry.Bool()
		}
		if entry := file.Get("disableAllHooks"); entry.Exists() {
			hooksOff = entry.Bool()
		}
		if entry := file.Get("statusLine", "command"); entry.Exists() {
			command = entry.Str
		}
	}
	dir := marketplaceDir()
	if usesFormerDir(own) {
		dir = formerMarketplaceDir()
	}
	calls := host.ReadJSON(filepath.Join(pluginIn(dir), hooksPath)).Get("hooks.SessionStart.0.hooks.0.command").Str
	switch {
	case hooksOff:
		fault("its settings turn off every hook", "take disableAllHooks out of settings.json")
	case in.Installed && !enabled:
		fault("the plugin is turned off", "claude plugin enable "+pluginID)
	case in.Installed && !slices.Contains([]string{hookCommand(), binary.HookPath(), binary.Path()}, calls): // The last two await an upgrade.
		fault("the plugin is damaged, or belongs to another state directory", "agent-hud install claude")
	case in.Installed && calls != binary.Path() && binary.HookMissing():
		fault("the program that the plugin calls is missing", "agent-hud install claude")
	}
	if client.Installed() {
		in.Advice = graphAdvice(files)
	}
	const installTap = "agent-hud install claude --statusline"
	switch line := parseStatusLine(command); {
	case unreadable != nil:
		in.StatusLineProblem = host.Problem{Cause: unreadable.Error(), Fix: "fix that file; until then `run` leaves the status line alone"}
	case line.program != "" && !line.callsUs():
		fault("the status line calls another agent-hud", installTap)
	case line.program != "", strings.Contains(command, "agent-hud statusline"), strings.Contains(command, "agent-hud-hook statusline"):
	case command != own.Get("statusLine", "command").Str:
		in.StatusLineProblem = host.Problem{Cause: "this project's .claude sets a status line of its own", Fix: "agent-hud run claude taps that one"}
	default:
		in.StatusLineProblem = host.Problem{Cause: "the status line is tapped only under `run`", Fix: installTap}
	}
	return in
}

// CheckLoad implements host.LoadChecker.
func (h Host) CheckLoad(ctx context.Context) (host.Problem, error) {
	cmd := exec.CommandContext(ctx, h.Name(), "plugin", "list", "--json")
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return host.Problem{}, fmt.Errorf("claude plugin list: %w", err)
	}
	listed := gjson.GetBytes(out, `#(id=="`+pluginID+`")`)
	const fix = "agent-hud install claude"
	if !listed.Exists() {
		return host.Problem{Cause: "Claude Code does not list the plugin", Fix: fix}, nil
	} else if failure := listed.Get("errors.0"); failure.Exists() {
		return host.Problem{Cause: fmt.Sprintf("the plugin failed to load: %.100s", strings.Join(strings.Fields(failure.String()), " ")), Fix: fix}, nil
	}
	return host.Problem{}, nil
}
