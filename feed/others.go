package feed

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"agent-hud/history/changes"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/session/price"
)

// readRest keeps sessions that have no pane from taking a core, however busy they are.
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
	// agentsChanged is nudged when a process starts or ends or a mark changes, and filesChanged when a summary or a file that we read does.
	agentsChanged, filesChanged chan struct{}
	// listsChanged is nudged when a host's own list of agents changes.
	listsChanged chan struct{}
	finders      finders
	watchedLists []string
	// linePending is set while the line is withdrawn.
	publishesLine, linePending bool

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
		listsChanged: make(chan struct{}, 1), finders: newFinders(),
	}
}

// wake passes on the changes that concern the list. Any goroutine may call it.
func (o *others) wake(topics watch.Topics) {
	if topics&listsChanged != 0 {
		watch.Nudge(o.listsChanged)
	}
	if topics&(agentsChanged|marksChanged) != 0 {
		watch.Nudge(o.agentsChanged)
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
	again, audits := time.NewTimer(auditEvery), time.NewTicker(auditEvery)
	for audit := true; ; {
		if audit {
			if o.list(); len(o.byID)+len(o.dead) == 0 && !registry.AnyUnseen() { // One that has lapsed may come back.
				audits.Stop()
			} else {
				audits.Reset(auditEvery)
			}
		}
		again.Stop()
		if wait := soonest(o.update(audit), o.send()); wait > 0 {
			again.Reset(wait)
		}
		if audit || o.linePending {
			o.publishLine()
		}
		o.watch(ctx)
		audit = true
		select {
		case <-ctx.Done():
			return
		case o.except = <-o.shown:
		case o.prices = <-o.newPrices:
			for _, s := range o.byID {
				if s.reader != nil {
					s.reader.reprice(o.prices)
				}
			}
		case <-o.listsChanged:
			o.finders.adopt(o.agents)
		case <-o.agentsChanged:
		case <-audits.C:
		case <-again.C:
			audit = false
		case <-o.filesChanged:
			time.Sleep(readRest - time.Since(o.lastRead))
			audit = false
		}
	}
}

// list finds the sessions that have begun, moved or ended.
func (o *others) list() {
	agents, dead := trackedAgents()
	o.agents = agents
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
		s.marks = marks{keys.Of(rec), registry.Seen(rec.ID)}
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
}

func (o *others) update(audit bool) (again time.Duration) {
	for _, s := range o.byID {
		if again = soonest(again, s.update(o.prices, audit)); s.reader != nil {
			o.lastRead = time.Now()
		}
	}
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
		paths = append(append(paths, s.paths()...), changes.RecordPath(s.rec.ID))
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
