package dap

import (
	"context"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/fault"
)

type handler func(*adapter, context.Context, *request) (body any, err error)

type command struct {
	handle handler
	// takesTurns is set where the order of requests matters.
	takesTurns bool
}

var commands = map[string]command{
	"initialize":              {(*adapter).initialize, true},
	"launch":                  {(*adapter).start, true},
	"attach":                  {(*adapter).start, true},
	"setBreakpoints":          {inSession((*session).setLineBreakpoints), true},
	"setFunctionBreakpoints":  {inSession((*session).setFunctionBreakpoints), true},
	"setDataBreakpoints":      {inSession((*session).setDataBreakpoints), true},
	"setExceptionBreakpoints": {inSession((*session).setExceptionBreakpoints), true},
	"configurationDone":       {onGame((*session).configurationDone), true},
	"terminate":               {onGame((*session).quit), true},

	"cancel":             {handle: (*adapter).cancel},
	"threads":            {handle: threads},
	"pause":              {handle: onGame((*session).pause)},
	"continue":           {handle: onGame((*session).resume)},
	"next":               {handle: step("over")},
	"stepIn":             {handle: step("into")},
	"stepOut":            {handle: step("out")},
	"restartFrame":       {handle: onGame((*session).restartFrame)},
	"stackTrace":         {handle: inSession((*session).stackTrace)},
	"exceptionInfo":      {handle: inSession((*session).exceptionInfo)},
	"scopes":             {handle: inSession((*session).scopes)},
	"variables":          {handle: inSession((*session).variables)},
	"setVariable":        {handle: inSession((*session).setVariable)},
	"dataBreakpointInfo": {handle: inSession((*session).dataBreakpointInfo)},
	"evaluate":           {handle: inSession((*session).evaluate)},
	"completions":        {handle: inSession((*session).completions)},
	"source":             {handle: inSession((*session).sourceText)},
	"loadedSources":      {handle: inSession((*session).loadedSources)},
}

var capabilities = dap.Capabilities{
	SupportsConfigurationDoneRequest:  true,
	SupportsFunctionBreakpoints:       true,
	SupportsDataBreakpoints:           true,
	SupportsConditionalBreakpoints:    true,
	SupportsHitConditionalBreakpoints: true,
	SupportsLogPoints:                 true,
	SupportsExceptionInfoRequest:      true,
	SupportsExceptionFilterOptions:    true,
	SupportsRestartFrame:              true,
	SupportsDelayedStackTraceLoading:  true,
	SupportsSetVariable:               true,
	SupportsEvaluateForHovers:         true,
	SupportsCompletionsRequest:        true,
	SupportsLoadedSourcesRequest:      true,
	SupportsCancelRequest:             true,
	CompletionTriggerCharacters:       []string{".", "/", ":", " "},
	ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{
		{Filter: "all", Label: "All exceptions", Description: "Every throw in game code", SupportsCondition: true},
		{Filter: "uncaught", Label: "Uncaught exceptions", Description: "Throws that no game code catches", SupportsCondition: true},
	},
}

// onGame is the handler of a request that needs a launch or attach before it.
func onGame(handle func(*session, context.Context, *request) (any, error)) handler {
	return func(a *adapter, ctx context.Context, r *request) (any, error) {
		s := a.session.Load()
		if s == nil {
			return nil, fault.New(fault.Usage, "%s needs a game; send launch or attach first", r.Command)
		}
		// The client would otherwise look for another game to connect to.
		if err := context.Cause(s.life); err != nil {
			return nil, err
		}
		return handle(s, ctx, r)
	}
}

// inSession is onGame with typed arguments.
func inSession[Args, Body any](handle func(*session, context.Context, Args) (Body, error)) handler {
	return onGame(func(s *session, ctx context.Context, r *request) (any, error) {
		var args Args
		if err := r.decode(&args); err != nil {
			return nil, err
		}
		return handle(s, ctx, args)
	})
}

// gameThread is the only thread.
const gameThread = 1

func threads(*adapter, context.Context, *request) (any, error) {
	return dap.ThreadsResponseBody{Threads: []dap.Thread{{Id: gameThread, Name: "game"}}}, nil
}
