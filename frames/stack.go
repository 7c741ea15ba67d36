package frames

import (
	"context"
	"strings"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// Frame is a frame as users see it.
type Frame struct {
	I  int    `json:"i"`
	Fn string `json:"fn"`
	Place
	// Module is the file that a bundle without a map says the code came from.
	Module string `json:"module,omitempty"`
	// Node is the ref of the node that this is, or is on.
	Node string `json:"node,omitempty"`
	// Skipped marks the engine's frames and the compiler's.
	Skipped bool `json:"skipped,omitzero"`
	// Async marks a frame that has returned, and only led to this call.
	Async  bool       `json:"async,omitzero"`
	Locals []Variable `json:"locals,omitzero"`
}

// Call is a frame as V8 reports it, with what its script says of it.
type Call struct {
	debugger.CallFrame
	Script *Script
	At     Position
	Origin
	// Func and Code are nil in the engine's code, and Func at the top of a script.
	Func *syntax.Func
	Code *syntax.File
	// Glue is set in code that a compiler added to a script with game code.
	Glue bool
	// KeepThis leaves this alone in Translate, for code that is given a this of its own.
	KeepThis bool
}

// IsGames reports whether the call is in code that the game's developer wrote.
func (c Call) IsGames() bool { return !c.Skipped && !c.Glue }

// IsOurs reports whether the call is in the product's own code.
func (c Call) IsOurs() bool { return c.Script.IsProduct() }

// Calls reads the frames of a pause in a session.
func (s *Scripts) Calls(ctx context.Context, session *cdpclient.Session, callFrames []debugger.CallFrame) []Call {
	document := s.documentOf(session, callFrames)
	if document == nil {
		return nil
	}
	calls := make([]Call, len(callFrames))
	for i, frame := range callFrames {
		calls[i] = Call{CallFrame: frame, Script: s.Get(document, frame.Location.ScriptID), At: At(frame.Location)}
		if !calls[i].Script.isEngine {
			calls[i].Script.Prefetch()
		}
	}
	for i := range calls {
		calls[i].read(ctx)
	}
	return calls
}

func (s *Scripts) documentOf(session *cdpclient.Session, callFrames []debugger.CallFrame) *cdpclient.Context {
	for _, frame := range callFrames {
		if script := s.Find(session, frame.Location.ScriptID); script != nil {
			return script.Context
		}
	}
	return s.tab.Root(session)
}

// A callPlace is all of a frame that its reading depends on.
type callPlace struct {
	at, header                      Position
	hasHeader, isNamed, isReturning bool
}

func (c Call) place() callPlace {
	place := callPlace{at: c.At, isNamed: c.FunctionName != "", isReturning: c.ReturnValue != nil}
	if c.FunctionLocation != nil {
		place.header, place.hasHeader = At(*c.FunctionLocation), true
	}
	return place
}

func (c *Call) read(ctx context.Context) {
	known := remember(ctx, &c.Script.mapping.Load().readings, c.place(), func() *Call {
		c.readAnew(ctx)
		return &Call{Origin: c.Origin, Func: c.Func, Code: c.Code, Glue: c.Glue}
	})
	c.Origin, c.Func, c.Code, c.Glue = known.Origin, known.Func, known.Code, known.Glue
}

func (c *Call) readAnew(ctx context.Context) {
	c.Origin = c.Script.Locate(ctx, c.At)
	if c.Script.isEngine {
		return
	}
	c.Code, _ = c.Script.Syntax(ctx)
	if c.Code == nil {
		return
	}
	if header := c.FunctionLocation; header != nil {
		offset := c.Script.Offset(c.Code, At(*header))
		if fn := c.Code.FuncAt(offset); fn != nil && offset <= fn.Body() && (offset > 0 || c.FunctionName != "" || fn.Header() == 0) {
			c.Func = fn
		}
	}
	if c.ReturnValue != nil && c.Func != nil && c.Source >= 0 && !c.Func.IsMachine() {
		c.placeAtClosingBrace(ctx)
	}
	c.Glue = c.Unmapped || c.Func != nil && c.Func.IsGlue(c.Script.Offset(c.Code, c.At))
}

// placeAtClosingBrace shows the end of a function at its brace in the source. Older minifiers
// map none, which leaves the return on the line of the last statement.
func (c *Call) placeAtClosingBrace(ctx context.Context) {
	first := c.Script.LocateExactly(ctx, c.Script.PositionOf(c.Code, c.Func.FirstStatement()))
	if c.Func.ReturnsValue() || c.Func.Arrow || c.Script.Offset(c.Code, c.At) != c.Func.End()-1 || first.Source != c.Source {
		return
	}
	view, err := Source{Script: c.Script, Index: c.Source, Path: c.File}.View(ctx)
	if err != nil || strings.HasPrefix(view.text.Source[view.text.Offset(Position{Line: c.Line - 1, Col: c.Col - 1}):], "}") {
		return
	}
	original := view.syntax()
	if brace, ok := original.BlockEnd(original.Offset(Position{Line: first.Line - 1, Col: first.Col - 1})); ok {
		// A brace that is not the method's own, as after a map's slip, would be no better than the last statement.
		if at := original.Position(brace); at.Line+1 >= c.Line && original.FuncsBetween(original.Offset(Position{Line: c.Line}), brace) == 0 {
			c.Line, c.Col = at.Line+1, at.Col+1
		}
	}
}

// name is the function's name in the source, and whether it is a member of its this.
func (c Call) name(ctx context.Context) (name string, isMember bool) {
	if c.Func != nil {
		name, isMember, offset := c.Func.Name()
		if original := c.Script.originalNames(ctx, c.Code); name != "" && !isMember && original != nil && original(offset) != "" {
			name = original(offset)
		}
		if name != "" {
			return name, isMember
		}
	}
	// V8 infers names such as "t.emit", of which only the end means anything.
	name = c.FunctionName[strings.LastIndexByte(c.FunctionName, '.')+1:]
	if name == "" {
		return "(anonymous)", false
	}
	return name, c.Func == nil
}

// Trace maps the frames of an error or an async parent. Frames of unknown scripts keep their URL.
func (s *Scripts) Trace(ctx context.Context, session *cdpclient.Session, callFrames []runtime.CallFrame) (trace []Frame) {
	for _, frame := range callFrames {
		at := Position{Line: frame.LineNumber, Col: frame.ColumnNumber}
		script := s.Find(session, frame.ScriptID)
		if frame.ScriptID == "" {
			script = s.find(func(each *Script) bool { return each.URL == frame.URL && each.Context.Life().Err() == nil })
		}
		if strings.HasPrefix(frame.URL, ProductURL) || script == nil && frame.URL == "" {
			continue
		}
		shown := Frame{Fn: frame.FunctionName, Place: Place{frame.URL, at.Line + 1, at.Col + 1}}
		if script != nil {
			shown = script.Describe(ctx, at, frame.FunctionName)
		}
		shown.I = len(trace)
		trace = append(trace, shown)
	}
	return trace
}

// Describe names the function around a position, and says where that is.
func (s *Script) Describe(ctx context.Context, at Position, v8Name string) Frame {
	call := Call{Script: s, At: at}
	call.FunctionName = v8Name
	call.read(ctx)
	if call.Code != nil {
		offset := s.Offset(call.Code, at)
		call.Func = call.Code.FuncAt(offset)
		call.Glue = call.Glue || call.Func != nil && call.Func.IsGlue(offset)
	}
	return call.frame(ctx, "")
}

// DescribeFunction describes the function that starts at an offset in UTF-16
// units, as coverage counts. ok is false unless it is one that the game's source has.
func (s *Script) DescribeFunction(ctx context.Context, start int, v8Name string) (frame Frame, ok bool) {
	file, err := s.Syntax(ctx)
	if err != nil {
		return frame, false
	}
	fn := file.FuncAt(file.Offset(Position{Col: start}))
	if fn == nil || fn.IsBodyOfParent() || fn.Entry().Func == fn && fn.IsGlue(fn.Body()) {
		return frame, false
	}
	call := Call{Script: s, Code: file, Func: fn}
	call.FunctionName = v8Name
	origin := s.Locate(ctx, s.PositionOf(file, fn.Header()))
	if origin.Unmapped {
		origin = s.Locate(ctx, s.PositionOf(file, fn.Entry().Offset))
	}
	name, _ := call.name(ctx)
	return Frame{Fn: name, Place: origin.Place}, !origin.Skipped && !origin.Unmapped
}
