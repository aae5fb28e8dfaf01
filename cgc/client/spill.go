package client

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// LimitOutput masks the secrets in cgc's output and cuts it down for an agent. The
// whole goes to a private file, which lasts as long as that agent's session.
func LimitOutput(text string, agent proc.ID, limits config.Output) string {
	if text = session.Scrub(text); len(text) <= limits.MaxBytes {
		return text
	}
	marker := fmt.Sprintf("cut from %d bytes", len(text))
	if path := filepath.Join(SpillDir(agent.String()), fmt.Sprintf("%016x.txt", rand.Uint64())); limits.SpillToTemp && store.WriteFile(path, []byte(text)) == nil {
		marker += "; all of it is in " + path
	}
	half := limits.MaxBytes / 2
	return strings.ToValidUTF8(text[:half]+"\n[… "+marker+" …]\n"+text[len(text)-half:], "")
}

// SpillDir holds the full outputs that LimitOutput cut for an agent.
func SpillDir(agent string) string { return store.Path("graph", "spill", agent) }
