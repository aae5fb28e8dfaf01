package hud

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"agent-hud/cgc"
	"agent-hud/feed"
	"agent-hud/internal/proptest"
	"agent-hud/session"
	"agent-hud/theme"
)

const mixedText = "認証モジュールを修正する 👩\u200d💻 e\u0301 ⚠\ufe0f 테스트를 추가"

// screens draws every view of a scene.
func screens(s scene) []frame {
	frames := []frame{s.overview()}
	if s.interactive {
		frames = append(frames, s.helpScreen())
		for _, sec := range append(s.sections(), s.layoutSection()) {
			f, _ := s.browser(sec, cursor{}.moveTo(sec, sec.size/2))
			frames = append(frames, f)
		}
	}
	return frames
}

func anyText() *rapid.Generator[string] {
	pieces := []string{
		"a", "word ", "dir/", " ", "\n", "\t", "\r", "\x1b[2J", "\x1b]2;title\a", "\x9b", "\xff", "\u202e",
		"認証", "테스트", "👩\u200d💻", "⚠\ufe0f", "e\u0301", "\u0301", "👍🏽", "🇯🇵", "कि", strings.Repeat("long", 30),
	}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(parts []string) string { return strings.Join(parts, "") })
}

func anySnapshot(t *rapid.T) feed.Snapshot {
	text := func() string { return anyText().Draw(t, "text") }
	number := func() int { return rapid.IntRange(0, 1<<40).Draw(t, "number") }
	snap := withOthers()
	s := &snap.Session
	s.Cwd, s.Model, s.Prompt, s.Reason, snap.Git.Branch = text(), text(), text(), text(), text()
	s.Name, s.Reply, s.Error, s.Mode, s.Effort = text(), text(), text(), text(), text()
	snap.Git.Changed, snap.Git.Behind, s.Compactions, s.Usage.Output = number(), number(), number(), number()
	s.Context = session.Context{Tokens: new(number()), History: []int{number(), 0, number()}}.WithWindow(window(number(), true))
	snap.Graph = gate(rapid.SampledFrom(gateStates).Draw(t, "gate"))
	snap.Graph.Root, snap.Graph.Cause, snap.Graph.Next = text(), text(), text()
	for range rapid.IntRange(0, 4).Draw(t, "rows") {
		file := session.File{Path: text(), Added: number(), Removed: number()}
		s.Files = slices.Insert(s.Files, 0, file)
		s.Tools.Recent = slices.Insert(s.Tools.Recent, 0, session.Call{Name: text(), Text: text(), Outcome: session.Done, Edit: &file})
		s.Tools.Calls[text()] = number()
		s.Agents = append(s.Agents, session.Agent{ID: "a", Type: text(), Task: text(), Status: session.AgentRunning, Started: ago(9)})
		s.Todos = slices.Insert(s.Todos, 2, session.Todo{Text: text(), Status: session.TodoInProgress})
		snap.MCP = slices.Insert(snap.MCP, 0, session.Server{Name: text(), State: session.ServerFailed})
		snap.Graph.Drift = slices.Insert(snap.Graph.Drift, 0, cgc.FileDrift{Path: text()})
		snap.Others = append(snap.Others, *s)
		s.Context.Largest = slices.Insert(s.Context.Largest, 0, session.Contributor{Tool: text(), Text: text(), Tokens: number()})
		snap.Warnings = append(snap.Warnings, feed.Warning{Cause: text(), Next: text()})
	}
	rapid.SampledFrom(phases).Draw(t, "phase").set(&snap)
	return snap
}

