package config

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

// numbered repeats format, with a new number each time, for size bytes.
func numbered(format string, size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestNoFileWithinTheLimitTakesMuchMemory(t *testing.T) {
	const size, budget = fileLimit - 100, 30 << 20
	repeat := func(text string, bytes int) string { return strings.Repeat(text, bytes/len(text)) }
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // A collection would shrink the stack.
	for name, text := range map[string]string{
		"dotted key":           repeat("a.", size/4) + "a = 1",
		"dotted table":         "[" + repeat("a.", size/4) + "a]",
		"inline tables":        "a = " + repeat("{a=", 27000) + "1" + repeat("}", 9000),
		"arrays":               "a = " + repeat("[", 9000) + repeat("]", 9000),
		"unclosed arrays":      "a = " + repeat("[", size),
		"unclosed tables":      "a = " + repeat("{a=", size),
		"dotted key in a list": "a = [{" + repeat("a.", size) + "a = 1}]",
		"long name, many keys": "[" + repeat("a", size/2) + "]\n" + numbered("%x=1\n", size/2),
		"many keys":            numbered("%x=1\n", size),
		"many tables":          numbered("%x.a.a.a.a.a=1\n", size),
		"long list":            "display.order = [" + repeat("{},", size) + "]",
	} {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		got := load(t, "pane.width = 30", text, nil)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc + max(after.StackInuse, before.StackInuse) - before.StackInuse; used > budget {
			t.Errorf("%s: took %d MB", name, used>>20)
		}
		if shown := strings.Join(got.Problems, "\n"); !strings.HasPrefix(shown, ProjectFile) || len(shown) > 2000 || got.Pane.Width != 30 {
			t.Errorf("%s: width %d, %d bytes of problems: %.100s", name, got.Pane.Width, len(shown), shown)
		}
	}
}
