package frames

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// Page is the product's code in one document, which knows nodes and components.
type Page = pagecall.Agent

// Pages finds the Page of a document.
type Pages func(context.Context, *cdpclient.Context) (Page, error)

// pauseGroup is the object group that V8 itself releases on resume.
const pauseGroup = "backtrace"

const (
	maxNamedFrames = 64
	maxAsyncFrames = 48
)

// Stop is the stack of one pause, and the way to its variables.
type Stop struct {
	// Frames never change. The first frame of game code has its locals.
	Frames []Frame
	// Calls are the frames that are not async.
	Calls []Call
	// Focus indexes the frame that has its locals.
	Focus int

	seq   int
	pages Pages
	// documents maps the prefix of a handle to the document that holds it.
	documents sync.Map
	// assigned is set once code has run, after which V8's copies of the scopes are out of date.
	assigned atomic.Bool
}

// NewStop describes the calls, in one round trip to the page. With enterEngine the top frame has the focus, whoever's it is.
func (s *Scripts) NewStop(ctx context.Context, seq int, pages Pages, calls []Call, async *runtime.StackTrace, enterEngine bool) *Stop {
	stop := &Stop{seq: seq, pages: pages, Calls: slices.DeleteFunc(slices.Clone(calls), Call.IsOurs), Frames: []Frame{}}
	if len(stop.Calls) == 0 {
		return stop
	}
	if !enterEngine {
		stop.Focus = max(slices.IndexFunc(stop.Calls, Call.IsGames), 0)
	}
	selves, locals, _ := stop.describe(ctx, stop.Focus, true) // a stack without names and locals is still worth showing
	for i, call := range stop.Calls {
		class := selves[i].Class
		if class == "" {
			class = call.class(ctx)
		}
		frame := call.frame(ctx, class)
		frame.I, frame.Node, frame.Skipped = i, selves[i].Node, frame.Skipped && (i > 0 || !call.Glue)
		stop.Frames = append(stop.Frames, frame)
	}
	stop.Frames[stop.Focus].Locals = locals
	for ; async != nil && len(stop.Frames) < len(stop.Calls)+maxAsyncFrames; async = async.Parent {
		parents := s.Trace(ctx, stop.Calls[0].Script.Context.Session, async.CallFrames)
		// The game loop schedules itself each frame, which tells nothing.
		if !slices.ContainsFunc(parents, func(f Frame) bool { return !f.Skipped }) {
			continue
		}
		for _, frame := range parents {
			frame.I, frame.Async = len(stop.Frames), true
			stop.Frames = append(stop.Frames, frame)
		}
	}
	return stop
}

// Call is frame i, which must still be on the stack.
func (s *Stop) Call(i int) (Call, error) {
	switch {
	case i >= 0 && i < len(s.Calls):
		return s.Calls[i], nil
	case i >= 0 && i < len(s.Frames):
		return Call{}, fault.New(fault.Unsupported, "frame %d is an async parent: it has returned, and its variables are gone", i)
	}
	return Call{}, fault.New(fault.NotFound, "there is no frame %d; the stack has %d", i, len(s.Frames))
}

// page is the Page of a call's document, and the prefix of the handles that it gives out in this pause.
func (s *Stop) page(ctx context.Context, call Call) (Page, string, error) {
	document, prefix := call.Script.Context, fmt.Sprintf("%d.", s.seq)
	if document != s.Calls[0].Script.Context {
		prefix = fmt.Sprintf("%d-%d.", s.seq, document.ID)
	}
	s.documents.Store(prefix, document)
	page, err := s.pages(ctx, document)
	return page, prefix, err
}

type self struct {
	Node  string `json:"node"`
	Class string `json:"class"`
}

type framesArgs struct {
	Prefix string `json:"prefix"`
	// Selves counts the objects that are a frame's this. The scopes follow them, and then the this of the scopes' frame.
	Selves int `json:"selves"`
}

type described struct {
	Selves []self       `json:"selves"`
	Scopes [][]Variable `json:"scopes"`
	This   *Variable    `json:"self"`
}

var pageFrames = pagecall.Declare[framesArgs, described]("frames")

// localScopes counts the scopes, from the innermost, that the source sees as the function's own.
func localScopes(call Call) (count int) {
	for count < len(call.ScopeChain) && slices.Contains([]string{"block", "catch", "local", "with", "eval"}, call.ScopeChain[count].Type) {
		count++
		if call.ScopeChain[count-1].Type == "local" {
			break
		}
	}
	outermost := call.Func
	for outermost != nil && outermost.IsBodyOfParent() {
		outermost = outermost.Parent()
	}
	for outermost != call.Func && count < len(call.ScopeChain) && call.ScopeChain[count].StartLocation != nil && call.ScopeChain[count].Type != "script" &&
		call.Script.Offset(call.Code, At(*call.ScopeChain[count].StartLocation)) >= outermost.Header() {
		count++
	}
	return count
}

