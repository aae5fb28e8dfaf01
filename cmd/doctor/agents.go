package doctor

import (
	"context"
	"slices"

	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/binary"
	"agent-hud/internal/registry"
)

// checkAgents reports whether any agent calls agent-hud: it is installed, or was started by `run`.
func (c checker) checkAgents() (wired bool) {
	if len(c.hosts) == 0 {
		c.report(finding{subject: "agent", result: noAgent, name: all.Choice()})
	}
	live := withHooks(registry.Live())
	installations := make([]host.Installation, len(c.hosts))
	for i, h := range c.hosts {
		installations[i] = host.Check(h)
		wired = wired || installations[i].Installed || len(live) > 0
	}
	for i, h := range c.hosts {
		c.checkInstallation(h.Name(), installations[i], wired)
		c.checkStatusLine(h, installations[i])
		c.checkHooks(h.Name(), installations[i], live)
	}
	return wired
}

func (c checker) checkInstallation(hostName string, in host.Installation, anyWired bool) {
	for _, problem := range in.Problems {
		c.report(finding{subject: hostName, result: installDamaged, cause: problem.Cause, fix: problem.Fix})
	}
	f := finding{subject: hostName, name: in.Kind, required: in.Required}
	switch {
	case len(in.Problems) > 0:
		return
	case in.PendingReview != "":
		f.result, f.fix = installPendingReview, in.PendingReview
	case in.Installed:
		f.result = installed
	case anyWired:
		f.result = notInstalledOptional
	default:
		f.result = notInstalled
	}
	c.report(f)
}

func (c checker) checkStatusLine(h host.Host, in host.Installation) {
	_, hasStatusLine := h.(host.StatusLineDecoder)
	if problem := in.StatusLineProblem; problem.Cause != "" {
		c.report(finding{subject: h.Name(), result: statusLineOff, cause: problem.Cause, fix: problem.Fix})
	} else if hasStatusLine && len(in.Problems) == 0 {
		c.report(finding{subject: h.Name(), result: statusLineOK})
	}
}

func (c checker) checkHooks(hostName string, in host.Installation, live []registry.Record) {
	for _, agent := range in.Running {
		if in.Installed && !slices.ContainsFunc(live, func(rec registry.Record) bool { return rec.Process == agent }) {
			c.report(finding{subject: hostName, result: noHookFromProcess, pid: agent.PID})
		}
	}
	sessions := withHooks(registry.All())
	if i := slices.IndexFunc(sessions, func(rec registry.Record) bool { return rec.Host == hostName }); i >= 0 {
		c.report(finding{subject: hostName, result: hooksArrive, time: sessions[i].Since})
	} else if in.Installed {
		c.report(finding{subject: hostName, result: noHookYet})
	}
}

func withHooks(records []registry.Record) []registry.Record {
	return slices.DeleteFunc(records, func(rec registry.Record) bool { return rec.Found })
}

// checkBinary runs the copies of both programs that agents call.
func (c checker) checkBinary(ctx context.Context, wired bool) {
	if !wired {
		c.report(finding{subject: "binary", result: binaryUnused, version: binary.Version()})
		return
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	f := finding{subject: "binary", result: binaryOK, version: binary.Version()}
	if binary.HookIsLink() {
		f.result = binaryNoHookProgram
	}
	for _, path := range []string{binary.HookPath(), binary.Path()} {
		if version, err := binary.VersionOf(ctx, path); err != nil {
			f.result, f.cause = binaryFailed, err.Error()
		} else if version != binary.Version() {
			f.result, f.version = binaryOutdated, version
		}
	}
	c.report(f)
}
