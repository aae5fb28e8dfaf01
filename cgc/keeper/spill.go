package keeper

import (
	"crypto/rand"
	"fmt"
	"os"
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
	if path := filepath.Join(spillDir(agent.String()), rand.Text()+".txt"); limits.SpillToTemp && store.WriteFile(path, []byte(text)) == nil {
		marker += "; all of it is in " + path
	}
	half := limits.MaxBytes / 2
	return strings.ToValidUTF8(text[:half]+"\n[… "+marker+" …]\n"+text[len(text)-half:], "")
}

func spillDir(agent string) string { return store.Path("graph", "spill", agent) }

// sweepSpills removes the files of agents that have ended.
func sweepSpills() {
	entries, _ := os.ReadDir(spillDir(""))
	for _, entry := range entries {
		if !proc.Parse(entry.Name()).Alive() {
			store.Log("keeper", os.RemoveAll(spillDir(entry.Name())))
		}
	}
}
