package feed

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"agent-hud/cgc/client"

	"agent-hud/fifo"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/session/price"
	"agent-hud/workspace/git"
)

const (
	choiceChanged watch.Topics = 1 << iota
	channelChanged
	sourceChanged
	treeChanged
	gateChanged
	othersChanged
	settingsChanged
)

const tidyAfter = 3 * time.Second

// Follow sends a Snapshot whenever something changes, until ctx ends. A slow
// receiver gets only the latest. Anything on doorbell makes it ask the picker
// again. If seen is set, it gets every live session of each Snapshot.
func Follow(ctx context.Context, picker Picker, doorbell <-chan os.Signal, seen func([]session.Summary)) <-chan Snapshot {
	f := &feed{
		seen:    seen,
		picker:  picker,
		out:     make(chan Snapshot, 1),
		work:    make(chan func()),
		look:    make(chan struct{}, 1),
		session: &reader{},
		places:  map[string]*workspaceState{},
	}
	go f.run(ctx, doorbell)
	return f.out
}

// feed is owned by the goroutine of run. Slow readers run beside it, and post
// their results.
type feed struct {
	picker  Picker
	prices  *price.Table
	watches *watch.Set
	out     chan Snapshot
	work    chan func()

	session      *reader
	look         chan struct{}
	leaveSession scope
	leaveProcess scope

	place                 *workspaceState
	places                map[string]*workspaceState
	rereadGit, rereadGate chan struct{}
	leavePlace            scope

	others       []session.Summary
	seen         func([]session.Summary)
	rereadOthers chan struct{}
	leaveOthers  scope
	// rest belongs to whichever reader holds reading.
	reading sync.Mutex
	rest    others
}

// scope ends the readers of what was shown before.
type scope struct{ cancel context.CancelFunc }

func (s *scope) renew(ctx context.Context) context.Context {
	if s.cancel != nil {
		s.cancel()
	}
	ctx, s.cancel = context.WithCancel(ctx)
	return ctx
}

// post has run call apply, unless the reader's scope has ended by then: a late
// reply must not touch the next session.
func (f *feed) post(ctx context.Context, apply func()) {
	select {
	case <-ctx.Done():
	case f.work <- func() {
		if ctx.Err() == nil {
			apply()
		}
	}:
	}
}

func (f *feed) run(ctx context.Context, doorbell <-chan os.Signal) {
	f.prices = price.Load()
	f.rest.prices = f.prices
	f.watches = watch.New()
	defer f.watches.Close()
	f.watches.Watch(choiceChanged, f.picker.paths...)
	if f.choose(ctx); f.session.id == "" {
		f.followOthers(ctx)
	}
	f.enter(ctx, cmp.Or(f.session.rec.Root, f.picker.Root))

	always := make(chan struct{})
	close(always)
	// A pane is open all day, and mostly at rest, so the memory that a burst took goes back.
	tidy := time.AfterFunc(tidyAfter, debug.FreeOSMemory)
	defer tidy.Stop()
	for {
		f.publish()
		tidy.Reset(tidyAfter)
		var unread <-chan struct{}
		if f.session.loading {
			unread = always
		}
		select {
		case <-ctx.Done():
			return
		case apply := <-f.work:
			apply()
		case <-unread:
			f.session.readSource()
		case <-doorbell:
			f.choose(ctx)
			watch.Nudge(f.look)
		case <-f.watches.C:
			f.changed(ctx, f.watches.Take())
		}
	}
}

func (f *feed) publish() {
	snap := f.place.snapshot(f.session, f.others)
	if f.seen != nil && !snap.Loading {
		f.seen(append(slices.Clip(snap.Others), snap.Session))
	}
	select {
	case <-f.out:
	default:
	}
	f.out <- snap
}

