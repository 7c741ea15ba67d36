package notify

import "context"

// A Lock is a mutex that a waiter can give up on, since a busy page holds up whoever has it.
type Lock chan struct{}

// NewLock returns one that is free.
func NewLock() Lock { return make(Lock, 1) }

// Acquire fails with the cause of ctx's end.
func (l Lock) Acquire(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Release frees it.
func (l Lock) Release() { <-l }
