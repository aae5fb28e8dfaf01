package doctor

import (
	"fmt"
	"io"
	"strings"
	"time"

	"agent-hud/internal/binary"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal"
)

// verdict is the first column of the report.
type verdict string

const (
	pass verdict = "ok"
	note verdict = "--" // optional, or not seen yet
	fail verdict = "FAIL"
)

const (
	reinstall  = "agent-hud install"
	openByHand = "start agent-hud in any other pane"
)

// describe returns a finding's verdict, what to say of it, and the fix if it needs one.
func describe(f finding) (_ verdict, message, fix string) {
	switch f.result {
	case configOK:
		return pass, "every setting is understood", ""
	case configInvalid:
		return fail, f.cause, "correct it, or take it out"

	case fifoOK:
		return pass, "events pass through " + f.name, ""
	case fifoFailed:
		return fail, f.cause, "set " + store.HomeEnv + " to a directory of yours on a local disk with room"

	case versionOK:
		return pass, versionLine(f), ""
	case versionUntested:
		return note, versionLine(f), "upgrade " + f.name + " if anything fails"
	case versionTooOld:
		return fail, versionLine(f), "upgrade " + f.name
	case versionUnknown:
		return note, versionLine(f), ""

	case noAgent:
		return fail, "found no " + f.name + " on PATH", "install one"
	case installed:
		return pass, "the " + f.name + " is installed", ""
	case installedUnproven:
		return note, "the " + f.name + " is installed", ""
	case loadUnknown:
		return note, "could not ask whether the " + f.name + " loads: " + f.cause, ""
	case installPendingReview:
		return fail, "the " + f.name + " awaits your review", f.fix
	case notInstalled:
		return fail, "the " + f.name + " is not installed", installFix(f)
	case notInstalledOptional:
		return note, "the " + f.name + " is not installed", installFix(f)
	case statusLineOK:
		return pass, "the status line is tapped", ""
	case hooksArrive:
		return pass, "hooks arrive; the last event came " + f.time.Local().Format(time.DateTime), ""
	case hooksArrivedOnce:
		return note, "the last event came " + f.time.Local().Format(time.DateTime), ""
	case hooksStopped:
		return note, "the last event came " + f.time.Local().Format(time.DateTime) + ", and a session since then sent none",
			"start " + f.subject + ", send a prompt, and check again"
	case noHookYet:
		return note, "no hook has arrived yet", "start " + f.subject
	case noHookFromProcess:
		return fail, fmt.Sprintf("no hook has come from process %d", f.pid), "restart that agent, and trust its folder"
	case recordsUnknown:
		return note, fmt.Sprintf("session %s has %s: %s", f.name, noveltyNames[f.novelty.Kind], session.Label(f.novelty.Name)),
			"tokens and cost may be off; upgrade agent-hud"

	case binaryOK:
		return pass, f.version + ", also for the agents", ""
	case binaryNoHookProgram:
		return note, f.version + "; hooks run the full agent-hud, which is slower", "put agent-hud-hook of this version beside agent-hud, then: " + reinstall
	case binaryFailed:
		return fail, "the copy that agents call does not run: " + f.cause, reinstall
	case binaryOutdated:
		return fail, "agents call " + f.version + ", and this is " + binary.Version(), reinstall

	case terminalOK:
		return pass, f.name + " answers", ""
	case terminalCannotSplit:
		return note, "this one cannot be split", "agent-hud run opens tmux; or " + openByHand
	case terminalNoTmux:
		return fail, "this one cannot be split, and there is no tmux", "install tmux, or " + openByHand
	case terminalNoAnswer:
		return fail, f.cause, "put " + f.name + " on PATH and let it take commands, or " + openByHand
	case tmuxFocusEventsOff:
		return note, "focus-events is off, so you may be notified of an agent that you are watching",
			"put `set -s focus-events on` in tmux.conf, load it, and attach again"
	case terminalRefusedPane:
		return fail, f.cause, "make room for a pane, and send a prompt"
	case kittyRemoteControlOff:
		return fail, "kitty takes no commands", "put `allow_remote_control socket-only` and `listen_on unix:${HOME}/.kitty` in kitty.conf"

	case cgcOK:
		return pass, f.version + " on " + f.name, ""
	case cgcNotAProgram:
		return fail, f.name + " is not a program", "correct cgc.executable"
	case keeperFailed:
		return fail, f.cause, "end any `agent-hud keeper`, and try again"
	case databaseShared:
		return pass, "the database is held by agent-hud's shared server", ""
	case databaseHeld:
		return note, fmt.Sprintf("the database is held by process %d (%.120s)", f.pid, f.name), ""

	case mcpOK:
		return pass, fmt.Sprintf("agent-hud mcp offers %d tools", f.count), ""
	case mcpFailed:
		return fail, "agent-hud mcp does not answer: " + f.cause, "agent-hud cgc doctor"
	case ownCGCServer:
		return note, f.name + " starts its own cgc server, so its edits may not be synced", f.fix

	case recentError:
		return note, fmt.Sprintf("%.300s", f.cause), "the rest are in " + f.name

	case binaryUnused:
		return pass, f.version, ""
	case graphOK:
		return pass, f.name, ""
	case advice, statusLineOff, cgcDisabled, graphNotReady:
		return note, f.cause, f.fix
	default: // installDamaged and graphFailed
		return fail, f.cause, f.fix
	}
}

var basisNames = map[terminal.Basis]string{
	terminal.BasisTested:   "the oldest tested",
	terminal.BasisChecked:  "the oldest whose reference we checked",
	terminal.BasisRequired: "the oldest with the commands that we use",
}

func versionLine(f finding) string {
	found := f.name + " " + f.version
	if f.version == "" {
		found = "version unknown (" + f.cause + ")"
	}
	return found + "; " + basisNames[f.basis] + " is " + f.oldest
}

func installFix(f finding) string {
	fix := "agent-hud install " + f.subject
	if !f.required {
		fix += ", or start it with: agent-hud run " + f.subject
	}
	return fix
}

// printFinding writes a finding in three columns, and returns its verdict.
func printFinding(w io.Writer, f finding) verdict {
	v, message, fix := describe(f)
	if fix != "" {
		message = strings.TrimSpace(message) + "\n→ " + fix
	}
	left, subject := v, f.subject
	for line := range strings.Lines(session.Scrub(message)) {
		_, _ = fmt.Fprintf(w, "%-4s  %-8s  %s\n", left, subject, strings.TrimSpace(line))
		left, subject = "", ""
	}
	return v
}
