package copse

import (
	"context"
	"strings"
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
		if _, err = bridge.ParseNode(press); err == nil {
			err = s.RequireRunning("--press")
		}
		if err != nil {
			return broke, err
		}
	}
	if broke.Breakpoint, err = s.Debugger.Set(ctx, spec); err != nil {
		return broke, err
	}
	id := broke.Breakpoint.ID
	pressed, pause, err := untilPause(ctx, s, func(ctx context.Context) (*Outcome, error) {
		booting := s.unopened.Load() != nil
		if err := s.Start(ctx); err != nil {
			return nil, err
		}
		if err := s.awaitBinding(ctx, id, booting, press != ""); err != nil || press == "" || s.IsStopped() {
			return nil, err
		}
		s.Game.ExpectBoot()
		outcome, err := s.Press(ctx, press, PressOptions{})
		return &outcome, err
	})
	if pressed != nil && pressed.Paused != nil {
		pause, pressed = pressed.Paused, nil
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
	broke.Press, broke.Stop = pressed, StopAt(pause)
	return broke, nil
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
		b, err := s.Debugger.AwaitBinding(ctx, id, func(b debugger.Breakpoint) bool {
			if b.Pending == nil || !debugger.CanWait(b.Pending) || !mustBind {
				return true
			}
			if text := PendingText(b); text != told {
				told = text
				s.notice(text)
			}
			return false
		})
		if err != nil && b.Pending != nil {
			return fault.OnTimeout(ctx, b.Pending)
		}
		if err != nil || b.Pending == nil || debugger.CanWait(b.Pending) {
			return err
		}
		grace, cancel := context.WithTimeout(ctx, wiringGrace)
		_, err = s.Debugger.AwaitBinding(grace, id, func(now debugger.Breakpoint) bool { return now.Pending == nil || debugger.CanWait(now.Pending) })
		if cancel(); err != nil {
			return b.Pending
		}
	}
}

// PendingText says why a breakpoint is pending, with the nearest names.
func PendingText(b debugger.Breakpoint) string {
	text := "pending: " + b.Pending.Message
	if len(b.Pending.Suggestions) > 0 {
		text += " (nearest: " + strings.Join(b.Pending.Suggestions, ", ") + ")"
	}
	return text
}

// WaitPause returns the present pause, or waits for one. Only a pause whose Seq is above after counts.
func (s *Session) WaitPause(ctx context.Context, after int) (*debugger.Pause, error) {
	ctx, release := s.Tab.UntilCrash(ctx)
	defer release()
	if err := s.Debugger.Engage(ctx); err != nil {
		return nil, err
	}
	pause, err := s.Debugger.NextPause(ctx, after)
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
