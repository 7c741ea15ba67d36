package debugger

import (
	"slices"

	"github.com/copse-debug/copse-debug/debugger/internal/stepping"
)

// evidence is what has been found out about a pause of V8's.
type evidence struct {
	situation
	// reason is set where a breakpoint, a throw or a requested stop has been reached.
	reason string
	// incidental says that V8 paused for a purpose of ours, which has been served.
	incidental bool
	// hasGameCode says that the game's own code is on the stack. It is known only while that is requested.
	hasGameCode bool
	// hasNoPlace says that it paused in our own code, or in none. inOthersTrap says that it is in another client's.
	hasNoPlace, inOthersTrap bool
	// atStatement says that it paused at a debugger statement, and stopsAtStatement that somebody wants to see that.
	atStatement, stopsAtStatement bool
}

// A verdict says what becomes of a pause.
type verdict int

const (
	showPause verdict = iota
	resumeGame
	continueStep
	seekGameCode
	// leavePause is for the client that caused the pause to end.
	leavePause
)

// verdict also gives the reason of a pause that is shown.
func (e evidence) verdict() (verdict, string) {
	switch {
	case e.reason != "":
		return showPause, e.reason
	case e.refused && e.step != nil:
		return showPause, "step"
	case e.refused:
		return showPause, "other"
	case e.requested == anywhere, e.requested == inGameCode && (e.hasGameCode || e.step != nil):
		return showPause, "pause"
	case e.requested == inGameCode:
		return seekGameCode, ""
	case e.stopsAtStatement:
		return showPause, "debugger"
	case e.step != nil:
		return continueStep, ""
	case e.incidental || e.atStatement || e.hasNoPlace:
		return resumeGame, ""
	case e.inOthersTrap:
		return leavePause, ""
	}
	return showPause, "other"
}

// isUncaught reports whether, to the game, nothing catches a throw. Cocos catches and logs
// what update and onLoad throw, and to the game that is uncaught all the same.
func isUncaught(stack []stepping.Frame, v8SaysSo, isRejection bool) bool {
	return v8SaysSo || !isRejection && isThrownByGame(stack) && !slices.ContainsFunc(stack, func(f stepping.Frame) bool { return f.Catches })
}

func isThrownByGame(stack []stepping.Frame) bool {
	first := slices.IndexFunc(stack, func(f stepping.Frame) bool { return !f.Ours })
	return first >= 0 && stack[first].IsGames()
}
