package debugger

import (
	"context"
	"fmt"
	"strconv"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// No hook sees a write to a variable. But all the writes are in its module's text, so V8 gets a breakpoint
// before each, and at the places that can come next, where the page compares the value with the last one.

// maxWritePlaces bounds the breakpoints for one variable, each of which slows the game.
const maxWritePlaces = 500

// A writePlace is a place of V8's near the writes to a variable.
type writePlace struct {
	fn *syntax.Func
	// write is code for the offset of the write that is about to run, or for 0.
	write string
	// follows says that a write may have just happened.
	follows bool
}

// bindWrites binds break_on_change to a module's let or var. isVariable is false where the build keeps that on an object.
func (b *binder) bindWrites(ctx context.Context, bp *breakpoint, d frames.Definition) (isVariable bool, err error) {
	key := definitionKey{d.Script, d.At}
	if !d.IsMutable() || b.table.binding(bp, key) != nil {
		return d.IsMutable(), nil
	}
	file, err := d.Script.Syntax(ctx)
	if err != nil {
		return true, err
	}
	variable, ok := d.Variable(ctx, file)
	if !ok {
		return false, nil
	}
	places, err := writePlaces(ctx, d, file, variable)
	switch {
	case err != nil:
		return true, err
	case len(places) == 0:
		return true, fault.New(fault.Unsupported, "no function assigns to %s; to watch what it holds, name a member of it", d.Name)
	case len(places) > maxWritePlaces:
		return true, fault.New(fault.Unsupported, "watching %s would take %d breakpoints; use break_at on the lines that assign to it", d.Name, len(places))
	}
	bound := &binding{life: d.Script.Context.Life(), script: d.Script, Place: d.PlaceOf(ctx, d.At)}
	for offset, place := range places {
		code := fmt.Sprintf("%s.breakpoints.nearWrite({id:%d,script:%q,fn:%d,write:%s,follows:%t},()=>%s)",
			b.code.debugObject, bp.ID, d.Script.ID, place.fn.Header(), place.write, place.follows, variable.Name)
		bound.clauses = append(bound.clauses, clause{locationIn(d.Script, d.Script.PositionOf(file, offset)), code})
	}
	b.table.bind(bp, key, bound)
	return true, nil
}

// writePlaces are by their offsets.
func writePlaces(ctx context.Context, d frames.Definition, file *syntax.File, variable syntax.Variable) (map[int]*writePlace, error) {
	places := map[int]*writePlace{}
	placeAt := func(offset int, fn *syntax.Func) *writePlace {
		if places[offset] == nil {
			places[offset] = &writePlace{fn: fn, write: "0"}
		}
		return places[offset]
	}
	for _, write := range variable.Uses().Writes {
		fn := file.FuncAt(write)
		if fn == variable.Func || d.Holds(ctx, d.Script.PositionOf(file, write)) && !d.IsFunction() {
			continue // the module makes it as it loads
		}
		if !variable.IsSeenIn(fn) {
			return nil, fault.New(fault.Unsupported, "a function that assigns to %s has a local of the same name in this build; use break_at on the lines that assign to it", d.Name)
		}
		breaks, err := d.Script.BreaksIn(ctx, file, fn)
		if err != nil {
			return nil, err
		}
		statement, from, to := file.AfterWrite(fn, write)
		var own []syntax.Break
		first := -1
		for _, each := range breaks {
			offset := d.Script.Offset(file, each.At)
			own = append(own, syntax.Break{Offset: offset, IsCall: each.IsCall, IsReturn: each.IsReturn})
			if first < 0 && offset >= statement {
				first = offset
			}
			if from <= offset && offset <= to {
				place := placeAt(offset, fn)
				place.follows = place.follows || offset != first || from < statement
			}
		}
		before, guard, ok := file.BeforeWrite(write, own)
		if !ok {
			before = first
		}
		if before < 0 {
			continue // V8 has dropped it as dead code
		}
		// A minifier makes one expression of an if's two branches.
		if place := placeAt(before, fn); guard != "" {
			place.write = fmt.Sprintf("%s?%d:%s", guard, write, place.write)
		} else {
			place.write = strconv.Itoa(write)
		}
	}
	return places, nil
}

// lineOfWrite is where a change of a variable is shown, though V8 has stopped at the next place.
func lineOfWrite(ctx context.Context, call frames.Call, write int) *frames.Origin {
	origin := call.Script.LocateExactly(ctx, call.Script.PositionOf(call.Code, write))
	return &origin
}
