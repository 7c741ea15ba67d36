package frames

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/tdewolff/parse/v2/js"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// Variable is a named value of a pause.
type Variable struct {
	Name string `json:"name,omitempty"`
	Type string `json:"type"`
	// Value is set where JSON can hold it.
	Value   json.RawMessage `json:"value,omitzero"`
	Preview string          `json:"preview"`
	// Handle is set for what Inspect can expand. It goes stale when the game resumes.
	Handle    string `json:"handle,omitempty"`
	Truncated bool   `json:"truncated,omitzero"`
}

// Expansion is one page of what a handle holds.
type Expansion struct {
	Type      string          `json:"type"`
	Value     json.RawMessage `json:"value,omitzero"`
	Preview   string          `json:"preview"`
	Items     []Variable      `json:"items"`
	Total     int             `json:"total"`
	Truncated bool            `json:"truncated,omitzero"`
}

type valueArgs struct {
	Prefix string `json:"prefix"`
}

type heldArgs struct {
	Prefix string `json:"prefix"`
	Index  int    `json:"index"`
}

type inspectArgs struct {
	heldArgs
	Offset int `json:"offset"`
	Limit  int `json:"limit"`
	// Hidden names the objects that are passed along.
	Hidden []string `json:"hidden"`
}

var (
	pageValue   = pagecall.Declare[valueArgs, Variable]("value")
	pageHeld    = pagecall.DeclareObject[heldArgs]("held")
	pageInspect = pagecall.Declare[inspectArgs, Expansion]("inspect")
)

// The page's "value" takes an outcome out of these boxes.
const (
	boxReturned = "(v=>({__copse_outcome:[v,false]}))"
	boxThrew    = "(e=>({__copse_outcome:[e,true]}))"
)

// Eval evaluates an expression, written with the source's names, in frame i.
func (s *Stop) Eval(ctx context.Context, i int, expression string) (Variable, error) {
	call, err := s.Call(i)
	if err != nil {
		return Variable{}, err
	}
	expression = syntax.AsConsoleInput(expression)
	if strings.ContainsAny(expression, "=(") || strings.Contains(expression, "++") || strings.Contains(expression, "--") {
		s.assigned.Store(true)
	}
	result, err := call.runInScope(ctx, scopeOf(ctx, call), func(scope *syntax.Scope) string {
		return syntax.CaptureOutcome(translate(scope, expression), boxReturned, boxThrew)
	})
	if fault.Is(err, fault.Threw) && strings.HasPrefix(err.Error(), "SyntaxError") && CheckExpression(expression) != nil {
		err = CheckExpression(expression)
	}
	if err != nil {
		return Variable{}, err
	}
	return s.Value(ctx, call, result)
}

// Value describes a value of the call's document.
func (s *Stop) Value(ctx context.Context, call Call, object runtime.RemoteObject) (value Variable, err error) {
	page, prefix, err := s.page(ctx, call)
	if err == nil {
		value, err = pageValue.Read(ctx, page, valueArgs{prefix}, cdpclient.Argument(object))
	}
	return value, err
}

// ValueOf describes a value at a stop that users are not shown, so without a handle.
func ValueOf(ctx context.Context, pages Pages, call Call, object runtime.RemoteObject) (Variable, error) {
	value, err := (&Stop{pages: pages, Calls: []Call{call}}).Value(ctx, call, object)
	value.Handle = ""
	return value, err
}

// Set assigns to a variable of frame i, or to a member such as this.gold.
func (s *Stop) Set(ctx context.Context, i int, name, expression string) (Variable, error) {
	if err := CheckExpression(expression); err != nil {
		return Variable{}, err
	}
	// Reading it first keeps a misspelt name from becoming a global.
	if _, err := s.Eval(ctx, i, name); err != nil {
		return Variable{}, err
	}
	if !js.AsIdentifierName([]byte(name)) {
		return s.Eval(ctx, i, name+" = ("+expression+"\n), "+name)
	}
	call := s.Calls[i]
	scope, variable := scopeOf(ctx, call), syntax.Binding{Generated: name}
	if scope != nil {
		variable = scope.Lookup(name)
	}
	if variable.Generated == "" {
		return s.Eval(ctx, i, name+" = ("+expression+"\n), "+name)
	}
	value, err := call.runInScope(ctx, scope, func(scope *syntax.Scope) string { return translate(scope, "("+expression+"\n)") })
	if err != nil {
		return Variable{}, err
	}
	s.assigned.Store(true)
	// Unlike an assignment, this also reaches a const, and says so where V8 cannot write the variable.
	for n := firstScopeOf(call, variable); n < len(call.ScopeChain); n++ {
		err = call.Script.Context.Session.Call(ctx, "Debugger.setVariableValue", map[string]any{
			"scopeNumber": n, "variableName": variable.Generated, "newValue": cdpclient.Argument(value), "callFrameId": call.CallFrameID,
		}, nil)
		if err != nil {
			continue
		}
		// A hidden variable is read from V8's copy of its scope.
		if variable.IsHidden {
			err = call.callOnScope(ctx, n, "function(v){this."+variable.Generated+"=v}", value)
		}
		if err != nil {
			return Variable{}, err
		}
		return s.Eval(ctx, i, name)
	}
	return Variable{}, fault.New(fault.Unsupported, "V8 cannot assign to %s here: it is a global or an import, or the frame is optimised (restart_frame helps)", name)
}

// Inspect lists up to limit children of a handle, from offset on. For a getter's handle, it runs the getter.
func (s *Stop) Inspect(ctx context.Context, handle string, offset, limit int) (expansion Expansion, err error) {
	cut := strings.LastIndexByte(handle, '.') + 1
	document, known := s.documents.Load(handle[:cut])
	index, err := strconv.Atoi(handle[cut:])
	if !known || err != nil {
		return expansion, fault.New(fault.Stale, "the handle %q is not of this pause; run locals for fresh ones", handle)
	}
	page, err := s.pages(ctx, document.(*cdpclient.Context))
	if err != nil {
		return expansion, err
	}
	held := heldArgs{handle[:cut], index}
	object, err := pageHeld.Get(ctx, page, pauseGroup, held)
	if err != nil {
		return expansion, err
	}
	names, values := hiddenProperties(ctx, document.(*cdpclient.Context), object)
	return pageInspect.Read(ctx, page, inspectArgs{held, max(offset, 0), limit, names}, values...)
}

// hiddenProperties are the #private fields and the internal slots, which page code cannot read.
// V8 sends them only with all other properties, so the page withholds an object that is too large.
func hiddenProperties(ctx context.Context, document *cdpclient.Context, object runtime.RemoteObject) (names []string, values []runtime.CallArgument) {
	if object.ObjectID == nil || slices.Contains([]string{"map", "set"}, value(object.Subtype)) {
		return nil, nil
	}
	reply, err := document.Session.Runtime.GetProperties(ctx, runtime.NewGetPropertiesArgs(*object.ObjectID).SetOwnProperties(true).SetNonIndexedPropertiesOnly(true))
	if err != nil {
		return nil, nil
	}
	for _, property := range reply.PrivateProperties {
		if property.Value != nil {
			names, values = append(names, property.Name), append(values, cdpclient.Argument(*property.Value))
		}
	}
	for _, property := range reply.InternalProperties {
		if property.Value != nil && !slices.Contains([]string{"[[Prototype]]", "[[Scopes]]", "[[FunctionLocation]]", "[[Entries]]", "[[PrivateMethods]]", "[[GeneratorLocation]]"}, property.Name) {
			names, values = append(names, property.Name), append(values, cdpclient.Argument(*property.Value))
		}
	}
	return names, values
}
