package syntax

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// Uses is what a script does with one of its variables.
type Uses struct {
	// Readers are the functions that mention it.
	Readers []*Func
	// Writes are the offsets at which it is assigned to after its declaration.
	Writes []int
	// CopiedTo are the properties that are given its value, as in exports.a = a.
	CopiedTo []string
	IsConst  bool
}

// Uses lists what its scope does with the variable.
func (v Variable) Uses() (uses Uses) {
	s, d := v.scopes, v.declared
	if d == nil {
		return uses
	}
	uses.IsConst = d.keyword == "const"
	seen := map[*Func]bool{d.fn: true}
	for i := range s.eachUse(d) {
		if fn := s.funcOf(i); !seen[fn] {
			seen[fn], uses.Readers = true, append(uses.Readers, fn)
		}
		if !s.declares(i) && s.isAssigned(i, i) {
			uses.Writes = append(uses.Writes, s.start(i))
		}
		if s.reads(i-3, ".", "_", "=") && s.isOneOf(i+1, ";", ",", "}") {
			uses.CopiedTo = append(uses.CopiedTo, s.Word(i-2))
		}
	}
	return uses
}

// StartsAtOnce reports whether a call without arguments gets to the function's first statement, and runs nothing before.
func (fn *Func) StartsAtOnce() bool {
	_, isPlain := fn.Params()
	return isPlain && !fn.Generator && fn.file.Word(fn.params-1) != "constructor"
}

// AfterWrite is the stretch of its function in which V8 next stops after the write at an offset. statement is where the write's own starts.
func (f *File) AfterWrite(fn *Func, offset int) (statement, from, to int) {
	flow := f.FlowAt(offset)
	if flow == nil {
		return fn.Header(), fn.Header(), fn.End()
	}
	statement, end := flow.Extent()
	write, next := f.TokenAt(offset), f.TokenAt(end)
	if f.shareLoop(write+1, write, fn.body) {
		return statement, fn.Header(), fn.End()
	}
	for next < fn.last && f.isOneOf(next, ";", "}") {
		next++
	}
	// Only an expression is sure to go on to the statement after it, and to have a place of its own.
	isPlain := func(i int) bool {
		return js.IsIdentifier(f.kind(i)) && f.Word(i) != "let" || f.isOneOf(i, "this", "++", "--")
	}
	if next < fn.last && isPlain(f.TokenAt(statement)) && (isPlain(next) || f.isOneOf(next, "if", "return")) && f.isOneOf(next-1, ";", "}") {
		if following := f.FlowAt(f.start(next)); following != nil {
			_, to = following.Extent()
			return statement, statement, to
		}
	}
	return statement, statement, fn.End()
}

// BeforeWrite is the last of a function's places on the way to the write at an offset. guard tells there whether the write will come, or is "".
func (f *File) BeforeWrite(offset int, breaks []Break) (place int, guard string, ok bool) {
	flow := f.FlowAt(offset)
	if flow == nil {
		return 0, "", false
	}
	from, to := flow.Extent()
	own := slices.DeleteFunc(slices.Clone(breaks), func(b Break) bool { return b.Offset < from || b.Offset > to })
	write := f.TokenAt(offset)
	moment := slices.IndexFunc(flow.events, func(e event) bool { return e.kind == writes && write-1 <= e.token && e.token <= write+1 })
	if moment < 0 {
		return 0, "", false
	}
	found, ok := flow.catchBefore(Point(moment), flow.stops(own, false))
	if !ok {
		return 0, "", false
	}
	return found.Offsets[0], found.Guard, true
}
