package feed

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/session/price"
)

// readRest keeps sessions that have no pane from taking a core, however busy they are.
const readRest = 50 * time.Millisecond

// others follows every live session but the one on show, in a goroutine of its own.
type others struct {
	prices  *price.Table
	watches *watch.Set
	// shown takes the id of the session to leave out, and lists gives the rest. Each holds the latest only.
	shown chan string
	lists chan []session.Summary
	// newPrices takes the table after each edit of the prices file.
	newPrices chan *price.Table
	// agentsChanged is nudged when a process starts or ends, and filesChanged when a summary or a file that we read does.
	agentsChanged, filesChanged chan struct{}
	// listsChanged is nudged when a host's own list of agents changes.
	listsChanged chan struct{}
	finders      finders
	watchedLists []string

	except   string
	byID     map[string]*other
	watched  []string
	awaited  map[proc.ID]context.CancelFunc
	sent     []session.Summary
	sentAt   time.Time
	lastRead time.Time
}

func newOthers(prices *price.Table, watches *watch.Set) *others {
	watches.Watch(agentsChanged, registry.LiveDir())
	watches.Watch(summariesChanged, registry.SummaryDir())
	return &others{
		prices: prices, watches: watches, byID: map[string]*other{}, awaited: map[proc.ID]context.CancelFunc{},
		shown: make(chan string, 1), lists: make(chan []session.Summary, 1), newPrices: make(chan *price.Table, 1),
		agentsChanged: make(chan struct{}, 1), filesChanged: make(chan struct{}, 1),
		listsChanged: make(chan struct{}, 1), finders: newFinders(),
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
			if o.list(); len(o.byID) == 0 && !registry.AnyUnseen() { // One that has lapsed may come back.
				audits.Stop()
			} else {
				audits.Reset(auditEvery)
			}
		}
		again.Stop()
		if wait := soonest(o.update(audit), o.send()); wait > 0 {
			again.Reset(wait)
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
			o.finders.adopt()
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
	agents := trackedAgents()
	if paths := listPaths(agents); !slices.Equal(paths, o.watchedLists) {
		o.watchedLists = paths
		o.watches.Watch(listsChanged, paths...)
		watch.Nudge(o.listsChanged) // for what happened before the watch began
	}
	live := map[string]*other{}
	for _, rec := range inUse(agents) {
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
}

func (o *others) update(audit bool) (again time.Duration) {
	for _, s := range o.byID {
		if again = soonest(again, s.update(o.prices, audit)); s.reader != nil {
			o.lastRead = time.Now()
		}
	}
	return again
}

// send passes on the list: at once if a phase has changed, else as often as readers publish.
func (o *others) send() (wait time.Duration) {
	unchanged, listed := 0, 0
	for _, s := range o.byID {
		if s.listed() {
			listed++
		}
	}
	for _, sent := range o.sent {
		if s := o.byID[sent.ID]; s != nil && statusOf(&s.summary) == statusOf(&sent) {
			unchanged++
		}
	}
	urgent := unchanged != listed || unchanged != len(o.sent)
	if wait = publishEvery - time.Since(o.sentAt); wait > 0 && !urgent {
		return wait
	}
	var list []session.Summary
	for _, s := range o.byID {
		if s.listed() {
			list = append(list, s.summary)
		}
	}
	if sortSessions(list); reflect.DeepEqual(list, o.sent) {
		return 0
	}
	o.sent, o.sentAt = list, time.Now()
	sendLatest(o.lists, list)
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
					watch.Nudge(o.agentsChanged)
				}
			}()
		}
	}
}

// sortSessions puts those that wait first, and the rest by their start, which keeps their digits stable.
func sortSessions(list []session.Summary) {
	waitingSince := func(s session.Summary) int64 {
		if s.Phase != session.Waiting {
			return math.MaxInt64
		}
		return s.Since.UnixNano()
	}
	slices.SortFunc(list, func(a, b session.Summary) int {
		return cmp.Or(cmp.Compare(waitingSince(a), waitingSince(b)), a.Began.Compare(b.Began), cmp.Compare(a.ID, b.ID))
	})
}
