package debugger

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
	"github.com/copse-debug/copse-debug/selector"
)

// Only code in a module's scope can assign to its variables, and V8 evaluates code there only on a call frame.
// So we call one of the module's functions in a task of our own. A breakpoint at its start hands the agent two
// closures, which read and assign the variable from then on, and the task is ended before the function does anything.

// The methods of bridge/page/core/variables.ts, and accessCall of modules.ts.
var (
	accessCall          = pagecall.Declare[wantedName, access]("access")
	expectAccessorsCall = pagecall.Declare[lendArgs, pagecall.None]("expectAccessors")
	enterModuleCall     = pagecall.Declare[lendArgs, pagecall.None]("enterModule")
	leaveModuleCall     = pagecall.Declare[pagecall.None, pagecall.None]("leaveModule")
)

// access is what an agent can do with a name.
type access struct {
	// IsField says that it lives on an object, and IsHeld that the agent has its variable's closures.
	IsField bool `json:"isField"`
	IsHeld  bool `json:"isHeld"`
	// HasExports says that the agent has the exports in which a loader keeps a copy.
	HasExports bool `json:"hasExports"`
}

type lendArgs struct {
	Wanted wantedName `json:"wanted"`
	Global string     `json:"global"`
}

// entryURL starts the name of the script from which a client calls into a module.
const entryURL = frames.ProductURL + "enter/"

// firstPlaces is how many of a function's places get the breakpoint. A loop's first to run is not its first in the text.
const firstPlaces = 6

// A moduleVariable is a module's name with the variable that the running code keeps it in.
type moduleVariable struct {
	frames.Definition
	file     *syntax.File
	variable syntax.Variable
	uses     syntax.Uses
}

func cannotChange(d frames.Definition, why string, args ...any) error {
	return fault.New(fault.Unsupported, "%s of %s cannot be changed: %s", d.Name, d.Path, fmt.Sprintf(why, args...))
}

// variableOf refuses a name whose users would not all see an assignment.
func variableOf(ctx context.Context, d frames.Definition, isPatch bool) (v moduleVariable, err error) {
	v.Definition = d
	if v.file, err = d.Script.Syntax(ctx); err != nil {
		return v, err
	}
	variable, ok := d.Variable(ctx, v.file)
	if ok {
		v.variable, v.uses = variable, variable.Uses()
	}
	switch {
	case d.Keyword == "class" || d.Keyword == "enum" || d.Keyword == "namespace":
		return v, cannotChange(d, "name a member of the %s", d.Keyword)
	case v.uses.IsConst || d.Keyword == "const" && (!isPatch || !d.IsFunction()):
		return v, cannotChange(d, "it is a const")
	case !ok && !d.Script.HasMap():
		return v, cannotChange(d, "its variable cannot be found without a source map")
	case !ok || variable.Func != nil && len(v.uses.Readers) == 0:
		return v, cannotChange(d, "this build keeps it in no variable that a function uses")
	case !d.IsMutable() && !isPatch:
		return v, cannotChange(d, "set takes a let or a var, and patch a function")
	case d.IsFunction() && d.IsExportedByValue():
		return v, cannotChange(d, "`export default %s` has given its importers a copy", d.Name)
	case d.MayBeInlined(ctx, v.file):
		return v, cannotChange(d, "the minifier may have inlined it where it is used")
	}
	return v, nil
}

// isCopied reports whether importers get the value from a loader's exports, and not from the variable.
func (v moduleVariable) isCopied(wanted wantedName) bool {
	return v.Export != "" && (wanted.ID != "" || slices.Contains(v.uses.CopiedTo, v.Export))
}

// lendCode hands the closures over, and is true, only while the agent expects them.
func (v moduleVariable) lendCode(global string) string {
	return fmt.Sprintf(`(typeof %s=="function"&&%[1]s(()=>%s,%[1]s=>{%[2]s=%[1]s}))`, global, v.variable.Name)
}

