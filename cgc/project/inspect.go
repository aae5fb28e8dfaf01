package project

import (
	"maps"
	"os"
	"slices"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/internal/proc"
	"agent-hud/workspace"
)

// Inspect is the current gate of root: the keeper's if one keeps it, else from
// the saved state and a scan. It starts no cgc.
func Inspect(root string) cgc.Gate {
	if workspace.TooBroad(root) {
		return cgc.ErrTooBroad.Gate(root)
	}
	if gate, ok := client.LiveGate(root); ok {
		return gate
	}
	// A pane has the multiplexer's environment; the record has the agent's.
	rec := client.ReadRecord(root)
	if _, err := os.Stat(rec.Target.Program); err != nil {
		if rec.Target, err = client.Locate(root); err != nil {
			return cgc.AsFault(err).Gate(root)
		}
	}
	return Of(rec.Target).gateWithoutKeeper().Dated(rec.Gate, time.Time{})
}

func (s Setup) gateWithoutKeeper() cgc.Gate {
	saved, manifest := s.Load()
	evidence := saved.Evidence(s.Root, s.Database.Actual().Backend, s.Database.Missing())
	if s.Database.Use().Locked {
		leases := slices.Collect(maps.Values(client.LiveLeases()))
		evidence.Locked = slices.ContainsFunc(leases, func(l client.Lease) bool { return l.Agent.OwnServer })
		if len(leases) == 0 && !s.Database.LoadTracker().Open {
			evidence.Fault = cgc.Fault{Cause: cgc.ErrLocked} // It is neither an agent's server nor ours.
		}
	}
	if saved.Index.Status == cgc.Verified {
		tree, err := s.Scan(manifest.Tree)
		if err != nil {
			evidence.Fault = cgc.AsFault(err)
		}
		evidence.Drift, evidence.Unparsed = manifest.Drift(tree), manifest.Unparsed
		if len(evidence.Drift) == 0 && !s.Database.Embedded() {
			evidence.Index = cgc.Index{} // Another machine may have written to the server since.
		}
	}
	return evidence.Gate()
}

// LockHolder is the process that has locked the database of root, if there is one.
func LockHolder(root string) proc.ID {
	target, _ := client.Locate(root)
	holder, _ := proc.Of(Of(target).Database.Use().Holder)
	return holder
}
