//go:build e2e

package e2e

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-hud/e2e/rig"
)

// disturbHook kills one hook in a hundred at a random point, and freezes another for a while.
func (d *day) disturbHook(random *rand.Rand, hook *os.Process) {
	choice, point := random.IntN(100), time.Duration(random.IntN(3000))*time.Microsecond
	if choice > 1 {
		return
	}
	time.Sleep(point)
	if choice == 0 {
		d.note("hooks killed")
		_ = hook.Kill()
		return
	}
	d.note("hooks frozen")
	_ = hook.Signal(syscall.SIGSTOP)
	time.Sleep(200 * time.Millisecond)
	_ = hook.Signal(syscall.SIGCONT)
}

// sabotage does harm until ctx ends, and leaves nothing frozen. It may freeze the spared processes, but kills none.
func (d *day) sabotage(ctx context.Context, spared []int) {
	s := d.saboteur
	defer s.thaw()
	for ; ctx.Err() == nil; time.Sleep(dayFaultEvery) {
		switch choice, pick := s.IntN(12), s.Int(); choice {
		case 0:
			d.signal("panes killed", isPane, syscall.SIGKILL, pick, spared)
		case 1:
			d.signal("monitors killed", isMonitor, syscall.SIGKILL, pick, spared)
		case 2:
			d.signal("panes frozen", isPane, syscall.SIGSTOP, pick, nil)
		case 3:
			d.signal("monitors frozen", isMonitor, syscall.SIGSTOP, pick, nil)
		case 4, 5, 6:
			s.thaw()
		default:
			files := append(slices.DeleteFunc(d.r.StateFiles(), func(path string) bool { return !d.isCache(path) }), d.r.FIFOs()...)
			if len(files) == 0 {
				continue
			}
			if file := files[pick%len(files)]; choice > 8 && os.Truncate(file, int64(pick%40)) == nil {
				d.note("caches truncated")
			} else if os.Remove(file) == nil {
				d.note("caches and pipes deleted")
			}
		}
	}
}

func (d *day) signal(fault string, victim func(rig.Process) bool, sig syscall.Signal, pick int, spared []int) {
	victims := slices.DeleteFunc(d.r.Processes(), func(p rig.Process) bool { return !victim(p) || slices.Contains(spared, p.PID) })
	if len(victims) == 0 {
		return
	}
	if pid := victims[pick%len(victims)].PID; syscall.Kill(pid, sig) == nil {
		d.note(fault)
		d.saboteur.frozen = append(d.saboteur.frozen, pid)
	}
}

func (d *day) isCache(path string) bool {
	dir, _, _ := strings.Cut(strings.TrimPrefix(path, d.r.State+"/"), "/")
	return slices.Contains([]string{"summaries", "queue", "line", "spent"}, dir) || strings.HasPrefix(filepath.Base(path), "checkpoint")
}

func isOurs(p rig.Process) bool    { return strings.HasPrefix(filepath.Base(p.Args[0]), "agent-hud") }
func isPane(p rig.Process) bool    { return isOurs(p) && slices.Contains(p.Args, "--terminal") }
func isMonitor(p rig.Process) bool { return isOurs(p) && slices.Contains(p.Args, "monitor") }
