package debugger

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// An entryPlan says where a function's calls are caught.
type entryPlan struct {
	// key is the callee's, or 0 for a function that was found in a source.
	key    int
	script *frames.Script
	// body is the first place in the user's own code.
	body frames.Position
	// outer is the first place in the function that is called, where a compiler has nested the body in it.
	outer   *frames.Position
	returns []frames.Position
	// self and args are the code for the instance and the arguments, at outer or else at body.
	self, args                 string
	loops, async, returnsValue bool
	// throwsFirst is set where the first statement is a throw, which V8 ignores after a false condition.
	throwsFirst bool
	// wrapped is set where a wrapper in the page does the testing.
	wrapped         bool
	atBody, atOuter translator
}

// firstBreak is the first place in fn at or after an offset.
func firstBreak(ctx context.Context, script *frames.Script, file *syntax.File, fn *syntax.Func, offset int) (frames.Position, error) {
	breaks, err := script.BreaksIn(ctx, file, fn)
	if err != nil {
		return frames.Position{}, err
	}
	if len(breaks) == 0 {
		return frames.Position{}, fault.New(fault.Unsupported, "V8 has no place to stop in that function, at %s", script.Locate(ctx, script.PositionOf(file, fn.Header())).Place)
	}
	for _, each := range breaks {
		if script.Offset(file, each.At) >= offset {
			return each.At, nil
		}
	}
	return breaks[len(breaks)-1].At, nil
}

func planEntry(ctx context.Context, target function) (*entryPlan, error) {
	script, file, fn := target.script, target.file, target.fn
	entry := fn.Entry()
	body, err := firstBreak(ctx, script, file, entry.Func, entry.Offset)
	if err != nil {
		return nil, err
	}
	plan := &entryPlan{
		script: script, body: body, atBody: translatorAt(ctx, script, entry.Func, body), args: "arguments",
		async: fn.Async || fn.Generator || entry.Func != fn, returnsValue: fn.ReturnsValue(),
	}
	if params, _ := fn.Params(); fn.Arrow {
		plan.args = "[" + strings.Join(params, ",") + "]"
	}
	if entry.Func != fn {
		outer, err := firstBreak(ctx, script, file, fn, fn.FirstStatement())
		plan.outer, plan.atOuter = &outer, translatorAt(ctx, script, fn, outer)
		return plan, err
	}
	plan.throwsFirst = strings.Contains(file.Statement(script.Offset(file, body)), "throw")
	plan.loops = script.Offset(file, body) >= entry.OnceBefore
	breaks, err := script.BreaksIn(ctx, file, fn)
	for _, each := range breaks {
		if each.IsReturn {
			plan.returns = append(plan.returns, each.At)
		}
	}
	return plan, err
}

// entryClauses makes one set of clauses for each function, however many callees lead to it.
func (w conditionWriter) entryClauses(b *breakpoint, plans []*entryPlan) (clauses []clause) {
	byBody := map[location][]*entryPlan{}
	for _, plan := range plans {
		at := locationIn(plan.script, plan.body)
		byBody[at] = append(byBody[at], plan)
	}
	for body, sharing := range byBody {
		slices.SortFunc(sharing, func(a, b *entryPlan) int { return a.key - b.key })
		plan := sharing[0]
		filter := check{self: plan.self, loops: plan.loops}
		for _, each := range sharing {
			if each.key != 0 {
				filter.keys = append(filter.keys, each.key)
			}
		}
		isTrace := b.Kind == KindTrace
		if isTrace {
			filter.args, filter.async = plan.args, plan.async
		}
		switch {
		case plan.outer == nil:
			clauses = append(clauses, clause{body, w.hit(b, filter, plan.atBody)})
		case isTrace:
			clauses = append(clauses, clause{locationIn(plan.script, *plan.outer), w.hit(b, filter, plan.atOuter)})
		default:
			// The body of a compiled async function may have no this, and may be entered again by a loop.
			clauses = append(clauses,
				clause{locationIn(plan.script, *plan.outer), w.call("enter", object(filter.fields(b.ID)))},
				clause{body, w.hit(b, check{entered: true}, plan.atBody)})
		}
		if isTrace && plan.throwsFirst {
			clauses = append(clauses, clause{body, always})
		}
		for _, at := range plan.returns {
			if isTrace || plan.loops {
				clauses = append(clauses, clause{locationIn(plan.script, at), w.call("leave", fmt.Sprintf("%d,%t", b.ID, plan.returnsValue))})
			}
		}
	}
	return clauses
}
