// Package doctor checks everything between an agent and its pane and graph, and names the fix for
// what is broken.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/config"
	"agent-hud/internal/store"
	"agent-hud/session/price"
)

const (
	checkTimeout = 10 * time.Second
	maxErrorAge  = 24 * time.Hour
)

// Run checks the workspace at root, and returns an error if any check fails.
// It prints each finding at once, because cgc can take seconds.
func Run(ctx context.Context, w io.Writer, root string) error {
	failures := 0
	c := checker{root, all.OnPath(), func(f finding) {
		if printFinding(w, f) == fail {
			failures++
		}
	}}
	c.checkAll(ctx)
	if failures > 0 {
		return fmt.Errorf("%d of the checks failed", failures)
	}
	return nil
}

type checker struct {
	root   string
	hosts  []host.Host // those on PATH
	report func(finding)
}

func (c checker) checkAll(ctx context.Context) {
	c.checkConfig()
	if !c.checkFIFO(ctx) {
		return // The rest need the state directory too.
	}
	wired := c.checkAgents(ctx)
	c.checkRecords()
	c.checkBinary(ctx, wired)
	c.checkTerminal(ctx)
	c.checkTerminalVersion(ctx)
	if c.checkGraph(ctx) {
		c.checkMCP(ctx)
	}
	if line := store.LastLogged(maxErrorAge); line != "" {
		c.report(finding{subject: "errors", result: recentError, cause: line, name: store.LogPath()})
	}
}

func (c checker) checkConfig() {
	problems := slices.Concat(config.Load(c.root).Problems, price.Load().Problems)
	for _, problem := range problems {
		c.report(finding{subject: "config", result: configInvalid, cause: problem})
	}
	if len(problems) == 0 {
		c.report(finding{subject: "config", result: configOK})
	}
}

func (c checker) checkFIFO(ctx context.Context) (works bool) {
	if err := sendThroughFIFO(ctx); err != nil {
		c.report(finding{subject: "fifo", result: fifoFailed, cause: err.Error()})
		return false
	}
	c.report(finding{subject: "fifo", result: fifoOK, name: store.Path()})
	return true
}

// sendThroughFIFO writes to a journal and a pipe in the state directory, and reads the pipe back.
func sendThroughFIFO(ctx context.Context) error {
	dir := store.Path(fmt.Sprint("doctor-", os.Getpid()))
	defer os.RemoveAll(dir)
	channel := fifo.Channel(dir)
	if err := channel.Append([]byte("journaled")); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	err := errors.New("nothing came through the pipe")
	channel.Follow(ctx, fifo.Position{}, nil, func(update fifo.Update) {
		if slices.ContainsFunc(update.Records, func(record []byte) bool { return string(record) == "piped" }) {
			err = nil
			cancel()
		} else {
			_ = channel.Send([]byte("piped")) // A failure shows as the timeout.
		}
	})
	return err
}
