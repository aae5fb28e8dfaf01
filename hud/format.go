package hud

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const day = 24 * time.Hour

// tokens writes a count in at most four characters.
func tokens(n int) string {
	value := float64(n)
	for _, unit := range []string{"", "k", "M", "B"} {
		switch {
		case value < 9.95:
			return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + unit
		case value < 999.5:
			return fmt.Sprintf("%.0f%s", value, unit)
		}
		value /= 1000
	}
	return fmt.Sprintf("%.0fT", value)
}

func dollars(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return fmt.Sprintf("$%.3f", max(usd, 0.001))
	}
	return fmt.Sprintf("$%.2f", usd)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// coarse writes a duration in its largest unit, which it also returns.
func coarse(d time.Duration) (string, time.Duration) {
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

// took writes how long something lasted, and nothing if that is not known.
func took(start, end time.Time) string {
	if start.IsZero() || end.Before(start) {
		return ""
	}
	d := end.Sub(start)
	if d < 10*time.Second {
		return fmt.Sprintf("%.1fs", d.Truncate(100*time.Millisecond).Seconds())
	}
	text, _ := coarse(d)
	return text
}

// toolName shortens mcp__server__tool to its parts.
func toolName(id string) (tool, server string) {
	if rest, ok := strings.CutPrefix(id, "mcp__"); ok {
		if server, tool, ok := strings.Cut(rest, "__"); ok && tool != "" {
			return tool, server
		}
	}
	return id, ""
}

// modelName turns a model's id into its name: no provider, region, date or
// revision, and dots in the version.
func modelName(id string) string {
	name := id[strings.LastIndexByte(id, '/')+1:]
	name, _, _ = strings.Cut(name, "[")
	name, _, _ = strings.Cut(name, "@")
	for {
		scope, rest, ok := strings.Cut(name, ".")
		if !ok || strings.ContainsAny(scope, digits) || strings.IndexAny(rest, digits) == 0 {
			break
		}
		name = rest
	}
	var words []string
	for word := range strings.SplitSeq(name, "-") {
		last := len(words) - 1
		if last >= 0 && endsName(word) {
			break
		}
		if last >= 0 && isVersion(word) && isVersion(words[last]) {
			words[last] += "." + word
		} else if word != "" {
			words = append(words, capital(word))
		}
	}
	if len(words) == 0 {
		return id
	}
	return strings.Join(words, " ")
}

const digits = "0123456789"

// endsName is true of a date, "latest" and a revision such as v1:0.
func endsName(word string) bool {
	return word == "latest" ||
		strings.HasPrefix(word, "20") && len(word) >= 4 && strings.Trim(word, digits) == "" ||
		strings.HasPrefix(word, "v") && strings.Trim(word[1:], digits) == ":"
}

func isVersion(word string) bool {
	return word != "" && len(word) <= 2 && strings.Trim(word, digits) == ""
}

// capital takes a word without a vowel for initials, and leaves a code like o3 alone.
func capital(word string) string {
	switch {
	case !isASCII(word), len(word) < 2, !unicode.IsLetter(rune(word[1])):
		return word
	case !strings.ContainsAny(word, "aeiouy"):
		return strings.ToUpper(word)
	default:
		return strings.ToUpper(word[:1]) + word[1:]
	}
}
