package dap

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// unpagedLimit is how many children an editor gets that asks for all. A last row leads to the rest.
const unpagedLimit = 500

func (s *session) refer(at *stop, v *value) int {
	id := s.newID()
	at.values.Store(id, v)
	return id
}

func (s *session) referredTo(reference int) (*stop, *value, error) {
	at, err := s.stopped()
	if err != nil {
		return nil, nil, err
	}
	v, known := at.values.Load(reference)
	if !known {
		return nil, nil, fault.New(fault.Stale, "the variable %d is not of this stop", reference)
	}
	return at, v.(*value), nil
}

// childOf is a row that the editor has been shown.
func (s *session) childOf(reference int, name string) (*stop, *value, error) {
	at, parent, err := s.referredTo(reference)
	if err != nil {
		return nil, nil, err
	}
	child, known := parent.children.Load(name)
	if !known {
		return nil, nil, fault.New(fault.NotFound, "there is no variable %q here", name)
	}
	return at, child.(*value), nil
}

func (s *session) row(at *stop, v *value) dap.Variable {
	row := dap.Variable{Name: plain.Line(v.Name), Value: plain.Line(v.Preview), Type: v.Type, EvaluateName: plain.Line(v.expression)}
	if v.Handle != "" {
		row.VariablesReference, row.IndexedVariables = s.refer(at, v), v.length()
	}
	if v.Type == "getter" {
		row.PresentationHint = &dap.VariablePresentationHint{Lazy: true}
	}
	return row
}

func (s *session) scopes(_ context.Context, args dap.ScopesArguments) (body dap.ScopesResponseBody, err error) {
	at, frame, err := s.frame(args.FrameId)
	body.Scopes = []dap.Scope{}
	if err != nil || at.Frames[frame].Async {
		return body, err
	}
	scope := func(kind string) int { return s.refer(at, &value{Variable: frames.Variable{Type: kind}, frame: frame}) }
	body.Scopes = []dap.Scope{
		{Name: "Locals", PresentationHint: "locals", VariablesReference: scope(localScope)},
		{Name: "Closure", VariablesReference: scope(closureScope), Expensive: true},
	}
	return body, nil
}

func (s *session) variables(ctx context.Context, args dap.VariablesArguments) (body dap.VariablesResponseBody, err error) {
	at, parent, err := s.referredTo(args.VariablesReference)
	if err != nil {
		return body, err
	}
	body.Variables = []dap.Variable{}
	if isIndexed := parent.length() > 0; args.Filter == "named" && isIndexed || args.Filter == "indexed" && !isIndexed {
		return body, nil
	}
	var children []*value
	if parent.Handle == "" {
		children, err = s.variablesOfScope(ctx, at, parent)
		children = page(children, args.Start, args.Count)
	} else {
		children, err = s.expand(ctx, parent, args.Start, args.Count)
	}
	for _, child := range children {
		row := s.row(at, child)
		parent.children.Store(row.Name, child)
		body.Variables = append(body.Variables, row)
	}
	return body, err
}

func (s *session) locals(ctx context.Context, frame int, closure bool) ([]frames.Variable, error) {
	list, err := ops.Do[bridge.List[frames.Variable]](ctx, s.client, "locals", ops.Args{"frame": frame, "closure": closure})
	return list.Items, err
}

func (s *session) variablesOfScope(ctx context.Context, at *stop, scope *value) (children []*value, err error) {
	var inner []frames.Variable
	variables, err := s.locals(ctx, scope.frame, false)
	if err == nil && scope.Type == closureScope {
		inner = variables
		variables, err = s.locals(ctx, scope.frame, true)
	}
	for _, variable := range variables {
		// The name of a shadowed variable would read and assign the inner one.
		if !hasName(inner, variable.Name) {
			children, inner = append(children, scope.child(variable)), append(inner, variable)
		}
	}
	if scope.Type == localScope && scope.frame == at.Focus {
		for _, extra := range []struct {
			name     string
			variable *frames.Variable
		}{{"(exception)", at.Exception}, {"(returned)", at.Returned}} {
			if extra.variable != nil {
				child := &value{Variable: *extra.variable, frame: scope.frame}
				child.Name, children = extra.name, append(children, child)
			}
		}
	}
	return children, err
}

func hasName(variables []frames.Variable, name string) bool {
	return slices.ContainsFunc(variables, func(v frames.Variable) bool { return v.Name == name })
}

func (s *session) expand(ctx context.Context, parent *value, start, count int) (children []*value, err error) {
	offset, limit := parent.offset+max(start, 0), count
	if count <= 0 {
		limit = unpagedLimit
	}
	held, err := ops.Do[frames.Expansion](ctx, s.client, "inspect", ops.Args{"handle": parent.Handle, "offset": offset, "limit": limit})
	if err != nil {
		return nil, err
	}
	// A getter and a long string have one child: the value itself.
	if parent.Type == "getter" || parent.Type == "string" {
		whole := frames.Variable{Type: held.Type, Preview: held.Preview}
		if held.Total > 0 {
			whole.Handle = parent.Handle
		} else if held.Type == "string" {
			whole.Preview = string(held.Value)
		}
		return []*value{parent.as(whole)}, nil
	}
	for _, item := range held.Items {
		children = append(children, parent.child(item))
	}
	if next := offset + len(children); count <= 0 && held.Truncated {
		rest := parent.as(parent.Variable)
		rest.Name, rest.offset = fmt.Sprintf("(%d more)", held.Total-next), next
		children = append(children, rest)
	}
	return children, nil
}

func (s *session) setVariable(ctx context.Context, args dap.SetVariableArguments) (body dap.SetVariableResponseBody, err error) {
	at, target, err := s.childOf(args.VariablesReference, args.Name)
	if err != nil {
		return body, err
	}
	if target.expression == "" || target.Type == "group" || target.offset > 0 {
		return body, fault.New(fault.Unsupported, "%s is not a variable or a member; change it from the debug console", args.Name)
	}
	now, err := ops.Do[frames.Variable](ctx, s.client, "set_variable", ops.Args{"frame": target.frame, "name": target.expression, "expr": args.Value})
	row := s.row(at, target.as(now))
	return dap.SetVariableResponseBody{Value: row.Value, Type: row.Type, VariablesReference: row.VariablesReference, IndexedVariables: row.IndexedVariables}, err
}

func (s *session) dataBreakpointInfo(ctx context.Context, args dap.DataBreakpointInfoArguments) (body dap.DataBreakpointInfoResponseBody, err error) {
	field := args.Name
	if args.VariablesReference != 0 {
		_, child, err := s.childOf(args.VariablesReference, args.Name)
		if err != nil {
			return body, err
		}
		field = child.field
	} else if members, ofThis := strings.CutPrefix(field, "this."); ofThis {
		_, self, err := s.evalInFrame(ctx, args.FrameId, "this")
		if err != nil {
			return body, err
		}
		field = self.selector()
		if field != "" {
			field += "." + members
		}
	}
	// Without a dataId, the description says why there can be no breakpoint.
	if field == "" || identifier.MatchString(field) {
		body.Description = "only a field of a component, a node or a named object can be watched"
	} else if problem := (debugger.Spec{Kind: debugger.KindChange, Target: field}).Check(); problem != nil {
		body.Description = failureText(problem)
	} else {
		body = dap.DataBreakpointInfoResponseBody{DataId: field, Description: plain.Line(field), AccessTypes: []dap.DataBreakpointAccessType{"write"}, CanPersist: true}
	}
	return body, nil
}
