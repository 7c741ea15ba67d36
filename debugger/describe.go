package debugger

import (
	"context"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
)

// findings are what a pause will show, if it is shown.
type findings struct {
	Pause
	// firstFrame indexes the call at which the stack that users see starts.
	firstFrame          int
	entersEngine        bool
	exception, returned *runtime.RemoteObject
	// hits are the breakpoints that stop the game.
	hits []hit
}

type hit struct {
	*breakpoint
	// line is set for a line breakpoint in an original source.
	line *frames.Origin
}

// splitByLine leaves in found the hits of the first line, and returns the others. Several lines can share one place of V8's.
func (found *findings) splitByLine() (line *frames.Origin, later []hit) {
	for _, each := range found.hits {
		if each.line != nil && (line == nil || each.line.Line < line.Line) {
			line = each.line
		}
	}
	var now []hit
	for _, each := range found.hits {
		if each.line == nil || each.line.Line == line.Line {
			now = append(now, each)
		} else {
			later = append(later, each)
		}
	}
	found.hits = now
	return line, later
}

func (f *filter) pages(ctx context.Context, document *cdpclient.Context) (frames.Page, error) {
	return f.game.Agent(ctx, document)
}

func (f *filter) returnValue(ctx context.Context, p *pauseDetail) *frames.Variable {
	if len(p.CallFrames) == 0 || p.CallFrames[0].ReturnValue == nil || len(p.calls(ctx)) == 0 {
		return nil
	}
	value, err := frames.ValueOf(ctx, f.pages, p.calls(ctx)[0], *p.CallFrames[0].ReturnValue)
	if err != nil {
		return nil
	}
	return &value
}

// describe makes the pause that users see.
func (f *filter) describe(ctx context.Context, p *pauseDetail, found *findings) *Pause {
	line, later := found.splitByLine()
	if line != nil {
		p = p.shownAt(ctx, *line)
	}
	pause := found.Pause
	pause.laterHits, pause.Time = later, f.game.Time(ctx)
	var evals []string
	for _, each := range found.hits {
		if each.Kind != kindRunTo {
			pause.Breakpoints, evals = append(pause.Breakpoints, each.ID), append(evals, each.Eval...)
		}
	}
	pause.Seq, pause.detail = int(f.lastSeq.Add(1)), p
	stop := f.scripts.NewStop(ctx, pause.Seq, f.pages, p.calls(ctx)[found.firstFrame:], p.AsyncStackTrace, found.entersEngine)
	pause.stop, pause.Frames, pause.Focus = stop, stop.Frames, stop.Focus
	describe := func(object *runtime.RemoteObject) *frames.Variable {
		if object == nil || len(stop.Calls) == 0 {
			return nil
		}
		value, err := stop.Value(ctx, stop.Calls[stop.Focus], *object)
		if err != nil {
			return nil
		}
		return &value
	}
	pause.Exception = describe(found.exception)
	if found.returned != nil && found.returned.Type != "undefined" {
		pause.Returned = describe(found.returned)
	}
	for _, expression := range evals {
		value, err := stop.Eval(ctx, stop.Focus, expression)
		result := Eval{Expr: expression, Value: value.Value, Preview: value.Preview}
		if err != nil {
			result.Error = err.Error()
		}
		pause.Evals = append(pause.Evals, result)
	}
	return &pause
}
