package hud

import (
	"fmt"
	"strings"

	"agent-hud/cgc"
	"agent-hud/feed"
	"agent-hud/guidance"
	"agent-hud/internal/config"
	"agent-hud/session"
	"agent-hud/theme"
)

// example is one screen that the goldens show, at several widths.
type example struct {
	name   string
	snap   feed.Snapshot
	height int
	widths []int
	draw   func(scene) frame
}

func (e example) at(width int, th *theme.Theme) []string {
	return strings.Split(e.draw(sceneOf(e.snap, th, width, e.height)).content, "\n")
}

func overviewOf(name string, snap feed.Snapshot, height int) example {
	return example{name, snap, height, []int{28, 44, 80}, scene.overview}
}

// exampleGroups has one entry for each golden of the layout.
var exampleGroups = []struct {
	name     string
	glyphs   theme.Glyphs
	examples []example
}{
	{"overview", theme.Unicode(), overviewExamples()},
	{"ascii", theme.ASCII(), overviewExamples()},
	{"phases", theme.Unicode(), phaseExamples(0)},
	{"graph", theme.Unicode(), graphExamples()},
	{"estimates", theme.Unicode(), estimateExamples()},
	{"spent", theme.Unicode(), spentExamples()},
	{"heights", theme.Unicode(), heightExamples()},
	{"browser", theme.Unicode(), browserExamples()},
	{"sessions", theme.Unicode(), sessionExamples()},
	{"attention", theme.Unicode(), attentionExamples()},
	{"changes", theme.Unicode(), changeExamples()},
	{"diff", theme.Unicode(), diffExamples()},
	{"strip", theme.Unicode(), stripExamples()},
}

func overviewExamples() []example {
	return append([]example{overviewOf("every section", fullSnapshot(), 48)}, phaseExamples(4)...)
}

func phaseExamples(height int) (all []example) {
	for _, phase := range phases {
		snap := smallSnapshot()
		phase.set(&snap)
		all = append(all, overviewOf(phase.words, snap, height))
	}
	return all
}

func graphExamples() (all []example) {
	add := func(name string, g cgc.Gate, delivery session.Outcome) {
		snap := feed.Snapshot{Session: session.Summary{Phase: session.Active}, Graph: g}
		snap.Guidance.State = guidance.StateOf(g, delivery)
		all = append(all, overviewOf(name, snap, 0))
	}
	for _, state := range gateStates {
		add(string(state), gate(state), "")
	}
	add("unverified", cgc.Gate{State: cgc.Drift, Unverified: true, Next: "agent-hud cgc sync"}, session.Done)
	pending, long := gate(cgc.Drift), gate(cgc.Indexing)
	pending.AutoSync, pending.Next, long.Percent = true, "", 42
	add("about to sync", pending, session.Done)
	add("a long run", long, "")
	for _, access := range []feed.Access{
		{Kind: feed.NoServer}, {Kind: feed.OwnServer, Switch: "agent mcp remove cgc"}, {Kind: feed.SharedServer, Failed: true},
	} {
		snap := feed.Snapshot{Session: session.Summary{Phase: session.Active}, Graph: gate(cgc.Clean), Access: access}
		all = append(all, overviewOf("server: "+string(access.Kind), snap, 0))
	}
	add("guidance failed", gate(cgc.Clean), session.Failed)
	polled := feed.Snapshot{Session: session.Summary{Phase: session.Active}, Graph: gate(cgc.Clean)}
	polled.Graph.Polled = 12
	return append(all, example{"polled, in the details", polled, 14, []int{28, 44, 80}, func(s scene) frame {
		f, _ := s.browser(s.graphSection(s.innerWidth()), cursor{title: graphTitle})
		return f
	}})
}

func estimateExamples() (all []example) {
	add := func(name string, context session.Context, cost session.Cost) {
		snap := smallSnapshot()
		snap.Session.Context, snap.Session.Cost, snap.Session.Prompt = context, cost, ""
		all = append(all, overviewOf(name, snap, 0))
	}
	using := func(n int) session.Context { return session.Context{Tokens: &n} }
	reported := session.Cost{USD: new(12.5), Source: session.HostReported}
	add("inferred window, no price", using(150_000).WithWindow(window(1e6, true)), session.Cost{})
	add("more than the window holds", using(360_000).WithWindow(window(200_000, false)), reported)
	add("just compacted", session.Context{}.WithWindow(window(200_000, false)), reported)
	add("filling", using(160_000).WithWindow(window(200_000, false)), reported)
	add("nearly full", using(190_000).WithWindow(window(200_000, false)), reported)
	return all
}

func heightExamples() (all []example) {
	for _, height := range []int{3, 6, 12, 20, 24, 32} {
		all = append(all, overviewOf(fmt.Sprint(height, " lines"), fullSnapshot(), height))
	}
	return append(all, example{"120 columns, in a demo", fullSnapshot(), 30, []int{120}, func(s scene) frame {
		s.demo = true
		return s.overview()
	}})
}

func browserExamples() (all []example) {
	widths := []int{28, 44, 80}
	for _, sec := range sceneOf(withOthers(), unstyled(), 44, 16).sections() {
		all = append(all, example{sec.title, withOthers(), 16, widths, func(s scene) frame {
			c := cursor{title: sec.title}
			sec, _ := c.find(s.sections())
			f, _ := s.browser(sec, c.moveTo(sec, sec.focus))
			return f
		}})
	}
	return append(all, example{"help", fullSnapshot(), 34, widths, scene.helpScreen})
}

func sessionExamples() []example {
	widths := []int{28, 44, 120}
	arranged := config.Layout{Order: []string{"sessions", "tools"}, Folded: []string{"tools", "todos"}, Hidden: []string{"mcp", "graph"}}
	return []example{
		{"all", withOthers(), 60, widths, scene.overview},
		{"short", withOthers(), 14, widths, scene.overview},
		{"table", feed.Snapshot{Others: withOthers().Others}, 8, []int{120}, scene.overview},
		{"arranged", withOthers(), 36, widths, func(s scene) frame {
			s.layout = arranged
			return s.overview()
		}},
		{"layout", withOthers(), 16, widths, func(s scene) frame {
			s.layout = arranged
			f, _ := s.browser(s.layoutSection(), cursor{index: 1})
			return f
		}},
	}
}

func attentionExamples() (all []example) {
	for _, height := range []int{44, 23, 12, 5, 3} {
		all = append(all, example{fmt.Sprint(height, " lines"), withInbox(), height, []int{28, 44}, scene.overview})
	}
	return append(all, example{"wide", withInbox(), 34, []int{120}, scene.overview})
}

func stripExamples() (all []example) {
	add := func(name string, snap feed.Snapshot, height int) {
		all = append(all, example{name, snap, height, []int{56, 80}, scene.overview})
	}
	add("more need you than fit", withInbox(), 3)
	add("four lines", withInbox(), 4)
	add("one needs you", withOthers(), 4)
	add("alone, with a warning", fullSnapshot(), 4)
	for _, phase := range phases {
		snap := smallSnapshot()
		phase.set(&snap)
		add(phase.words, snap, 3)
	}
	return all
}