// clausesIn puts code at a function's first places. None is at a return, where it could not always be removed.
func (v moduleVariable) clausesIn(ctx context.Context, fn *syntax.Func, count int, code string) (clauses []clause, err error) {
	breaks, err := v.Script.BreaksIn(ctx, v.file, fn)
	for _, each := range breaks {
		if !each.IsReturn && len(clauses) < count {
			clauses = append(clauses, clause{locationIn(v.Script, each.At), code})
		}
	}
	return clauses, err
}

// canEnter reports whether the function at a place can be called for a frame that sees the variable.
func (v moduleVariable) canEnter(ctx context.Context, at frames.Position) (*syntax.Func, bool) {
	offset := v.Script.Offset(v.file, at)
	fn := v.file.FuncAt(offset)
	if fn == nil || fn == v.variable.Func || offset >= fn.Body() || !fn.StartsAtOnce() || !v.variable.IsSeenIn(fn) {
		return nil, false
	}
	clauses, _ := v.clausesIn(ctx, fn, 1, never) // the call that follows reports a page that is gone
	return fn, len(clauses) > 0
}

func (g gameModules) Unlock(ctx context.Context, agent *bridge.Agent, sel selector.Selector, isPatch bool) (release func(), err error) {
	b, release := g.d.binder, func() {}
	known, ok := b.modules.resolutionOf(keyOf(agent.Context, sel))
	if !ok {
		return release, nil
	}
	has, err := accessCall.Read(ctx, agent, known.wanted)
	if err != nil || has.IsField {
		return release, err
	}
	v, err := variableOf(ctx, known.definition, isPatch)
	if err == nil && !has.IsHeld {
		err = g.hold(ctx, agent, sel, v, known.wanted)
	}
	if err != nil {
		return release, err
	}
	if isPatch {
		known.patched = &v
		b.modules.remember(keyOf(agent.Context, sel), known)
	}
	return b.deoptimize(ctx, v)
}

// deoptimizePatched follows a lapse of the lease, after which the agent has planted its patches anew.
func (b *binder) deoptimizePatched() {
	b.modules.mu.Lock()
	all := maps.Clone(b.modules.resolved)
	b.modules.mu.Unlock()
	ctx, cancel := context.WithTimeout(b.game.Tab.Life(), backgroundTimeout)
	defer cancel()
	for _, known := range all {
		if known.patched != nil {
			release, _ := b.deoptimize(ctx, *known.patched) // it fails only if the document is gone
			release()
		}
	}
}

// deoptimize keeps a variable's readers interpreted until release. Optimized code has the value built in, if nothing assigns to it.
func (b *binder) deoptimize(ctx context.Context, v moduleVariable) (release func(), err error) {
	if len(v.uses.Writes) > 0 {
		return func() {}, nil
	}
	var clauses []clause
	for _, fn := range v.uses.Readers {
		first, err := v.clausesIn(ctx, fn, 1, never)
		if err != nil {
			return func() {}, err
		}
		clauses = append(clauses, first...)
	}
	return b.placeFor(ctx, clauses)
}

// placeFor sets V8 breakpoints until release.
func (b *binder) placeFor(ctx context.Context, clauses []clause) (release func(), err error) {
	key := &clauses
	return func() {
		ctx, cancel := context.WithTimeout(b.game.Tab.Life(), backgroundTimeout)
		defer cancel()
		b.placer.dropTemporary(ctx, key)
	}, b.placer.setTemporary(ctx, key, temporary{clauses: clauses})
}

