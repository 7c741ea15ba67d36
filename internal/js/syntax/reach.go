package syntax

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Break is a place where V8 can stop, as V8 lists it.
type Break struct {
	Offset           int
	IsCall, IsReturn bool
}

func (e event) acts() bool { return e.kind == calls || e.kind == writes }

// A Point is a moment in a flow: just before one of its events.
type Point int

// LineOf gives the original line that a map has for the token at an offset. It is 0 for none, and for another file.
type LineOf func(offset int) int

func (w *Flow) lineOf(e event, lineOf LineOf) int {
	f, token := w.file, e.token
	if e.kind == begins || e.kind == returns || !w.holds(token) {
		return 0
	}
	// A call is its callee's, whatever the map says of the parenthesis.
	if e.kind == calls && f.Word(token) == "(" {
		token--
		for f.isOneOf(token, ")", "?.") {
			token--
		}
		if f.Word(token) == "}" {
			return 0 // the call of a function that has been inlined, whose end is mapped to its own
		}
	}
	// Some maps have one mapping for all of `-1`, or of `a.b`.
	for lineOf(f.start(token)) == 0 && token > w.expression.from && (e.kind == calls || f.isOneOf(token-1, "-", "!", "void", "typeof")) {
		token--
	}
	return lineOf(f.start(token))
}

// Entry is the moment at which the statement starts to run an original line.
func (w *Flow) Entry(line int, lineOf LineOf) (_ Point, ok bool) {
	entry, isOvertaken := -1, false
	for i, e := range w.events {
		switch own := w.lineOf(e, lineOf); {
		case own == line && (entry < 0 || isOvertaken):
			entry, isOvertaken = i, false
		case entry >= 0 && own > 0 && own < line && w.comesFirstInSource(i, entry, line, lineOf):
			isOvertaken = true
		}
	}
	return Point(entry), entry >= 0
}

// comesFirstInSource reports whether an earlier line's event has been moved into a line that had begun by then.
// Minifiers turn `x = f(); g(x)` into `g(f())`, and `if (a) return f(1); return f(2)` into `return f(a ? 1 : 2)`.
func (w *Flow) comesFirstInSource(i, entry, line int, lineOf LineOf) bool {
	e := w.events[i]
	if !slices.Equal(e.when, w.events[entry].when) {
		return false
	}
	return e.kind != reads || js.IsIdentifierName(w.file.kind(e.token)) && slices.ContainsFunc(w.events[i:], func(later event) bool {
		return len(later.when) > len(e.when) && later.when[len(e.when)].events.holds(i) && w.lineOf(later, lineOf) == line &&
			!slices.ContainsFunc(w.eventsIn(later.when[len(e.when)].events), func(test event) bool { return w.lineOf(test, lineOf) == line })
	})
}

func (w *Flow) eventsIn(s span) []event { return w.events[s.from:s.to] }

// Acts reports whether a line calls or assigns anything in the statement. A declaration that does not has been inlined.
func (w *Flow) Acts(line int, lineOf LineOf) bool {
	return slices.ContainsFunc(w.events, func(e event) bool { return e.acts() && w.lineOf(e, lineOf) == line })
}

// OnlyMakesFunction reports whether all that a line adds to another's statement is a function: an argument, a property, or one that has been inlined.
func (w *Flow) OnlyMakesFunction(line int, lineOf LineOf) bool {
	return !w.Acts(line, lineOf) && len(w.Lines(lineOf)) > 1 && (w.Lines(lineOf)[0] != line || lineOf(w.file.start(w.expression.from)) == line && w.file.functionAt(w.expression.from) > 0) &&
		slices.ContainsFunc(w.events, func(e event) bool { return w.lineOf(e, lineOf) == line && w.file.functionAt(e.token) > 0 })
}

// Func is the function that the statement is in, or nil.
func (w *Flow) Func() *Func { return w.file.funcAround(w.keyword) }

