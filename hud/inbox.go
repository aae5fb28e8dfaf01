package hud

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"agent-hud/internal/config"
	"agent-hud/session"
	"agent-hud/theme"
)

// InboxOptions says how to draw the inbox, and what its keys do.
type InboxOptions struct {
	Display config.Display
	Control InboxControl
	// CloseOnJump is for a popup, which would cover the agent.
	CloseOnJump bool
}

// InboxControl is all that the inbox can do to a session. Its methods may be slow.
type InboxControl interface {
	Jump(session string) error
	Dismiss(session string) error
	// Screen returns the text in the agent's terminal. The inbox masks it.
	Screen(session string) (string, error)
}

// RunInbox shows each list of sessions in the order given, until ctx ends or the user leaves. The caller handles signals.
func RunInbox(ctx context.Context, lists <-chan []session.Summary, opts InboxOptions) error {
	_, err := tea.NewProgram(newInboxModel(lists, opts, os.Getenv, time.Now), tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}

type sessionsMsg []session.Summary

// filterLimit is the longest filter, in characters.
const filterLimit = 60

type inboxModel struct {
	inbox
	opts     InboxOptions
	lists    <-chan []session.Summary
	clock    func() time.Time
	terminal theme.Terminal

	input   textinput.Model
	capture captureState

	frame frame
	timer redrawTimer
}

func newInboxModel(lists <-chan []session.Summary, opts InboxOptions, getenv func(string) string, clock func() time.Time) *inboxModel {
	m := &inboxModel{opts: opts, lists: lists, clock: clock, terminal: theme.Terminal{Getenv: getenv}, input: textinput.New()}
	m.interactive, m.Loading = true, true
	m.input.CharLimit = filterLimit
	m.input.SetVirtualCursor(false)        // It would blink, on a timer.
	m.input.KeyMap.Paste.SetEnabled(false) // It would run a clipboard program. The terminal's own paste works.
	m.chooseTheme()
	return m
}

func (m *inboxModel) Init() tea.Cmd { return tea.Batch(m.receive, tea.RequestBackgroundColor) }

func (m *inboxModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case sessionsMsg:
		m.all, m.Loading, cmd = msg, false, m.receive
		m.applyFilter()
	case screenMsg:
		cmd = m.onScreen(msg)
	case captureDueMsg:
		m.onCaptureDue(msg)
	case tea.FocusMsg:
		m.capture.blurred, m.capture.due = false, true
	case tea.BlurMsg:
		m.capture.blurred = true
	case redrawMsg:
		m.timer.fired(msg)
	case actionErrorMsg:
		m.actionError = string(msg)
	case tea.KeyPressMsg:
		cmd = m.onKey(msg)
	case tea.PasteMsg:
		m.editFilter(msg)
	case tea.MouseClickMsg:
		cmd = m.onClick(msg.Mouse())
	case tea.MouseWheelMsg:
		m.move(map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button])
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.ColorProfileMsg:
		m.terminal.Colors = colorsOf(msg.Profile)
		m.chooseTheme()
	case tea.BackgroundColorMsg:
		m.terminal.Background = backgroundOf(msg)
		m.chooseTheme()
	default:
		return m, nil
	}
	capture := m.captureIfDue()
	return m, tea.Batch(cmd, capture, m.redraw())
}

func (m *inboxModel) View() tea.View {
	view := tea.NewView(m.frame.content)
	view.AltScreen, view.MouseMode, view.ReportFocus = true, tea.MouseModeCellMotion, true
	if m.typing {
		view.Cursor = tea.NewCursor(cellWidth(" "+filterPrompt+string([]rune(m.filter)[:m.input.Position()])), m.height-1)
	}
	return view
}

func (m *inboxModel) receive() tea.Msg {
	if list, ok := <-m.lists; ok {
		return sessionsMsg(list)
	}
	return nil
}

func (m *inboxModel) chooseTheme() {
	m.th = theme.Choose(m.opts.Display.Theme, m.opts.Display.Glyphs, m.terminal)
}

// redraw draws the frame, and sets a timer for when an age on it goes out of date.
func (m *inboxModel) redraw() tea.Cmd {
	m.now = m.clock()
	m.frame, m.top = m.draw()
	return m.timer.schedule(m.frame.until, m.now)
}

// applyFilter lists the sessions that match. The selection stays on its session, or on its row if the session is gone.
// On the first row it stays with the most urgent, which may arrive after the others.
func (m *inboxModel) applyFilter() {
	was := m.selection().ID
	m.Others = slices.DeleteFunc(slices.Clone(m.all), func(o session.Summary) bool { return !m.matchesFilter(o) })
	if i := slices.IndexFunc(m.Others, func(o session.Summary) bool { return o.ID == was }); i >= 0 && m.selected > 0 {
		m.selected = i
	}
	m.move(0)
}

// matchesFilter reports whether each word of the filter occurs in the session's texts, in any case.
func (b inbox) matchesFilter(o session.Summary) bool {
	text := strings.ToLower(strings.Join([]string{
		filepath.Base(o.Cwd), o.Name, o.Host, string(o.Attention), b.stateOf(o).word, o.Reason, o.Error, o.Reply, o.Prompt,
	}, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(b.filter)), func(word string) bool { return !strings.Contains(text, word) })
}
