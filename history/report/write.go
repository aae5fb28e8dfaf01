package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"agent-hud/session"
)

// page formats headings, paragraphs and tables as text or as Markdown.
type page struct {
	strings.Builder
	markdown bool
}

// Write prints the report as text or as Markdown.
func (r Report) Write(w io.Writer, markdown bool) error {
	p, s := &page{markdown: markdown}, r.Session
	p.heading("#", "Session "+s.ID)
	if r.indexOnly {
		p.paragraph(fmt.Sprintf("%s in %s, ended on %s. Name: %s", s.Host, s.Cwd, s.Since.Local().Format(time.DateOnly), cmp.Or(s.Name, "–")))
	} else {
		p.paragraph(fmt.Sprintf("%s in %s, %s. Prompts: %d. Compactions: %d.", s.Host, s.Cwd, s.Phase, s.Prompts, s.Compactions))
	}
	if r.Deleted {
		p.paragraph("Its transcript has been deleted. The cost is from the tokens that agent-hud had counted by then.")
	}

	p.heading("##", "Cost")
	rows := [][]string{{"thread", "model", "requests", "input", "output", "cache read", "cache write", "USD"}}
	for _, line := range slices.Concat(r.Accounts, []Line{r.Total}) {
		rows = append(rows, line.cells())
	}
	p.table(rows)
	r.writeHostTotal(p)
	r.writeTurns(p)

	if len(r.Tools) > 0 {
		p.heading("##", "Tools")
		rows = [][]string{{"tool", "calls"}}
		for _, tool := range r.Tools {
			rows = append(rows, []string{tool.Name, strconv.Itoa(tool.Calls)})
		}
		p.table(rows)
	}
	if s.Tools.Failed > 0 {
		p.heading("##", fmt.Sprintf("Failures (the latest %d of %d)", len(r.Failures), s.Tools.Failed))
		rows = [][]string{{"tool", "call"}}
		for _, failure := range r.Failures {
			rows = append(rows, []string{failure.Tool, failure.Text})
		}
		p.table(rows)
	}
	if len(s.Files) > 0 {
		p.heading("##", "Files")
		rows = [][]string{{"added", "removed", "path"}}
		for _, file := range s.Files {
			rows = append(rows, []string{strconv.Itoa(file.Added), strconv.Itoa(file.Removed), file.Path})
		}
		p.table(rows)
	}
	_, err := io.WriteString(w, strings.TrimSpace(p.String())+"\n")
	return err
}

func (r Report) writeHostTotal(p *page) {
	switch s := r.Session; {
	case r.HostTotal != nil && len(r.Differences) == 0:
		p.paragraph("That is the host's own total.")
	case r.HostTotal != nil:
		p.paragraph("The host's own total is $" + usd(r.HostTotal) + ". The difference:")
		rows := [][]string{{"USD", "what"}}
		for _, d := range r.Differences {
			if d.Usage != nil && d.Usage.Total() != 0 {
				d.What += fmt.Sprintf(" (%s: %d in, %d out)", d.Model, d.Usage.InputSide(), d.Usage.Output)
			}
			rows = append(rows, []string{usd(d.USD), d.What})
		}
		p.table(rows)
	case r.Deleted: // No total of the host's will come.
	case s.UsageUnknown:
		p.paragraph("No transcript records what this session has used.")
	case s.Cost.Source == session.HostReported && s.Inherited != nil:
		p.paragraph("These are the host's own prices. Its total adds $" + usd(s.Inherited.Cost.USD) + ", inherited from the session that this was forked from.")
	case s.Cost.Source == session.HostReported:
		p.paragraph("These are the host's own prices, and so its total.")
	default:
		p.paragraph("These are list prices. The host has given no total of its own, so they lack any request that it does not record, such as the session's title.")
	}
}

func (l Line) cells() []string {
	cells := []string{l.What, l.Model}
	if l.Usage == nil {
		return append(cells, "–", "–", "–", "–", "–", usd(l.USD))
	}
	for _, n := range []int{l.Requests, l.Usage.Input, l.Usage.Output, l.Usage.CacheRead, l.Usage.CacheWrite} {
		cells = append(cells, strconv.Itoa(n))
	}
	return append(cells, usd(l.USD))
}

func usd(amount *float64) string {
	if amount == nil {
		return "–"
	}
	return fmt.Sprintf("%.4f", *amount)
}

// escape removes control characters from the user's text, and escapes what Markdown would take for markup.
func (p *page) escape(text string) string {
	text = strings.Join(strings.Fields(session.StripControls(text)), " ")
	if p.markdown {
		for _, special := range []string{`\`, "`", "*", "_", "[", "]", "<", ">", "|", "~", "&", "$"} {
			text = strings.ReplaceAll(text, special, `\`+special)
		}
	}
	return text
}

func (p *page) heading(level, title string) {
	if p.markdown {
		p.WriteString(level + " " + p.escape(title) + "\n\n")
	} else {
		p.WriteString(p.escape(title) + "\n")
	}
}

func (p *page) paragraph(text string) { p.WriteString(p.escape(text) + "\n\n") }

func (p *page) table(rows [][]string) {
	columns := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for i, row := range rows {
		for j := range row {
			row[j] = p.escape(row[j])
		}
		if !p.markdown {
			fmt.Fprintln(columns, "  "+strings.Join(row, "\t"))
			continue
		}
		fmt.Fprintln(p, "| "+strings.Join(row, " | ")+" |")
		if i == 0 {
			fmt.Fprintln(p, strings.Repeat("|---", len(row))+"|")
		}
	}
	_ = columns.Flush() // It writes to memory.
	p.WriteString("\n")
}
