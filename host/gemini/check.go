package gemini

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/cgc/client"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/regular"
	"agent-hud/internal/shell"
)

// installedForUs reports whether the installed hooks run the program of this state directory.
func installedForUs() bool {
	command := host.ReadJSON(filepath.Join(extensionDir(), hooksPath)).Get("hooks.SessionStart.0.hooks.0.command").Str
	return strings.Contains(command, " "+shell.Join(binary.HookPath())+" ")
}

// Upgrade implements host.Installer.
func (Host) Upgrade() error {
	if !installedForUs() {
		return nil
	}
	// Other starts may have cgc on their PATH.
	hadGraph := host.ReadJSON(filepath.Join(extensionDir(), manifestPath)).Get("mcpServers." + serverName).Exists()
	return writeExtension(config.Load(""), hadGraph || client.Installed())
}

// Check implements host.Installer.
func (Host) Check() host.Installation {
	in := host.Installation{Kind: "extension", Required: true, Installed: regular.Exists(extensionDir())}
	fault := func(cause, fix string) { in.Problems = append(in.Problems, host.Problem{Cause: cause, Fix: fix}) }
	env := environment()
	switch files := readSettings(env, "."); {
	case !in.Installed:
	case !installedForUs() || !regular.Exists(filepath.Join(extensionDir(), manifestPath)):
		fault("the extension is damaged, or belongs to another state directory", "agent-hud install gemini")
	case disabledIn(env, extensionName, "."):
		fault("the extension is turned off", "gemini extensions enable "+extensionName)
	case files.get("hooksConfig.enabled").Type == gjson.False:
		fault("its settings turn off every hook", "take hooksConfig.enabled out of settings.json")
	case files.lists("hooksConfig.disabled", extensionName):
		fault("our hooks are turned off", "/hooks enable "+extensionName+" in gemini")
	case regular.Exists(binary.Path()) && binary.HookMissing():
		fault("the program that the extension calls is missing", "agent-hud install gemini")
	case client.Installed() && hasOtherRequestHook(env, "."):
		fault("the routing card is not sent, since that could undo another "+requestEvent+" hook", "remove that hook, if you can do without it")
	}
	return in
}
