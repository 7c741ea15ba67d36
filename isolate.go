package copse

import (
	"context"

	"github.com/copse-debug/copse-debug/fault"
)

// Isolated opens the same game afresh in the same browser, with cookies and storage of its own.
// Closing the new session leaves the browser running; closing the first one ends both.
//
// s must have been launched on a URL, a folder or the demo. With Options.Deferred it loads no game itself.
func (s *Session) Isolated(ctx context.Context) (*Session, error) {
	return s.IsolatedWithSeed(ctx, s.Seed())
}

// IsolatedWithSeed is Isolated with another seed, or with none.
func (s *Session) IsolatedWithSeed(ctx context.Context, seed *int) (*Session, error) {
	if !s.Launched() {
		return nil, fault.New(fault.Usage, "a tab of your own cannot be opened afresh; connect with the game's URL")
	}
	reseeded := *s.connection
	reseeded.options.Seed = seed
	if err := reseeded.options.check(); err != nil {
		return nil, err
	}
	fresh, err := reseeded.open(ctx, true, false)
	if err != nil {
		return nil, err
	}
	fresh.shared.Store(true)
	return fresh, nil
}