func (f *feed) changed(ctx context.Context, topics watch.Topics) {
	if topics&choiceChanged != 0 {
		f.choose(ctx)
	}
	if topics&channelChanged != 0 {
		watch.Nudge(f.look)
	}
	if topics&sourceChanged != 0 {
		f.session.readSource()
	}
	if topics&settingsChanged != 0 {
		f.place.problems = config.Load(f.place.root).Problems
	}
	if topics&othersChanged != 0 {
		watch.Nudge(f.rereadOthers)
	}
	if topics&treeChanged != 0 {
		watch.Nudge(f.rereadGit)
	}
	// With no keeper alive, only the tree tells that a clean graph has drifted.
	if topics&(gateChanged|treeChanged) != 0 {
		watch.Nudge(f.rereadGate)
	}
}

// choose moves to the picker's session, if that is another one.
func (f *feed) choose(ctx context.Context) {
	id := f.picker.pick(f.session.rec)
	if id == "" || id == f.session.id {
		return
	}
	last, next := f.session, &reader{id: id}
	if last.id != "" {
		next.switchedAt = time.Now()
	}
	f.session, f.look = next, make(chan struct{}, 1)
	f.leaveProcess.renew(ctx)
	f.identify(ctx)
	if next.rec.Process == last.rec.Process {
		next.earlierModel = last.summary().Model
	}
	f.watches.Watch(channelChanged, registry.Dir(id))
	f.followOthers(ctx)

	reading := f.leaveSession.renew(ctx)
	go fifo.ForSession(id).Follow(reading, f.look, func(update fifo.Update) {
		f.post(reading, func() { f.receive(ctx, update) })
	})
}

func (f *feed) receive(ctx context.Context, update fifo.Update) {
	s := f.session
	store.Log("feed", update.Err)
	f.identify(ctx)
	var moved, worked bool
	for _, record := range update.Records {
		e := s.journaled(record)
		moved = moved || s.foreign(e)
		worked = worked || e.Kind == session.ToolEnded || e.Kind == session.Prompted
	}
	s.missing = update.Missing
	if !s.caughtUp && !update.Behind {
		s.caughtUp = true
		s.readSource()
		f.awaitDeath(ctx)
	}
	if worked {
		watch.Nudge(f.rereadGit) // a large tree is not watched
	}
	if moved {
		f.choose(ctx)
	}
}

// identify follows the session's record to its process, files and workspace.
func (f *feed) identify(ctx context.Context) {
	s := f.session
	if !s.identify(f.prices) {
		return
	}
	if s.source != nil {
		f.watches.Watch(sourceChanged, s.source.Paths()...)
	}
	f.enter(ctx, s.rec.Root)
	if s.caughtUp {
		s.readSource()
		f.awaitDeath(ctx)
	}
}

func (f *feed) awaitDeath(ctx context.Context) {
	s, agent, waiting := f.session, f.session.rec.Process, f.leaveProcess.renew(ctx)
	if s.rec.ID == "" {
		return
	}
	if !agent.Alive() {
		s.died(s.lastSign())
		return
	}
	go func() {
		if agent.Wait(waiting) == nil {
			f.post(waiting, func() {
				s.died(time.Now())
				f.choose(ctx)
			})
		}
	}()
}

// enter starts to follow a workspace, unless it is the one being followed.
func (f *feed) enter(ctx context.Context, root string) {
	if f.place != nil && f.place.root == root {
		return
	}
	if f.places[root] == nil {
		f.places[root] = newWorkspaceState(root)
	}
	p, here := f.places[root], f.leavePlace.renew(ctx)
	f.place, f.rereadGit, f.rereadGate = p, make(chan struct{}, 1), make(chan struct{}, 1)
	f.watches.Watch(gateChanged, client.RecordPath(root))
	if p.problems != nil {
		f.watches.Watch(settingsChanged, config.Files(root, os.Getenv)...)
	}

	go repeat(here, f.rereadGit, func() {
		dirs := git.Dirs(here, root)
		f.post(here, func() { f.watches.Watch(treeChanged, dirs...) })
		reading := readGit(here, root)
		f.post(here, func() { p.git = reading })
	})
	go repeat(here, f.rereadGate, func() {
		gate := p.readGate()
		f.post(here, func() { p.gate = gate })
	})
}
