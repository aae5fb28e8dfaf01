package session

import (
	"fmt"
	"strings"
)

// Line counts the sessions that need the person, for a status bar. It is empty if none does.
func Line(sessions []Summary) string {
	counts := map[Attention]int{}
	for _, s := range sessions {
		counts[s.Attention]++
	}
	var parts []string
	for _, attention := range byUrgency {
		if n := counts[attention]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", attention))
		}
	}
	return strings.Join(parts, " ")
}
