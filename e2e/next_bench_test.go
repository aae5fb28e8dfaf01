//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"agent-hud/e2e/rig"
)

// BenchmarkNext times `next` among 20 live and 2,000 ended sessions, less the tmux commands that a jump takes.
func BenchmarkNext(b *testing.B) {
	r := rig.New(b)
	empty, program := emptyProgram(b, r), filepath.Join(r.State, "bin/agent-hud")
	for i := range 2000 {
		r.Write(filepath.Join(r.State, "sessions", fmt.Sprint("ended-", i), "session.json"), fmt.Sprintf(`{"v":1,"data":{"id":"ended-%d","host":"claude"}}`, i))
	}
	claude := r.Claude()
	for i := range 19 {
		resumeGenerated(b, r, fmt.Sprint("live-", i), 2*megabyte)
	}
	claude.Begin("publish", rig.Bash("make publish"))
	claude.Shows(rig.PermissionDialog)
	r.Client()
	inTmux := []string{"TMUX=" + claude.Format("#{socket_path},#{pid},0")}
	ratios(b, [2]string{"next", "empty"}, func(int) float64 {
		tmux := r.Command("tmux", "select-window", "-t", claude.ID, ";", "select-pane", "-t", claude.ID, ";", "switch-client", "-t", claude.ID)
		return wallMS(b, r.Command(program, "next"), inTmux, nil) - wallMS(b, tmux, inTmux, nil)
	}, func(int) float64 { return wallMS(b, r.Command(empty), nil, nil) })
}
