package fifo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"agent-hud/internal/store"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 30 * time.Second
	// writerGrace lets a writer exit before we act on its record. The kernel tends to wake us on
	// the writer's own core, where drawing a frame would hold up the hook, and so the agent.
	writerGrace = time.Millisecond
	// batchBytes bounds the memory that one Update takes when far behind.
	batchBytes = 256 << 10
)

// Update is what a reader has received.
type Update struct {
	Records [][]byte
	// Position is where the journal has been read to.
	Position Position
	// Behind is set when the journal holds more, which the next Update brings.
	Behind bool
	// Missing is set while there is no pipe.
	Missing bool
	Err     error
}

// Follow emits the channel's records from a position on, until ctx ends. The
// first Update comes at once, even if it is empty.
//
// A pipe has one reader, and says nothing when it is deleted. So the caller
// sends on look whenever the channel's directory changes: that is how a second
// viewer gets its records, and how a wait for the pipe is cut short.
func (c Channel) Follow(ctx context.Context, from Position, look <-chan struct{}, emit func(Update)) {
	r := reader{channel: c, journal: Tail{c.Journal(), from}, emit: emit, last: Update{Behind: true}}
	defer r.disconnect()

	for retry := firstRetry; ; {
		r.connect(ctx)
		r.catchUp(ctx)
		var again <-chan time.Time
		if r.missing {
			again, retry = time.After(retry), min(2*retry, lastRetry)
		} else {
			retry = firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case frame := <-r.frames:
			time.Sleep(writerGrace)
			r.receive(frame)
		case <-look:
			time.Sleep(writerGrace)
		case <-again:
		}
	}
}

type reader struct {
	channel Channel
	journal Tail
	emit    func(Update)

	missing  bool
	last     Update // what the caller was last told, less the records
	pipe     fs.FileInfo
	frames   chan []byte
	hangUp   func()
	received [][]byte
}

// connect opens the pipe, unless it is open already or another reader has it.
func (r *reader) connect(ctx context.Context) {
	info, err := os.Stat(r.channel.Pipe())
	r.missing = err != nil || info.Mode().Type() != fs.ModeNamedPipe
	if !r.missing && os.SameFile(info, r.pipe) {
		return
	}
	r.disconnect()
	if r.missing {
		return
	}
	lock := store.NewLock(filepath.Join(string(r.channel), "reader.lock"))
	if ours, _ := lock.TryLock(); !ours {
		return
	}
	// Holding a write end too means no end-of-file between writers.
	pipe, err := os.OpenFile(r.channel.Pipe(), os.O_RDWR, 0)
	if err != nil {
		r.missing = true
		_ = lock.Close()
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	r.pipe, r.frames = info, make(chan []byte)
	r.hangUp = func() {
		cancel()
		// On macOS closing a pipe does not wake its reader, but a nudge does.
		go func() { _, _ = pipe.WriteString("\n") }()
		_ = lock.Close()
	}
	go readFrames(ctx, pipe, r.frames)
}

func (r *reader) disconnect() {
	if r.hangUp != nil {
		r.hangUp()
	}
	r.pipe, r.frames, r.hangUp = nil, nil, nil
}

func readFrames(ctx context.Context, pipe *os.File, frames chan<- []byte) {
	defer pipe.Close()
	lines := bufio.NewReader(pipe)
	for {
		frame, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		select {
		case frames <- frame[:len(frame)-1]:
		case <-ctx.Done():
			return
		}
	}
}

// receive takes a record from the pipe if it is the next one due. Any other is
// a repeat, or lies past a gap that catchUp fills from the journal.
func (r *reader) receive(frame []byte) {
	head, record, _ := bytes.Cut(frame, []byte(" "))
	offset, err := strconv.ParseInt(string(head), 10, 64)
	switch {
	case err != nil:
	case offset == unjournaled:
		r.received = append(r.received, record)
	case offset == r.journal.Offset && offset > 0: // The first is read from the file, to learn its inode.
		r.received = append(r.received, record)
		r.journal.Offset += journaledSize(record)
	}
}

func (r *reader) catchUp(ctx context.Context) {
	for ctx.Err() == nil {
		update := Update{Records: r.received, Missing: r.missing}
		update.Behind, update.Err = r.journal.Read(batchBytes, func(line []byte) {
			update.Records = append(update.Records, bytes.Clone(line))
		})
		if update.Position = r.journal.Position; errors.Is(update.Err, ErrRewritten) {
			update.Err = nil // A new journal continues the session.
		}
		if len(update.Records) > 0 || update.Err != nil || r.last.Behind || r.last.Missing != r.missing {
			r.emit(update)
		}
		r.received, r.last = nil, Update{Behind: update.Behind, Missing: update.Missing}
		if !update.Behind {
			return
		}
	}
}
