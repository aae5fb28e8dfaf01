package feed

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/session/price"
)

// readRest keeps sessions that have no pane from taking a core, and gathers the summaries that come at one tick.
const readRest = 50 * time.Millisecond

// others follows every live session but the one on show, and the dead that are listed, in a goroutine of its own.
type others struct {
	prices  *price.Table
	watches *watch.Set
	// shown takes the id of the session to leave out, and lists gives the rest. Each holds the latest only.
	shown chan string
	lists chan []session.Summary
	// newPrices takes the table after each edit of the prices file.
	newPrices chan *price.Table
	// agentsChanged is nudged when a process starts or ends, and filesChanged when a summary or a file that we read changes.
	agentsChanged, filesChanged chan struct{}
	// listsChanged is nudged when a host's own list of agents changes, and marksChanged when a key or what was seen does.
	listsChanged, marksChanged chan struct{}
	finders                    finders
	watchedLists               []string
	// linePending is set while the line is withdrawn.
	publishesLine, linePending bool
	// anyUnseen is set while an agent on record is in another PID namespace. It may lapse, or come back.
	anyUnseen bool

	except   string
	agents   []registry.Record // the live ones, as last listed
	byID     map[string]*other
	dead     map[proc.ID]session.Summary
	watched  []string
	awaited  map[proc.ID]context.CancelFunc
	sent     []session.Summary
	sentAt   time.Time
	lastRead time.Time
}

func newOthers(prices *price.Table, watches *watch.Set) *others {
	watches.Watch(agentsChanged, registry.LiveDir())
	watches.Watch(summariesChanged, registry.SummaryDir())
	watches.Watch(marksChanged, registry.SeenDir(), registry.KeysPath())
	return &others{
		prices: prices, watches: watches, byID: map[string]*other{}, awaited: map[proc.ID]context.CancelFunc{},
		shown: make(chan string, 1), lists: make(chan []session.Summary, 1), newPrices: make(chan *price.Table, 1),
		agentsChanged: make(chan struct{}, 1), filesChanged: make(chan struct{}, 1),
		listsChanged: make(chan struct{}, 1), marksChanged: make(chan struct{}, 1), finders: newFinders(),
	}
}

// wake passes on the changes that concern the list. Any goroutine may call it.
func (o *others) wake(topics watch.Topics) {
	if topics&listsChanged != 0 {
		watch.Nudge(o.listsChanged)
	}
	if topics&agentsChanged != 0 {
		watch.Nudge(o.agentsChanged)
	}
	if topics&marksChanged != 0 {
		watch.Nudge(o.marksChanged)
	}
	if topics&(summariesChanged|othersChanged) != 0 {
		watch.Nudge(o.filesChanged)
	}
}

func (o *others) run(ctx context.Context, except string) {
	defer func() {
		for _, s := range o.byID {
			s.stopReading()
		}
	}()
	o.except = except
	again, nextAudit := time.NewTimer(auditEvery), (<-chan time.Time)(nil)
	for audit, stirred := true, true; ; {
		if audit {
			o.list()
		}
		again.Stop()
		if wait := soonest(o.update(audit), o.send()); wait > 0 {
			again.Reset(wait)
		}
		if audit || o.linePending {
			o.publishLine()
		}
		o.watch(ctx)
		if nextAudit == nil && o.needsAudits(stirred) {
			nextAudit, stirred = time.After(auditEvery), false
		}
		audit = false
		select {
		case <-ctx.Done():
			return
		case o.except = <-o.shown:
			audit = true
		case prices := <-o.newPrices:
			o.reprice(prices)
			audit = true
		case <-o.listsChanged:
			o.finders.adopt(o.agents)
			o.list()
			stirred = true
		case <-o.agentsChanged:
			audit = true
		case <-o.marksChanged:
			o.loadMarks(registry.LoadKeys())
		case <-nextAudit:
			audit, nextAudit = true, nil
		case <-again.C:
		case <-o.filesChanged:
			time.Sleep(readRest - time.Since(o.lastRead))
			stirred = true
		}
	}
}

