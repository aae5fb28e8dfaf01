package feed

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/fifo"
	"agent-hud/host/spent"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/pack"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/session/price"
)

const (
	choiceChanged watch.Topics = 1 << iota
	channelChanged
	sourceChanged
	treeChanged
	gateChanged
	settingsChanged
	pricesChanged
	agentsChanged
	summariesChanged
	othersChanged
	hookChanged
	listsChanged
	marksChanged
	turnRecorded
	spentChanged
)

// A pane is open all day and mostly idle, so the memory that a burst took is given back.
const freeMemoryAfter = 3 * time.Second

// Follow sends a Snapshot whenever something changes, until ctx ends. A slow
// receiver gets only the latest. A signal makes it ask the picker again.
func Follow(ctx context.Context, picker Picker, signals <-chan os.Signal) <-chan Snapshot {
	f := &feed{
		picker:     picker,
		out:        make(chan Snapshot, 1),
		results:    make(chan func()),
		workspaces: map[string]*workspaceState{},
	}
	go f.run(ctx, signals)
	return f.out
}

// feed is owned by the goroutine of run. Slow reads run beside it, and post their results.
type feed struct {
	picker  Picker
	prices  *price.Table
	watches *watch.Set
	out     chan Snapshot
	results chan func()

	session                    *shown
	rereadJournal              chan struct{}
	sessionScope, processScope scope

	workspace             *workspaceState
	workspaces            map[string]*workspaceState
	rereadGit, rereadGate chan struct{}
	workspaceScope        scope

	others        *others
	otherSessions []session.Summary

	hook hookProgram

	spent        spent.Record
	monitorScope scope
}

// post runs apply on the feed's goroutine, unless ctx has ended by then: a late
// result must not touch the next session.
func (f *feed) post(ctx context.Context, apply func()) {
	select {
	case <-ctx.Done():
	case f.results <- func() {
		if ctx.Err() == nil {
			apply()
		}
	}:
	}
}

func (f *feed) run(ctx context.Context, signals <-chan os.Signal) {
	pack.Build() // now, before an upgrade can replace the program's file
	f.watches = watch.New()
	defer f.watches.Close()
	f.watches.Watch(pricesChanged, price.Path())
	f.prices = price.Load()
	f.session, f.others = &shown{reader: &reader{prices: f.prices}}, newOthers(f.prices, f.watches)
	defer func() { f.session.leave() }()
	f.watches.Watch(choiceChanged, f.picker.paths...)
	f.watches.Watch(hookChanged, binary.HookPath(), store.Path())
	f.hook.check()
	f.watches.Watch(spentChanged, spent.Path())
	f.readSpent(ctx)
	f.choose(ctx)
	f.followWorkspace(ctx, cmp.Or(f.session.rec.Root, f.picker.Root))
	go f.others.run(ctx, f.session.id)

	always := make(chan struct{})
	close(always)
	quiet, publishDue := time.AfterFunc(freeMemoryAfter, freeMemory), time.NewTimer(publishEvery)
	defer quiet.Stop()
	var poll <-chan time.Time
	for news := true; ; {
		if wait := f.session.publish(); wait > 0 {
			publishDue.Reset(wait)
		}
		if news {
			f.sendSnapshot()
			quiet.Reset(freeMemoryAfter)
		}
		var unread <-chan struct{}
		if f.session.journalRead && f.session.sourceHasMore {
			unread = always
		}
		if wait := f.session.pollWait(); wait > 0 && poll == nil {
			poll = time.After(wait)
		}
		news = true
		select {
		case <-ctx.Done():
			return
		case apply := <-f.results:
			apply()
		case f.otherSessions = <-f.others.lists:
		case <-unread:
			f.readSource()
		case <-poll:
			before := f.session.changes
			f.readSource()
			poll, news = nil, f.session.changes != before
		case <-signals:
			f.choose(ctx)
			watch.Nudge(f.rereadJournal)
		case <-publishDue.C:
			news = false
		case <-f.watches.C:
			news = f.onFileChange(ctx, f.watches.Take())
		}
	}
}

// freeMemory collects twice, since a pool keeps its buffers through one collection.
func freeMemory() {
	runtime.GC()
	debug.FreeOSMemory()
}

func (f *feed) sendSnapshot() {
	snap := f.workspace.snapshot(f.session, f.otherSessions)
	f.hook.explain(&snap)
	snap.addSpent(f.spent.Spent, time.Now())
	f.session.changesReader.see(snap)
	f.session.callers.see(snap.Graph.State)
	sendLatest(f.out, snap)
}

// onFileChange reports whether the Snapshot may have changed already. Most changes only start a read.
func (f *feed) onFileChange(ctx context.Context, topics watch.Topics) (news bool) {
	s, changes := f.session, f.session.changes
	if topics&choiceChanged != 0 {
		f.choose(ctx)
	}
	if topics&sourceChanged != 0 {
		locate(f.session.rec) // A transcript can move after the host's list has said so.
	}
	if topics&agentsChanged != 0 && f.session.id != "" && f.session.reloadRecord() {
		f.followRecord(ctx)
	}
	if topics&sourceChanged != 0 {
		f.readSource()
	}
	if topics&settingsChanged != 0 {
		f.workspace.problems = config.Load(f.workspace.root).Problems
	}
	if topics&pricesChanged != 0 {
		f.prices = price.Load()
		f.session.reprice(f.prices)
		sendLatest(f.others.newPrices, f.prices)
	}
	if topics&spentChanged != 0 {
		f.readSpent(ctx)
	}
	if topics&hookChanged != 0 {
		news = f.hook.check()
	}
	if topics&(marksChanged|agentsChanged) != 0 {
		before := f.session.marks
		f.session.marks = loadMarks(f.session.rec)
		news = news || f.session.marks != before
	}
	nudge := func(on watch.Topics, reread chan struct{}) {
		if topics&on != 0 {
			watch.Nudge(reread)
		}
	}
	nudge(channelChanged, f.rereadJournal)
	f.others.wake(topics)
	nudge(treeChanged, f.rereadGit)
	if topics&(treeChanged|turnRecorded) != 0 {
		f.session.changesReader.nudge()
	}
	nudge(gateChanged|treeChanged, f.rereadGate) // With no keeper alive, only the tree shows that a clean graph has drifted.
	return news || s != f.session || s.changes != changes || topics&(settingsChanged|pricesChanged|turnRecorded|spentChanged) != 0
}

