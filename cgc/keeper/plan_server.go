package keeper

import (
	"context"

	"agent-hud/cgc"
	"agent-hud/cgc/driver"
)

// forServer serves the borrowers in the order of their arrival, and stops a server that is of no more use.
func (p *planner) forServer() step {
	server := p.server
	for _, b := range server.queue {
		switch {
		case p.closing:
			return step{action: refuseBorrower, borrower: b, err: context.Canceled}
		case b.cli || !p.reached(b.arrived.Add(b.runner.Timeouts.Query)):
		case p.inFullRun():
			return step{action: refuseBorrower, borrower: b, err: cgc.ErrWriting}
		default:
			return step{action: refuseBorrower, borrower: b, err: cgc.TimedOut(b.runner.Timeouts.Query)}
		}
	}
	unused := server.phase == running && server.borrowers == 0
	if len(server.queue) == 0 {
		if unused && (p.closing || server.bloated || !p.wantsServer() && p.reached(server.idleUntil)) {
			return step{action: stopServer}
		}
		return step{}
	}
	switch b := server.queue[0]; {
	case !b.cli && p.canLend(b.runner):
		return step{action: lendServer, borrower: b}
	case unused:
		return step{action: stopServer}
	case server.phase != stopped:
		return step{}
	case p.disk.Locked:
		return step{action: refuseBorrower, borrower: b, err: cgc.ErrLocked}
	case b.cli:
		return step{action: lendDatabase, borrower: b}
	default:
		return step{action: startServer, borrower: b}
	}
}

// canLend reports whether a server runs that suits this runner.
func (s *state) canLend(runner driver.Runner) bool {
	return s.server.phase == running && !s.server.dead && s.server.identity == runner.ServerIdentity()
}

// wantsServer reports whether our server should stay while nothing uses it.
func (p *planner) wantsServer() bool {
	if p.disk.embedded && p.anyAgent(func(a agent) bool { return a.OwnServer }) {
		// That agent's server needs the lock, or may have attached to our FalkorDB Lite.
		return p.disk.falkorLite
	}
	return p.server.warm && len(p.agents) > 0
}
