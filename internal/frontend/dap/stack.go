package dap

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// frame is the index of the frame with this id. The id 0 is the first frame of game code.
func (s *session) frame(id int) (at *stop, index int, err error) {
	at, err = s.stopped()
	if err != nil {
		return nil, 0, err
	}
	index = id - at.firstFrameID
	if id == 0 {
		index = at.Focus
	}
	if index < 0 || index >= len(at.Frames) {
		return nil, 0, fault.New(fault.Stale, "frame %d is not of this stop", id)
	}
	return at, index, nil
}

// page is up to count items from start on. A count of 0 is all.
func page[T any](items []T, start, count int) []T {
	items = items[min(max(start, 0), len(items)):]
	if count > 0 {
		return items[:min(count, len(items))]
	}
	return items
}

func (s *session) stackTrace(ctx context.Context, args dap.StackTraceArguments) (body dap.StackTraceResponseBody, err error) {
	stop, err := s.stopped()
	if err != nil {
		return body, err
	}
	body = dap.StackTraceResponseBody{StackFrames: []dap.StackFrame{}, TotalFrames: len(stop.Frames)}
	for _, frame := range page(stop.Frames, args.StartFrame, args.Levels) {
		shown := dap.StackFrame{Id: stop.firstFrameID + frame.I, Name: frame.Fn}
		if frame.Module != "" {
			shown.Name += " in " + frame.Module
		}
		if frame.Node != "" {
			shown.Name += " (" + frame.Node + ")"
		}
		if frame.Async {
			shown.Name = "async " + shown.Name
		}
		shown.Name = plain.Line(shown.Name)
		shown.Source, shown.Line, shown.Column = s.locate(ctx, frame.Place)
		if shown.Source != nil && shown.Source.Path != "" && !frame.Skipped {
			shown.Line = s.theirLine(s.frameOnDisk(ctx, frame, ourPath(shown.Source.Path)))
		}
		// A step may have entered the engine, and then the editor should go there.
		if frame.Skipped && frame.I != stop.Focus {
			shown.PresentationHint = "subtle"
			if shown.Source != nil {
				shown.Source.PresentationHint = "deemphasize"
			}
		}
		body.StackFrames = append(body.StackFrames, shown)
	}
	return body, nil
}

var errorPreview = regexp.MustCompile(`(?s)^([\w$]+): (.*)$`)

func (s *session) exceptionInfo(ctx context.Context, _ dap.ExceptionInfoArguments) (body dap.ExceptionInfoResponseBody, err error) {
	stop, err := s.stopped()
	if err != nil {
		return body, err
	}
	if stop.Exception == nil {
		return body, fault.New(fault.NotFound, "the game did not stop at an exception")
	}
	details := &dap.ExceptionDetails{TypeName: stop.Exception.Type, Message: plain.Text(stop.Exception.Preview)}
	if parts := errorPreview.FindStringSubmatch(details.Message); parts != nil {
		details.TypeName, details.Message = parts[1], parts[2]
	}
	for _, frame := range stop.Frames {
		if !frame.Skipped {
			details.StackTrace += plain.Line(fmt.Sprintf("    at %s (%s)", frame.Fn, frame)) + "\n"
		}
	}
	body = dap.ExceptionInfoResponseBody{ExceptionId: details.TypeName, Description: details.Message, BreakMode: "always", Details: details}
	list, err := ops.Do[bridge.List[debugger.Breakpoint]](ctx, s.client, "breakpoints", nil)
	if slices.ContainsFunc(list.Items, func(b debugger.Breakpoint) bool { return b.Kind == debugger.KindException && b.Target == "uncaught" }) {
		body.BreakMode = "unhandled"
	}
	return body, err
}
