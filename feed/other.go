package feed

import (
	"cmp"
	"io/fs"
	"os"
	"time"

	"agent-hud/fifo"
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
	rec     registry.Record
	inputs  string
	summary session.Summary // the last that was known

	published     saved
	publishedFile fs.FileInfo
	trusted       bool
	// untrustedSince is when we began to wait for another process to publish.
	untrustedSince time.Time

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
		if o.loadPublished(audit) {
			o.reader, o.untrustedSince = nil, time.Time{}
			o.summary = o.published.Summary
			return 0
		}
		if hasPane(o.rec.ID) || !o.publisher.acquire() {
			if o.untrustedSince = cmp.Or(o.untrustedSince, time.Now()); time.Since(o.untrustedSince) < handoverGrace {
				return handoverRetry
			}
		}
	}
	return o.read(prices)
}

// loadPublished reports whether there is a summary from a reader that is keeping it true.
func (o *other) loadPublished(audit bool) bool {
	path := registry.SummaryPath(o.rec.ID)
	info, err := os.Stat(path)
	if err != nil {
		o.publishedFile, o.trusted = nil, false
		return false
	}
	if last := o.publishedFile; last == nil || !os.SameFile(info, last) || !info.ModTime().Equal(last.ModTime()) {
		reader := o.published.Reader
		o.published, o.publishedFile = saved{}, info
		o.trusted = readCache(path, &o.published) == nil
		audit = audit || o.published.Reader != reader
	}
	if o.trusted && audit {
		o.trusted = o.published.Reader.Alive() && !o.readerStalled()
	}
	return o.trusted && o.published.Inputs == o.inputs
}

// readerStalled reports that the journal has grown, and the summary is overdue.
func (o *other) readerStalled() bool {
	journal, err := os.Stat(fifo.ForSession(o.rec.ID).Journal())
	read := o.published.Journal
	return err == nil && journal.Size() > max(read.Offset, read.Size) && time.Since(o.publishedFile.ModTime()) > 2*publishEvery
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
	return again
}

func (o *other) stopReading() {
	o.publisher.release()
	o.reader, o.untrustedSince = nil, time.Time{}
}

// paths lists the files that we read ourselves.
func (o *other) paths() []string {
	if o.reader == nil {
		return nil
	}
	paths := []string{o.reader.journal.Path}
	if o.reader.source != nil {
		paths = append(paths, o.reader.source.Paths()...)
	}
	return paths
}
