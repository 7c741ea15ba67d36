package copse

import (
	"context"

	"github.com/copse-debug/copse-debug/debugger"

	"github.com/copse-debug/copse-debug/fault"
)

// What becomes of work that the game's stop has overtaken.
type afterPause bool

const (
	// abandon is for work that only waits, or has yet to touch the game.
	abandon afterPause = false
	// finish is for what has been sent to the game, so that a click which has begun is also ended.
	finish afterPause = true
)

var errOvertaken = fault.New(fault.Paused, "the game stopped first")

// untilPause returns when run does, or as soon as the game stops.
func untilPause[T any](ctx context.Context, s *Session, then afterPause, run func(context.Context) (T, error)) (result T, pause *debugger.Pause, err error) {
	type ended struct {
		result T
		err    error
	}
	if ctx.Err() != nil {
		return result, nil, context.Cause(ctx)
	}
	running, cancel := context.WithCancelCause(s.Tab.Life())
	unlink := context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
	defer unlink()
	waiting, finished := context.WithCancel(s.Tab.Life())
	done := make(chan ended, 1)
	after := 0
	if current := s.Debugger.Current(); current != nil {
		after = current.Seq
	}
	go func() {
		defer cancel(nil)
		defer finished()
		result, err := run(running)
		done <- ended{result, err}
	}()
	pause, _ = s.Debugger.NextPause(waiting, after)
	if pause != nil && then == finish {
		return result, pause, nil
	}
	if pause != nil {
		cancel(errOvertaken)
		<-done
		return result, pause, nil
	}
	end := <-done
	// A wait gives up as soon as the game stops, which may be before we have heard of that.
	if current := s.Debugger.Current(); end.err != nil && current != nil && current.Seq > after {
		return result, current, nil
	}
	return end.result, nil, end.err
}
