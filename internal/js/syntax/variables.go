package syntax

import "slices"

// A Variable is a name of the running code, with the function that declares it.
type Variable struct {
	Name string
	// Func is nil at the top of a script.
	Func   *Func
	scopes *scopes
	// declared is nil for a global that is only assigned to.
	declared *declaration
}

// VariableAt is the variable that the code at an offset declares or assigns to.
func (f *File) VariableAt(offset int) (Variable, bool) {
	i := f.TokenAt(offset)
	for f.isOneOf(i, "export", "default", "var", "let", "const", "class", "async", "function", "*") {
		i++
	}
	if i >= len(f.Tokens) || !f.isVariable(i) {
		return Variable{}, false
	}
	s := newScopes(f)
	v := Variable{Name: f.Word(i), scopes: s, declared: s.variableAt(i)}
	if v.declared != nil && v.declared.fn != s.top {
		v.Func = v.declared.fn
	}
	return v, f.Word(i+1) == "=" || s.declares(i) && !v.declared.isOwnName
}

// Depth counts the functions around the variable.
func (v Variable) Depth() (depth int) {
	for fn := v.Func; fn != nil; fn = fn.parent {
		depth++
	}
	return depth
}

// Reaches reports whether code at an offset is inside the variable's scope.
func (v Variable) Reaches(offset int) bool {
	return v.Func == nil || v.Func.Body() < offset && offset < v.Func.End()
}

// IsSeenIn reports whether the name means this variable everywhere in a function.
func (v Variable) IsSeenIn(fn *Func) bool {
	return fn == v.Func || !fn.Declares(v.Name) && v.scopes.lookup(fn, fn.body, v.Name) == v.declared
}

// IsCaptured reports whether a function in its scope uses it. V8 keeps no other variable once its function has returned.
func (v Variable) IsCaptured() bool { return v.declared == nil || v.scopes.isCaptured(v.declared) }

func (s *scopes) isCaptured(d *declaration) bool {
	for i := range s.eachUse(d) {
		if s.funcOf(i) != d.fn {
			return true
		}
	}
	return false
}

// OuterNamesakes counts the scopes around its own that keep a variable of the same name, leaving out the top of the script.
func (v Variable) OuterNamesakes() (count int) {
	isKept := func(d *declaration) bool { return !d.isOwnName && v.scopes.isCaptured(d) }
	for fn := v.Func; fn != nil && fn.parent != nil; fn = fn.parent {
		if slices.ContainsFunc(v.scopes.table(fn.parent).byName[v.Name], isKept) {
			count++
		}
	}
	return count
}
