package terminaltest

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
)

// A Model stands in for a terminal that the tests cannot run. It has one tab of panes side by side, whose programs
// really run. A stand-in gives it the terminal's variables and, with Tool, its commands.
type Model struct {
	// Focused is the pane that has the focus within the tab, and Away means that the user is in another tab.
	Focused *ModelPane
	Away    bool

	t       *testing.T
	env     func(id int) []string
	mu      sync.Mutex
	panes   []*ModelPane
	lastID  int
	notices []string
	quit    bool
}

// A ModelPane is one pane of a Model. The agent's has the ID 1.
type ModelPane struct {
	*TTY
	ID, Width int
	// Stays keeps the pane open after its program has exited.
	Stays bool
}

// NewModel returns a terminal with no pane yet. env gives the variables that it sets in a pane.
func NewModel(t *testing.T, env func(id int) []string) *Model { return &Model{t: t, env: env} }

// Start opens the agent's pane. Call it after Tool, which changes PATH.
func (m *Model) Start(command []string) *Model {
	m.mu.Lock()
	defer m.mu.Unlock()
	pane, err := m.newPane(Columns, command, nil)
	must(m.t, err)
	m.panes, m.Focused = []*ModelPane{pane}, pane
	return m
}

func (m *Model) newPane(width int, command, env []string) (*ModelPane, error) {
	if len(command) == 0 {
		command = []string{"/bin/sh"}
	}
	m.lastID++
	tty, err := StartTTY(m.t, width, append(m.env(m.lastID), env...), command)
	return &ModelPane{TTY: tty, ID: m.lastID, Width: width}, err
}

// The methods from here to Notify are for a tool's handler, which runs with the Model locked.

// All lists the open panes from left to right.
func (m *Model) All() []*ModelPane {
	for _, pane := range slices.Clone(m.panes) {
		if pane.Exited() && !pane.Stays {
			m.Close(pane)
		}
	}
	return m.panes
}

// Find returns the pane that has this name, given how the terminal names its panes.
func (m *Model) Find(name string, nameOf func(id int) string) (*ModelPane, error) {
	for _, pane := range m.All() {
		if nameOf(pane.ID) == name {
			return pane, nil
		}
	}
	return nil, errors.New("no such pane: " + name)
}

// Split gives part of a pane's width to a new one, which runs the command or else a shell. The focus stays.
func (m *Model) Split(old *ModelPane, left bool, width int, command []string, env ...string) (*ModelPane, error) {
	pane, err := m.newPane(width, command, env)
	if err != nil {
		return nil, err
	}
	old.Resize(old.Width - width)
	at := slices.Index(m.panes, old)
	if !left {
		at++
	}
	m.panes = slices.Insert(m.panes, at, pane)
	return pane, nil
}

// Resize sets the pane's width, and leaves its neighbours to the caller.
func (p *ModelPane) Resize(width int) {
	p.Width = width
	_ = pty.Setsize(p.file, size(width))
}

// Swap makes two panes change places. Each takes the other's width.
func (m *Model) Swap(a, b *ModelPane) {
	i, j, width := slices.Index(m.panes, a), slices.Index(m.panes, b), a.Width
	m.panes[i], m.panes[j] = b, a
	a.Resize(b.Width)
	b.Resize(width)
}

// Close removes a pane.
func (m *Model) Close(pane *ModelPane) {
	m.panes = slices.DeleteFunc(m.panes, func(p *ModelPane) bool { return p == pane })
	if m.Focused == pane && len(m.panes) > 0 {
		m.Focused = m.panes[0]
	}
}

// Focus brings the user to a pane.
func (m *Model) Focus(pane *ModelPane) { m.Focused, m.Away = pane, false }

// HasFocus reports whether the user's keys go to the pane.
func (m *Model) HasFocus(pane *ModelPane) bool { return m.Focused == pane && !m.Away }

// Notify shows the user a text.
func (m *Model) Notify(text string) { m.notices = append(m.notices, text) }

// Panes implements Driver.
func (m *Model) Panes() (panes []Pane) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, pane := range m.All() {
		panes = append(panes, Pane{Width: pane.Width, Focused: m.HasFocus(pane)})
	}
	return panes
}

// Leave implements Driver.
func (m *Model) Leave() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.Away = true
}

var noticeSequence = regexp.MustCompile("\x1b](?:9|777;notify);[^\a]*\a|\a")

// Notices implements Driver. It includes the bells, and the notifications by OSC 9 and 777, of each pane.
func (m *Model) Notices() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	notices := slices.Clone(m.notices)
	for _, pane := range m.panes {
		notices = append(notices, noticeSequence.FindAllString(pane.Output(), -1)...)
	}
	return strings.Join(notices, "\n")
}

// Quit implements Driver.
func (m *Model) Quit() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.quit = true
}
