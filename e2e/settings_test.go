//go:build e2e

package e2e

import (
	"encoding/binary"
	"testing"
	"unicode/utf16"

	"agent-hud/e2e/rig"
)

func TestUTF16SettingsKeepTheStatusLineAndTheirEncoding(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	settings := r.Home + "/.claude/settings.json"
	const text = "\uFEFF{\r\n\t\"statusLine\": {\"type\": \"command\", \"command\": \"echo mine 状态\"}\r\n}\r\n"
	saved, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	r.Write(settings, string(saved))
	r.Claude().Shows("mine 状态")

	r.Run("agent-hud", "install", "claude", "--statusline")
	r.Terminal().Claude("claude").Shows("mine 状态")
	r.Run("agent-hud", "uninstall", "claude")
	if got := r.Read(settings); got != string(saved) {
		t.Errorf("the settings came back as %q", got)
	}
}

func TestVariablesThatAreNotStringsOutlastAnInstall(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	const mine = `{"env": {"LIMIT": 64000, "QUIET": true, "UNSET": null}}`
	path := r.Home + "/.claude/settings.json"
	r.Write(path, mine)
	r.Run("agent-hud", "install", "claude")
	r.Run("agent-hud", "uninstall", "claude")
	if got := r.Read(path); got != mine {
		t.Errorf("the settings became %s", got)
	}
}
