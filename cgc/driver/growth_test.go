package driver

import "testing"

func TestOnlyGrowthFromEditsBloatsAServer(t *testing.T) {
	var s Server
	for _, step := range []struct {
		name, root string
		runs       int
		mib        int64
		want       bool
	}{
		{"first run", "a", 1, 300, false},
		{"too soon", "a", 1, 400, false},
		{"steady", "a", minRuns, 350, false},
		{"another workspace", "b", 1, 550, false},
		{"grown", "a", 1, 600, true},
	} {
		for range step.runs {
			s.growth.note(step.root, step.mib<<20)
		}
		if s.Bloated() != step.want {
			t.Errorf("%s: bloated = %v", step.name, !step.want)
		}
	}
}
