package feed

import (
	"context"
	"time"
)

// runThrottled calls read once, and again after each request. It rests between calls,
// longer after a slow one, so that a busy tree cannot keep a core busy.
func runThrottled(ctx context.Context, requests <-chan struct{}, read func()) {
	runPaced(ctx, requests, 10, read)
}

// runPaced is runThrottled with a rest of so many times the work.
func runPaced(ctx context.Context, requests <-chan struct{}, restPerWork int, read func()) {
	const shortestRest = 200 * time.Millisecond
	for {
		began := time.Now()
		read()
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(shortestRest, time.Duration(restPerWork)*time.Since(began))):
		}
		select {
		case <-ctx.Done():
			return
		case <-requests:
		}
	}
}

// soonest is the shorter of two waits, where 0 is none.
func soonest(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// sendLatest replaces whatever is still unread in a channel that has one slot and one sender.
func sendLatest[T any](c chan T, value T) {
	select {
	case <-c:
	default:
	}
	c <- value
}

// scope cancels the background work for a session or a workspace when the next one takes its place.
type scope struct{ cancel context.CancelFunc }

func (s *scope) renew(ctx context.Context) context.Context {
	if s.cancel != nil {
		s.cancel()
	}
	ctx, s.cancel = context.WithCancel(ctx)
	return ctx
}
