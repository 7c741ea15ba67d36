package debugger

import (
	"context"

	"github.com/copse-debug/copse-debug/internal/base/notify"
)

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
