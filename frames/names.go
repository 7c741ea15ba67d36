package frames

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// sourceWait bounds the wait for a source that its map has no copy of. Without it, the map's names are used.
const sourceWait = 2 * time.Second

// Scope gives the source's variables at a position, which users know as shown. fn may be nil, for the function around it.
func (s *Script) Scope(ctx context.Context, fn *syntax.Func, at Position, shown Origin) (syntax.Scope, error) {
	file, err := s.Syntax(ctx)
	if err != nil {
		return syntax.Scope{}, err
	}
	names, err := s.mapping.Load().names.get(ctx, s.Context.Life(), func(ctx context.Context) (*syntax.Names, error) {
		sourceMap := s.gameMap(ctx)
		return syntax.NewNames(file, sourceMap, func(source int) (string, bool) {
			ctx, cancel := context.WithTimeout(s.Context.Life(), sourceWait)
			defer cancel()
			text, err := s.originalText(ctx, sourceMap, source)
			return strings.TrimPrefix(text, "\ufeff"), err == nil
		}), nil
	})
	if err != nil {
		return syntax.Scope{}, err
	}
	offset := s.Offset(file, at)
	if fn == nil {
		fn = file.FuncRunningAt(offset)
	}
	if shown.Source < 0 {
		return names.At(fn, offset, nil), nil
	}
	return names.At(fn, offset, &sourcemap.Mapping{Source: shown.Source, Original: Position{Line: shown.Line - 1, Col: shown.Col - 1}}), nil
}

// scopeOf is nil where the engine's code has no other names.
func scopeOf(ctx context.Context, call Call) *syntax.Scope {
	if call.Code == nil {
		return nil
	}
	scope, err := call.Script.Scope(ctx, call.Func, call.At, call.Origin)
	if err != nil {
		return nil
	}
	if call.KeepThis {
		scope.Keep = []string{"this", "from", "to"}
	}
	return &scope
}

func translate(scope *syntax.Scope, expression string) string {
	if scope == nil {
		return syntax.EraseTypes(expression)
	}
	return scope.Translate(expression)
}

// Translate rewrites an expression in the source's names for the code that runs in a call.
func (c Call) Translate(ctx context.Context, expression string) string {
	return translate(scopeOf(ctx, c), expression)
}

// lentScopes holds V8's scope objects for as long as code runs that reads a hidden variable.
const lentScopes = "__copse_scopes"

// runInScope runs the code that write gives. That may read outer variables which a minifier has given the name of an inner one.
func (c Call) runInScope(ctx context.Context, scope *syntax.Scope, write func(*syntax.Scope) string) (runtime.RemoteObject, error) {
	needsScopes := false
	if scope != nil {
		reaching := *scope
		reaching.Reach = func(v syntax.Binding) string {
			needsScopes = true
			return fmt.Sprintf("(%s.slice(%d).find(scope=>%[3]q in scope).%[3]s)", lentScopes, firstScopeOf(c, v), v.Generated)
		}
		scope = &reaching
	}
	code := write(scope)
	if needsScopes {
		var objects []runtime.RemoteObject
		for _, each := range c.ScopeChain {
			objects = append(objects, each.Object)
		}
		if err := c.callOnScope(ctx, 0, "function(...scopes){globalThis."+lentScopes+"=scopes}", objects...); err != nil {
			return runtime.RemoteObject{}, err
		}
		defer c.Script.Context.Session.Post("Runtime.callFunctionOn",
			runtime.NewCallFunctionOnArgs("function(){delete globalThis."+lentScopes+"}").SetObjectID(*c.ScopeChain[0].Object.ObjectID))
	}
	return c.Run(ctx, code)
}

func (c Call) callOnScope(ctx context.Context, n int, function string, objects ...runtime.RemoteObject) error {
	args := runtime.NewCallFunctionOnArgs(function).SetObjectID(*c.ScopeChain[n].Object.ObjectID).SetSilent(true)
	for _, each := range objects {
		args.Arguments = append(args.Arguments, cdpclient.Argument(each))
	}
	_, err := c.Script.Context.Session.Runtime.CallFunctionOn(ctx, args)
	return cdpclient.Explain(ctx, err)
}

// scopeHolds reports whether the text of the call's scope n has an offset in it.
func scopeHolds(call Call, n, offset int) bool {
	scope := call.ScopeChain[n]
	if scope.StartLocation == nil || scope.EndLocation == nil || slices.Contains([]string{"module", "script", "global"}, scope.Type) {
		return true
	}
	return call.Script.Offset(call.Code, At(*scope.StartLocation)) <= offset && offset < call.Script.Offset(call.Code, At(*scope.EndLocation))
}

// firstScopeOf is the scope from which, outwards, the first variable of that generated name is the one meant.
func firstScopeOf(call Call, v syntax.Binding) (n int) {
	for v.IsHidden && n < len(call.ScopeChain)-1 && !scopeHolds(call, n, v.Offset) {
		n++
	}
	return n
}

// scopesHolding counts the scopes, from the innermost, that have the variables. A compiler may have split their function in several.
func scopesHolding(call Call, variables []syntax.Binding) (count int) {
	for _, v := range variables {
		for n, scope := range call.ScopeChain {
			if v.Generated == "" || scope.Type == "global" {
				break
			}
			count = max(count, n+1)
			if scope.Type != "block" && scope.Type != "catch" && scopeHolds(call, n, v.Offset) {
				break
			}
		}
	}
	return count
}

// gettersOf is the code of an object that reads as a scope with those of the variables that have code.
func gettersOf(variables []syntax.Binding) string {
	var getters []string
	for _, v := range variables {
		if v.Code != "" {
			getters = append(getters, "get "+v.Name+"(){return "+v.Code+"}")
		}
	}
	return "({" + strings.Join(getters, ",") + "})"
}

// valuesOf gives each of the source's variables its value: the one computed under its own name, else the one in V8's scopes.
func valuesOf(call Call, declared []syntax.Binding, scopes [][]Variable, computed []Variable) []Variable {
	values := []Variable{}
	for _, v := range declared {
		among, name := computed, v.Name
		if !slices.ContainsFunc(computed, func(c Variable) bool { return c.Name == name }) {
			among, name = slices.Concat(scopes[min(firstScopeOf(call, v), len(scopes)):]...), v.Generated
		}
		at := slices.IndexFunc(among, func(c Variable) bool { return c.Name == name })
		value := Variable{Type: "unavailable", Preview: "<optimised away>"}
		if at >= 0 && (among[at].Type != "unavailable" || v.Problem.Brief == "") {
			value = among[at]
		} else if v.Problem.Brief != "" {
			value.Preview = "<" + v.Problem.Brief + ">"
		}
		value.Name = v.Name
		values = append(values, value)
	}
	return values
}

// sourceClosure reads what the source declares around the call's function, and so none of a compiler's helpers.
func (s *Stop) sourceClosure(ctx context.Context, call Call, scope syntax.Scope) ([]Variable, error) {
	var declared []syntax.Binding
	object, err := call.runInScope(ctx, &scope, func(scope *syntax.Scope) string {
		declared = scope.Closure()
		// The getters run later, when the scopes are no longer lent.
		return "((" + lentScopes + ")=>" + gettersOf(declared) + ")(globalThis." + lentScopes + ")"
	})
	if err != nil {
		return nil, err
	}
	computed, err := s.variablesOf(ctx, call, object)
	return valuesOf(call, declared, nil, computed), err
}
