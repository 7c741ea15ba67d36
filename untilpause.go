package copse

import (
	"context"
	"slices"
	"sync"

	"github.com/copse-debug/copse-debug/bridge"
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
	after, mark := 0, s.Tab.Console.Mark()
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
		s.overtaken.follow(func() {
			end := <-done
			effect, _ := any(end.result).(bridge.Effect)
			s.logLateThrow(mark, effect, end.err)
		})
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

// overtakenActions are those whose callers were given a stop, and that go on when the game does.
type overtakenActions struct {
	mu sync.Mutex
	// running has a context for each, which ends with it.
	running []context.Context
}

func (o *overtakenActions) follow(await func()) {
	life, end := context.WithCancel(context.Background())
	o.mu.Lock()
	defer o.mu.Unlock()
	o.running = append(o.running, life)
	go func() {
		await()
		o.forget(life)
		end()
	}()
}

func (o *overtakenActions) forget(life context.Context) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.running = slices.DeleteFunc(o.running, func(other context.Context) bool { return other == life })
}

func (o *overtakenActions) list() []context.Context {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.running)
}

// logLateThrow puts in the log what an overtaken action caught, since no caller is left to be told.
func (s *Session) logLateThrow(mark int, effect bridge.Effect, err error) {
	if fault.Is(err, fault.Threw) {
		effect.Thrown = append(effect.Thrown, err.Error())
	}
	if len(effect.Thrown) == 0 {
		return
	}
	entries, _ := s.Tab.Console.Since(mark)
	if effect.Fired != nil && slices.ContainsFunc(entries, isUncaught) {
		return // the page has reported its handler's throw
	}
	entry := caughtEntry(effect.Thrown[0], effect.Stack, s.Game.Session())
	s.Tab.Console.Add(entry)
	s.Tab.Console.Listeners.Emit(entry)
}

// AwaitActions waits until the actions that returned a stop have ended, or the game is stopped. What they threw is then in Logs.
// One that outlasts ctx is not waited for again.
func (s *Session) AwaitActions(ctx context.Context) error {
	for _, action := range s.overtaken.list() {
		waiting, cancel := context.WithCancel(ctx)
		unlink := context.AfterFunc(action, cancel)
		pause, _ := s.Debugger.NextPause(waiting, 0) // without one, the action or ctx has ended
		unlink()
		cancel()
		if pause != nil {
			return nil
		}
		if ctx.Err() != nil {
			s.overtaken.forget(action)
			return fault.New(fault.From(context.Cause(ctx)).Reason, "the action that the game stopped in has not ended since it resumed")
		}
	}
	return s.Game.AwaitStill(ctx)
}
