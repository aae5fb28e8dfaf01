package feed

import (
	"cmp"
	"io/fs"
	"os"
	"time"

	"agent-hud/fifo"
	"agent-hud/history/changes"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/price"
)

const (
	// handoverGrace is how long another process may take to publish before we read the session ourselves.
	handoverGrace = time.Second
	handoverRetry = 50 * time.Millisecond
	// auditEvery paces the check that each reader is still at work: a frozen one gives no sign.
	auditEvery = 10 * time.Second
)

// other is a live session that this pane does not show. As a rule its summary
// comes from its reader. Without one, this pane reads the session itself.
type other struct {
	rec      registry.Record
	cacheKey string
	marks    marks
	counter  changes.Counter
	summary  session.Summary // the last that was known

	published       cacheEntry
	publishedFile   fs.FileInfo
	publishedUsable bool
	// waitingSince is when we began to wait for another process to publish.
	waitingSince time.Time

	reader    *reader
	publisher *publisher
}

// update brings the summary up to date, and says when to call again, if before
// the next change. An audit also checks the reader, which costs more.
func (o *other) update(prices *price.Table, audit bool) (again time.Duration) {
	if o.publisher.lock.Locked() && hasPane(o.rec.ID) {
		o.stopReading()
	}
	if !o.publisher.lock.Locked() {
		if o.loadPublished(prices, audit) {
			o.reader, o.waitingSince = nil, time.Time{}
			o.summary = o.published.Summary
			return 0
		}
		if hasPane(o.rec.ID) || !o.publisher.acquire() {
			if o.waitingSince = cmp.Or(o.waitingSince, time.Now()); time.Since(o.waitingSince) < handoverGrace {
				return handoverRetry
			}
		}
	}
	return o.read(prices)
}

// loadPublished reports whether there is a summary from a reader that is keeping it true.
func (o *other) loadPublished(prices *price.Table, audit bool) bool {
	info, err := os.Stat(o.publisher.path)
	if err != nil {
		o.publishedFile, o.publishedUsable = nil, false
		return false
	}
	if last := o.publishedFile; last == nil || !os.SameFile(info, last) || !info.ModTime().Equal(last.ModTime()) {
		reader := o.published.Reader
		o.published, o.publishedFile = cacheEntry{}, info
		o.publishedUsable = readCache(o.publisher.path, &o.published) == nil
		audit = audit || o.published.Reader != reader
	}
	if o.publishedUsable && audit {
		o.publishedUsable = !o.published.Reader.Gone() && !o.readerStalled(prices)
	}
	return o.publishedUsable && o.published.Key == o.cacheKey
}

// readerStalled reports that the session's files have news, and the summary is overdue.
func (o *other) readerStalled(prices *price.Table) bool {
	return time.Since(o.publishedFile.ModTime()) >= 2*publishEvery && !o.published.isCurrent(o.rec, prices)
}

func (o *other) read(prices *price.Table) (again time.Duration) {
	if o.reader == nil {
		o.reader = newReader(o.rec.ID, prices)
		o.reader.loadCheckpoint()
	}
	more, err := o.reader.step()
	store.Log("feed", err)
	o.summary = o.reader.forOthers()
	if again = o.publisher.publish(o.reader); more {
		return time.Nanosecond
	}
	return soonest(again, o.reader.pollWait())
}

func (o *other) stopReading() {
	o.publisher.release()
	o.reader, o.waitingSince = nil, time.Time{}
}

// paths lists the files to watch, apart from the summary.
func (o *other) paths() (paths []string) {
	idle := o.summary.Phase == session.Idle
	if idle {
		paths = append(paths, changes.RecordPath(o.rec.ID)) // for the count of the turn that has ended
	}
	if idle || o.reader != nil { // The reader of an idle session is not audited until the journal grows.
		paths = append(paths, fifo.ForSession(o.rec.ID).Journal())
	}
	if o.reader != nil && o.reader.source != nil {
		paths = append(paths, o.reader.source.Paths()...)
	}
	return paths
}

func (o *other) listed() bool { return o.summary.ID != "" && o.summary.Phase != session.Ended }
