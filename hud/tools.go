package hud

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agent-hud/session"
	"agent-hud/theme"
)

func (s scene) tools(width int) section {
	tools := s.Session.Tools
	if tools.Total() == 0 {
		return section{}
	}
	summary := say(s.figure(theme.Text), strconv.Itoa(tools.Total()))
	if tools.Failed > 0 && width >= narrow {
		summary = s.dotted(width, say(theme.Muted, fmt.Sprintf("%d failed", tools.Failed)), summary)
	}
	calls, running := urgentFirst(tools.Recent, func(c session.Call) bool { return c.Outcome == session.Running })
	return section{
		title:   "Tools",
		summary: summary,
		about:   s.flow(tally(tools.Calls), width),
		size:    len(calls),
		row:     func(i int) row { return s.call(calls[i], width) },
		urgent:  max(running, 2), // the same lines whether or not a call runs, so nothing below jumps
		limit:   7,
		endless: true,
	}
}

// tally lists the most used tools.
func tally(calls map[string]int) (counts []string) {
	ids := slices.SortedFunc(maps.Keys(calls), func(a, b string) int {
		return cmp.Or(calls[b]-calls[a], cmp.Compare(a, b))
	})
	for _, id := range ids[:min(len(ids), 8)] {
		name, _ := toolName(id)
		counts = append(counts, fmt.Sprintf("%s %d", name, calls[id]))
	}
	return counts
}

func (s scene) call(c session.Call, width int) row {
	name, server := toolName(c.Name)
	r := row{
		key:    c.ID,
		label:  say(theme.Text, name),
		text:   say(theme.Muted, c.Text),
		isPath: c.Edit != nil || looksLikePath(c.Text),
		full:   c.Text,
	}
	lasted := took(c.Started, c.Ended)
	switch c.Outcome {
	case session.Running:
		r.mark, r.label, r.text = say(theme.Accent, s.th.Running), say(theme.Accent, name), say(theme.Text, c.Text)
		r.figure = s.age(theme.Accent, c.Started)
	case session.Done:
		r.mark = say(s.figure(theme.Good), s.th.Done)
		if c.Edit != nil {
			r.figure = s.lineCounts(*c.Edit)
		} else if width >= narrow && lasted != "0.0s" {
			r.figure = say(theme.Muted, lasted)
		}
	case session.Failed:
		r.mark, r.figure = say(theme.Bad, s.th.Failed), say(theme.Bad, string(c.Outcome))
	default:
		r.mark, r.figure = say(theme.Muted, s.th.Skipped), say(theme.Muted, string(c.Outcome))
	}
	r.facts = []string{
		cmp.Or(string(c.Outcome), "running"), labelled("took ", lasted),
		labelled("server ", server), labelled("by ", s.agentName(c.Agent)),
	}
	return r
}

func looksLikePath(text string) bool {
	return strings.Contains(text, "/") && !strings.Contains(text, " ") && !strings.Contains(text, "://")
}

// labelled is empty when there is no value.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}
