package changes

import "context"

// stay is the part of a turn that was spent in one workspace.
type stay struct {
	From timedSnapshot `json:"from"`
	To   timedSnapshot `json:"to"`
	Head string        `json:"head,omitempty"`
}

// followMove starts an open turn again in the workspace that its agent has moved to. If the turn has made a call by
// then, checkStart finds that start late.
func (r *recorder) followMove(ctx context.Context, t *turn) {
	earlier := t.Left
	if now := r.snapshot(ctx, t.From.Root); t.From.ID != "" && now.ID != "" && now.ID != t.From.ID {
		t.Left = &stay{t.From, now, t.Head}
	}
	if earlier != nil && earlier.From.Root == r.sum.Cwd { // It has come back, and goes on from its first start here.
		t.From, t.Head, t.Late = earlier.From, earlier.Head, true
		return
	}
	t.Late, t.Earlier = false, timedSnapshot{}
	r.start(ctx, t)
}

// keepWorkLeftBehind has an ended turn show the workspace that it left, if it has nothing to show for the last one.
func (t *turn) keepWorkLeftBehind() {
	if t.Left != nil && t.Left.From.Root != t.From.Root && (t.From.ID == "" || t.From.ID == t.To.ID) {
		t.From, t.To, t.Head, t.Late = t.Left.From, t.Left.To, t.Left.Head, true
	}
	t.Left = nil
}
