package keeper

import (
	"context"
	"time"
)

// change runs under the keeper's mutex.
func (k *keeper) change(do func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	do()
}

// locked reads under the keeper's mutex.
func locked[T any](k *keeper, read func() T) (value T) {
	k.change(func() { value = read() })
	return value
}

// mutex is a lock that a context can give up on.
type mutex chan struct{}

func (m mutex) lock(ctx context.Context) error {
	select {
	case m <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m mutex) unlock() { <-m }

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}
