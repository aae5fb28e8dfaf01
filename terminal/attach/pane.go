package attach

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"

	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/terminal"
)

const (
	slotChanged watch.Topics = 1 << iota
	stateDirChanged
)

// Pane is the calling process as the pane of one window. It holds the slot of each agent there, so their hooks
// signal it without knowing about windows. Where the terminal tells no layout, it holds only its first slot.
type Pane struct {
	shown atomic.Value // Slot

	id      registry.PaneID
	agents  []*agent // the one that had the focus last comes first
	fitter  fitter
	changed chan struct{}
}

// agent is one terminal that the pane serves, and the agent that last ran in it.
type agent struct {
	claim *Claim
	rec   registry.Record
	// window is where the pane last was beside it.
	window string
	closed atomic.Bool
	// watched is the process whose exit is being waited for, until stop is called.
	watched proc.ID
	stop    context.CancelFunc
}

// occupant is the process that sits in the session's terminal.
func occupant(rec registry.Record) proc.ID { return cmp.Or(rec.Viewer, rec.Process) }

// NewPane takes the slot that the process was opened for. The caller must already handle SIGUSR1.
func NewPane(s Slot) (*Pane, error) {
	p := &Pane{changed: make(chan struct{}, 1)}
	if err := p.take(s); err != nil {
		return nil, err
	}
	p.shown.Store(s)
	rec := p.agents[0].rec
	p.id = rec.Terminal
	p.id.Pane = terminal.CurrentPane(os.Getenv).Pane
	p.fitter = fitter{want: config.Load(rec.Root).Pane, rows: stripRows, anchor: terminal.Tile{ID: rec.Terminal}}
	return p, nil
}

// Handoff is the session to show. Any goroutine may call it.
func (p *Pane) Handoff() (registry.Record, error) { return p.shown.Load().(Slot).Handoff() }

// Paths is empty, because Serve tells of each change.
func (p *Pane) Paths() []string { return nil }

// Serve follows the window until ctx ends or the last agent's terminal has gone. It calls notify when Handoff may
// have changed.
func (p *Pane) Serve(ctx context.Context, notify func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGWINCH)
	defer signal.Stop(signals)
	files := watch.New()
	defer files.Close()
	files.Watch(stateDirChanged, store.Path()) // It tells when the directory is moved away.

	log := func(err error) {
		if ctx.Err() == nil {
			store.Log("pane", err)
		}
	}
	if first := p.agents[0].rec; terminal.HasLayout(p.id) {
		log(terminal.WatchLayout(ctx, p.id))
	} else {
		go func() { log(terminal.Place(ctx, first.Terminal, splitFor(first))) }()
	}
	for arrange := true; ctx.Err() == nil; {
		p.refresh()
		if arrange && terminal.HasLayout(p.id) {
			log(p.followWindow(ctx))
		}
		if len(p.agents) == 0 {
			return
		}
		var dirs []string
		for _, a := range p.agents {
			p.watch(ctx, a)
			dirs = append(dirs, a.claim.slot.path(""))
		}
		files.Watch(slotChanged, dirs...)
		if p.shown.Store(p.agentToShow().claim.slot); arrange {
			notify()
		}
		arrange = true
		select {
		case <-ctx.Done():
		case <-signals:
		case <-p.changed:
		case <-files.C:
			arrange = files.Take()&slotChanged != 0
		}
	}
}

// Close gives up the slots, once Serve has returned. A pane that the user dismissed stays closed for its agents.
func (p *Pane) Close(dismissed bool) (err error) {
	for _, a := range p.agents {
		if dismissed {
			err = errors.Join(err, a.claim.slot.StayClosed())
		}
		a.release()
	}
	if terminal.HasLayout(p.id) {
		terminal.UnwatchLayout(context.Background(), p.id)
	}
	return err
}

// agentToShow is the live agent that had the focus last. With none alive, the one on show stays.
func (p *Pane) agentToShow() *agent {
	if live := slices.IndexFunc(p.agents, func(a *agent) bool { return !occupant(a.rec).Gone() }); live >= 0 {
		return p.agents[live]
	}
	shown := slices.IndexFunc(p.agents, func(a *agent) bool { return a.claim.slot == p.shown.Load() })
	return p.agents[max(shown, 0)]
}

func (p *Pane) take(s Slot) error {
	claim, err := s.Claim()
	if err != nil {
		return err
	}
	rec, err := s.Handoff()
	if err != nil {
		claim.Release()
		return err
	}
	p.agents = append(p.agents, &agent{claim: claim, rec: rec, stop: func() {}})
	return nil
}

// refresh reads each hand-off again, and drops the terminals that have closed or gone to another pane.
func (p *Pane) refresh() {
	p.drop(func(a *agent) bool {
		if rec, err := a.claim.slot.Handoff(); err == nil {
			a.rec = rec
		}
		return a.closed.Load() || a.claim.Renew() != nil
	})
}

func (p *Pane) drop(unwanted func(*agent) bool) {
	p.agents = slices.DeleteFunc(p.agents, func(a *agent) bool {
		if !unwanted(a) {
			return false
		}
		a.release()
		return true
	})
}

// watch wakes Serve when the agent exits, and when its terminal closes.
func (p *Pane) watch(ctx context.Context, a *agent) {
	process, pane := occupant(a.rec), a.rec.Terminal
	if process == a.watched {
		return
	}
	a.stop()
	a.watched = process
	ctx, a.stop = context.WithCancel(ctx)
	go func() {
		if process.Wait(ctx) == nil {
			watch.Nudge(p.changed)
		}
	}()
	go func() {
		if terminal.WaitGone(ctx, pane, process) == nil {
			a.closed.Store(true)
			watch.Nudge(p.changed)
		}
	}()
}

func (a *agent) release() {
	a.stop()
	a.claim.Release()
}
