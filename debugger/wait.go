package debugger

import (
	"context"

	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// A lock is a mutex that a waiter can give up on, since a busy page holds up whoever has it.
type lock chan struct{}

func newLock() lock { return make(lock, 1) }

func (l lock) acquire(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (l lock) release() { <-l }

// await returns once done reports true, which it asks after every change, or when ctx or life ends.
func await(ctx, life context.Context, change *notify.Change, done func() bool) error {
	for {
		changed := change.Next()
		if done() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-life.Done():
			return context.Cause(life)
		}
	}
}
