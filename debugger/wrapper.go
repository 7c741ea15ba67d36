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
func wrap(ctx context.Context, agent *bridge.Agent, group string, b *breakpoint, target function, plan *entryPlan) bool {
	params, simple := target.fn.Params()
	if !simple || target.fn.Async || target.fn.HasDefaults() || b.mayLoop() {
		return false
	}
	for _, expression := range b.expressions() {
		for _, name := range syntax.ParseExpression(plan.atBody(expression)).FreeNames() {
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
	test, testErr := compile(b.If != "", plan.atBody(b.If))
	log, logErr := compile(b.Log != "", b.logCode(plan.atBody))
	if testErr != nil || logErr != nil {
		return false
	}
	_, err := wrapCall.Read(ctx, agent, calleeArgs{plan.key}, test, log)
	return err == nil
}

// enteringKey is the key of the temporary breakpoint for a call that has passed a wrapper's test.
type enteringKey int

// stopOnEntry catches the call that a wrapper is about to make.
func (b *binder) stopOnEntry(ctx context.Context, r report) {
	bp := b.table.find(r.ID)
	if bp == nil {
		return
	}
	bound := b.table.binding(bp, calleeKey{r.document, r.Key})
	if bound == nil || bound.plan == nil {
		return
	}
	entry := clause{locationIn(bound.plan.script, bound.plan.body), b.code.call("hit", object(check{}.fields(bp.ID)))}
	_ = b.placer.setTemporary(ctx, enteringKey(bp.ID), temporary{[]clause{entry}, r.Error}) // it fails only if the document is gone
}
