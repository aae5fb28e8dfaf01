package report

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"agent-hud/internal/value"
	"agent-hud/session"
)

// Turn is one turn of the session. What is nil is unknown, or not there yet.
type Turn struct {
	N       int              `json:"n"`
	Prompt  *string          `json:"prompt"`
	Began   time.Time        `json:"began"`
	Seconds *int             `json:"seconds"`
	Outcome *session.Outcome `json:"outcome"`
	Error   *string          `json:"error"`
	Reply   *string          `json:"reply"`
	Calls   int              `json:"calls"`
	USD     *float64         `json:"usd"`
	Files   *int             `json:"files"`
}

func turnsOf(s session.Summary) []Turn {
	turns := []Turn{}
	for _, t := range s.Turns {
		turn := Turn{
			N: t.N, Prompt: value.NilIfZero(t.Prompt), Began: t.Began, Outcome: value.NilIfZero(t.Outcome),
			Error: value.NilIfZero(t.Error), Reply: value.NilIfZero(t.Reply), Calls: t.Calls, USD: t.USD, Files: t.Files,
		}
		if t.Outcome != session.Running {
			turn.Seconds = new(int(t.TurnEnded.Sub(t.Began).Round(time.Second).Seconds()))
		}
		turns = append(turns, turn)
	}
	return turns
}

func (r Report) writeTurns(p *page) {
	if len(r.Turns) == 0 {
		return
	}
	title := "Turns"
	if all := r.Turns[len(r.Turns)-1].N; all > len(r.Turns) {
		title += fmt.Sprintf(" (the latest %d of %d)", len(r.Turns), all)
	}
	p.heading("##", title)
	rows := [][]string{{"turn", "began", "seconds", "outcome", "calls", "files", "USD", "prompt", "last words"}}
	for _, t := range r.Turns {
		rows = append(rows, []string{
			strconv.Itoa(t.N), t.Began.Local().Format("Jan 2 15:04"), cell(t.Seconds), cell(t.Outcome),
			strconv.Itoa(t.Calls), cell(t.Files), usd(t.USD), p.shorten(cell(t.Prompt)), p.shorten(cell(cmp.Or(t.Error, t.Reply))),
		})
	}
	p.table(rows)
}

func cell[T any](value *T) string {
	if value == nil {
		return "–"
	}
	return fmt.Sprint(*value)
}

// shorten keeps one long text from widening a whole column. Markdown wraps its cells.
func (p *page) shorten(text string) string {
	const limit = 40
	if runes := []rune(text); !p.markdown && len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
