package codex

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/jsonfile"
)

// hooksFile is the user's hooks.json. Each event has a list of groups, and Codex ties its trust in a hook to the
// group's place. So ours goes last, where it moves none of the user's.
type hooksFile struct{ *jsonfile.File }

func hooksPath() string { return filepath.Join(codexHome(environment()), "hooks.json") }

func readHooks() (hooksFile, error) {
	file, err := jsonfile.Read(hooksPath())
	return hooksFile{file}, err
}

// ourGroup finds our hook for an event, of whichever state directory. The place is -1 if there is none.
func (f hooksFile) ourGroup(event string) (place int, group gjson.Result) {
	for i, group := range gjson.Parse(f.Get("hooks", event).Raw).ForEach {
		if group.Get("hooks.#").Int() == 1 && strings.Contains(group.Get("hooks.0.command").Str, pidEnv) {
			return int(i.Int()), group
		}
	}
	return -1, group
}

func (f hooksFile) installed() bool {
	for _, event := range hookEvents {
		if place, _ := f.ourGroup(event); place >= 0 {
			return true
		}
	}
	return false
}

func (f hooksFile) add(made *created) error {
	if all := f.Get("hooks"); all.Exists() && !all.IsObject() {
		return fmt.Errorf("hooks in %s is not an object", hooksPath())
	}
	made.note(hooksPath(), f.Existed)
	made.note("hooks", f.Get("hooks").Exists())
	ours := fmt.Sprintf(`{"hooks": [{"type": "command", "command": %s, "timeout": %d}]}`, jsonfile.Encode(hookCommand()), hookTimeout)
	for _, event := range hookEvents {
		list := f.Get("hooks", event)
		made.note(event, list.Exists())
		switch place, old := f.ourGroup(event); {
		case !list.Exists():
			f.Set("["+ours+"]", "hooks", event)
		case !list.IsArray():
			return fmt.Errorf("hooks.%s in %s is not a list", event, hooksPath())
		case place < 0:
			start, separator := strings.TrimRightFunc(list.Raw[:len(list.Raw)-1], unicode.IsSpace), ", "
			if start == "[" {
				separator = ""
			}
			f.Set(start+separator+ours+list.Raw[len(start):], "hooks", event)
		case old.Get("hooks.0.command").Str != hookCommand():
			f.Set(list.Raw[:old.Index]+ours+list.Raw[old.Index+len(old.Raw):], "hooks", event)
		}
	}
	return nil
}

// remove undoes add, to the byte.
func (f hooksFile) remove(made created) {
	for _, event := range hookEvents {
		place, group := f.ourGroup(event)
		if place < 0 {
			continue
		}
		list := f.Get("hooks", event).Raw
		before, after := list[:group.Index], list[group.Index+len(group.Raw):]
		if place > 0 {
			before = before[:strings.LastIndexByte(before, ',')]
		} else if rest, more := strings.CutPrefix(strings.TrimSpace(after), ","); more {
			after = rest
		}
		if f.Set(before+after, "hooks", event); made.has(event) && f.Get("hooks", event).Get("#").Int() == 0 {
			f.Delete("hooks", event)
		}
	}
	if made.has("hooks") && f.IsEmpty("hooks") {
		f.Delete("hooks")
	}
}

// snakeCase is how Codex's record of trust spells an event.
func snakeCase(event string) string {
	var name strings.Builder
	for i, letter := range event {
		if i > 0 && unicode.IsUpper(letter) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return name.String()
}

// hashOf is what Codex records when the user trusts a group of one hook: a digest of its settings, as JSON in order of key.
func hashOf(event string, group gjson.Result) string {
	hook := group.Get("hooks.0")
	identity := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":%t,"command":%s,"timeout":%d,"type":"command"}]}`,
		snakeCase(event), hook.Get("async").Bool(), jsonfile.Encode(hook.Get("command").Str), hook.Get("timeout").Int())
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(identity)))
}

// stateOf is the user's answer to the review of the hook at a place in hooks.json.
func (s settings) stateOf(event string, place int) hookState {
	for key, state := range s.Hooks.State {
		if path, ok := strings.CutSuffix(key, fmt.Sprintf(":%s:%d:0", snakeCase(event), place)); ok && host.RealDir(path) == host.RealDir(hooksPath()) {
			return state
		}
	}
	return hookState{}
}
