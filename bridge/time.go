package bridge

import (
	"context"
	"time"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/internal/clock"
)

// Time is where a seeded game is in its time.
type Time = clock.Time

// timed is the document whose time is the game's, or nil while the tab has none.
func (g *Game) timed() *cdpclient.Context {
	if current := g.located(); current != nil {
		return current.Context
	}
	return g.Tab.Top()
}

// Time is nil unless the game is seeded. It works while the game is stopped.
func (g *Game) Time(ctx context.Context) *Time {
	document := g.timed()
	if g.Clock == nil || document == nil {
		return nil
	}
	at, _ := g.Clock.Read(ctx, document) // a document that is going has no time
	return at
}

// run runs a seeded game's frames, through any stops. It returns early, and with no error, if the document goes.
func (g *Game) run(ctx context.Context, demand clock.Demand) (err error) {
	var at *Time
	if document := g.timed(); document != nil {
		at, err = g.Clock.Run(ctx, document, demand)
	}
	switch {
	case err != nil && !fault.Is(err, fault.Interrupted):
		return err
	case at == nil && demand.Frames > 0:
		return notify.Sleep(ctx, pollInterval) // the page that has the clock is yet to come
	}
	return nil
}

// runUntilStop is run for a caller that has nothing to wait for once the game has stopped.
func (g *Game) runUntilStop(ctx context.Context, frames int) error {
	running, release := g.UntilStop(ctx)
	defer release()
	err := g.run(running, clock.Demand{Frames: frames})
	if running.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// AwaitStill waits for a seeded game's load, and for the end of a frame that a breakpoint has held up.
func (g *Game) AwaitStill(ctx context.Context) error {
	if g.Clock == nil {
		return nil
	}
	return g.runUntilStop(ctx, 0)
}

// Sleep lets time pass: game time if the game is seeded.
func (g *Game) Sleep(ctx context.Context, d time.Duration) error {
	if g.Clock == nil {
		return notify.Sleep(ctx, d)
	}
	return g.run(ctx, clock.Demand{Frames: g.Clock.FramesIn(d)})
}

// SleepToFrame lets at least that much time pass, and returns when the game has just run a frame.
func (g *Game) SleepToFrame(ctx context.Context, d time.Duration) error {
	if g.Clock != nil {
		return g.Sleep(ctx, max(d, time.Millisecond))
	}
	if err := notify.Sleep(ctx, d); err != nil {
		return err
	}
	return g.NextFrame(ctx)
}

// stopwatch returns how much time has passed since it was called: game time if the game is seeded.
func (g *Game) stopwatch(ctx context.Context) func() time.Duration {
	if g.Clock == nil {
		start := time.Now()
		return func() time.Duration { return time.Since(start) }
	}
	var passed float64
	last := g.Time(ctx)
	return func() time.Duration {
		if now := g.Time(ctx); now != nil {
			if last != nil && now.GameTime >= last.GameTime { // a new document starts again
				passed += now.GameTime - last.GameTime
			}
			last = now
		}
		return time.Duration(passed * float64(time.Millisecond)).Round(10 * time.Microsecond)
	}
}

// framesPerRun is how often Run looks whether the game has come, or moved to another document.
const framesPerRun = 16

// Run keeps a seeded game going until ctx ends, through stops and reloads. With any other it returns at once.
func (g *Game) Run(ctx context.Context) {
	for g.Clock != nil && ctx.Err() == nil && g.Tab.Life().Err() == nil {
		if g.located() == nil && len(g.Tab.Contexts()) > 1 {
			_, _, _, _ = g.Locate(ctx) // until it is found, its frame follows the top one
		}
		var at *Time
		if document := g.timed(); document != nil {
			at, _ = g.Clock.Run(ctx, document, clock.Demand{Frames: framesPerRun}) // the next document is tried soon
		}
		if at == nil {
			_ = notify.Sleep(ctx, pollInterval)
		}
	}
}

// RunMeanwhile keeps a seeded game going, through stops too, until the function that it returns is called.
// With whenIdle it begins only once the page has had nothing to do for a moment.
func (g *Game) RunMeanwhile(ctx context.Context, whenIdle bool) (end func()) {
	if g.Clock == nil {
		return func() {}
	}
	running, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if document := g.timed(); whenIdle && document != nil {
			_ = g.Clock.AwaitIdle(running, document) // a new document is as good
		}
		g.Run(running)
	}()
	return func() {
		cancel()
		<-ended
	}
}

// Span is a number of frames or, if that is 0, a time.
type Span struct {
	Frames int
	Time   time.Duration
}

type advanceArgs struct {
	Frames int   `json:"frames,omitzero"`
	Ms     int64 `json:"ms,omitzero"`
}

var (
	pageAdvance       = pagecall.Declare[advanceArgs, Effect]("advance")
	pageStopAdvancing = pagecall.Declare[pagecall.None, pagecall.None]("stopAdvancing")
)

// awaitGame calls a method that lets the game run on, and has it stop doing so when ctx ends.
func awaitGame[In any](ctx context.Context, agent *Agent, method pagecall.Method[In, Effect], args In) (Effect, error) {
	effect, err := method.Await(ctx, agent, args)
	if ctx.Err() != nil {
		pageStopAdvancing.Tell(agent)
	}
	return effect, err
}

// Advance runs the game for a span, also through a hold. A seeded game goes at full speed, and need not have a scene yet.
func (g *Game) Advance(ctx context.Context, span Span) (effect Effect, err error) {
	args := advanceArgs{span.Frames, span.Time.Milliseconds()}
	if g.Clock != nil {
		args = advanceArgs{Frames: span.Frames + g.Clock.FramesIn(span.Time)}
		if _, state, _, err := g.Locate(ctx); err != nil || state.Scene == nil {
			return effect, g.run(ctx, clock.Demand{Frames: args.Frames, IsUrgent: true})
		}
	}
	err = g.onScene(ctx, func(agent *Agent) error {
		effect, err = awaitGame(ctx, agent, pageAdvance, args)
		return err
	})
	return effect, err
}