// describe reads the locals of frame i and, if asked, the this of each frame.
func (s *Stop) describe(ctx context.Context, i int, withSelves bool) (selves []self, locals []Variable, err error) {
	call := s.Calls[i]
	selves = make([]self, len(s.Calls))
	page, prefix, err := s.page(ctx, call)
	if err != nil {
		return selves, nil, err
	}
	scope := scopeOf(ctx, call)
	this := call.This
	if scope != nil && scope.This() != "this" {
		this, _ = call.Run(ctx, scope.This()) // undefined if it is optimised away
	}
	var objects []runtime.CallArgument
	var owners []int
	for n, other := range s.Calls[:min(len(s.Calls), maxNamedFrames)] {
		if n == i {
			other.This = this
		}
		if withSelves && other.This.ObjectID != nil && other.Script.Context == call.Script.Context {
			objects, owners = append(objects, cdpclient.Argument(other.This)), append(owners, n)
		}
	}
	count, declared := localScopes(call), []syntax.Binding(nil)
	if scope != nil && scope.HasSource() {
		declared = scope.Locals()
		count = scopesHolding(call, declared)
	}
	for _, each := range call.ScopeChain[:count] {
		objects = append(objects, cdpclient.Argument(each.Object))
	}
	computed := slices.DeleteFunc(slices.Clone(declared), func(v syntax.Binding) bool { return v.Code == "" || v.Code == v.Generated && !s.assigned.Load() })
	if len(computed) > 0 {
		object, err := call.Run(ctx, gettersOf(computed))
		if err != nil {
			return selves, nil, err
		}
		objects = append(objects, cdpclient.Argument(object))
	}
	objects = append(objects, cdpclient.Argument(this))
	reply, err := pageFrames.Read(ctx, page, framesArgs{prefix, len(owners)}, objects...)
	if err != nil {
		return selves, nil, err
	}
	for n, owner := range owners {
		selves[owner] = reply.Selves[n]
	}
	if scope != nil && scope.HasSource() {
		locals = valuesOf(call, declared, reply.Scopes[:count], slices.Concat(reply.Scopes[count:]...))
	} else {
		locals = visible(reply.Scopes, scope)
		if s.assigned.Load() {
			locals, err = s.reread(ctx, call, locals)
		}
		locals = renamed(locals, scope)
	}
	if reply.This != nil {
		locals = append(locals, *reply.This)
	}
	return selves, locals, err
}

// visible flattens scopes, outermost first as the source declares them, without what is shadowed or the compiler's.
func visible(scopes [][]Variable, names *syntax.Scope) []Variable {
	all := []Variable{}
	for _, scope := range scopes {
		all = append(slices.DeleteFunc(scope, func(v Variable) bool {
			return names != nil && names.IsCompilers(v.Name) || slices.ContainsFunc(all, func(inner Variable) bool { return inner.Name == v.Name })
		}), all...)
	}
	return all
}

func renamed(variables []Variable, names *syntax.Scope) []Variable {
	for i := range variables {
		if names != nil {
			variables[i].Name = names.Original(variables[i].Name)
		}
	}
	return variables
}

// reread evaluates the variables, since V8 does not update the scopes that it reported.
func (s *Stop) reread(ctx context.Context, call Call, stale []Variable) ([]Variable, error) {
	var fields []string
	for _, variable := range stale {
		if variable.Type != "unavailable" {
			fields = append(fields, variable.Name)
		}
	}
	object, err := call.Run(ctx, "({"+strings.Join(fields, ",")+"})")
	if err != nil {
		return nil, err
	}
	fresh, err := s.variablesOf(ctx, call, object)
	for i, variable := range stale {
		if at := slices.IndexFunc(fresh, func(v Variable) bool { return v.Name == variable.Name }); at >= 0 {
			stale[i] = fresh[at]
		}
	}
	return stale, err
}

func (s *Stop) variablesOf(ctx context.Context, call Call, scopes ...runtime.RemoteObject) (variables []Variable, err error) {
	page, prefix, err := s.page(ctx, call)
	if err != nil {
		return nil, err
	}
	var objects []runtime.CallArgument
	for _, scope := range scopes {
		objects = append(objects, cdpclient.Argument(scope))
	}
	reply, err := pageFrames.Read(ctx, page, framesArgs{Prefix: prefix}, append(objects, runtime.CallArgument{})...)
	slices.Reverse(reply.Scopes)
	return visible(reply.Scopes, nil), err
}

// Locals are the parameters and variables of frame i, and then its this.
func (s *Stop) Locals(ctx context.Context, i int) ([]Variable, error) {
	if _, err := s.Call(i); err != nil {
		return nil, err
	}
	if known := s.Frames[i].Locals; known != nil && !s.assigned.Load() {
		return known, nil
	}
	_, locals, err := s.describe(ctx, i, false)
	return locals, err
}

// Closure are the variables that frame i sees from the functions and the module around it.
func (s *Stop) Closure(ctx context.Context, i int) ([]Variable, error) {
	call, err := s.Call(i)
	if err != nil {
		return nil, err
	}
	if scope := scopeOf(ctx, call); scope != nil && scope.HasSource() {
		return s.sourceClosure(ctx, call, *scope)
	}
	var all []Variable
	for _, scope := range call.ScopeChain[localScopes(call):] {
		if scope.Type == "global" {
			continue
		}
		variables, err := s.variablesOf(ctx, call, scope.Object)
		if err != nil {
			return nil, err
		}
		// Seen from the frame, an outer name may be shadowed by a local of another meaning.
		from := call
		if call.Code != nil && scope.StartLocation != nil {
			from.Func, from.At = nil, At(*scope.StartLocation)
		}
		all = append(all, renamed(variables, scopeOf(ctx, from))...)
	}
	return all, nil
}

// Run evaluates generated code in the call's frame. V8 ends it at ctx's deadline, even if this process is gone by then.
func (c Call) Run(ctx context.Context, code string) (runtime.RemoteObject, error) {
	if ctx.Err() != nil {
		return runtime.RemoteObject{}, context.Cause(ctx)
	}
	args := debugger.NewEvaluateOnCallFrameArgs(c.CallFrameID, code).SetObjectGroup(pauseGroup).SetSilent(true).SetTimeout(cdpclient.TimeLimit(ctx))
	reply, err := c.Script.Context.Session.Debugger.EvaluateOnCallFrame(ctx, args)
	if err != nil {
		return runtime.RemoteObject{}, cdpclient.ExplainLimit(cdpclient.Explain(ctx, err))
	}
	return reply.Result, cdpclient.Thrown(reply.ExceptionDetails)
}
