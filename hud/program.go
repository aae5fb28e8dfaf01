package hud

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"time"

	tea "charm.land/bubbletea/v2"
)

// runInTerminal gives the terminal to a program until it exits.
func runInTerminal(p *program) tea.Cmd {
	return tea.Exec(p, func(err error) tea.Msg {
		if err != nil {
			return actionErrorMsg(err.Error())
		}
		return actionErrorMsg("") // Any message of ours has the frame drawn again.
	})
}

// tooQuickToRead is how soon a pager exits if it only printed, as cat does, and less -F with a short text.
const tooQuickToRead = 500 * time.Millisecond

// program is a pager or an editor. If it fails, or with keepOutput exits at once, what it wrote stays until Enter.
type program struct {
	*exec.Cmd
	keepOutput bool
	keyboard   io.Reader
}

func (p *program) SetStdout(w io.Writer) { p.Stdout = w }
func (p *program) SetStderr(w io.Writer) { p.Stderr = w }

func (p *program) SetStdin(r io.Reader) {
	if p.keyboard = r; p.Stdin == nil {
		p.Stdin = r
	}
}

func (p *program) Run() error {
	began := time.Now()
	err := p.Cmd.Run()
	if time.Since(began) < tooQuickToRead && (p.keepOutput || err != nil) {
		fmt.Fprint(p.Stdout, "\nPress Enter to go back. ")
		_, _ = bufio.NewReader(p.keyboard).ReadString('\n') // The end of the input goes back too.
	}
	return err
}
