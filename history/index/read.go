package index

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/pack"
	"agent-hud/internal/registry"
	"agent-hud/internal/value"
	"agent-hud/session"
)

// readingLimit is the number of requests after which a long session is delivered in parts.
const readingLimit = 8 << 10

// lastYear is the last that JSON can hold. A time after it comes from a faulty record, and counts as unknown.
const lastYear = 9999

// copyTime is more than a host takes to copy a session into a new transcript.
const copyTime = 10 * time.Second

// bookmark is how far a transcript has been read.
type bookmark struct {
	// Build is the program that wrote Progress. Another build may encode it differently, so it reads from the start.
	Build    uint32
	Progress []byte
	// First is the time of the first request, and Forked that of the fork, if the session is one.
	First, Forked time.Time
}

// job is a transcript that may have something new. Its Stamp is zero if that is unknown.
type job struct {
	host.PastSession
	historian host.Historian
	bookmark  bookmark
	// forgotten is when the user had the session forgotten. Records up to then are skipped.
	forgotten time.Time
	// created is when the file was made.
	created time.Time
}

func (j *job) sessionKey() SessionKey { return keyOf(j.Host, j.ID) }

// transcriptKey tells apart the copies of a session.
type transcriptKey struct {
	session SessionKey
	path    uint64 // a digest
}

func transcriptKeyOf(rec *registry.Record) transcriptKey {
	return transcriptKey{keyOf(rec.Host, rec.ID), digest(rec.Transcript)}
}

func (k transcriptKey) bytes() []byte {
	return binary.BigEndian.AppendUint64(k.session.bytes(), k.path)
}

func transcriptKeyAt(key []byte) transcriptKey {
	return transcriptKey{sessionKeyAt(key), binary.BigEndian.Uint64(key[sessionKeySize:])}
}

// reading is what was found in a transcript, up to its bookmark.
type reading struct {
	job      *job
	info     sessionInfo
	requests []request
	bookmark bookmark
	// hasEvents is set if there was any event, and last if no other reading of the job follows.
	hasEvents, last bool
	// mayHaveCopies is set if it has requests that are marked as copies, or are from the transcript's first moments.
	// A host may have given those a new time, so their originals can be of any age.
	mayHaveCopies bool
	// stamp is the job's Stamp if the transcript was read to its end, and otherwise zero.
	stamp   uint64
	problem error
}

// read delivers what is new in a transcript. It gathers requests in buffer, which is reused from one job to the next.
func (u *updater) read(ctx context.Context, j *job, buffer *[]request, deliver func(*reading)) {
	j.created = created(j.Transcript)
	r := &reading{job: j, requests: (*buffer)[:0]}
	source := j.historian.NewHistorySource(j.Record, u.Prices)
	restart := func() { source, r.bookmark = j.historian.NewHistorySource(j.Record, u.Prices), bookmark{} }
	if j.bookmark.Build == pack.Build() {
		if r.bookmark = j.bookmark; pack.Decode(j.bookmark.Progress, source.Progress()) != nil {
			restart()
		}
	}
	for restarts := 0; ctx.Err() == nil; {
		more, err := source.Read(r.apply)
		switch {
		case errors.Is(err, fifo.ErrRewritten) && restarts < attempts:
			restarts++
			restart()
			continue
		case errors.Is(err, fifo.ErrLineTooLong):
			r.problem, err = err, nil
		case err != nil:
			r.problem, more = err, false
		}
		if more && len(r.requests) < readingLimit {
			continue
		}
		if r.last = !more; r.last && err == nil {
			r.stamp = j.Stamp
		}
		if r.bookmark.Progress, err = pack.Encode(source.Progress()); err == nil {
			r.bookmark.Build = pack.Build()
		}
		r.finish(u.projectOf)
		*buffer, r.requests = r.requests, slices.Clone(r.requests)
		next := &reading{job: j, requests: (*buffer)[:0], bookmark: bookmark{First: r.bookmark.First, Forked: r.bookmark.Forked}}
		if deliver(r); !more {
			return
		}
		r = next
	}
}

