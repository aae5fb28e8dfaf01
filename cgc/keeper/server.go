package keeper

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"agent-hud/cgc/client"
	"agent-hud/cgc/driver"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/internal/store"
)

// withServer calls use with the database's server, starting it if need be. If
// someone else's call ends the server meanwhile, use gets a new one.
func (db *database) withServer(ctx context.Context, runner driver.Runner, use func(*driver.Server) error) error {
	if err := db.useOnce(ctx, runner, use); !errors.Is(err, cgc.ErrServerLost) {
		return err
	}
	return db.useOnce(ctx, runner, use)
}

func (db *database) useOnce(ctx context.Context, runner driver.Runner, use func(*driver.Server) error) error {
	server, err := db.enter(ctx, runner)
	if err != nil {
		return err
	}
	defer func() {
		db.k.change(func() { db.busy-- })
		db.users.Done()
		db.rest.Reset(serverRest)
	}()
	return use(server)
}

func (db *database) enter(ctx context.Context, runner driver.Runner) (*driver.Server, error) {
	waiting, cancel := context.WithTimeout(ctx, runner.Timeouts.Query)
	defer cancel()
	if db.door.lock(waiting) != nil {
		if locked(db.k, func() bool { return db.writing }) {
			return nil, cgc.ErrWriting
		}
		return nil, cmp.Or(ctx.Err(), error(cgc.TimedOut(runner.Timeouts.Query)))
	}
	defer db.door.unlock()
	if db.server == nil || !db.server.Alive() || !db.server.Suits(runner) {
		db.stop()
		if err := db.start(ctx, runner); err != nil {
			return nil, err
		}
	}
	db.users.Add(1)
	db.k.change(func() { db.busy++ })
	return db.server, nil
}

// withCommand calls run, which opens the database with cgc's command line.
func (db *database) withCommand(ctx context.Context, runner driver.Runner, run func() error) error {
	if !db.Exclusive() {
		return db.withServer(ctx, runner, func(*driver.Server) error { return run() })
	}
	if err := db.door.lock(ctx); err != nil {
		return err
	}
	defer db.door.unlock()
	db.stop()
	if err := db.take(); err != nil {
		return err
	}
	defer db.leave(true)
	return run()
}

// retire stops a server that is of no more use.
func (db *database) retire() {
	if db.door.lock(db.k.ctx) != nil {
		return
	}
	defer db.door.unlock()
	if !locked(db.k, db.wanted) {
		db.stop()
	}
}

// wanted needs the keeper's mutex.
func (db *database) wanted() bool {
	switch {
	case db.busy > 0:
		return true
	case db.Embedded() && db.hasTenant(func(t *tenant) bool { return t.OwnServer }):
		// That agent's server needs the lock, or may have attached to our FalkorDB Lite.
		return db.Lite()
	}
	return db.warm && !db.deserted()
}

// The rest need the door.

func (db *database) start(ctx context.Context, runner driver.Runner) error {
	if err := db.take(); err != nil {
		return err
	}
	server, err := runner.Serve(ctx, driver.Extract())
	if err != nil {
		db.leave(false)
		return err
	}
	store.Log("keeper", store.Save(client.ToolsPath(client.Target{Program: runner.Program}), server.Tools))
	db.k.change(func() {
		db.server = server
		if db.custody.Epoch == "" && db.Embedded() && !db.Missing() {
			db.custody.Epoch = rand.Text()
		}
	})
	return nil
}

func (db *database) stop() {
	if db.server != nil {
		db.users.Wait()
		db.leave(db.server.Stop())
	}
}

// take begins our custody of the database, unless a stranger has it.
func (db *database) take() error {
	if db.Use().Locked {
		return cgc.ErrLocked
	}
	db.k.change(func() {
		if db.custody.Left == "" || db.custody.Left != db.Revision() {
			db.custody.Epoch = ""
		}
		db.ours, db.custody.Open, db.custody.Left = true, true, ""
		db.saveCustody() // so that no death of ours leaves the epoch standing
	})
	return nil
}

func (db *database) leave(clean bool) {
	db.k.change(func() {
		db.server, db.ours, db.warm, db.custody.Open = nil, false, false, false
		if db.custody.Left = db.Revision(); !clean {
			db.custody.Epoch = ""
		}
		db.saveCustody()
	})
}

func runnerFor(t client.Target) driver.Runner {
	settings := t.Settings().CGC
	return driver.Runner{
		Setup: project.Of(t), Program: t.Program, Env: t.Environ(),
		Timeouts: driver.Timeouts{Version: settings.VersionProbeTimeout, Query: settings.Timeout, Maintenance: settings.MaintenanceTimeout},
	}
}
