package dap

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/selector"
)

func (s *session) evaluate(ctx context.Context, args dap.EvaluateArguments) (body dap.EvaluateResponseBody, err error) {
	line := strings.TrimSpace(args.Expression)
	isConsole := args.Context == "repl"
	switch {
	case line == "":
		return body, fault.New(fault.Usage, "evaluate needs an expression")
	case isConsole && line == "help" && !s.isLocal(ctx, args.FrameId, line):
		return dap.EvaluateResponseBody{Result: help()}, nil
	case isConsole && s.isOperation(ctx, args.FrameId, line):
		op, opArgs, err := ops.ParseLine(line)
		if err != nil {
			return body, err
		}
		return s.operate(ctx, op.Name, opArgs)
	case isMemberSelector(line):
		return s.operate(ctx, "get", ops.Args{"sel": line})
	}
	// The console works on in a running game. A watch or a hover of a frame that is gone means nothing.
	if _, _, noFrame := s.frame(args.FrameId); noFrame != nil && (args.FrameId == 0 || isConsole && fault.Is(noFrame, fault.NotPaused)) {
		return s.operate(ctx, "eval", ops.Args{"expr": line})
	}
	at, result, err := s.evalInFrame(ctx, args.FrameId, line)
	if err != nil {
		return body, err
	}
	row := s.row(at, result)
	return dap.EvaluateResponseBody{Result: row.Value, Type: row.Type, VariablesReference: row.VariablesReference, IndexedVariables: row.IndexedVariables}, nil
}

func (s *session) evalInFrame(ctx context.Context, frameID int, expression string) (*stop, *value, error) {
	at, frame, err := s.frame(frameID)
	if err != nil {
		return nil, nil, err
	}
	variable, err := ops.Do[frames.Variable](ctx, s.client, "eval_frame", ops.Args{"frame": frame, "expr": expression})
	result := &value{Variable: variable, frame: frame}
	// Assigning to a member of anything else would run it again.
	if memberPath.MatchString(expression) {
		result.expression = expression
	}
	return at, result, err
}

func isMemberSelector(text string) bool {
	parsed, err := selector.Parse(text)
	return err == nil && len(parsed.Member) > 1 && !strings.ContainsAny(text, "{(;=") && frames.CheckExpression(text) != nil
}

// isOperation tells `key Space` from `key + 1`, and the operation stack from a variable of that name.
func (s *session) isOperation(ctx context.Context, frameID int, line string) bool {
	name, _, hasArguments := strings.Cut(line, " ")
	op, err := ops.Find(name)
	switch {
	case err != nil || op.Name != strings.ReplaceAll(name, "-", "_"):
		return false
	case hasArguments:
		return frames.CheckExpression(line) != nil
	}
	return !s.isLocal(ctx, frameID, name)
}

func (s *session) isLocal(ctx context.Context, frameID int, name string) bool {
	_, frame, err := s.frame(frameID)
	if err != nil {
		return false
	}
	locals, _ := s.locals(ctx, frame, false) // a frame that cannot be read hides nothing
	return hasName(locals, name)
}

// operate runs an operation, and answers with the text that the command line would print.
func (s *session) operate(ctx context.Context, name string, args ops.Args) (body dap.EvaluateResponseBody, err error) {
	op, err := ops.Find(name)
	if err != nil {
		return body, err
	}
	result := s.client.Invoke(ctx, name, args.JSON())
	text := plain.Text(strings.TrimRight(ops.Text(op, result), "\n"))
	if failure := ops.FailureOf(result); failure != nil {
		return body, fault.New(failure.Reason, "%s", text)
	}
	return dap.EvaluateResponseBody{Result: text}, nil
}

func help() string {
	lines := []string{"Type JavaScript, a selector such as Canvas/Mgr:Shop.gold, or an operation:"}
	for _, op := range ops.All() {
		lines = append(lines, fmt.Sprintf("  %-36s %s", op.Usage(), op.Summary))
	}
	return strings.Join(lines, "\n")
}
