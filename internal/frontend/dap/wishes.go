package dap

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
)

// A wish is a breakpoint that the editor asks for.
type wish struct {
	spec debugger.Spec
	// invalid says why it cannot be set at all.
	invalid error
	// line is where the editor put a line breakpoint, in the file at diskPath or else in a served source.
	line     int
	diskPath string
	// place is that line as the attach is told of it, and diskText the file's text at the time.
	place    frames.Place
	diskText string
	// mayBeUnsaved says that the editor has changed the file, and that no change has been seen on disk.
	mayBeUnsaved bool
}

// isSameAs tells a breakpoint that has stayed from another that an edit has moved to its line.
func (w wish) isSameAs(old wish) bool {
	return w.invalid == nil && !w.mayBeUnsaved && w.spec.SameAs(old.spec) && slices.Equal(w.spec.Anchor, old.spec.Anchor)
}

var hitCondition = regexp.MustCompile(`^\s*(>=|>|===?|=|)\s*(\d{1,9})\s*$`)

func newWish(kind debugger.Kind, target, condition, hits string) wish {
	w := wish{spec: debugger.Spec{Kind: kind, Target: target, Options: debugger.Options{If: strings.TrimSpace(condition)}}}
	if strings.TrimSpace(hits) == "" {
		return w
	}
	parts := hitCondition.FindStringSubmatch(hits)
	if parts == nil {
		w.invalid = fault.New(fault.Usage, "%q is no hit condition; 3 or >= 3 stops from the third hit on, and == 3 only at the third", hits)
		return w
	}
	w.spec.Hit, _ = strconv.Atoi(parts[2]) // the pattern admits digits only
	w.spec.Once = strings.HasPrefix(parts[1], "=")
	if parts[1] == ">" {
		w.spec.Hit++
	}
	return w
}

func (s *session) setLineBreakpoints(ctx context.Context, args dap.SetBreakpointsArguments) (body dap.SetBreakpointsResponseBody, err error) {
	reference, diskPath := args.Source.SourceReference, ""
	if reference <= 0 {
		if args.Source.Path == "" {
			return body, fault.New(fault.Usage, "setBreakpoints needs a source with a path or a sourceReference")
		}
		diskPath = ourPath(args.Source.Path)
	}
	if args.Breakpoints == nil {
		for _, line := range args.Lines {
			args.Breakpoints = append(args.Breakpoints, dap.SourceBreakpoint{Line: line})
		}
	}
	text := textOnDisk(diskPath)
	before, wasSeen := s.files.texts.Swap(diskPath, text)
	var wishes []wish
	for _, asked := range args.Breakpoints {
		var misplaced error
		place := frames.Place{File: s.files.nameOf(diskPath), Line: s.ourLine(asked.Line)}
		if diskPath == "" {
			place, misplaced = s.placeOfRow(ctx, reference, place.Line)
		}
		if place.Col == 0 && asked.Column > 0 {
			place.Col = s.ourColumn(asked.Column)
		}
		target := place.String()
		if place.Col > 0 {
			target += fmt.Sprint(":", place.Col)
		}
		w := newWish(debugger.KindLine, target, asked.Condition, asked.HitCondition)
		w.spec.Log, w.line, w.diskPath, w.invalid = asked.LogMessage, asked.Line, diskPath, cmp.Or(misplaced, w.invalid)
		w.place, w.mayBeUnsaved = place, args.SourceModified && diskPath != "" && (!wasSeen || before == text)
		w.anchorTo(text)
		wishes = append(wishes, w)
	}
	body.Breakpoints = s.replace(ctx, fmt.Sprint("source ", reference, " ", diskPath), wishes)
	return body, nil
}

func (s *session) setFunctionBreakpoints(ctx context.Context, args dap.SetFunctionBreakpointsArguments) (dap.SetFunctionBreakpointsResponseBody, error) {
	var wishes []wish
	for _, asked := range args.Breakpoints {
		wishes = append(wishes, newWish(debugger.KindCall, asked.Name, asked.Condition, asked.HitCondition))
	}
	return dap.SetFunctionBreakpointsResponseBody{Breakpoints: s.replace(ctx, "functions", wishes)}, nil
}

func (s *session) setDataBreakpoints(ctx context.Context, args dap.SetDataBreakpointsArguments) (dap.SetDataBreakpointsResponseBody, error) {
	var wishes []wish
	for _, asked := range args.Breakpoints {
		w := newWish(debugger.KindChange, asked.DataId, asked.Condition, asked.HitCondition)
		if asked.AccessType != "" && asked.AccessType != "write" {
			w.invalid = fault.New(fault.Unsupported, "only writes can be watched")
		}
		wishes = append(wishes, w)
	}
	return dap.SetDataBreakpointsResponseBody{Breakpoints: s.replace(ctx, "data", wishes)}, nil
}

// setExceptionBreakpoints sets one breakpoint for all the filters, since all includes uncaught.
func (s *session) setExceptionBreakpoints(ctx context.Context, args dap.SetExceptionBreakpointsArguments) (body dap.SetExceptionBreakpointsResponseBody, err error) {
	var filters []dap.ExceptionFilterOptions
	for _, filter := range args.Filters {
		filters = append(filters, dap.ExceptionFilterOptions{FilterId: filter})
	}
	filters = append(filters, args.FilterOptions...)
	var wishes []wish
	for _, filter := range filters {
		if !slices.Contains([]string{"all", "uncaught"}, filter.FilterId) {
			return body, fault.New(fault.Usage, "%q is not one of the exception filters all and uncaught", filter.FilterId)
		}
		if wishes == nil || filter.FilterId == "all" {
			wishes = []wish{newWish(debugger.KindException, filter.FilterId, filter.Condition, "")}
		}
	}
	body.Breakpoints = slices.Repeat(s.replace(ctx, "exceptions", wishes), len(filters))
	return body, nil
}
