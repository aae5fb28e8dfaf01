package doctor

import (
	"context"
	"sync"

	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/registry"
)

// checkAgents reports whether any agent calls agent-hud: it is installed, or was started by `run`.
func (c checker) checkAgents(ctx context.Context) (wired bool) {
	if len(c.hosts) == 0 {
		c.report(finding{subject: "agent", result: noAgent, name: all.Choice()})
	}
	live := withHooks(registry.Live())
	agents := make([]agent, len(c.hosts))
	var probes sync.WaitGroup
	for i, h := range c.hosts {
		a := &agents[i]
		a.Host, a.Installation = h, host.Check(h)
		wired = wired || a.Installed || len(live) > 0
		probes.Go(func() { a.version = askVersion(ctx, h) })
		probes.Go(func() { a.load = askLoad(ctx, h, a.Installation) })
	}
	probes.Wait()
	for _, a := range agents {
		c.checkAgent(a, live, wired)
	}
	return wired
}

// agent is a host with what its settings and its program say.
type agent struct {
	host.Host
	host.Installation
	version, load []finding
}

func (c checker) checkAgent(a agent, live []registry.Record, anyWired bool) {
	hooks := hookFindings(a.Host, a.Installation, live)
	// What is installed is called ok only once events have proved it.
	proven := len(a.Problems)+len(a.load) == 0 && a.PendingReview == "" && len(hooks) == 1 && hooks[0].result == hooksArrive
	for _, f := range a.version {
		c.report(f)
	}
	c.checkInstallation(a.Name(), a.Installation, anyWired, proven)
	for _, f := range a.load {
		c.report(f)
	}
	c.checkStatusLine(a.Host, a.Installation, proven)
	for _, f := range hooks {
		if f.result == hooksArrive && !proven {
			f.result = hooksArrivedOnce
		}
		c.report(f)
	}
	if a.Installed || len(hooks) > 0 {
		for _, problem := range a.Advice {
			c.report(finding{subject: a.Name(), result: advice, cause: problem.Cause, fix: problem.Fix})
		}
	}
}

// askLoad asks the agent whether it loads an installation that looks whole. It finds nothing if so.
func askLoad(ctx context.Context, h host.Host, in host.Installation) []finding {
	loader, ok := h.(host.LoadChecker)
	if !ok || !in.Installed || len(in.Problems) > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	switch problem, err := loader.CheckLoad(ctx); {
	case err != nil:
		return []finding{{subject: h.Name(), result: loadUnknown, name: in.Kind, cause: err.Error()}}
	case problem.Cause != "":
		return []finding{{subject: h.Name(), result: installDamaged, cause: problem.Cause, fix: problem.Fix}}
	}
	return nil
}

func (c checker) checkInstallation(hostName string, in host.Installation, anyWired, proven bool) {
	for _, problem := range in.Problems {
		c.report(finding{subject: hostName, result: installDamaged, cause: problem.Cause, fix: problem.Fix})
	}
	f := finding{subject: hostName, name: in.Kind, required: in.Required}
	switch {
	case len(in.Problems) > 0:
		return
	case in.PendingReview != "":
		f.result, f.fix = installPendingReview, in.PendingReview
	case in.Installed && proven:
		f.result = installed
	case in.Installed:
		f.result = installedUnproven
	case anyWired:
		f.result = notInstalledOptional
	default:
		f.result = notInstalled
	}
	c.report(f)
}

func (c checker) checkStatusLine(h host.Host, in host.Installation, proven bool) {
	_, hasStatusLine := h.(host.StatusLineDecoder)
	if problem := in.StatusLineProblem; problem.Cause != "" {
		c.report(finding{subject: h.Name(), result: statusLineOff, cause: problem.Cause, fix: problem.Fix})
	} else if hasStatusLine && proven {
		c.report(finding{subject: h.Name(), result: statusLineOK})
	}
}
