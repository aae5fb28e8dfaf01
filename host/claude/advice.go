package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/cgc/client"
	"agent-hud/host"
	"agent-hud/internal/jsonfile"
)

// graphRule is the permission rule for all of the graph's tools. Claude Code puts the plugin's name in it.
const graphRule = "mcp__plugin_" + pluginName + "_" + serverName

// graphAdvice names the settings that stand between the agent and the graph. They guard the user, so we never change them.
func graphAdvice(files []*jsonfile.File) (advice []host.Problem) {
	var decided, sandboxed, excluded bool
	for _, file := range files {
		for _, list := range []string{"allow", "ask", "deny"} {
			decided = decided || hasEntry(file.Get("permissions", list), graphRule)
		}
		if entry := file.Get("sandbox", "enabled"); entry.Exists() {
			sandboxed = entry.Bool()
		}
		excluded = excluded || hasEntry(file.Get("sandbox", "excludedCommands"), "agent-hud")
	}
	if !decided {
		advice = append(advice, host.Problem{
			Cause: "no rule allows the graph's tools, so by default they ask first, and `claude -p` denies them",
			Fix:   `if you wish, add "` + graphRule + `" to permissions.allow in ` + settingsPath() + "; it covers the tools that write too",
		})
	}
	if sandboxed && !excluded {
		advice = append(advice, host.Problem{
			Cause: "the sandbox keeps the agent's shell from the graph; the MCP tools still reach it",
			Fix:   "if you wish, add " + client.SandboxSetting + " in " + settingsPath(),
		})
	}
	return advice
}

func hasEntry(list gjson.Result, prefix string) bool {
	return slices.ContainsFunc(list.Array(), func(entry gjson.Result) bool { return strings.HasPrefix(entry.Str, prefix) })
}
