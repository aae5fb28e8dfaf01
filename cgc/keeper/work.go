package keeper

import (
	"context"
	"errors"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"
)

// A worker runs cgc outside the database's goroutine. It has copies of what it
// needs, and reaches the state only by messages.
type worker struct {
	runner driver.Runner
	saved  project.Saved
	build  string
	send   func(message)
	// releaseDatabase gives back a database that was lent to cgc's command line.
	releaseDatabase message
}

func (db *database) workerFor(g *graph) worker {
	return worker{g.runner, g.saved, g.build, db.send, func(*state) { db.endUse(true) }}
}

func scanFiles(files *project.Watch) scan {
	result := scan{began: time.Now()}
	if result.tree, result.err = files.Scan(); result.err == nil {
		result.began = result.tree.Taken // It may have waited for another scan.
	}
	return result
}

// probe asks cgc about the index, and about its version if it is new to us.
func (w worker) probe(ctx context.Context) probeResult {
	p := probeResult{version: w.saved.Version, build: w.saved.Build, manual: w.saved.Manual}
	if p.build != w.build {
		if p.version, p.err = w.runner.Version(ctx); p.err != nil {
			return p
		}
		p.build = w.build
	}
	var exists bool
	if exists, p.err = w.runner.CanProbe(); exists {
		p.err = w.withServer(ctx, func(server *driver.Server) (err error) {
			p.manual = !server.Incremental()
			p.Probe, err = w.runner.Probe(ctx, server)
			return err
		})
	}
	return p
}

func (w worker) preparse(ctx context.Context) error {
	return w.withServer(ctx, func(server *driver.Server) error {
		w.keepServer()
		return w.runner.Preparse(ctx, server)
	})
}

// ensureServer starts the server if need be, and has it stay for the next query.
func (w worker) ensureServer(ctx context.Context) error {
	return w.withExistingDatabase(ctx, func(*driver.Server) error {
		w.keepServer()
		return nil
	})
}

// query asks the graph. With recheck it probes afterwards, since another cgc may have been writing meanwhile.
// The end of wanted stops the query, but not the start of a server, which others may be waiting for.
func (w worker) query(ctx, wanted context.Context, call cgc.Call, recheck bool) (answer cgc.Answer, probe *cgc.Probe, err error) {
	err = w.withExistingDatabase(ctx, func(server *driver.Server) (err error) {
		w.keepServer()
		if answer, err = server.Call(wanted, call); err != nil || !recheck {
			return err
		}
		seen, err := w.runner.Probe(wanted, server)
		probe = &seen
		return err
	})
	return answer, probe, err
}

// serve carries out a request that is neither a query nor a run.
func (w worker) serve(ctx context.Context, req client.Request) (answer cgc.Answer, err error) {
	switch {
	case req.Op == client.OpTools:
		err = w.withExistingDatabase(ctx, func(*driver.Server) error { return nil }) // Its start saves the list.
	case req.Op == client.OpCall:
		err = w.withExistingDatabase(ctx, func(server *driver.Server) (err error) {
			answer, err = server.Call(ctx, req.Call)
			return err
		})
	case req.Command.Reads:
		err = w.withCLI(ctx, func() (err error) {
			answer, err = w.runner.Do(ctx, req.Command)
			return err
		})
	default:
		return w.runner.Do(ctx, req.Command)
	}
	return answer, err
}

// withExistingDatabase is withServer for work that must not create a database.
func (w worker) withExistingDatabase(ctx context.Context, use func(*driver.Server) error) error {
	if exists, err := w.runner.CanProbe(); err != nil {
		return err
	} else if !exists {
		return cgc.ErrNoIndex
	}
	return w.withServer(ctx, use)
}

// withServer calls use with the database's server. If another worker's call has
// ended that server, use gets a new one, once.
func (w worker) withServer(ctx context.Context, use func(*driver.Server) error) (err error) {
	for range 2 {
		got := w.borrow(ctx, false)
		if got.err != nil {
			return got.err
		}
		err = use(got.server)
		w.send(func(s *state) {
			s.server.borrowers--
			s.server.idleUntil = s.now.Add(serverIdleTimeout)
		})
		if !errors.Is(err, cgc.ErrServerLost) {
			break
		}
	}
	return err
}

// withCLI calls run, which opens the database with cgc's command line.
func (w worker) withCLI(ctx context.Context, run func() error) error {
	if !w.runner.Database.Exclusive() {
		return w.withServer(ctx, func(*driver.Server) error { return run() })
	}
	if got := w.borrow(ctx, true); got.err != nil {
		return got.err
	}
	defer w.send(w.releaseDatabase)
	return run()
}

func (w worker) borrow(ctx context.Context, cli bool) grant {
	b := &borrower{ctx: ctx, runner: w.runner, cli: cli, granted: make(chan grant, 1)}
	w.send(func(s *state) {
		b.arrived = s.now
		s.server.queue = append(s.server.queue, b)
	})
	return <-b.granted
}

// keepServer has the borrowed server stay for as long as an agent does.
func (w worker) keepServer() { w.send(func(s *state) { s.server.warm = true }) }
