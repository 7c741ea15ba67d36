// Package stepping plans a step by source line, which takes as many of V8's
// steps as it needs. It only decides: a plan and a pause go in, and a move comes out.
package stepping

import (
	"slices"

	"github.com/mafredri/cdp/protocol/runtime"
)

// Kind says where a step is to end.
type Kind int

// The kinds of step.
const (
	Over Kind = iota
	Into
	Out
	// Anywhere ends at the next place in game code, wherever that is.
	Anywhere
)

// Move is what V8 is to do next.
type Move int

// The moves.
const (
	// Stop ends the step at this pause.
	Stop Move = iota
	// Finish ends the step with the game running, since no game code is left to stop in.
	Finish
	// Resume lets the game run, while the step waits for a later pause.
	Resume
	StepOver
	StepInto
	StepOut
	// OverLine and IntoLine are StepOver and StepInto, passing the rest of the line without a pause.
	OverLine
	IntoLine
	// AwaitMachine resumes until this very call of the first frame's state machine goes on.
	AwaitMachine
	// AwaitCatch is the same for the last frame that a throw unwinds, whose catch blocks are in its state machine.
	AwaitCatch
	// AwaitFunction resumes until the function that the step started in goes on, wherever that is.
	AwaitFunction
)

// MaxHops ends a step that finds no game code, such as one through a library without a map.
const MaxHops = 5000

// Plan is a step under way.
type Plan struct {
	Kind Kind
	// EntersEngine lets it stop in the engine's code.
	EntersEngine bool
	// From is the frame that it started in, Depth frames from the bottom of the stack.
	From  Frame
	Depth int
	// Awaiting is set while the game runs until that frame goes on.
	Awaiting bool
	// Unwinding is set once a throw may have taken that frame away, in which case V8 never pauses for the step.
	Unwinding bool
	// Returned is the value of the function that the step left, or is about to leave.
	Returned *runtime.RemoteObject
	hops     int
}

// Start plans a step from frame i of a pause.
func Start(kind Kind, entersEngine bool, p Pause, i int) (Plan, Move) {
	if kind == Anywhere {
		return Plan{Kind: kind, EntersEngine: entersEngine}, StepInto
	}
	plan := &Plan{Kind: kind, EntersEngine: entersEngine, From: p.Frames[i], Depth: len(p.Frames) - i}
	var move Move
	switch ending := Unwound(p.Frames); {
	case p.Threw && len(ending) > 0:
		move = plan.unwind(ending)
	case i > 0:
		move = StepOut
	default:
		move = plan.advance(p)
	}
	return *plan, move
}

// Next is the plan after a pause, and the move from there.
func (s Plan) Next(p Pause) (Plan, Move) {
	if len(p.Frames) == 0 {
		return s, Resume
	}
	s.hops++
	top, depth := p.Frames[0], len(p.Frames)
	if s.Awaiting && !p.Threw && top.isOf(s.From) {
		s.Awaiting, s.Depth, p.Incidental = false, depth, false
	}
	// After an await the same call goes on, on another stack.
	if !p.Incidental && depth < s.Depth && top.isOf(s.From) && s.From.Async {
		s.Depth = depth
	}
	move := s.choose(p)
	if move == Stop && top.Returning != nil && s.isAtHome(p) {
		s.Returned = top.Returning
	}
	return s, move
}

func (s *Plan) choose(p Pause) Move {
	top, isBelow, isHome := p.Frames[0], s.IsOnStack(p), s.isAtHome(p)
	isReturning := top.Returning != nil
	switch {
	case s.Awaiting, p.Incidental && !isBelow && s.Kind != Anywhere && s.Returned == nil:
		return Resume
	case s.hops > MaxHops:
		return Stop
	case isBelow && p.Threw:
		return s.passThrow(p)
	case isBelow && !isHome && s.Kind != Into:
		return StepOut
	case isHome && hasValue(top.Returning) && s.Kind != Out && !top.Generated && !top.Machine && !s.canReturn(p):
		return Stop // the last chance to see what it returns
	case isHome && (s.Kind == Out || top.Generated || p.OnLine || isReturning && top.Machine):
		return s.advance(p)
	case s.stopsIn(top) && top.ReturnsNothing() && !isHome && !hasValue(s.Returned):
		return s.leaveFunction(p) // a closing brace with nothing to show
	case s.stopsIn(top):
		return Stop
	case top.Generated && !top.Engine && isReturning && !isBelow:
		return s.leaveFunction(p)
	case s.Kind == Into && isBelow, s.Kind == Anywhere:
		return StepInto
	case top.Generated && !top.Engine:
		return StepOver
	}
	return s.leaveFunction(p)
}

func hasValue(returned *runtime.RemoteObject) bool {
	return returned != nil && returned.Type != "undefined"
}

// IsOnStack reports whether the frame that the step started in is on a pause's stack.
func (s Plan) IsOnStack(p Pause) bool {
	depth := len(p.Frames)
	return s.Depth > 0 && depth >= s.Depth && p.Frames[depth-s.Depth].isOf(s.From)
}

// IsEndedByThrow reports whether the throw at a pause ends the call that the step is in.
func (s Plan) IsEndedByThrow(p Pause) bool {
	return s.IsOnStack(p) && len(Unwound(p.Frames)) > len(p.Frames)-s.Depth
}

func (s Plan) isAtHome(p Pause) bool { return s.IsOnStack(p) && len(p.Frames) == s.Depth }

func (s Plan) stopsIn(f Frame) bool { return !f.Ours && !f.Generated && (s.EntersEngine || !f.Engine) }

func (s Plan) canReturn(p Pause) bool { return slices.ContainsFunc(p.Frames[1:], s.stopsIn) }

// advance goes on in the frame that the step started in.
func (s *Plan) advance(p Pause) Move {
	switch top := p.Frames[0]; {
	case top.Returning == nil && s.Kind == Into:
		return IntoLine
	case top.Returning == nil:
		return OverLine
	case p.Suspends:
		s.Awaiting = true
		return AwaitMachine
	case top.Machine:
		s.Returned = &runtime.RemoteObject{Type: "undefined"} // what a machine returns is an instruction to its driver
	default:
		s.Returned = top.Returning
	}
	return s.leaveFunction(p)
}

func (s Plan) leaveFunction(p Pause) Move {
	if p.Frames[0].Async && p.AwaitedByGame || s.canReturn(p) {
		return StepOut
	}
	return Finish
}

// unwind goes on from a throw that ends these calls, unless something catches it after all.
func (s *Plan) unwind(ending []Frame) Move {
	s.Unwinding = true
	last := ending[len(ending)-1]
	if !last.Machine {
		return StepOver
	}
	s.Kind, s.From, s.Awaiting = Over, last, true
	return AwaitCatch
}

// passThrow carries the step through a throw that users are not shown.
func (s *Plan) passThrow(p Pause) Move {
	switch ending := Unwound(p.Frames); {
	case s.IsEndedByThrow(p): // as where a compiler's helper throws what an await was refused with
		return s.unwind(ending)
	case len(ending) > 0 && ending[len(ending)-1].MayAwait(): // V8 would lose the step there
		s.Awaiting = true
		return AwaitFunction
	}
	return StepOver
}
