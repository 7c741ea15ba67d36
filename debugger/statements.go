package debugger

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tdewolff/parse/v2/js"

	"github.com/copse-debug/copse-debug/frames"
)

// Live games run debugger statements on a timer, to keep people out. Those must not
// hold the game, while one that a developer has put into a handler must stop it.
const (
	// A statement repeats once it has fired this often in a row, by itself and at most repeatGap of the game's time apart.
	repeatCount = 3
	repeatGap   = 5 * time.Second
	// V8 is told to ignore one that has fired this often in a row, since each pause costs the game a millisecond.
	silenceCount = 50
	// maxStatements bounds what a page that makes new ones can have us remember.
	maxStatements = 100
)

// A streak is the latest firings of one statement.
type streak struct {
	count int
	last  time.Duration
}

// fired is the streak after a firing at a time of the game's.
func (s streak) fired(at time.Duration) streak {
	if at-s.last > repeatGap {
		s.count = 0
	}
	return streak{s.count + 1, at}
}

// statements decides which debugger statements stop the game.
type statements struct {
	binder   *binder
	watchers atomic.Int32

	mu      sync.Mutex
	streaks map[frames.Place]streak
}

// WatchStatements has debugger statements stop the game until release is called, for a client that shows such a stop.
// Otherwise they stop it only beside a breakpoint that stops and has no Owner. One that fires over and over never does.
func (d *Debugger) WatchStatements() (release func()) {
	watchers := &d.filter.statements.watchers
	watchers.Add(1)
	return sync.OnceFunc(func() { watchers.Add(-1) })
}

func isAtStatement(call frames.Call) bool {
	if call.Code == nil {
		return false // V8 passes those in the engine's scripts by itself
	}
	rest, found := strings.CutPrefix(call.Code.Source[call.Script.Offset(call.Code, call.At):], "debugger")
	return found && (rest == "" || !js.IsIdentifierContinue([]byte(rest[:1])))
}

// stops reports whether the statement in the first call is to stop the game.
func (s *statements) stops(ctx context.Context, calls []frames.Call, now situation) bool {
	isWanted := now.step != nil || s.watchers.Load() > 0 || s.binder.table.hasActive(func(b *breakpoint) bool { return b.stops() && b.Owner == nil })
	if isWanted && isAskedFor(ctx, calls) {
		return true
	}
	top := calls[0]
	place := top.Place
	if top.Script.URL == "" && top.Source < 0 {
		place.File = "" // eval makes a new script each time
	}
	count := s.count(place, now.ranFor)
	switch {
	case count == repeatCount && place.File == "":
		s.notice("a debugger statement in evaluated code fires over and over, and is passed over")
	case count == repeatCount:
		s.notice(fmt.Sprintf("the debugger statement at %s fires over and over, and is passed over; break_at stops there", place))
	case count%silenceCount == 0 && place.File == "":
		s.binder.runner.skipUnnamed(top.Script.Context.Session)
	case count%silenceCount == 0:
		at := locationIn(top.Script, top.At)
		_ = s.binder.placer.setTemporary(ctx, at, temporary{clauses: []clause{{at, never}}}) // failing that, each pause is resumed
	}
	return isWanted && count < repeatCount
}

func (s *statements) notice(text string) { s.binder.runner.emit(Event{Type: "notice", Text: text}) }

func (s *statements) count(place frames.Place, at time.Duration) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.streaks) > maxStatements {
		clear(s.streaks)
	}
	s.streaks[place] = s.streaks[place].fired(at)
	return s.streaks[place].count
}

// isAskedFor reports whether the code runs because of an operation of ours, or of a click, touch or key.
func isAskedFor(ctx context.Context, calls []frames.Call) bool {
	if calls[len(calls)-1].IsOurs() {
		return true
	}
	const isInput = `/^(click|(mouse|pointer|key)(down|up)|touch(start|end)|input|change|submit)$/.test(globalThis.event?.type)`
	result, err := calls[0].Run(ctx, isInput)
	return err == nil && string(result.Value) == "true"
}
