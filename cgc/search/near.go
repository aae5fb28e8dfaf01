package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	nearTimeout   = 2 * time.Second
	maxNearLength = 100
)

// Near returns up to limit defined names that are spelled nearly like name, the nearest first.
// It reads the workspace again, so ask only when a name has no definition.
func (r *Result) Near(name string, limit int) []string {
	if len(name) > maxNearLength {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), nearTimeout)
	defer cancel()
	allowed := min(2, (len(name)+1)/4)
	var mu sync.Mutex
	distances, defined := map[string]int{}, set{}
	_ = r.eachText(ctx, func(n int, text []byte) error {
		src := string(text)
		near := nearWords(src, name, allowed)
		if len(near) == 0 {
			return nil
		}
		f := parse(r.paths[n], src)
		mu.Lock()
		defer mu.Unlock()
		maps.Copy(distances, near)
		for candidate := range near {
			if slices.ContainsFunc(f.decls[candidate], (*decl).isDefinition) {
				defined[candidate] = true
			}
		}
		return nil
	})
	names := slices.SortedFunc(maps.Keys(defined), func(a, b string) int { return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b)) })
	return names[:min(limit, len(names))]
}

func nearWords(text, name string, allowed int) map[string]int {
	near, seen, folded := map[string]int{}, set{name: true}, fold(name)
	for _, candidate := range wordsOf(text) {
		if len(candidate) < len(folded)-allowed || len(candidate) > len(name)+allowed+2 || seen[candidate] {
			continue
		}
		seen[candidate] = true
		if n := distance(folded, fold(candidate), allowed); n <= allowed {
			near[strings.Clone(candidate)] = n
		}
	}
	return near
}

// fold makes getUser and get_user the same.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// distance counts the letters to add, drop, change or swap. It gives up beyond limit.
func distance(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a) + len(b)
	case limit == 0:
		return 1
	}
	best := min(distance(a[1:], b, limit-1), distance(a, b[1:], limit-1), distance(a[1:], b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		best = min(best, distance(a[2:], b[2:], limit-1))
	}
	return best + 1
}