// choose moves to the picker's session, if that is another one.
func (f *feed) choose(ctx context.Context) {
	id, last := f.picker.pick(f.session.rec, trackedAgents), f.session
	if id == "" || id == last.id {
		return
	}
	last.leave()
	next := show(id, f.prices)
	if last.id != "" && f.picker.replaces(last.rec, next.rec) {
		next.switchedAt = time.Now()
	}
	if next.rec.Process == last.rec.Process {
		next.earlierModel = last.summary().Model
	}
	f.session, f.rereadJournal = next, make(chan struct{}, 1)
	sendLatest(f.others.shown, id)
	f.processScope.renew(ctx)
	f.followRecord(ctx)

	f.watches.Watch(channelChanged, registry.Dir(id))
	reading := f.sessionScope.renew(ctx)
	f.followChanges(reading, next)
	go fifo.ForSession(id).Follow(reading, next.journal.Position, f.rereadJournal, func(update fifo.Update) {
		f.post(reading, func() { f.onJournal(ctx, update) })
	})
}

func (f *feed) onJournal(ctx context.Context, update fifo.Update) {
	s := f.session
	store.Log("feed", update.Err)
	if s.reloadRecord() {
		f.followRecord(ctx)
	}
	s.journal.Position, s.pipeMissing = update.Position, update.Missing
	events := s.applyJournal(update.Records)
	if !s.journalRead && !update.Behind {
		s.journalRead = true
		f.readSource()
		f.watchProcess(ctx)
	}
	if slices.ContainsFunc(events, func(e session.Event) bool { return e.Kind == session.ToolEnded || e.Kind == session.Prompted }) {
		if f.workspace.gitPolled {
			watch.Nudge(f.rereadGit)
		}
		s.changesReader.nudge()
	}
	if slices.ContainsFunc(events, func(e session.Event) bool { return !s.owns(e) }) {
		f.choose(ctx)
	}
}

// readSource reads on, and watches any directory that the source has found.
func (f *feed) readSource() {
	s := f.session
	if s.readSource(); s.source == nil {
		return
	}
	if paths := s.source.Paths(); !slices.Equal(paths, s.watchedPaths) {
		s.watchedPaths = paths
		f.watches.Watch(sourceChanged, paths...)
	}
}

// followRecord watches the process, files and workspace that the session's record names.
func (f *feed) followRecord(ctx context.Context) {
	s := f.session
	if s.rec.ID == "" {
		return
	}
	s.marks = loadMarks(s.rec)
	if s.loadServers(); s.source != nil {
		s.watchedPaths = s.source.Paths()
		f.watches.Watch(sourceChanged, s.watchedPaths...)
	}
	f.followWorkspace(ctx, s.rec.Root)
	if s.journalRead {
		s.sourceHasMore = s.source != nil
		f.watchProcess(ctx)
	}
}

func (f *feed) watchProcess(ctx context.Context) {
	s, agent, waiting := f.session, f.session.rec.Process, f.processScope.renew(ctx)
	if s.rec.ID == "" {
		return
	}
	if agent.Gone() {
		s.exited(s.lastAlive())
		return
	}
	go func() {
		if agent.Wait(waiting) == nil {
			f.post(waiting, func() {
				s.exited(time.Now().UTC())
				registry.MarkDied(agent)
				watch.Nudge(f.others.agentsChanged)
				f.choose(ctx)
			})
		}
	}()
}

// followWorkspace starts to follow a workspace, unless it is the one being followed.
func (f *feed) followWorkspace(ctx context.Context, root string) {
	if f.workspace != nil && f.workspace.root == root {
		return
	}
	if f.workspaces[root] == nil {
		f.workspaces[root] = newWorkspaceState(root)
	} else {
		f.workspaces[root].problems = config.Load(root).Problems // Its settings were not watched meanwhile.
	}
	w, ctx := f.workspaces[root], f.workspaceScope.renew(ctx)
	f.workspace, f.rereadGit, f.rereadGate = w, make(chan struct{}, 1), make(chan struct{}, 1)
	f.watches.Watch(gateChanged, client.RecordPath(root))
	if w.problems != nil {
		f.watches.Watch(settingsChanged, config.Files(root, os.Getenv)...)
	}

	go f.followGit(ctx, w, f.rereadGit)
	go runThrottled(ctx, f.rereadGate, func() {
		gate := client.Recorded(root)
		if !gate.Watched { // A keeper scans by itself. Asking it would add a scan for each pane.
			gate = w.readGate()
		}
		f.post(ctx, func() { w.gate = gate })
	})
}
