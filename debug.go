package copse

import (
	"cmp"
	"context"
	"time"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
)

// Broke is a new breakpoint, with the stop that pressing a button led to.
type Broke struct {
	Breakpoint debugger.Breakpoint `json:"breakpoint"`
	// Press is the outcome of a press that did not stop the game.
	Press *Outcome `json:"press,omitzero"`
	Stop
}

// Break sets a breakpoint. If press is not empty, it presses that button once
// the breakpoint is bound and the button exists, and returns the stop.
func (s *Session) Break(ctx context.Context, spec debugger.Spec, press string) (broke Broke, err error) {
	if press != "" {
		_, err = bridge.ParseNode(press)
		if err := cmp.Or(err, s.Debugger.RequireRunning("--press")); err != nil {
			return broke, err
		}
	}
	broke.Breakpoint, err = s.Debugger.Set(ctx, spec)
	if err != nil {
		return broke, err
	}
	id := broke.Breakpoint.ID
	pause, err := s.awaitBound(ctx, id, press != "")
	if err == nil && pause == nil && press != "" {
		s.Game.ExpectBoot()
		var pressed Outcome
		pressed, err = s.Press(ctx, press, PressOptions{})
		pause = pressed.Paused
		if pause == nil {
			broke.Press = &pressed
		}
	} else if err == nil && press != "" {
		s.notice("the game stopped first, so " + press + " was not pressed")
	}
	if err != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
		defer cancel()
		_, _ = s.Debugger.Clear(cleanup, id) // the first error is the one to report
		return Broke{}, err
	}
	if now, ok := s.Debugger.Get(id); ok {
		broke.Breakpoint = now
	}
	broke.Stop = StopAt(pause)
	return broke, nil
}

// awaitBound opens a deferred page and waits for a breakpoint as awaitBinding does, unless the game stops first.
// A debugger statement does not get in the way of a press.
func (s *Session) awaitBound(ctx context.Context, id int, willPress bool) (*debugger.Pause, error) {
	booting := s.unopened.Load() != nil
	for {
		_, pause, err := untilPause(ctx, s, abandon, func(ctx context.Context) (none struct{}, err error) {
			if err := s.Start(ctx); err != nil {
				return none, err
			}
			return none, s.awaitBinding(ctx, id, booting, willPress)
		})
		if pause == nil && willPress {
			pause = s.Debugger.Current()
		}
		if err != nil || pause == nil || pause.Reason != "debugger" || !willPress {
			return pause, err
		}
		if err := s.Debugger.Resume(ctx); err != nil {
			return nil, err
		}
	}
}

// wiringGrace is how long a node that has just appeared gets to add its members and listeners.
const wiringGrace = time.Second

// awaitBinding waits for a booting game to answer for a breakpoint and, if mustBind, for it to be bound.
func (s *Session) awaitBinding(ctx context.Context, id int, booting, mustBind bool) error {
	if !booting && !mustBind {
		return nil
	}
	if _, err := s.Game.Find(ctx); err != nil {
		return err
	}
	if err := s.Debugger.Refresh(ctx); err != nil {
		return err
	}
	told := ""
	for {
		b, err := s.awaitBreakpoint(ctx, id, func(b debugger.Breakpoint) bool {
			if b.Pending == nil || !debugger.CanWait(b.Pending) || !mustBind {
				return true
			}
			if text := b.PendingText(); text != told {
				told = text
				s.notice(text)
			}
			return false
		})
		if ctx.Err() != nil && err != nil && b.Pending != nil {
			return fault.OnTimeout(ctx, b.Pending)
		}
		if err != nil || b.Pending == nil || debugger.CanWait(b.Pending) {
			return err
		}
		grace, cancel := context.WithTimeout(ctx, wiringGrace)
		_, err = s.awaitBreakpoint(grace, id, func(now debugger.Breakpoint) bool { return now.Pending == nil || debugger.CanWait(now.Pending) })
		cancel()
		if err != nil {
			return b.Pending
		}
	}
}

// awaitBreakpoint waits until a breakpoint stands as wanted. A seeded game is looked at after each of its frames.
func (s *Session) awaitBreakpoint(ctx context.Context, id int, isWanted func(debugger.Breakpoint) bool) (debugger.Breakpoint, error) {
	for s.Game.Clock != nil && ctx.Err() == nil {
		if b, stands := s.Debugger.Get(id); !stands || isWanted(b) {
			break
		}
		if err := cmp.Or(s.Game.SleepToFrame(ctx, 0), s.Debugger.Refresh(ctx)); err != nil && ctx.Err() == nil {
			return debugger.Breakpoint{}, err
		}
	}
	return s.Debugger.AwaitBinding(ctx, id, isWanted)
}

// WaitPause returns the present pause, or waits for one. Only a pause whose Seq is above after counts.
func (s *Session) WaitPause(ctx context.Context, after int) (*debugger.Pause, error) {
	ctx, release := s.Tab.UntilCrash(ctx)
	defer release()
	stopWatching := s.Debugger.WatchStatements()
	defer stopWatching()
	if err := s.Debugger.Engage(ctx); err != nil {
		return nil, err
	}
	pause, err := s.Debugger.AwaitPause(ctx, after)
	if !fault.Is(err, fault.Timeout) {
		return pause, err
	}
	for _, b := range s.Debugger.List() {
		if b.Pending != nil {
			return nil, fault.New(fault.Timeout, "the game did not stop in time; breakpoint %d is pending: %s", b.ID, b.Pending.Message).Suggest(b.Pending.Suggestions...)
		}
	}
	return nil, fault.New(fault.Timeout, "the game did not stop in time; make it reach the breakpoint (with press, say), or allow more with --timeout")
}