// finish masks the texts and finds the project. Doing that for each event would be slow.
func (r *reading) finish(projectOf func(dir string) string) {
	f := &r.info
	for _, text := range []*string{&f.Name.Text, &f.Title.Text, &f.Prompt.Text} {
		*text = session.Preview(*text)
	}
	f.Project = projectOf(f.Dir.Text)
}

func (r *reading) apply(e session.Event) {
	if year := e.At.Year(); year < 0 || year > lastYear {
		e.At = time.Time{}
	}
	f, text := &r.info, timedText{e.At, e.Text, true}
	r.hasEvents = true
	switch e.Kind {
	case session.Forked:
		r.bookmark.Forked = value.Earlier(r.bookmark.Forked, e.At)
	case session.Located:
		if e.Agent == "" && e.Text != "" {
			f.Dir.keepLatest(text)
			f.Branch.keepLatest(timedText{e.At, e.Name, true})
		}
		return
	}
	if cut := r.job.forgotten; !cut.IsZero() && !e.At.After(cut) {
		return
	}
	copied := e.Copied || e.At.Before(r.bookmark.Forked)
	switch e.Kind {
	case session.Named:
		f.Name.keepLatest(text)
		return
	case session.Titled:
		f.Title.keepLatest(text)
		return
	case session.Prompted:
		if e.Agent == "" && e.Text != "" {
			f.Prompt.keepEarliest(text)
		}
	case session.Replied:
		r.count(&e, copied)
	}
	if f.Ended = value.Later(f.Ended, e.At); !copied {
		f.Began = value.Earlier(f.Began, e.At)
	}
}

func (r *reading) count(e *session.Event, copied bool) {
	spent := spending{model: e.Model, usage: e.Usage, billing: e.Billing}
	if e.HostPriced && e.Cost != nil {
		spent.hostPriced, spent.hostCost = true, *e.Cost
	}
	// A record with no figures is no request.
	if e.Usage.Total() == 0 && spent.hostCost == 0 && e.Billing.Searches == 0 {
		return
	}
	id, at := e.ID, e.At
	if at.IsZero() {
		at = r.info.Ended
	}
	if id == "" {
		id = r.job.ID + strconv.FormatInt(at.UnixNano(), 10)
	}
	r.bookmark.First = value.Earlier(r.bookmark.First, at)
	r.mayHaveCopies = r.mayHaveCopies || copied || at.Sub(r.bookmark.First) < copyTime
	beforeFile := uint16(min(max(0, r.job.created.UnixMilli()-at.UnixMilli()), maxBeforeFile))
	found := request{requestDigest(r.job.Host, id), r.job.sessionKey(), max(0, at.Unix()), copied, beforeFile, spent}
	if n := len(r.requests); n > 0 && r.requests[n-1].digest == found.digest {
		r.requests[n-1].merge(&found)
	} else {
		r.requests = append(r.requests, found)
	}
}

// store writes a reading's bookmark and session. Its requests go in the same transaction.
func (r *reading) store(t *tables) error {
	key := r.job.sessionKey().bytes()
	var known sessionInfo
	found, err := t.sessions.load(key, &known)
	if err != nil {
		return err
	}
	mark := r.bookmark
	if !found && !r.job.forgotten.IsZero() && r.info.Ended.IsZero() {
		mark = bookmark{} // Nothing has happened since it was forgotten, so not even a path is kept.
	} else if r.hasEvents || found {
		known.merge(r.job.Record, &r.info)
		if err := t.sessions.save(key, &known); err != nil {
			return err
		}
	}
	if err := r.dropForgottenCopies(t, known.Project); err != nil {
		return err
	}
	key = transcriptKeyOf(&r.job.Record).bytes()
	if err := t.bookmarks.save(key, &mark); err != nil {
		return err
	}
	return t.stamps.put(key, binary.BigEndian.AppendUint64(nil, r.stamp))
}
