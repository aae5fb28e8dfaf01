package hud

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"agent-hud/cgc"
	"agent-hud/feed"
	"agent-hud/guidance"
	"agent-hud/internal/config"
	"agent-hud/session"
	"agent-hud/theme"
)

// sheet lays frames out side by side, so that `cat` shows a golden as it looks.
type sheet struct{ strings.Builder }

func (sh *sheet) add(name string, frames map[int]frame, widths ...int) {
	fmt.Fprintf(sh, "== %s\n", name)
	var columns [][]string
	height := 0
	for _, width := range widths {
		lines := strings.Split(frames[width].content, "\n")
		columns, height = append(columns, lines), max(height, len(lines))
	}
	for y := range height {
		for x, lines := range columns {
			var text string
			if y < len(lines) {
				text = lines[y]
			}
			sh.WriteString(text + strings.Repeat(" ", widths[x]-ansi.StringWidth(text)) + "┊")
		}
		sh.WriteString("\n")
	}
}

func (sh *sheet) draw(name string, draw func(width int) frame) {
	sh.add(name, map[int]frame{28: draw(28), 44: draw(44), 80: draw(80)}, 28, 44, 80)
}

func (sh *sheet) overview(name string, snap feed.Snapshot, th *theme.Theme, height int) {
	sh.draw(name, func(width int) frame { return sceneOf(snap, th, width, height).overview() })
}

func TestPhases(t *testing.T) {
	var sh sheet
	for _, phase := range phases {
		snap := smallSnapshot()
		phase.set(&snap)
		sh.overview(phase.words, snap, dark(), 0)
	}
	golden.RequireEqual(t, sh.String())
}

func TestGates(t *testing.T) {
	var sh sheet
	add := func(name string, g cgc.Gate, delivery session.Outcome) {
		snap := feed.Snapshot{Session: session.Summary{Phase: session.Active}, Graph: g}
		snap.Guidance.State = guidance.StateOf(g, delivery)
		sh.overview(name, snap, dark(), 0)
	}
	for _, state := range gateStates {
		add(string(state), gate(state), "")
	}
	add("unverified", cgc.Gate{State: cgc.Drift, Unverified: true, Next: "agent-hud cgc sync"}, session.Done)
	mending, long := gate(cgc.Drift), gate(cgc.Indexing)
	mending.AutoSync, mending.Next, long.Percent = true, "", 42
	add("about to sync", mending, session.Done)
	add("a long run", long, "")
	for _, access := range []feed.Access{
		{Kind: feed.NoServer}, {Kind: feed.OwnServer, Switch: "agent mcp remove cgc"}, {Kind: feed.SharedServer, Failed: true},
	} {
		snap := feed.Snapshot{Session: session.Summary{Phase: session.Active}, Graph: gate(cgc.Clean), Access: access}
		sh.overview("server: "+string(access.Kind), snap, dark(), 0)
	}
	add("guidance failed", gate(cgc.Clean), session.Failed)
	golden.RequireEqual(t, sh.String())
}

func TestDoubt(t *testing.T) {
	var sh sheet
	add := func(name string, context session.Context, cost session.Cost) {
		snap := smallSnapshot()
		snap.Session.Context, snap.Session.Cost, snap.Session.Prompt = context, cost, ""
		sh.overview(name, snap, dark(), 0)
	}
	using := func(n int) session.Context { return session.Context{Tokens: &n} }
	reported := session.Cost{USD: new(12.5), Source: session.HostReported}
	add("inferred window, no price", using(150_000).WithWindow(window(1e6, true)), session.Cost{})
	add("more than the window holds", using(360_000).WithWindow(window(200_000, false)), reported)
	add("just compacted", session.Context{}.WithWindow(window(200_000, false)), reported)
	add("filling", using(160_000).WithWindow(window(200_000, false)), reported)
	add("nearly full", using(190_000).WithWindow(window(200_000, false)), reported)
	golden.RequireEqual(t, sh.String())
}

func TestThemes(t *testing.T) {
	for name, th := range map[string]*theme.Theme{
		"dark":    dark(),
		"light":   {Palette: theme.Light(), Glyphs: theme.Unicode()},
		"neutral": {Palette: theme.Neutral(), Glyphs: theme.Unicode()},
		"ansi":    {Palette: theme.ANSI(), Glyphs: theme.Unicode()},
		"none":    {Palette: theme.Mono(), Glyphs: theme.Unicode()},
		"ascii":   {Palette: theme.Dark(), Glyphs: theme.ASCII()},
	} {
		t.Run(name, func(t *testing.T) {
			var sh sheet
			sh.overview("busy", fullSnapshot(), th, 48)
			for _, phase := range phases {
				snap := smallSnapshot()
				phase.set(&snap)
				sh.overview(phase.words, snap, th, 4)
			}
			golden.RequireEqual(t, sh.String())
		})
	}
}

func TestFolding(t *testing.T) {
	var sh sheet
	for _, height := range []int{3, 6, 12, 20, 24, 32} {
		sh.overview(fmt.Sprint(height, " lines"), fullSnapshot(), dark(), height)
	}
	demo := sceneOf(fullSnapshot(), dark(), 120, 30)
	demo.demo = true
	sh.add("120 columns, in a demo", map[int]frame{120: demo.overview()}, 120)
	golden.RequireEqual(t, sh.String())
}

func TestBrowser(t *testing.T) {
	var sh sheet
	for _, sec := range sceneOf(withOthers(), dark(), 44, 16).sections() {
		sh.draw(sec.title, func(width int) frame {
			s := sceneOf(withOthers(), dark(), width, 16)
			c := cursor{title: sec.title}
			sec, _ := c.find(s.sections())
			f, _ := s.browser(sec, c.moveTo(sec, sec.focus))
			return f
		})
	}
	sh.draw("help", func(width int) frame { return sceneOf(fullSnapshot(), dark(), width, 26).helpScreen() })
	golden.RequireEqual(t, sh.String())
}

func TestCompany(t *testing.T) {
	var sh sheet
	add := func(name string, draw func(scene) frame, height int, layout config.Layout) {
		frames := map[int]frame{}
		for _, width := range []int{28, 44, 120} {
			s := sceneOf(withOthers(), dark(), width, height)
			s.layout = layout
			frames[width] = draw(s)
		}
		sh.add(name, frames, 28, 44, 120)
	}
	arranged := config.Layout{Order: []string{"sessions", "tools"}, Folded: []string{"tools", "todos"}, Hidden: []string{"mcp", "graph"}}
	add("all", scene.overview, 60, config.Layout{})
	add("short", scene.overview, 14, config.Layout{})
	add("arranged", scene.overview, 36, arranged)
	add("layout", func(s scene) frame {
		f, _ := s.browser(s.layoutSection(), cursor{index: 1})
		return f
	}, 16, arranged)
	golden.RequireEqual(t, sh.String())
}
