package copse

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/clock"
)

// Timing is the part of a result that says where a seeded game is in its time. It is empty without a seed.
type Timing struct {
	*bridge.Time
	// Uncontrolled names what has taken part although it is outside the seed. With any, another run may go otherwise.
	Uncontrolled []string `json:"uncontrolled,omitempty"`
}

// seed takes over the time of a tab that has yet to load its game.
func (s *Session) seed(ctx context.Context, options Options) (err error) {
	s.Game.Clock, err = clock.Install(ctx, s.Tab, clock.Options{Seed: *options.Seed, FPS: cmp.Or(options.FPS, clock.DefaultFPS), IsWatched: options.Headed})
	if options.Profile != "" {
		s.Game.Clock.Report("what the profile has stored")
	}
	if options.Headed {
		s.KeepPace()
	}
	return err
}

// Seed is nil unless the game was launched with one.
func (s *Session) Seed() *int {
	if s.Game.Clock == nil {
		return nil
	}
	return &s.Game.Clock.Seed
}

// Timing works while the game is stopped.
func (s *Session) Timing(ctx context.Context) Timing {
	if s.Game.Clock == nil {
		return Timing{}
	}
	return Timing{s.Game.Time(ctx), s.Game.Clock.Uncontrolled()}
}

// Advance runs the game for a span, also through a hold, and reports what changed. A seeded game goes at full speed.
func (s *Session) Advance(ctx context.Context, span bridge.Span) (Outcome, error) {
	if span.Frames < 0 || span.Time < 0 {
		return Outcome{}, fault.New(fault.Usage, "the game cannot advance by less than nothing")
	}
	if err := s.Debugger.RequireRunning("advance"); err != nil {
		return Outcome{}, err
	}
	outcome, err := s.observe(ctx, func(ctx context.Context) (bridge.Effect, error) { return s.Game.Advance(ctx, span) })
	if fault.Is(err, fault.Timeout) {
		err = fault.New(fault.Timeout, "the game has not come that far in the time allowed; allow more with --timeout")
	}
	return outcome, err
}

// Sleep lets time pass: game time if the game is seeded, and then a stop ends it.
func (s *Session) Sleep(ctx context.Context, d time.Duration) error {
	if s.Game.Clock == nil {
		return s.Game.Sleep(ctx, d)
	}
	running, release := s.Game.UntilStop(ctx)
	defer release()
	err := s.Game.Sleep(running, d)
	if running.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// pacer runs a seeded game in real time, for as long as anybody wants that and nobody has taken it over.
type pacer struct {
	mu               sync.Mutex
	watchers, takers int
	stop             func()
}

// KeepPace has a seeded game move by itself, in real time, until end is called. A game with no seed does so anyway.
func (s *Session) KeepPace() (end func()) { return s.changePace(&s.pacer.watchers) }

// TakeOver has a game that keeps pace move only as operations need it to, until end is called. They then repeat to the frame.
func (s *Session) TakeOver() (end func()) { return s.changePace(&s.pacer.takers) }

func (s *Session) changePace(count *int) (undo func()) {
	if s.Game.Clock == nil {
		return func() {}
	}
	change := func(by int) {
		p := &s.pacer
		p.mu.Lock()
		defer p.mu.Unlock()
		*count += by
		s.Game.Clock.SetPaced(p.watchers > 0)
		switch moves := p.watchers > 0 && p.takers == 0; {
		case moves && p.stop == nil:
			p.stop = s.Game.RunMeanwhile(s.Tab.Life(), false)
		case !moves && p.stop != nil:
			p.stop()
			p.stop = nil
		}
	}
	change(1)
	return sync.OnceFunc(func() { change(-1) })
}

// Hold stops the game's frames, now or once a method has been called. Its JavaScript still runs, and Advance still moves it.
func (s *Session) Hold(ctx context.Context, options bridge.HoldOptions) (bridge.HoldStatus, error) {
	return s.Game.Hold(ctx, options)
}

// Release ends a hold, or disarms it.
func (s *Session) Release(ctx context.Context) (bridge.Released, error) { return s.Game.Release(ctx) }

// HoldStatus says how the hold stands.
func (s *Session) HoldStatus(ctx context.Context) (bridge.HoldStatus, error) {
	return s.Game.HoldStatus(ctx)
}
