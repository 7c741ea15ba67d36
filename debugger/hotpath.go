package debugger

import (
	"context"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// A false V8 condition costs some 40 µs, which on a thousand enemies' update
// is the whole frame. Where the engine calls a method by name, a wrapper makes
// the test, and V8 is given a breakpoint only for the call that passed it.

var portableGlobals = []string{"this", "undefined", "NaN", "Infinity", "Math", "Number", "String", "Boolean", "JSON", "isNaN", "isFinite"}

// wrap installs the wrapper, if the breakpoint's expressions need nothing but this and the parameters.
func (d *Debugger) wrap(ctx context.Context, agent *bridge.Agent, group string, b *breakpoint, target function, plan *sitePlan) bool {
	params, simple := target.fn.Params()
	if !simple || target.fn.Async || target.fn.HasDefaults() {
		return false
	}
	for _, expression := range b.expressions() {
		for _, name := range syntax.ParseExpression(plan.atEntry(expression)).FreeNames() {
			if !slices.Contains(params, name) && (!slices.Contains(portableGlobals, name) || target.fn.Declares(name)) {
				return false
			}
		}
	}
	compile := func(isSet bool, code string) (runtime.CallArgument, error) {
		if !isSet {
			return runtime.CallArgument{}, nil
		}
		source := "(function(" + strings.Join(params, ",") + "){'use strict';return(" + code + "\n)})\n//# sourceURL=" + frames.ProductURL + "condition"
		compiled, err := agent.Evaluate(ctx, runtime.NewEvaluateArgs(source).SetObjectGroup(group).SetDisableBreaks(true))
		return cdpclient.Argument(compiled), err
	}
	test, testErr := compile(b.If != "", plan.atEntry(b.If))
	log, logErr := compile(b.Log != "", b.logCode(plan.atEntry))
	return testErr == nil && logErr == nil && agent.Read(ctx, "wrap", bridge.Args{"key": plan.key}, nil, test, log) == nil
}

type enteringKey int

// stopOnEntry catches the call that a wrapper is about to make.
func (d *Debugger) stopOnEntry(ctx context.Context, r report) {
	b := d.find(r.ID)
	if b == nil {
		return
	}
	bound := d.bindingOf(b, siteKey{r.document, r.Key})
	if bound == nil || bound.site == nil {
		return
	}
	code := d.hitsCall("hit", "{"+check{}.fields(b.ID)[0]+"}")
	_ = d.pass(ctx, enteringKey(b.ID), passing{[]term{{spotIn(bound.site.script, bound.site.entry), code}}, r.Error}) // it fails only if the document is gone
}
