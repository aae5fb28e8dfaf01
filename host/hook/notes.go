package hook

import (
	"path/filepath"
	"strings"

	"agent-hud/cgc"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal/attach"
)

// notes gives what is due to be said beside the card. Those on the graph go with
// a prompt, by when the keeper has had its look.
func (c *call) notes(gate cgc.Gate) (host.Injection, error) {
	if c.Subagent != "" {
		return host.Injection{}, nil
	} else if c.Trigger != host.Prompt {
		return host.Injection{User: attach.Hint(c.rec)}, nil
	}
	told := c.told()
	words := host.Injection{Model: c.note(&told, gate), User: c.notice(&told, gate)}
	if words == (host.Injection{}) {
		return words, nil
	}
	// Unless it is on record, it would be said at every prompt.
	if err := store.Save(c.toldPath(), told); err != nil {
		return host.Injection{}, err
	}
	return words, nil
}

func (c *call) toldPath() string { return filepath.Join(registry.Dir(c.Session), "told.json") }

func (c *call) told() guidance.Sent {
	told, _ := store.Load[guidance.Sent](c.toldPath())
	return told
}

// note is for the model.
func (c *call) note(told *guidance.Sent, gate cgc.Gate) (text string) {
	if !guidance.Ready(gate) {
		return ""
	}
	settings := config.Load(c.rec.Root).Proactive
	if settings.SessionNote {
		text = told.Coverage(gate)
	}
	if gate.Watched && settings.DriftSteers {
		text = paragraphs(text, told.Steer(gate))
	}
	return text
}

// notice is for the person.
func (c *call) notice(told *guidance.Sent, gate cgc.Gate) string {
	hint := attach.Hint(c.rec)
	if !gate.Watched || !c.rec.Attended {
		return hint
	}
	return paragraphs(hint, told.Notice(gate))
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimSuffix(first, "\n") + "\n" + second
}
