// Package doctor checks each link between an agent and its pane and graph, and names the fix for any
// that is broken.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agent-hud/internal/config"
	"agent-hud/internal/store"
	"agent-hud/session/price"
)

// Verdict is how a check came out.
type Verdict string

// Absent is for what is optional, or could not be seen, and is no failure.
const (
	Sound  Verdict = "ok"
	Absent Verdict = "--"
	Broken Verdict = "FAIL"
)

// Finding is one line of the report.
type Finding struct {
	Link    string
	Verdict Verdict
	Says    string
	Fix     string
}

const deadline = 10 * time.Second

type exam struct {
	root   string
	report func(Finding)
}

// Examine reports on the workspace at root as it goes, since cgc may take seconds.
func Examine(ctx context.Context, root string, report func(Finding)) {
	e := exam{root, report}
	e.config()
	if !e.fifo(ctx) {
		return // The rest would only fail for the same cause.
	}
	wired := e.agents()
	e.binary(ctx, wired)
	e.terminal(ctx)
	if e.graph(ctx) {
		e.server(ctx)
	}
	if line := store.LastLogged(24 * time.Hour); line != "" {
		e.absent("errors", fmt.Sprintf("%.300s", line), "the rest are in "+store.LogPath())
	}
}

func (e exam) sound(link, says string)       { e.report(Finding{link, Sound, says, ""}) }
func (e exam) absent(link, says, fix string) { e.report(Finding{link, Absent, says, fix}) }
func (e exam) broken(link, says, fix string) { e.report(Finding{link, Broken, says, fix}) }

func (e exam) config() {
	problems := slices.Concat(config.Load(e.root).Problems, price.Load().Problems)
	for _, problem := range problems {
		e.broken("config", problem, "correct it, or take it out")
	}
	if len(problems) == 0 {
		e.sound("config", "every setting is understood")
	}
}
