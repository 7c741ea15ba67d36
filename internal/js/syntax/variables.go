package syntax

import "slices"

// A Variable is a name of the running code, with the function that declares it.
type Variable struct {
	Name string
	// Func is nil at the top of a script.
	Func *Func
	file *File
}

// VariableAt is the variable that the code at an offset declares or assigns to.
func (f *File) VariableAt(offset int) (Variable, bool) {
	i := f.TokenAt(offset)
	for f.isOneOf(i, "export", "default", "var", "let", "const", "class", "async", "function", "*") {
		i++
	}
	if i >= len(f.Tokens) || !f.isVariable(i) || f.Word(i+1) != "=" && !f.declaresAt(f.scopeAt(i), i) {
		return Variable{}, false
	}
	v := Variable{f.Word(i), f.scopeAt(i), f}
	for v.Func != nil && !f.declaresIn(v.Func, v.Name) {
		v.Func = v.Func.parent
	}
	return v, true
}

// scopeAt is the function whose variable token i may declare. A function's own name is its parent's.
func (f *File) scopeAt(i int) *Func {
	fn := f.FuncAt(f.start(i))
	if fn != nil && i < fn.params {
		return fn.parent
	}
	return fn
}

// declaresAt leaves out the name of a function or class that is an expression, which only its own code sees.
func (f *File) declaresAt(fn *Func, i int) bool {
	keyword := i
	for f.isOneOf(keyword-1, "function", "*", "async", "class") {
		keyword--
	}
	switch {
	case f.isOneOf(keyword, "function", "async", "class"):
		return f.startsStatement(keyword) || f.isOneOf(keyword-1, "export", "default")
	case fn != nil && i < fn.body, f.isOneOf(i-1, "var", "let", "const"):
		return true
	case f.Word(i-1) != ",":
		return false
	}
	for i >= 0 && !f.isOneOf(i, ";", "var", "let", "const", "return") && f.partner(i) <= i {
		i = f.before(i)
	}
	return f.isOneOf(i, "var", "let", "const")
}

func (f *File) declaresIn(fn *Func, name string) bool {
	for i := range fn.ownTokens {
		if f.Word(i) == name && f.isVariable(i) && f.declaresAt(fn, i) {
			return true
		}
	}
	return false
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

// IsCaptured reports whether a function in its scope uses it. V8 keeps no other variable once its function has returned.
func (v Variable) IsCaptured() bool {
	f, shadows := v.file, map[*Func]bool{}
	first, last := 0, len(f.Tokens)-1
	if v.Func != nil {
		first, last = v.Func.body, v.Func.last
	}
	for i := first; i <= last; i++ {
		if f.Word(i) != v.Name || !f.isVariable(i) {
			continue
		}
		var between []*Func
		for fn := f.scopeAt(i); fn != v.Func && fn != nil; fn = fn.parent {
			between = append(between, fn)
		}
		isShadowed := slices.ContainsFunc(between, func(fn *Func) bool {
			if _, isKnown := shadows[fn]; !isKnown {
				shadows[fn] = f.declaresIn(fn, v.Name)
			}
			return shadows[fn]
		})
		if len(between) > 0 && !isShadowed {
			return true
		}
	}
	return false
}

// OuterNamesakes counts the scopes around its own that keep a variable of the same name, leaving out the top of the script.
func (v Variable) OuterNamesakes() (count int) {
	for fn := v.Func; fn != nil && fn.parent != nil; fn = fn.parent {
		if v.file.declaresIn(fn.parent, v.Name) && (Variable{v.Name, fn.parent, v.file}).IsCaptured() {
			count++
		}
	}
	return count
}
