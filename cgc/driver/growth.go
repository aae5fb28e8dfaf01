package driver

import "sync"

const (
	// maxGrowth is in bytes, and a little above where Kuzu levels off on Django.
	maxGrowth = 96 << 20
	// minRuns keeps a new server from being replaced at once. Kuzu takes tens of MiB in the first few edits of any server.
	minRuns = 20
)

// growth follows a server's memory from one refresh to the next.
type growth struct {
	mu          sync.Mutex
	roots       map[string]bool
	base, bytes int64
	runs        int
}

// note records the memory after a refresh. The first of a workspace loads its parses, which is no growth.
func (g *growth) note(root string, bytes int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.roots == nil {
		g.roots = map[string]bool{}
	}
	if !g.roots[root] {
		g.roots[root] = true
		g.base += bytes - g.bytes
	}
	g.bytes = bytes
	g.runs++
}

// Bloated reports that the server has grown enough to be worth replacing.
// The driver bounds Kuzu by reopening it, but not Ladybug, and not while a slow query runs.
func (s *Server) Bloated() bool {
	g := &s.growth
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.runs >= minRuns && g.bytes-g.base > maxGrowth
}
