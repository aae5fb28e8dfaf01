package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// scope says whose file may set a key.
type scope bool

const (
	// userOnly keys name a program or give consent, which a cloned repository must not.
	userOnly scope = false
	anyFile  scope = true
)

type key struct {
	name, env string
	scope     scope
	set       func(text string) error
}

func (c *Config) keys() []key {
	return []key{
		{"display.theme", "AGENT_HUD_THEME", anyFile, choice(&c.Display.Theme, "auto", "dark", "light", "ansi", "none")},
		{"display.glyphs", "AGENT_HUD_GLYPHS", anyFile, choice(&c.Display.Glyphs, "auto", "unicode", "ascii")},
		{"display.order", "AGENT_HUD_ORDER", anyFile, sections(&c.Display.Layout.Order)},
		{"display.folded", "AGENT_HUD_FOLDED", anyFile, sections(&c.Display.Layout.Folded)},
		{"display.hidden", "AGENT_HUD_HIDDEN", anyFile, sections(&c.Display.Layout.Hidden)},
		{"display.notify", "AGENT_HUD_NOTIFY", anyFile, boolean(&c.Notify)},
		{"pane.side", "AGENT_HUD_PANE_SIDE", anyFile, choice(&c.Pane.Side, "right", "left")},
		{"pane.width", "AGENT_HUD_PANE_WIDTH", anyFile, number(&c.Pane.Width, 20, 200)},
		{"changes.snapshots", "AGENT_HUD_SNAPSHOTS", userOnly, boolean(&c.Changes.Snapshots)},
		{"guidance.routingSkill", "CGC_GUIDANCE_ROUTING_SKILL", anyFile, boolean(&c.Guidance.RoutingSkill)},
		{"proactive.sessionNote", "CGC_PROACTIVE_SESSION_NOTE", anyFile, boolean(&c.Proactive.SessionNote)},
		{"proactive.driftSteers", "CGC_PROACTIVE_DRIFT_STEERS", anyFile, boolean(&c.Proactive.DriftSteers)},
		{"proactive.resultAnnotations", "CGC_PROACTIVE_RESULT_ANNOTATIONS", anyFile, boolean(&c.Proactive.ResultAnnotations)},
		{"cgc.executable", "CGC_EXECUTABLE", userOnly, program(&c.CGC.Executable)},
		{"cgc.timeoutMs", "CGC_TIMEOUT_MS", userOnly, millis(&c.CGC.Timeout)},
		{"cgc.maintenanceTimeoutMs", "CGC_MAINTENANCE_TIMEOUT_MS", userOnly, millis(&c.CGC.MaintenanceTimeout)},
		{"cgc.versionProbeTimeoutMs", "CGC_VERSION_PROBE_TIMEOUT_MS", userOnly, millis(&c.CGC.VersionProbeTimeout)},
		{"lifecycle.autoCreate", "CGC_LIFECYCLE_AUTO_CREATE", userOnly, boolean(&c.Lifecycle.AutoCreate)},
		{"lifecycle.syncOnStart", "CGC_LIFECYCLE_SYNC_ON_START", userOnly, boolean(&c.Lifecycle.SyncOnStart)},
		{"freshness.autoSync", "CGC_FRESHNESS_AUTO_SYNC", userOnly, boolean(&c.Freshness.AutoSync)},
		{"freshness.maxSyncsPerSession", "CGC_FRESHNESS_MAX_SYNCS_PER_SESSION", userOnly, number(&c.Freshness.MaxSyncsPerSession, 0, 1000)},
		{"worktree.mode", "CGC_WORKTREE_MODE", userOnly, choice(&c.Worktree.Mode, "off", "isolate")},
		{"output.maxBytes", "CGC_OUTPUT_MAX_BYTES", userOnly, number(&c.Output.MaxBytes, 256, 16<<20)},
		{"output.spillToTemp", "CGC_OUTPUT_SPILL_TO_TEMP", userOnly, boolean(&c.Output.SpillToTemp)},
		{"tools.cliGap.enabled", "CGC_TOOLS_CLI_GAP_ENABLED", userOnly, boolean(&c.Tools.CLIGap)},
	}
}

// EnvNames lists the environment variables that settings depend on. None of
// them holds a secret.
func EnvNames() []string {
	names := []string{"HOME", "XDG_CONFIG_HOME"}
	for _, k := range new(Config).keys() {
		names = append(names, k.env)
	}
	return names
}

func choice(into *string, options ...string) func(string) error {
	return func(text string) error {
		text = strings.ToLower(text)
		if !slices.Contains(options, text) {
			return fmt.Errorf("must be one of %s", strings.Join(options, ", "))
		}
		*into = text
		return nil
	}
}

func boolean(into *bool) func(string) error {
	return func(text string) error {
		switch strings.ToLower(text) {
		case "1", "true", "yes", "on":
			*into = true
		case "0", "false", "no", "off":
			*into = false
		default:
			return errors.New("must be true or false")
		}
		return nil
	}
}

func number(into *int, least, most int) func(string) error {
	return func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		*into = n
		return nil
	}
}

func millis(into *time.Duration) func(string) error {
	const day = 24 * 60 * 60 * 1000
	return func(text string) error {
		var n int
		if err := number(&n, 1, day)(text); err != nil {
			return err
		}
		*into = time.Duration(n) * time.Millisecond
		return nil
	}
}

// program refuses a relative path, which would run whatever the current
// repository keeps there.
func program(into *string) func(string) error {
	return func(text string) error {
		if text == "" || strings.Index(text, "/") > 0 {
			return errors.New("must be a command on PATH or an absolute path")
		}
		*into = text
		return nil
	}
}
