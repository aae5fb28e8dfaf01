package hud

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const day = 24 * time.Hour

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// coarseDuration formats a duration in its largest unit, and returns that unit too.
func coarseDuration(d time.Duration) (string, time.Duration) {
	unit, name := time.Second, "s"
	switch {
	case d >= 2*day:
		unit, name = day, "d"
	case d >= 2*time.Hour:
		unit, name = time.Hour, "h"
	case d >= time.Minute:
		unit, name = time.Minute, "m"
	}
	return strconv.Itoa(int(d/unit)) + name, unit
}

// elapsedText formats the time from start to end, and is empty if that is not known.
func elapsedText(start, end time.Time) string {
	if start.IsZero() || end.Before(start) {
		return ""
	}
	d := end.Sub(start).Round(100 * time.Millisecond)
	if d < 10*time.Second {
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	text, _ := coarseDuration(d)
	return text
}

// toolName splits mcp__server__tool into its parts.
func toolName(id string) (tool, server string) {
	if rest, ok := strings.CutPrefix(id, "mcp__"); ok {
		if server, tool, ok := strings.Cut(rest, "__"); ok && tool != "" {
			return tool, server
		}
	}
	return id, ""
}

// modeName spells a permission mode such as acceptEdits in words. The default mode needs no mention.
func modeName(mode string) string {
	if mode == "default" {
		return ""
	}
	var words strings.Builder
	for i, r := range mode {
		if i > 0 && unicode.IsUpper(r) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return words.String()
}

func effortName(effort string) string {
	switch effort {
	case "":
		return ""
	case "off":
		return "thinking off"
	}
	return effort + " effort"
}
