package cmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"agent-hud/history/index"
	"agent-hud/host/all"
	"agent-hud/session"
	"agent-hud/session/price"
)

const (
	// An update shows its progress once it has taken progressDelay, and then at most each progressInterval.
	progressDelay    = 400 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	// problemsNamed is how many unreadable records are named.
	problemsNamed = 5
	// garbageAllowance is in bytes.
	garbageAllowance = 16 << 20
)

// updateIndex brings the index of past sessions up to date, and says on stderr what the person should know.
func updateIndex(ctx context.Context, prices *price.Table) error {
	// With so small a heap, the collector would stop the readers every few milliseconds. It counts this as
	// live, and waits for as much more garbage. The pages are never touched, so they take no memory.
	defer runtime.KeepAlive(make([]byte, garbageAllowance))
	opts := index.Options{Hosts: all.Hosts(), Prices: prices}
	bar := progress{out: os.Stderr, next: time.Now().Add(progressDelay)}
	if term.IsTerminal(os.Stderr.Fd()) && os.Getenv("TERM") != "dumb" {
		opts.Progress = func(done, total int) { bar.show(done, total, time.Now()) }
	}
	result, err := index.Update(ctx, opts)
	bar.clear()
	for _, problem := range prices.Problems {
		warn(os.Stderr, problem)
	}
	warnOfUpdate(os.Stderr, result)
	return err
}

// pastSessions is the list of the index, once that is up to date.
func pastSessions(ctx context.Context) ([]*index.Session, error) {
	if err := updateIndex(ctx, price.Load()); err != nil {
		return nil, err
	}
	return index.Sessions()
}

func warnOfUpdate(w io.Writer, result index.Result) {
	if result.SetAside != "" {
		warn(w, "the index of past sessions was damaged, and is now at "+result.SetAside+
			". It was rebuilt from its sound parts and the transcripts on disk. Sessions that an agent has deleted may be missing or short")
	}
	for i, problem := range result.Problems {
		if i == problemsNamed {
			warn(w, fmt.Sprintf("and %d more that could not be read", len(result.Problems)-i))
			break
		}
		warn(w, "not counted in full: "+problem.Error())
	}
}

func warn(w io.Writer, text string) { fmt.Fprintln(w, "agent-hud:", session.StripControls(text)) }

// progress is a line on a terminal that is written over.
type progress struct {
	out   io.Writer
	mu    sync.Mutex
	next  time.Time
	shown bool
}

func (p *progress) show(done, total int, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !now.Before(p.next) {
		p.next, p.shown = now.Add(progressInterval), true
		fmt.Fprintf(p.out, "\rReading sessions: %d/%d%s", done, total, ansi.EraseLineRight)
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.out, "\r"+ansi.EraseLineRight)
	}
}