// needsAudits reports that a reader may have work to do, or that something can lapse with no change to any file.
// stirred is set if a file has changed since the last audit was planned.
func (o *others) needsAudits(stirred bool) bool {
	for _, s := range o.byID {
		if s.reader == nil && (stirred || s.summary.Phase != session.Idle) {
			return true
		}
	}
	return o.publishesLine || len(o.dead) > 0 || o.anyUnseen
}

func (o *others) reprice(prices *price.Table) {
	o.prices = prices
	for _, s := range o.byID {
		if s.reader != nil {
			s.reader.reprice(prices)
		}
	}
}

func (o *others) loadMarks(keys registry.Keys) {
	for _, s := range o.byID {
		s.marks = marks{keys.Of(s.rec), registry.Seen(s.rec.ID)}
	}
}

// list finds the sessions that have begun, moved or ended.
func (o *others) list() {
	agents, dead := trackedAgents()
	o.agents, o.anyUnseen = agents, registry.AnyUnseen()
	if paths := listPaths(agents); !slices.Equal(paths, o.watchedLists) {
		o.watchedLists = paths
		o.watches.Watch(listsChanged, paths...)
		watch.Nudge(o.listsChanged) // for what happened before the watch began
	}
	agents = inUse(agents)
	var keys registry.Keys
	o.dead, keys = listDead(agents, inUse(dead), o.dead, o.prices)
	live := map[string]*other{}
	for _, rec := range agents {
		if rec.ID == o.except {
			continue
		}
		s := cmp.Or(o.byID[rec.ID], &other{publisher: newPublisher(rec.ID)})
		s.rec, s.cacheKey, live[rec.ID] = rec, cacheKey(rec, o.prices), s
		if s.reader != nil {
			s.reader.reloadRecord()
		}
	}
	for id, s := range o.byID {
		if live[id] == nil {
			s.stopReading()
		}
	}
	o.byID = live
	o.loadMarks(keys)
}

func (o *others) update(audit bool) (again time.Duration) {
	for _, s := range o.byID {
		again = soonest(again, s.update(o.prices, audit))
	}
	o.lastRead = time.Now()
	return again
}

// send passes on the list: at once if a status has changed, else as often as readers publish.
func (o *others) send() (wait time.Duration) {
	list := slices.AppendSeq(make([]session.Summary, 0, len(o.dead)+len(o.byID)), maps.Values(o.dead))
	for _, s := range o.byID {
		if s.listed() {
			list = append(list, s.marks.on(s.counter.Fill(s.summary)))
		}
	}
	slices.SortFunc(list, session.CompareUrgency)
	sameStatus := slices.EqualFunc(list, o.sent, func(a, b session.Summary) bool { return statusOf(&a) == statusOf(&b) })
	if wait = publishEvery - time.Since(o.sentAt); wait > 0 && sameStatus {
		return wait
	}
	if reflect.DeepEqual(list, o.sent) {
		return 0
	}
	o.sent, o.sentAt = list, time.Now()
	o.publishLine() // first, so that whoever gets the list finds the line as new
	sendLatest(o.lists, slices.Clone(list))
	return 0
}

// watch asks to be woken by the files that we read, and by the end of an agent or a reader.
func (o *others) watch(ctx context.Context) {
	var paths []string
	processes := map[proc.ID]bool{}
	for _, s := range o.byID {
		paths = append(paths, s.paths()...)
		if processes[s.rec.Process] = true; s.publishedUsable {
			processes[s.published.Reader] = true
		}
	}
	if slices.Sort(paths); !slices.Equal(paths, o.watched) {
		o.watched = paths
		o.watches.Watch(othersChanged, paths...)
		watch.Nudge(o.filesChanged) // for what happened before the watch began
	}
	for id, cancel := range o.awaited {
		if !processes[id] {
			cancel()
			delete(o.awaited, id)
		}
	}
	for id := range processes {
		if o.awaited[id] == nil {
			waiting, cancel := context.WithCancel(ctx)
			o.awaited[id] = cancel
			go func() {
				if id.Wait(waiting) == nil {
					registry.MarkDied(id)
					watch.Nudge(o.agentsChanged)
				}
			}()
		}
	}
}
