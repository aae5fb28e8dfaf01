package hud

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/session"
	"agent-hud/theme"
)

// callsShown is the most calls in the overview, unless more are running.
const callsShown = 5

func (s scene) toolsSection(width int) section {
	tools := s.Session.Tools
	if tools.Total() == 0 && len(s.Session.Jobs) == 0 {
		return section{}
	}
	summary := styled(theme.Muted, plural(tools.Total(), "call"))
	if tools.Failed > 0 && width >= narrowWidth {
		summary = concat(summary, styled(theme.Muted, fmt.Sprintf(", %d failed", tools.Failed)))
	}
	calls, running := urgentFirst(withJobs(tools.Recent, s.Session.Jobs), func(c session.Call) bool { return c.Outcome == session.Running })
	shown := indexesWhere(calls, func(c session.Call) bool { return !s.isShownElsewhere(c) })
	shown, urgent := urgentFirst(shown[:min(len(shown), max(running, callsShown))], func(i int) bool {
		return calls[i].Outcome == session.Running || calls[i].Outcome == session.Failed
	})
	return section{
		title:       "Tools",
		summary:     summary,
		description: s.wrapFacts(topTools(tools.Calls), width),
		size:        len(calls),
		row:         func(i int) row { return s.callRow(calls[i], width) },
		overview:    shown,
		urgent:      urgent,
		isExcerpt:   true,
	}
}

// isShownElsewhere reports a call that went well and needs no row in the overview: an edit that Files lists, or one
// with no subject, such as an update of the plan.
func (s scene) isShownElsewhere(c session.Call) bool {
	return c.Outcome == session.Done && (c.Edit != nil && s.filesLists(c) || c.Text == "" && c.Description == "")
}

// filesLists is false for an edit outside the workspace, and for one that its turn's changes turned out to lack, as
// they do an ignored file. During the turn they may only be behind.
func (s scene) filesLists(edit session.Call) bool {
	switch {
	case s.isHidden(filesTitle):
		return false
	case s.changes() == nil:
		return true
	case filepath.IsAbs(edit.Edit.Path):
		return false
	case s.SessionChanges == nil || !edit.Started.Before(s.Session.TurnEnded):
		return true
	}
	_, found := slices.BinarySearchFunc(s.SessionChanges.Files, edit.Edit.Path, func(f session.ChangedFile, path string) int {
		return cmp.Compare(f.Path, path)
	})
	return found
}

// withJobs puts each job in place of the call that launched it, since that call returns at once.
// A finished job is ordered by its end, so that one that ends late is still near the top.
func withJobs(calls []session.Call, jobs []session.Job) []session.Call {
	if len(jobs) == 0 {
		return calls
	}
	calls = slices.Clone(calls)
	for _, job := range jobs {
		calls = slices.DeleteFunc(calls, func(c session.Call) bool { return c.ID == job.Call })
		row := session.Call{ID: job.ID, Name: "job", Text: job.Description, Started: job.Started, Ended: job.Ended}
		if job.Status != session.JobRunning {
			row.Outcome = session.Outcome(job.Status)
		}
		i := slices.IndexFunc(calls, func(c session.Call) bool { return c.Started.Before(cmp.Or(job.Ended, job.Started)) })
		if i < 0 {
			i = len(calls)
		}
		calls = slices.Insert(calls, i, row)
	}
	return calls
}

// topTools lists the most used tools with their counts.
func topTools(calls map[string]int) (counts []string) {
	ids := slices.SortedFunc(maps.Keys(calls), func(a, b string) int {
		return cmp.Or(calls[b]-calls[a], cmp.Compare(a, b))
	})
	for _, id := range ids[:min(len(ids), 8)] {
		name, _ := toolName(id)
		counts = append(counts, fmt.Sprintf("%s %d", name, calls[id]))
	}
	return counts
}

func (s scene) callRow(c session.Call, width int) row {
	name, server := toolName(c.Name)
	text := cmp.Or(c.Description, c.Text)
	r := row{
		key:    c.ID,
		label:  styled(theme.Text, name),
		text:   styled(theme.Muted, text),
		isPath: c.Edit != nil || looksLikePath(text),
		full:   c.Text,
	}
	elapsed := elapsedText(c.Started, c.Ended)
	if c.Took > 0 {
		elapsed = elapsedText(c.Ended.Add(-c.Took), c.Ended)
	} else if c.Waited {
		elapsed = ""
	}
	switch c.Outcome {
	case session.Running:
		r.mark, r.label, r.text = styled(theme.Accent, s.th.Running), styled(theme.Accent, name), styled(theme.Text, text)
		r.figure = s.age(theme.Accent, c.Started)
	case session.Done:
		r.mark = styled(s.figureRole(theme.Good), s.th.Done)
		if c.Edit != nil {
			r.figure = s.lineCounts(c.Edit.Added, c.Edit.Removed)
		} else if width >= narrowWidth && elapsed != "0.0s" {
			r.figure = styled(theme.Muted, elapsed)
		}
	case session.Failed:
		r.mark, r.figure = styled(theme.Bad, s.th.Failed), styled(theme.Bad, string(c.Outcome))
	default:
		r.mark, r.figure = styled(theme.Muted, s.th.Skipped), styled(theme.Muted, string(c.Outcome))
	}
	r.facts = []string{
		cmp.Or(string(c.Outcome), "running"), withLabel("took ", elapsed),
		withLabel("server ", server), withLabel("by ", s.agentName(c.Agent)),
	}
	return r
}

func looksLikePath(text string) bool {
	return strings.Contains(text, "/") && !strings.Contains(text, " ") && !strings.Contains(text, "://")
}

// withLabel prefixes value with label, and is empty if value is.
func withLabel(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}
