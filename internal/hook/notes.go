package hook

import (
	"path/filepath"
	"strings"

	"agent-hud/cgc"
	"agent-hud/guidance"
	"agent-hud/internal/config"
	"agent-hud/internal/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// notes gives what is due to be said of the graph beside the card. They go with
// a prompt, by when the keeper has had its look.
func (c *call) notes(gate cgc.Gate) (host.Words, error) {
	if c.Moment != host.Prompt || c.Subagent != "" {
		return host.Words{}, nil
	}
	path := filepath.Join(registry.Dir(c.Session), "told.json")
	told, _ := store.Load[guidance.Told](path)
	settings := config.Load(c.rec.Root).Proactive
	var words host.Words
	if settings.SessionNote {
		words.Model = told.Coverage(gate)
	}
	if gate.Watched && settings.DriftSteers {
		words.Model = paragraphs(words.Model, told.Steer(gate))
	}
	if gate.Watched && c.rec.Attended {
		words.Person = told.Notice(gate)
	}
	if words == (host.Words{}) {
		return words, nil
	}
	// Unless it is on record, it would be said at every prompt.
	if err := store.Save(path, told); err != nil {
		return host.Words{}, err
	}
	return words, nil
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimSuffix(first, "\n") + "\n" + second
}
