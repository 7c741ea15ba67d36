package stepping

import (
	"slices"

	"github.com/mafredri/cdp/protocol/runtime"
)

// Function identifies a function by where it starts. The zero value is one that V8 has not named.
type Function struct {
	Script    runtime.ScriptID
	Line, Col int
}

// Frame is what a step needs to know of a call.
type Frame struct {
	Function Function
	// Ours is the product's own code, Engine the engine's or a library's, and Generated a compiler's.
	Ours, Engine, Generated bool
	// Async is a native async function or generator, and Machine the state machine that a compiler makes of one.
	Async, Machine bool
	// Catches is set where the game's own code is inside a try with a catch.
	Catches bool
	// Returning is the value of a call that is about to return.
	Returning *runtime.RemoteObject
}

// IsGames reports whether the game's developer wrote the code.
func (f Frame) IsGames() bool { return !f.Engine && !f.Generated }

// MayAwait reports whether the call can leave the stack and come back.
func (f Frame) MayAwait() bool { return f.Async || f.Machine }

// ReturnsNothing reports whether the call is about to return, with no value to show.
func (f Frame) ReturnsNothing() bool { return f.Returning != nil && !hasValue(f.Returning) }

func (f Frame) isOf(other Frame) bool {
	return f.Function != Function{} && f.Function == other.Function
}

// Pause is what a step needs to know of a pause of V8's.
type Pause struct {
	// Frames has the innermost call first.
	Frames []Frame
	Threw  bool
	// Incidental says that V8 paused for something other than the step, such as a breakpoint that does not stop.
	Incidental bool
	// OnLine says that the first frame is on the line that the step started on.
	OnLine bool
	// Suspends says that the first frame is a state machine which returns in order to await.
	Suspends bool
	// AwaitedByGame says that the game's code awaits the first frame.
	AwaitedByGame bool
}

// Unwound are the calls that a throw in the first one ends, or none if the game catches it.
// An async function is the last, since it turns the throw into a rejection.
func Unwound(stack []Frame) []Frame {
	if last := slices.IndexFunc(stack, Frame.MayAwait); last >= 0 {
		stack = stack[:last+1]
	}
	// A state machine's text does not show which of its parts are in a try.
	if slices.ContainsFunc(stack, func(f Frame) bool { return f.Catches && !f.Machine }) {
		return nil
	}
	return stack
}
