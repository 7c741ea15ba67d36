package model

import (
	"fmt"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

const (
	// pollInterval is how often the scene is read again: it changes without any event.
	pollInterval = time.Second
	// outputInterval bounds how often a flood of output redraws the screen.
	outputInterval = 40 * time.Millisecond
	// stepGrace keeps a stop on the screen after a resume, so that a step does not flicker.
	stepGrace = 200 * time.Millisecond
)

// Start follows the client's events and makes the first call, which connects.
func (m *Model) Start() {
	m.unreadBefore = time.Now()
	go m.follow(m.client.Subscribe(m.ctx))
	m.readStatus()
	m.after(pollInterval, m.poll)
}

func (m *Model) poll() {
	if m.Failure != nil && m.Awaited != nil {
		m.lookForTabs()
	} else if m.Scene.isRested() {
		m.refresh()
	}
	if m.ctx.Err() == nil {
		m.after(pollInterval, m.poll)
	}
}

// refresh asks nothing without a connection, because any operation would make a new one.
func (m *Model) refresh() {
	if m.Status != nil {
		m.readStatus()
	}
}

// follow runs on a goroutine of its own.
func (m *Model) follow(events <-chan ops.Event) {
	var (
		batch []ops.Event
		due   <-chan time.Time
	)
	for {
		select {
		case event, open := <-events:
			if !open {
				if m.ctx.Err() == nil {
					m.post(func() { m.disconnected(fault.New(fault.NoBrowser, "the attach has ended")) })
				}
				return
			}
			batch = append(batch, event)
			// A resume shows only after stepGrace, so it need not cost a step a redraw.
			if event.Type == "resumed" || event.Type == "log" || event.Type == "trace" || event.Type == "console" {
				if due == nil {
					due = time.After(outputInterval)
				}
				continue
			}
		case <-due:
		case <-m.ctx.Done():
			return
		}
		ready, applied := batch, make(chan struct{})
		batch, due = nil, nil
		m.post(func() {
			for _, event := range ready {
				m.apply(event)
			}
			close(applied)
		})
		// While an editor has the terminal, the backlog stays with the client, which bounds it.
		select {
		case <-applied:
		case <-m.ctx.Done():
			return
		}
	}
}

func (m *Model) apply(event ops.Event) {
	switch event.Type {
	case "paused":
		m.setPause(event.Paused)
		m.unlessRunStateChanges(stepGrace, m.refresh)
	case "resumed":
		m.unlessRunStateChanges(stepGrace, func() {
			m.setPause(nil)
			m.reach.isStale, m.reach.due = true, time.Time{}
		})
	case "breakpoints":
		m.breakpointsChanged = true
		m.readBreakpoints()
	case "log", "trace":
		m.Log.Add(Output, fmt.Sprintf("#%d %s", event.Breakpoint, event.Text))
	case "console":
		m.Log.Add(toneOfLevel(event.Level), event.Text)
	case "notice":
		m.Log.Add(Notice, event.Text)
	case "connected":
		m.forget()
		m.Failure = nil
		m.readStatus()
	case "closed":
		m.disconnected(fault.New(fault.NoTab, "%s", event.Text))
	}
}

// unlessRunStateChanges counts a change of the run state, and calls then if no other follows within delay.
func (m *Model) unlessRunStateChanges(delay time.Duration, then func()) {
	m.runEvents++
	seen := m.runEvents
	m.after(delay, func() {
		if m.runEvents == seen {
			then()
		}
	})
}

func (m *Model) readStatus() {
	m.statusRead.run(func(done func()) {
		seen, connection := m.runEvents, m.connection
		request(m.link, "info", nil, func(status copse.Status, err error) {
			defer done()
			switch {
			case m.Failure != nil:
			case m.connection != connection:
				m.readStatus()
			case err != nil && m.Status == nil:
				m.disconnected(fault.From(err))
			case err != nil:
				m.Status.Problem = err.Error()
			default:
				m.setStatus(status, m.runEvents == seen)
			}
		})
	})
}

func (m *Model) setStatus(status copse.Status, isRunStateCurrent bool) {
	m.Status, m.Awaited, m.wasLaunched = &status, nil, false
	m.switchDebuggerOn()
	m.recall()
	m.readEarlierLog()
	if m.Pause == nil {
		m.showWatches()
	}
	// A pause from before the subscription has no event. One that is already shown may be about to be left by a step.
	if isRunStateCurrent && status.Paused != nil {
		m.setPause(status.Paused)
	}
	if status.Scene != nil {
		m.Scene.Refresh()
	} else if status.Problem == "" {
		m.Scene.clear()
	}
	m.readBreakpoints() // hits are counted without an event
}

func (m *Model) setPause(pause *debugger.Pause) {
	before := m.Pause
	if pause == before || pause != nil && before != nil && pause.Seq == before.Seq {
		return
	}
	m.Pause = pause
	m.Stack.show(pause)
	m.Locals.nextStop(isSameCall(before, pause))
	m.Watches.nextStop(before != nil && pause != nil)
	m.showFrame()
	if pause != nil {
		m.CancelPick()
		if pause.Reason != "step" {
			m.Log.Add(Notice, ops.PauseText(pause))
		}
		for _, note := range ops.PauseNotes(pause) {
			m.Log.Add(Warning, note)
		}
	}
	if (before == nil) != (pause == nil) {
		m.RunStateChanged()
	}
}

// isSameCall reports whether two stops are, as far as can be told, in one call of a function.
func isSameCall(a, b *debugger.Pause) bool {
	return a != nil && b != nil && len(a.Frames) > 0 && len(a.Frames) == len(b.Frames) && a.Frames[a.Focus].Fn == b.Frames[b.Focus].Fn
}
