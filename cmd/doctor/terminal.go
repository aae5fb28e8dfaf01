package doctor

import (
	"context"
	"os"
	"os/exec"

	"agent-hud/terminal"
	"agent-hud/terminal/attach"
)

func (c checker) checkTerminal(ctx context.Context) {
	pane := terminal.CurrentPane(os.Getenv)
	_, tmuxErr := exec.LookPath("tmux")
	_, queryErr := terminal.Visible(ctx, pane)
	f := finding{subject: "terminal", name: pane.Kind}
	switch openErr := attach.Slot(pane.Key()).OpenError(); {
	case pane.Kind == "" && os.Getenv("KITTY_WINDOW_ID") != "":
		f.result = kittyRemoteControlOff
	case pane.Kind == "" && tmuxErr != nil:
		f.result = terminalNoTmux
	case pane.Kind == "":
		f.result = terminalCannotSplit
	case queryErr != nil:
		f.result, f.cause = terminalNoAnswer, queryErr.Error()
	case openErr != "":
		f.result, f.cause = terminalRefusedPane, openErr
	default:
		f.result = terminalOK
	}
	c.report(f)
	if server, ok := terminal.TmuxOf(pane); ok && server.FocusEventsOff(ctx) {
		c.report(finding{subject: "terminal", result: tmuxFocusEventsOff})
	}
}
