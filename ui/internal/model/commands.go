package model

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

const (
	// turnLimit is how long a command holds up the next: it may be waiting for a stop that only the next brings about.
	turnLimit = 3 * time.Second
	// maxWaitingSteps keeps a key that is held down from stepping on long after its release.
	maxWaitingSteps = 8
	noTimeLimit     = "0s"
)

// commandQueue runs what the user asks for in order, so that a press never overtakes the breakpoint before it.
type commandQueue struct {
	*link
	waiting []command
	busy    bool
}

// A command runs off the UI goroutine, and returns what is to be done on it.
type command func() (then func())

func (q *commandQueue) add(c command) {
	q.waiting = append(q.waiting, c)
	if !q.busy {
		q.next()
	}
}

func (q *commandQueue) next() {
	q.busy = len(q.waiting) > 0
	if !q.busy {
		return
	}
	run, passed := q.waiting[0], false
	q.waiting = q.waiting[1:]
	passTurn := func() {
		if !passed {
			passed = true
			q.next()
		}
	}
	limit := q.after(turnLimit, passTurn)
	go func() {
		then := run()
		limit.Stop()
		q.post(func() {
			then()
			passTurn()
		})
	}()
}

// A reply is an operation's result, with the parts of it that the panes show.
type reply struct {
	copse.Broke
	op      string
	raw     json.RawMessage
	text    string
	failure *fault.Error
}

// invoke must not run on the UI goroutine.
func (l *link) invoke(name string, args ops.Args) reply {
	op, _ := ops.Find(name) // the client reports a wrong name
	return replyOf(op, l.recorded.Invoke(l.ctx, name, args.JSON()))
}

func replyOf(op *ops.Op, result json.RawMessage) reply {
	r := reply{raw: result, text: strings.TrimSuffix(ops.Text(op, result), "\n"), failure: ops.FailureOf(result)}
	if op != nil {
		r.op = op.Name
	}
	_ = jsonx.Unmarshal(result, &r.Broke) // most results have none of it
	return r
}

func (r reply) tone() Tone {
	if r.failure != nil {
		return Error
	}
	return Output
}

// report logs a reply, unless it is a stop, which the panes show.
func (m *Model) report(r reply) {
	if r.Paused == nil {
		m.Log.Add(r.tone(), r.text)
	}
	m.showEffects(r)
}

func (m *Model) showEffects(r reply) {
	if r.Breakpoint.Line > 0 && r.Paused == nil {
		m.Source.showPlace(r.Breakpoint.Place)
	}
	if r.op != "close" {
		m.reach.isStale, m.reach.due = true, time.Time{}
		m.refresh()
	}
}

// Step is debug_step with this kind. The stop that it leads to comes as an event.
func (m *Model) Step(kind string) {
	if len(m.commands.waiting) >= maxWaitingSteps {
		return
	}
	m.commands.add(func() func() {
		r := m.invoke("debug_step", ops.Args{"kind": kind, ops.TimeoutKey: noTimeLimit})
		return func() {
			if r.failure != nil {
				m.Log.Add(Error, r.text)
			} else if r.Paused == nil && kind != "resume" {
				m.Log.Add(Notice, "the step left the game's code, so the game runs on")
			}
		}
	})
}

// Interrupt stops the game. It goes ahead of the queue, whose first command may be what hangs.
func (m *Model) Interrupt() {
	background(m.link, func() (reply, error) { return m.invoke("pause", nil), nil }, func(r reply, _ error) { m.report(r) })
}

// RunLine runs a line of the prompt.
func (m *Model) RunLine(line string) {
	m.Log.Add(Echo, ": "+line)
	m.commands.add(func() func() {
		op, args, err := ops.ParseLine(line)
		if err != nil {
			return func() { m.Log.answer(Error, replyOf(nil, ops.Result(nil, err)).text) }
		}
		if op.Waits && args[ops.TimeoutKey] == nil {
			args[ops.TimeoutKey] = noTimeLimit
		}
		r := m.invoke(op.Name, args)
		return func() { m.answered(r) }
	})
}

// assigning are the operations that may change a variable of the stop.
var assigning = []string{"set_variable", "eval_frame", "set", "call", "eval"}

func (m *Model) answered(r reply) {
	var listing copse.Listing
	switch {
	case r.op == "source" && r.failure == nil && jsonx.Unmarshal(r.raw, &listing) == nil && len(listing.Items) > 0:
		m.Source.showListing(listing)
		m.Log.Add(Output, r.text)
	case r.Paused != nil:
		m.Log.Add(Output, r.text)
	default:
		m.Log.answer(r.tone(), r.text)
	}
	if m.Pause != nil && slices.Contains(assigning, r.op) {
		m.Locals.Refresh()
		m.showWatches()
	}
	m.showEffects(r)
}

// ListOperations answers the prompt's help.
func (m *Model) ListOperations() {
	names := map[ops.Group][]string{}
	for _, op := range ops.All() {
		names[op.Group] = append(names[op.Group], op.Name)
	}
	var lines []string
	for _, group := range ops.Groups {
		if len(names[group]) > 0 {
			lines = append(lines, string(group)+": "+strings.Join(names[group], " "))
		}
	}
	m.Log.Add(Echo, ": help")
	m.Log.answer(Output, strings.Join(lines, "\n"))
}
