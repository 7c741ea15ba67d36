package syntax

import (
	"slices"
	"sort"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Func is a function, method or arrow.
type Func struct {
	Arrow, Async, Generator bool

	file     *File
	parent   *Func
	children []*Func
	// Token indexes: its first token, its parameters, its { or expression, and its last token.
	first, params, body, last int
}

func (f *File) findFuncs() {
	for i := range f.Tokens {
		switch {
		case f.kind(i) == js.ArrowToken && i > 0:
			fn := &Func{Arrow: true, params: f.before(i-1) + 1, body: i + 1, last: min(max(f.arrowEnd(i+1), i), len(f.Tokens)-1)}
			fn.first = fn.params
			f.add(fn)
		case f.kind(i) == js.OpenBraceToken && f.kind(i-1) == js.CloseParenToken && f.partner(i) > i:
			if params := f.partner(i - 1); !f.isControl(params) && !f.isHeritage(params) {
				fn := &Func{first: f.before(params-1) + 1, params: params, body: i, last: f.partner(i)}
				for f.Word(fn.first) != "function" && f.isOneOf(fn.first-1, "function", "*") {
					fn.first--
				}
				fn.first = max(fn.first, 0)
				fn.Generator = f.find(fn.first, params, "*") < params
				f.add(fn)
			}
		}
	}
	slices.SortStableFunc(f.Funcs, func(a, b *Func) int { return a.first - b.first })
	var open *Func
	for _, fn := range f.Funcs {
		for open != nil && open.last < fn.first {
			open = open.parent
		}
		fn.parent = open
		if open != nil {
			open.children = append(open.children, fn)
		}
		open = fn
	}
}

func (f *File) add(fn *Func) {
	fn.Async = f.Word(fn.first-1) == "async"
	if fn.Async {
		fn.first--
	}
	fn.file = f
	f.Funcs = append(f.Funcs, fn)
}

// isHeritage tells `class A extends mix(B) {` from a method.
func (f *File) isHeritage(paren int) bool {
	i := paren - 1
	for js.IsIdentifier(f.kind(i)) || f.Word(i) == "." {
		i--
	}
	return f.Word(i) == "extends"
}

func (f *File) arrowEnd(body int) int {
	if f.Word(body) == "{" {
		return f.partner(body)
	}
	questions := 0
	for i := body; i < len(f.Tokens); i = f.after(i) {
		switch kind := f.kind(i); {
		case kind == js.QuestionToken:
			questions++
		case kind == js.ColonToken && questions > 0:
			questions--
		case f.partner(i) < i, kind == js.TemplateMiddleToken, f.isOneOf(i, ",", ";", ":"):
			return i - 1
		case i > body && f.Tokens[i].newline && f.endsExpression(i-1) && js.IsIdentifierName(kind) && !f.isOneOf(i, "in", "instanceof"):
			return i - 1
		}
	}
	return len(f.Tokens) - 1
}

// FuncAt is the innermost function around an offset, or nil.
func (f *File) FuncAt(offset int) *Func {
	token := f.TokenAt(offset)
	i := sort.Search(len(f.Funcs), func(i int) bool { return f.Funcs[i].first > token })
	if i == 0 {
		return nil
	}
	fn := f.Funcs[i-1]
	for fn != nil && fn.last < token {
		fn = fn.parent
	}
	return fn
}

// AsBody is the whole script as a function's body, which is what an attribute such as onclick is.
func (f *File) AsBody() *Func {
	if len(f.Tokens) == 0 {
		return nil
	}
	return &Func{file: f, last: len(f.Tokens) - 1}
}

// FuncsNear are the function around an offset and the next few that start after it.
func (f *File) FuncsNear(offset int) (near []*Func) {
	token := f.TokenAt(offset)
	for i := sort.Search(len(f.Funcs), func(i int) bool { return f.Funcs[i].first >= token }); i < len(f.Funcs) && f.Funcs[i].first < token+24; i++ {
		near = append(near, f.Funcs[i])
	}
	if around := f.FuncAt(offset); around != nil && token <= around.body {
		near = append([]*Func{around}, near...)
	}
	return near
}

// Header is the offset by which V8 knows the function.
func (fn *Func) Header() int {
	if fn.Arrow {
		return fn.file.start(fn.first)
	}
	return fn.file.start(fn.params)
}

// Body is the offset of the function's { or, for a short arrow, of its expression.
func (fn *Func) Body() int { return fn.file.start(fn.body) }

// End is the offset after the function.
func (fn *Func) End() int { return int(fn.file.Tokens[fn.last].End) }

// Parent is the enclosing function, or nil.
func (fn *Func) Parent() *Func { return fn.parent }

// IsMadeOnce reports whether the function is sure to be made only as its script or module loads.
func (fn *Func) IsMadeOnce() bool {
	outer := fn.parent
	if outer == nil {
		return true
	}
	f := fn.file
	isCalledAtOnce := f.reads(outer.last+1, ")", "(") && f.partner(outer.last+1) == outer.first-1 || !outer.Arrow && f.Word(outer.last+1) == "("
	isModuleBody := f.reads(outer.first-2, "execute", ":") && outer.parent != nil && f.reads(int(f.Tokens[outer.first].up)-1, "return", "{")
	return isModuleBody || isCalledAtOnce && outer.IsMadeOnce()
}

func (fn *Func) hasBlock() bool { return fn.file.Word(fn.body) == "{" }

// ownTokens yields the function's tokens, less those of the functions in it.
func (fn *Func) ownTokens(yield func(int) bool) {
	children := fn.children
	for i := fn.params; i <= fn.last; i++ {
		for len(children) > 0 && children[0].params < i {
			children = children[1:]
		}
		if len(children) > 0 && i == children[0].params {
			i = children[0].last
		} else if !yield(i) {
			return
		}
	}
}

// Params are the names of the parameters. ok is false if one has a default, a pattern or a rest.
func (fn *Func) Params() (names []string, ok bool) {
	f := fn.file
	if f.Word(fn.params) != "(" {
		return []string{f.Word(fn.params)}, true
	}
	ok = true
	for i, end := fn.params+1, f.partner(fn.params); i < end; i = f.find(i, end, ",") + 1 {
		ok = ok && f.isOneOf(i+1, ",", ")")
		if f.Word(i) == "..." {
			names = append(names, "..."+f.Word(i+1))
		} else if js.IsIdentifier(f.kind(i)) {
			names = append(names, f.Word(i))
		}
	}
	return names, ok
}

// UsesThis reports whether the function, or an arrow in it, mentions this.
func (fn *Func) UsesThis() bool {
	for i := range fn.ownTokens {
		if fn.file.kind(i) == js.ThisToken {
			return true
		}
	}
	return slices.ContainsFunc(fn.children, func(child *Func) bool { return child.Arrow && child.UsesThis() })
}

// ReturnsValue reports whether any return of the function has a value.
func (fn *Func) ReturnsValue() bool {
	for i := range fn.ownTokens {
		if fn.file.kind(i) == js.ReturnToken && !fn.file.isOneOf(i+1, ";", "}") {
			return true
		}
	}
	return !fn.hasBlock()
}

// Catches reports whether the function handles a throw at an offset.
func (fn *Func) Catches(offset int) bool {
	f := fn.file
	if fn.IsMachine() {
		// A machine's try blocks are a table: TypeScript pushes them, and Babel passes them in.
		text := f.Source[fn.Body():f.start(f.after(int(f.Tokens[fn.first].up)))]
		return strings.Contains(text, ".trys.push") || strings.Contains(text[fn.End()-fn.Body():], "[[")
	}
	for i := min(f.TokenAt(offset), fn.last); i > fn.body; i = int(f.Tokens[i].up) {
		if f.reads(i-1, "try", "{") && f.Word(f.after(i)) == "catch" {
			return true
		}
	}
	return false
}

// Name is what the source calls the function. A member's name survives
// minifying; for a variable, offset is where a source map has the original.
func (fn *Func) Name() (name string, isMember bool, offset int) {
	f := fn.file
	if fn.parent != nil && fn.parent.inner() == fn {
		return fn.parent.Name()
	}
	if !fn.Arrow && f.find(fn.first, fn.params, "function") == fn.params {
		return unquote(f.Word(fn.params - 1)), true, 0
	}
	i := fn.first - 1
	wrapped := fn.inner() != nil || fn.Generator
	// Step back over the helpers that a compiler wraps an async body in.
	for wrapped && (f.isOneOf(i, "(", ")", ".", "this", ",", "null") || js.IsIdentifier(f.kind(i))) && f.kind(i-1) != js.StringToken {
		i = f.before(i)
	}
	switch {
	case f.Word(i) == "=" && (f.isProperty(i-1) || fn.Arrow && f.isClassField(i-1)):
		return f.Word(i - 1), true, 0
	case f.Word(i) == "=" && i < fn.first-1 && fn.parent != nil && f.isOneOf(fn.parent.last+1, "(", ")"):
		return fn.parent.Name()
	case f.Word(i) == "=" && js.IsIdentifier(f.kind(i-1)):
		return f.Word(i - 1), false, f.start(i - 1)
	case f.Word(i) == ":" && f.isOneOf(i-1, "value", "get", "set"):
		// A property descriptor: its name is the key in it, or the argument before it.
		if open := int(f.Tokens[i].up); f.reads(open+1, "key", ":") {
			return unquote(f.Word(open + 3)), true, 0
		} else if f.kind(open-2) == js.StringToken {
			return unquote(f.Word(open - 2)), true, 0
		}
	case f.Word(i) == ":" && f.isOneOf(i-2, "{", ","):
		return unquote(f.Word(i - 1)), true, 0
	case f.Word(i) == "," && f.kind(i-1) == js.StringToken && f.isOneOf(i-3, "this") && f.Word(i-4) == "(":
		return unquote(f.Word(i - 1)), true, 0
	}
	if js.IsIdentifier(f.kind(fn.params-1)) && !fn.Arrow {
		return f.Word(fn.params - 1), false, f.start(fn.params - 1)
	}
	return "", false, 0
}

func (f *File) isClassField(name int) bool {
	for i, steps := int(f.Tokens[max(name, 0)].up)-1, 0; i >= 0 && steps < 8 && !f.isOneOf(i, ";", "{", "}"); i, steps = f.before(i), steps+1 {
		if f.kind(i) == js.ClassToken {
			return true
		}
	}
	return false
}

func unquote(word string) string { return strings.Trim(word, `"'`) }

// BlockEnd is the offset of the brace that closes the block around an offset.
func (f *File) BlockEnd(offset int) (int, bool) {
	for i := f.TokenAt(offset); i >= 0 && i < len(f.Tokens); {
		i = int(f.Tokens[i].up)
		if f.Word(i) == "{" {
			return f.start(f.partner(i)), true
		}
	}
	return 0, false
}

// FuncsBetween counts the functions that start between two offsets.
func (f *File) FuncsBetween(from, to int) (count int) {
	for _, fn := range f.Funcs {
		if start := f.start(fn.first); start >= from && start < to {
			count++
		}
	}
	return count
}

// FuncRunningAt is the function that V8 is in when it stops at an offset. A stop at the start of a function is in the code that makes it.
func (f *File) FuncRunningAt(offset int) *Func {
	if before := f.FuncAt(offset - 1); before != nil && !before.hasBlock() && before.End() == offset {
		return before
	}
	return f.funcAround(f.TokenAt(offset))
}