// Lines are the original lines that the statement runs, in the order of their first events.
func (w *Flow) Lines(lineOf LineOf) (lines []int) {
	for _, e := range w.events {
		if line := w.lineOf(e, lineOf); line > 0 && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// A stop is a break, by the moment at which V8 stops for it.
type stop struct {
	Point
	offset int
	when   []branch
}

// stops are in the order in which they are reached. A step also stops where a hidden statement begins.
func (w *Flow) stops(breaks []Break, isStep bool) (stops []stop) {
	f := w.file
	// V8 stops for a statement or an operand as it begins, wherever in it the place is. That may be the place of a call too.
	taken := map[int]bool{}
	take := func(at, offset int) {
		if at >= 0 && !taken[at] {
			taken[at] = true
			stops = append(stops, stop{Point(at), offset, w.events[at].when})
		}
	}
	isPlain := func(b Break) bool { return !b.IsCall && !b.IsReturn }
	for _, each := range breaks {
		token := f.TokenAt(each.Offset)
		if isHidden := f.isHidden(token) && f.start(token) == each.Offset; isHidden && isStep || !isHidden && isPlain(each) {
			take(w.innermostAround(token), each.Offset)
		}
	}
	for _, each := range breaks {
		token := f.TokenAt(each.Offset)
		around := w.innermostAround(token)
		call := slices.IndexFunc(w.events, func(e event) bool { return e.kind == calls && e.token == token })
		switch {
		case each.IsReturn || f.isHidden(token):
			take(slices.IndexFunc(w.events, func(e event) bool {
				return e.kind == returns && (token == e.token || token == e.token+1 && f.Word(e.token) == ";")
			}), each.Offset)
		case !each.IsCall || around < 0:
		case !taken[around] && !f.isHidden(w.events[around].token) && w.isPlaceOf(around, token, call):
			take(around, each.Offset)
		default:
			take(call, each.Offset)
		}
	}
	slices.SortFunc(stops, func(a, b stop) int { return int(a.Point - b.Point) })
	return stops
}

func (w *Flow) innermostAround(token int) int {
	for i, e := range slices.Backward(w.events) {
		if e.kind == begins && e.within.holds(token) {
			return i
		}
	}
	return -1
}

// isPlaceOf reports whether V8 gives what begins the place of a call: that is its first token, or the call that it ends with.
func (w *Flow) isPlaceOf(begin, token, call int) bool {
	within := w.events[begin].within
	if token == within.from {
		return true
	}
	// A statement with a keyword has its place there or, if that does nothing, at the first thing that does.
	if call < 0 || len(w.events[call].when) > len(w.events[begin].when) || w.file.isOneOf(within.from, "if", "switch", "while", "return", "throw") {
		return false
	}
	return !slices.ContainsFunc(w.events[call+1:], func(e event) bool { return e.kind == calls && within.holds(e.token) })
}

// A Catch says where V8 must stop, to stop once each time that a moment comes.
type Catch struct {
	Offsets []int
	// Guard is code that tells at the one offset whether the moment will come, or "".
	Guard string
	Fit   Fit
}

// Fit says how near to the moment a Catch stops.
type Fit int

// The fits, best first.
const (
	// Exact is with nothing changed between the stop and the moment.
	Exact Fit = iota
	// Early and Late stop as often as the moment comes, but something runs in between.
	Early
	Late
	// Shared also stops when the moment does not come.
	Shared
)

// Catch finds where a breakpoint or a step is to stop for a moment. ok is false if V8 has no place for it.
func (w *Flow) Catch(moment Point, breaks []Break, isStep bool) (best Catch, ok bool) {
	stops := w.stops(breaks, isStep)
	before, hasBefore := w.catchBefore(moment, stops)
	after, hasAfter := w.catchAfter(moment, w.events[moment].when, stops)
	if hasAfter && (!hasBefore || after.Fit < before.Fit) {
		return after, true
	}
	return before, hasBefore
}

func leadsTo(outer, inner []branch) bool {
	return len(outer) <= len(inner) && slices.Equal(outer, inner[:len(outer)])
}

// excludes reports whether two events are on different outcomes of one test.
func excludes(a, b []branch) bool {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return a[i].test == b[i].test
		}
	}
	return false
}

// actsBetween reports whether anything may be called or assigned between two moments, on the way to one under these tests.
func (w *Flow) actsBetween(from, to Point, when []branch) bool {
	return slices.ContainsFunc(w.events[from:to], func(e event) bool { return e.acts() && !excludes(e.when, when) })
}

// catchBefore takes the last stop on the way, and makes there the tests that come after it.
func (w *Flow) catchBefore(moment Point, stops []stop) (_ Catch, ok bool) {
	when := w.events[moment].when
	for _, each := range slices.Backward(stops) {
		if each.Point > moment || !leadsTo(each.when, when) {
			continue
		}
		found := Catch{Offsets: []int{each.offset}}
		var guards []string
		for _, b := range when[len(each.when):] {
			if b.events.from < int(each.Point) || w.actsBetween(each.Point, Point(b.events.to), when) {
				found.Fit = Shared
				return found, true
			}
			guards = append(guards, w.guard(b))
		}
		found.Guard = strings.Join(guards, "&&")
		if w.actsBetween(each.Point, moment, when) {
			found.Fit = Early
		}
		return found, true
	}
	return Catch{}, false
}

func (w *Flow) guard(b branch) string {
	test := "(" + w.file.Source[w.file.start(b.test.from):w.file.Tokens[b.test.to-1].End] + ")"
	return map[string]string{"?": "!!" + test, ":": "!" + test, "??": test + "==null", "?.": test + "!=null"}[b.outcome]
}

// catchAfter takes the first stops that every way on from a moment meets, and no other way does.
func (w *Flow) catchAfter(moment Point, when []branch, stops []stop) (_ Catch, ok bool) {
	for _, each := range stops {
		if each.Point < moment || !leadsTo(when, each.when) {
			continue
		}
		if len(each.when) == len(when) {
			found := Catch{Offsets: []int{each.offset}}
			if w.actsBetween(moment, each.Point, when) {
				found.Fit = Late
			}
			return found, true
		}
		fork := each.when[len(when)]
		if fork.events.to < int(moment) {
			continue
		}
		other := fork
		fork.outcome, other.outcome = "?", ":"
		yes, hasYes := w.catchAfter(moment, append(slices.Clip(when), fork), stops)
		no, hasNo := w.catchAfter(moment, append(slices.Clip(when), other), stops)
		if hasYes && hasNo {
			return Catch{Offsets: append(yes.Offsets, no.Offsets...), Fit: max(yes.Fit, no.Fit)}, true
		}
	}
	return Catch{}, false
}
