package usage

import (
	"slices"
	"strings"

	"agent-hud/history/index"
)

// shortestID is the least of an id that is shown.
const shortestID = 8

// labels gives sessions and projects short names that no other has.
type labels struct {
	ids []string // sorted
	// endings counts the projects whose path has each ending.
	endings map[string]int
}

func newLabels(sessions []*index.Session) labels {
	l, projects := labels{endings: map[string]int{}}, map[string]bool{}
	for _, s := range sessions {
		l.ids, projects[s.Project] = append(l.ids, s.ID), true
	}
	for project := range projects {
		for _, ending := range endings(project) {
			l.endings[ending]++
		}
	}
	slices.Sort(l.ids)
	l.ids = slices.Compact(l.ids)
	return l
}

// id is the start of an id, long enough for `report` to find it. Ids that begin with the time can share a long start.
func (l labels) id(id string) string {
	n := shortestID
	i, _ := slices.BinarySearch(l.ids, id)
	for _, other := range l.ids[max(i-1, 0):min(i+2, len(l.ids))] {
		for other != id && n < len(id) && strings.HasPrefix(other, id[:n]) {
			n++
		}
	}
	return id[:min(n, len(id))]
}

// project is a project's name, with as many of its parents as tell it from the others.
func (l labels) project(path string) string {
	for _, ending := range endings(path) {
		if l.endings[ending] <= 1 {
			return ending
		}
	}
	return path
}

// endings lists what follows each slash of a path, shortest first.
func endings(path string) (list []string) {
	for i := len(path) - 2; i >= 0; i-- {
		if path[i] == '/' {
			list = append(list, path[i+1:])
		}
	}
	return list
}