func TestNoFrameExceedsItsScreenOrHasAControlCharacter(t *testing.T) {
	proptest.Seed()
	style := regexp.MustCompile("\x1b\\[[0-9;]*m")
	rapid.Check(t, func(t *rapid.T) {
		th := dark()
		if rapid.Bool().Draw(t, "ascii") {
			th.Glyphs = theme.ASCII()
		}
		s := sceneOf(anySnapshot(t), th, rapid.IntRange(1, 140).Draw(t, "width"), rapid.IntRange(0, 60).Draw(t, "height"))
		s.demo = rapid.Bool().Draw(t, "demo")
		for _, f := range screens(s) {
			lines := strings.Split(style.ReplaceAllString(f.content, ""), "\n")
			if s.height > 0 && len(lines) > s.height {
				t.Fatalf("%d lines on a screen of %d", len(lines), s.height)
			}
			for _, l := range lines {
				if max(ansi.StringWidth(l), ansi.StringWidthWc(l)) > s.width {
					t.Fatalf("%q is wider than %d", l, s.width)
				}
				if !utf8.ValidString(l) || strings.ContainsFunc(l, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
					t.Fatalf("%q is not plain text", l)
				}
			}
		}
	})
}

func TestMixedScriptsKeepGraphemesAndColumns(t *testing.T) {
	snap := smallSnapshot()
	snap.Session.Todos = []session.Todo{{Text: mixedText}}
	snap.Session.Files = []session.File{{Path: mixedText, Added: 77}, {Path: "plain.go", Added: 77}}
	for _, glyphs := range []theme.Glyphs{theme.Unicode(), theme.ASCII()} {
		for width := 20; width < wideWidth; width++ {
			screen := sceneOf(snap, &theme.Theme{Glyphs: glyphs}, width, 0).overview().content
			if strings.Count(screen, "👩") != strings.Count(screen, "👩\u200d💻") || strings.Count(screen, "💻") != strings.Count(screen, "👩") ||
				strings.Count(screen, "\u0301") != strings.Count(screen, "e\u0301") {
				t.Fatalf("a grapheme is split at %d columns:\n%s", width, screen)
			}
			for l := range strings.SplitSeq(screen, "\n") {
				whole, summed := ansi.StringWidth(l), ansi.StringWidthWc(l)
				if max(whole, summed) > width || strings.HasSuffix(l, "+77") && (whole != width-1 || summed != width-1) {
					t.Fatalf("%q takes %d or %d of %d columns", l, whole, summed, width)
				}
			}
		}
	}
}

