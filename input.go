package copse

import (
	"context"
	"time"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
)

func (s *Session) input(ctx context.Context, operation string, send func(context.Context) (bridge.Effect, error)) (Outcome, error) {
	if err := s.Debugger.RequireRunning(operation); err != nil {
		return Outcome{}, err
	}
	return s.act(ctx, send)
}

// Key presses a key such as ArrowLeft, a or Control+z, and holds it for at least a frame.
func (s *Session) Key(ctx context.Context, chord string, hold time.Duration) (Outcome, error) {
	return s.input(ctx, "key", func(ctx context.Context) (bridge.Effect, error) { return s.Game.Key(ctx, chord, hold, nil) })
}

// Tap clicks a point, in CSS pixels from the top left of the canvas.
func (s *Session) Tap(ctx context.Context, x, y float64, pace ...bridge.Pace) (Outcome, error) {
	return s.input(ctx, "tap", func(ctx context.Context) (bridge.Effect, error) {
		return s.Game.Tap(ctx, cdpclient.Point{X: x, Y: y}, nil, pace...)
	})
}

// Drag swipes between two places, each a node or a point written X,Y.
func (s *Session) Drag(ctx context.Context, from, to string, pace ...bridge.Pace) (Outcome, error) {
	return s.input(ctx, "drag", func(ctx context.Context) (bridge.Effect, error) { return s.Game.Drag(ctx, from, to, nil, pace...) })
}

// WaitFor waits for a node or a value. It returns at once if the game stops first.
func (s *Session) WaitFor(ctx context.Context, sel string, wanted bridge.Wanted) (Outcome, error) {
	if err := s.Debugger.RequireRunning("wait_for"); err != nil {
		return Outcome{}, err
	}
	value, pause, err := untilPause(ctx, s, abandon, func(ctx context.Context) (bridge.Value, error) { return s.Game.WaitFor(ctx, sel, wanted) })
	return Outcome{Effect: bridge.Effect{Value: value}, Stop: StopAt(pause), Timing: s.Timing(ctx)}, err
}

// Watched is a timeline, or the stop that ended it.
type Watched struct {
	bridge.Timeline
	Stop
}

// Watch records how values change, until the game stops at the latest.
func (s *Session) Watch(ctx context.Context, options bridge.WatchOptions) (Watched, error) {
	if err := s.Debugger.RequireRunning("watch"); err != nil {
		return Watched{}, err
	}
	watching, cancel := s.Game.UntilStop(ctx)
	defer cancel()
	timeline, err := s.Game.Watch(watching, options)
	stop := StopAt(s.Debugger.Current())
	if stop.Paused != nil {
		timeline.StoppedBy = "pause"
	}
	return Watched{timeline, stop}, err
}