// hold gets the agent a variable's closures.
func (g gameModules) hold(ctx context.Context, agent *bridge.Agent, sel selector.Selector, v moduleVariable, wanted wantedName) error {
	m := g.d.binder.modules
	if err := m.holding.Acquire(ctx); err != nil {
		return err
	}
	defer m.holding.Release()
	search := nameSearch{modules: m, agent: agent, definition: v.Definition, group: m.game.NewGroup(), mayWait: !m.game.IsStopped(), way: &wayIn{moduleVariable: v}}
	defer agent.Release(search.group)
	if err := m.searching.Acquire(ctx); err != nil {
		return err
	}
	_, err := search.run(ctx, sel)
	m.searching.Release()
	if err != nil && !fault.Is(err, fault.NotFound, fault.Unsupported) {
		return err
	}
	has, err := accessCall.Read(ctx, agent, wanted)
	args, pause := lendArgs{wanted, m.game.Name + "_lend"}, g.d.Current()
	switch {
	case err != nil:
	case v.isCopied(wanted) && !has.HasExports:
		err = cannotChange(v.Definition, "the copy that its importers use is out of reach")
	case pause != nil:
		err = lendAtPause(ctx, agent, v, args, pause.detail)
	case search.way.fn == nil:
		err = cannotChange(v.Definition, "the game holds no function of that module to get in by; stop in the module and try again")
	default:
		err = g.d.binder.lendInTask(ctx, agent, search.way, args, search.group)
	}
	if err != nil {
		return err
	}
	if has, err = accessCall.Read(ctx, agent, wanted); err == nil && !has.IsHeld {
		return cannotChange(v.Definition, "V8 gives no access to it")
	}
	return err
}

// A wayIn is a function of the game's whose frame would see a variable.
type wayIn struct {
	moduleVariable
	fn       *syntax.Func
	function runtime.CallArgument
}

// lendAtPause uses a frame of the stack, since V8 passes breakpoints in a call that is made during a pause.
func lendAtPause(ctx context.Context, agent *bridge.Agent, v moduleVariable, args lendArgs, p *pauseDetail) error {
	at := slices.IndexFunc(p.calls(ctx), func(call frames.Call) bool {
		return call.Script == v.Script && call.Func != nil && v.variable.IsSeenIn(call.Func)
	})
	if at < 0 {
		return cannotChange(v.Definition, "the game is stopped outside that module; resume, or stop in one of its functions")
	}
	defer leaveModuleCall.Tell(agent)
	if _, err := expectAccessorsCall.Read(ctx, agent, args); err != nil {
		return err
	}
	return runCondition(ctx, p.session, p.calls(ctx)[at].CallFrameID, v.lendCode(args.Global))
}

func (b *binder) lendInTask(ctx context.Context, agent *bridge.Agent, way *wayIn, args lendArgs, group string) error {
	caller, err := agent.Evaluate(ctx, runtime.NewEvaluateArgs("f=>{try{f()}catch{}}\n//# sourceURL="+entryURL+b.game.Name).SetObjectGroup(group).SetDisableBreaks(true))
	if err != nil {
		return err
	}
	clauses, err := way.clausesIn(ctx, way.fn, firstPlaces, way.lendCode(args.Global))
	if err != nil {
		return err
	}
	release, err := b.placeFor(ctx, clauses)
	defer release()
	if err != nil {
		return err
	}
	_, err = enterModuleCall.Await(ctx, agent, args, cdpclient.Argument(caller), way.function)
	// A call that is still to come must not outlast its breakpoint.
	late, cancel := context.WithTimeout(agent.Life(), backgroundTimeout)
	defer cancel()
	_, _ = leaveModuleCall.Read(late, agent, pagecall.None{}) // it fails only if the document is gone
	return err
}

// endEntry ends our own call into a module, wherever V8 has paused in it, and leaves another client's to that client.
func (f *filter) endEntry(ctx context.Context, p *pauseDetail) (_ action, isEntry bool) {
	if len(p.CallFrames) < 2 {
		return action{}, false
	}
	caller := f.scripts.Find(p.session, p.CallFrames[1].Location.ScriptID)
	if caller == nil || !strings.HasPrefix(caller.URL, entryURL) {
		return action{}, false
	}
	if caller.URL != entryURL+f.game.Name {
		return action{}, true
	}
	if agent, err := f.game.Agent(ctx, caller.Context); err == nil {
		leaveModuleCall.Tell(agent) // any read also ends the quiet that the call began
	}
	return action{command: command{"Debugger.resume", debugger.NewResumeArgs().SetTerminateOnResume(true)}}, true
}