// The width tables read this variable once, as the process starts.
func TestAmbiguousCharactersDrawnWide(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestMixedScripts|^TestNoFrameExceeds")
	cmd.Env = append(os.Environ(), "RUNEWIDTH_EASTASIAN=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestASCIIGlyphsDrawOnlyASCII(t *testing.T) {
	for _, phase := range phases {
		snap := fullSnapshot()
		phase.set(&snap)
		for _, f := range screens(sceneOf(snap, &theme.Theme{Glyphs: theme.ASCII()}, 30, 40)) {
			if !isASCII(f.content) {
				t.Errorf("%s:\n%s", phase.words, f.content)
			}
		}
	}
}

func longLists() feed.Snapshot {
	snap := fullSnapshot()
	s := &snap.Session
	s.Agents, s.Todos = nil, nil
	for i := range 5 {
		s.Agents = append(s.Agents, session.Agent{ID: fmt.Sprint(i), Type: "Explore", Status: session.AgentRunning, Task: "look"})
	}
	for i := range 12 {
		s.Todos = append(s.Todos, session.Todo{ID: fmt.Sprint(i), Text: fmt.Sprintf("step %02d", i), Status: session.TodoPending})
	}
	return snap
}

func TestASmallPaneKeepsStateAndContextAndCountsTheRest(t *testing.T) {
	for _, size := range []struct {
		width, height int
		shows         []string
	}{
		{80, 24, []string{"working", "142k", "36%", "Run the unit", "0/5", "0/12", "step 00"}},
		{32, 20, []string{"working", "142k", "36%", "Run the unit", "0/5"}},
		{20, 6, []string{"working", "142k", "36%", "more"}},
		{20, 2, []string{"working", "142k"}},
	} {
		screen := sceneOf(longLists(), unstyled(), size.width, size.height).overview().content
		for _, want := range size.shows {
			if !strings.Contains(screen, want) {
				t.Errorf("%dx%d lacks %q:\n%s", size.width, size.height, want, screen)
			}
		}
	}
}

func TestWhatMattersMoreIsNeverTheFirstToGo(t *testing.T) {
	// Each text may be on screen only if all before it are.
	order := []string{"working", "36%", "Publish 1.4", "Speed up the start", "9 ms", "Run the unit tests", "missing.go", "Port the parser", "Rewrite the intro"}
	for height := 1; height < 50; height++ {
		screen := sceneOf(withInbox(), unstyled(), 44, height).overview().content
		for i, text := range order[1:] {
			if strings.Contains(screen, text) && !strings.Contains(screen, order[i]) {
				t.Errorf("%d lines have %q but not %q:\n%s", height, text, order[i], screen)
			}
		}
	}
}

func TestEachPhaseIsNamedInTheStatusRow(t *testing.T) {
	for _, phase := range phases {
		snap := fullSnapshot()
		phase.set(&snap)
		for _, f := range screens(sceneOf(snap, unstyled(), 28, 30))[:2] {
			for _, urgentWords := range []string{"needs you", "ended"} {
				if strings.Contains(f.content, urgentWords) != (phase.words == urgentWords) {
					t.Errorf("%s is wrong about %q:\n%s", phase.words, urgentWords, f.content)
				}
			}
		}
		if screen := sceneOf(snap, unstyled(), 28, 30).overview().content; !strings.Contains(screen, phase.words) {
			t.Errorf("no %q in:\n%s", phase.words, screen)
		}
	}
}

func TestAFrameExpiresOnlyWhenItWouldChange(t *testing.T) {
	for _, c := range []struct {
		name  string
		phase session.Phase
		since time.Time
		lasts time.Duration
	}{
		{"at work", session.Active, ago(5), time.Second},
		{"at work for minutes", session.Active, ago(130), 50 * time.Second},
		{"just idle", session.Idle, ago(5), 55 * time.Second},
		{"waiting", session.Waiting, ago(250), 50 * time.Second},
		{"idle for hours", session.Idle, ago(3.5 * 3600), 30 * time.Minute},
	} {
		snap := smallSnapshot()
		snap.Session.Phase, snap.Session.Since = c.phase, c.since
		s := sceneOf(snap, unstyled(), 44, 30)
		first := s.overview()
		s.now = noon.Add(c.lasts - time.Millisecond)
		before := s.overview()
		s.now = noon.Add(c.lasts)
		if !first.until.Equal(s.now) || before.content != first.content || s.overview().content == first.content {
			t.Errorf("%s: expires after %v, want a change at exactly %v", c.name, first.until.Sub(noon), c.lasts)
		}
	}
	if f := sceneOf(feed.Snapshot{}, unstyled(), 44, 30).overview(); !f.until.IsZero() {
		t.Errorf("a pane with no session wakes at %v", f.until)
	}
	if f := sceneOf(fullSnapshot(), unstyled(), 44, 3).overview(); f.until.Sub(noon) <= time.Second {
		t.Error("a counter that is folded away still wakes the pane")
	}
}

func TestPrintToAPipe(t *testing.T) {
	t.Setenv("CLICOLOR_FORCE", "")
	var out bytes.Buffer
	if err := Print(&out, fullSnapshot(), Options{Demo: true}, 44, 0, noon); err != nil {
		t.Fatal(err)
	}
	text := out.String()
	if strings.Contains(text, "\x1b") || strings.Contains(text, "help") || !strings.Contains(text, "README.md") || !strings.Contains(text, "demo") {
		t.Errorf("want every section and the demo mark, with no styles or keys:\n%s", text)
	}
}

func BenchmarkOverview(b *testing.B) {
	s := sceneOf(fullSnapshot(), dark(), 44, 48)
	for b.Loop() {
		s.overview()
	}
}
