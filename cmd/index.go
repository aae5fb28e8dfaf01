package cmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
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
	problems, err := index.Update(ctx, opts)
	bar.clear()
	for _, problem := range prices.Problems {
		warn(os.Stderr, problem)
	}
	warnOfUnread(os.Stderr, problems)
	return err
}

// pastSessions updates the index, and lists its sessions.
func pastSessions(ctx context.Context) ([]*index.Session, error) {
	defer warnOfDamage()
	if err := updateIndex(ctx, price.Load()); err != nil {
		return nil, err
	}
	return index.Sessions()
}

// warnOfDamage must follow a command's last query of the index, since any of them can find the damage.
func warnOfDamage() {
	if path := index.TakeDamageNotice(); path != "" {
		warn(os.Stderr, "the index of past sessions was damaged, and is now at "+path+
			". It was rebuilt from its undamaged parts and the transcripts on disk. Sessions that an agent has deleted may be missing or incomplete")
	}
}

func warnOfUnread(w io.Writer, problems []error) {
	for i, problem := range problems {
		if i == problemsNamed {
			warn(w, fmt.Sprintf("and %d more that could not be read", len(problems)-i))
			break
		}
		warn(w, "not counted in full: "+problem.Error())
	}
}

func warn(w io.Writer, text string) { fmt.Fprintln(w, "agent-hud:", session.StripControls(text)) }

// progress is a line on a terminal that is written over.
type progress struct {
	out   io.Writer
	next  time.Time
	shown bool
}

func (p *progress) show(done, total int, now time.Time) {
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
