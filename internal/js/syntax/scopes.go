package syntax

import (
	"iter"
	"math"
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// A declaration is one variable of a script or a source.
type declaration struct {
	name string
	// keyword is var, let, const, function, class, enum or import, or "" for a parameter.
	keyword string
	token   int
	fn      *Func
	visible span
	// value is the initialiser, or the whole of a function, class or enum.
	value span
	// ready is the token from which a let or const has been set.
	ready int
	// isOwnName marks the name of a function or class expression, which only its own body sees.
	isOwnName bool
	// An import is the export of that name, or *, from the module of that specifier.
	imported, specifier string
}

// isCaught reports whether d is the parameter of a catch.
func (d *declaration) isCaught() bool { return d.keyword == "" && d.visible != wholeFunction }

var wholeFunction = span{-1, math.MaxInt}

// A declarationTable has what one function declares, in any of its blocks.
type declarationTable struct {
	fn      *Func
	all     []*declaration
	byName  map[string][]*declaration
	byToken map[int]*declaration
	// thisAliases are the variables that are assigned this.
	thisAliases []string
}

// scopes resolves the names of a file. It reads a function when it is first asked about it.
type scopes struct {
	*File
	// top stands for the code outside all functions.
	top    *Func
	tables map[*Func]*declarationTable
}

func newScopes(f *File) *scopes {
	top := &Func{file: f, body: -1, last: len(f.Tokens) - 1}
	for _, fn := range f.Funcs {
		if fn.parent == nil {
			top.children = append(top.children, fn)
		}
	}
	return &scopes{f, top, map[*Func]*declarationTable{}}
}

// outer is the function around fn, then top, and then nil.
func (s *scopes) outer(fn *Func) *Func {
	if fn.parent == nil && fn != s.top {
		return s.top
	}
	return fn.parent
}

// funcOf is the function whose variables token i sees first.
func (s *scopes) funcOf(i int) *Func {
	switch fn := s.FuncAt(s.start(i)); {
	case fn == nil:
		return s.top
	case i < fn.params:
		return s.outer(fn)
	default:
		return fn
	}
}

// lookup is what a name means at a token of fn, or nil for a global.
func (s *scopes) lookup(fn *Func, at int, name string) (found *declaration) {
	for ; fn != nil && found == nil; fn = s.outer(fn) {
		for _, each := range s.table(fn).byName[name] {
			if each.visible.holds(at) && (found == nil || each.visible.from > found.visible.from) {
				found = each
			}
		}
	}
	return found
}

// variableAt is the variable that token i declares or uses, or nil.
func (s *scopes) variableAt(i int) *declaration {
	if !js.IsIdentifier(s.kind(i)) {
		return nil
	}
	fn := s.funcOf(i)
	if declared := s.table(fn).byToken[i]; declared != nil || !s.isReference(i) {
		return declared
	}
	return s.lookup(fn, i, s.Word(i))
}

// declares reports whether token i is where a variable is declared.
func (s *scopes) declares(i int) bool { return s.table(s.funcOf(i)).byToken[i] != nil }

// isReference is isVariable, less the names of labels and of a class's fields.
func (f *File) isReference(i int) bool {
	if !f.isVariable(i) || f.isOneOf(i-1, "break", "continue") && !f.Tokens[i].newline || f.Word(i+1) == ":" && f.isOneOf(i-1, ";", "}") {
		return false
	}
	startsMember := f.isOneOf(i-1, "{", "}", ";", "static") || f.startsWithoutSemicolon(i)
	return !startsMember || f.Word(int(f.Tokens[i].up)) != "{" || !f.isClassField(i)
}

// isAssigned reports whether the variable or member that ends at token last, and starts at first, is written there.
func (f *File) isAssigned(first, last int) bool {
	if f.assigns(last+1) || f.isOneOf(last+1, "++", "--") && !f.Tokens[last+1].newline {
		return true
	}
	if f.isOneOf(first-1, "++", "--", "delete") && !f.isOneOf(last+1, ".", "[", "?.") || f.isOneOf(last+1, "of", "in") && f.reads(first-2, "for", "(") {
		return true
	}
	open := int(f.Tokens[first].up)
	isElement := f.isOneOf(first-1, "[", "{", ",", ":", "...") && f.isOneOf(last+1, ",", "]", "}")
	return isElement && f.isOneOf(open, "[", "{") && !f.endsExpression(open-1) && f.isAssigned(open, f.partner(open))
}

// eachUse yields the tokens that declare or use a variable.
func (s *scopes) eachUse(d *declaration) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := max(d.fn.params, d.visible.from); i <= d.fn.last && i < d.visible.to; i++ {
			if s.Word(i) == d.name && s.variableAt(i) == d && !yield(i) {
				return
			}
		}
	}
}

func (s *scopes) table(fn *Func) *declarationTable {
	if s.tables[fn] == nil {
		s.tables[fn] = fn.declarations()
	}
	return s.tables[fn]
}

// Declares reports whether a name is a parameter or a variable of the function.
func (fn *Func) Declares(name string) bool { return fn.declarations().byName[name] != nil }

func (fn *Func) declarations() *declarationTable {
	f, t := fn.file, &declarationTable{fn: fn, byName: map[string][]*declaration{}, byToken: map[int]*declaration{}}
	if fn.body > fn.params && f.Word(fn.params) == "(" {
		t.addElements(fn.params, declaration{visible: wholeFunction})
	} else if fn.Arrow {
		t.addPattern(fn.params, declaration{visible: wholeFunction})
	}
	for i := range fn.ownTokens {
		if f.isProperty(i) {
			continue
		}
		switch f.kind(i) {
		case js.VarToken, js.LetToken, js.ConstToken:
			t.addVariables(i)
		case js.FunctionToken, js.ClassToken, js.EnumToken:
			t.addNamed(i)
		case js.ImportToken:
			t.addImports(i)
		case js.CatchToken:
			if f.Word(i+1) == "(" {
				t.addElements(i+1, declaration{visible: span{i + 1, f.after(f.after(i + 1))}})
			}
		case js.IdentifierToken:
			if f.holdsThis(i) {
				t.thisAliases = append(t.thisAliases, f.Word(i))
			}
		}
	}
	slices.Sort(t.thisAliases)
	return t
}

// addPattern declares the name at token i, or each name of the pattern that opens there.
func (t *declarationTable) addPattern(i int, d declaration) {
	f := t.fn.file
	if f.isOneOf(i, "[", "{") {
		d.value = span{}
		t.addElements(i, d)
	}
	if !js.IsIdentifier(f.kind(i)) {
		return
	}
	d.name, d.token, d.fn = f.Word(i), i, t.fn
	if again := slices.IndexFunc(t.byName[d.name], func(other *declaration) bool { return other.visible == d.visible }); again >= 0 {
		t.byToken[i] = t.byName[d.name][again]
		return
	}
	t.all, t.byName[d.name], t.byToken[i] = append(t.all, &d), append(t.byName[d.name], &d), &d
}

func (t *declarationTable) addElements(open int, d declaration) {
	f := t.fn.file
	for _, element := range f.split(span{open + 1, f.partner(open)}, ",") {
		target := element.from
		for f.Word(target) == "..." || js.IsIdentifier(f.kind(target)) && f.Word(open) == "(" && target+1 < element.to && f.Word(target+1) != "=" {
			target = f.after(target) // a rest, or a parameter's decorator
		}
		if colon := f.find(target, element.to, ":", "="); f.Word(open) == "{" && f.Word(colon) == ":" {
			target = colon + 1
		}
		if target < element.to {
			t.addPattern(target, d)
		}
	}
}

// blockOf is where a let at token i can be seen.
func (t *declarationTable) blockOf(i int) span {
	f := t.fn.file
	switch open := int(f.Tokens[i].up); {
	case open <= t.fn.body:
		return wholeFunction
	case f.Word(open) == "(":
		return span{open, f.statementEnd(f.after(open))}
	default:
		return span{open, f.after(open)}
	}
}

func (t *declarationTable) addVariables(keyword int) {
	f := t.fn.file
	d := declaration{keyword: f.Word(keyword), visible: wholeFunction}
	if d.keyword != "var" {
		d.visible = t.blockOf(keyword)
	}
	for i := keyword; (i == keyword || f.Word(i) == ",") && (js.IsIdentifier(f.kind(i+1)) || f.isOneOf(i+1, "[", "{")); {
		target := i + 1
		i, d.value = f.after(target), span{}
		if f.Word(i) == "=" {
			d.value = span{i + 1, f.expressionEnd(i+1, ",")}
			i = d.value.to
		}
		d.ready = i
		if f.isOneOf(i, "of", "in") {
			d.ready = f.after(int(f.Tokens[i].up))
		}
		t.addPattern(target, d)
	}
}

// addNamed declares a function, a class or an enum.
func (t *declarationTable) addNamed(keyword int) {
	f, name, first := t.fn.file, keyword+1, keyword
	if f.Word(name) == "*" {
		name++
	}
	if !js.IsIdentifier(f.kind(name)) {
		return
	}
	if f.isOneOf(first-1, "async", "const") {
		first--
	}
	d := declaration{keyword: f.Word(keyword), visible: t.blockOf(keyword), value: span{first, f.after(f.find(name, len(f.Tokens), "{", ";"))}}
	d.isOwnName = first > 0 && !f.isOneOf(first-1, ";", "{", "}", ")", "export", "default") && !f.endsExpression(first-1)
	if d.isOwnName {
		d.visible = d.value
	}
	t.addPattern(name, d)
}

func (t *declarationTable) addImports(keyword int) {
	f := t.fn.file
	if !js.IsIdentifier(f.kind(keyword+1)) && !f.isOneOf(keyword+1, "{", "*") {
		return
	}
	d := declaration{keyword: "import", visible: wholeFunction}
	if f.reads(keyword+2, "=", "require", "(") {
		d.imported, d.specifier = "*", unquote(f.Word(keyword+5))
		t.addPattern(keyword+1, d)
		return
	}
	from := f.find(keyword+2, len(f.Tokens), "from", ";")
	d.specifier = unquote(f.Word(from + 1))
	add := func(imported string, name int) {
		d.imported = imported
		t.addPattern(name, d)
	}
	for _, clause := range f.split(span{keyword + 1, from}, ",") {
		switch f.Word(clause.from) {
		case "*":
			add("*", clause.from+2)
		case "{":
			for _, each := range f.split(span{clause.from + 1, f.partner(clause.from)}, ",") {
				add(unquote(f.Word(each.from)), each.to-1)
			}
		default:
			add("default", clause.from)
		}
	}
}

// expressionEnd is the token after the expression that starts at i. It also ends at any of the words.
func (f *File) expressionEnd(i int, words ...string) int {
	for first := i; i < len(f.Tokens) && f.partner(i) >= i && f.Word(i) != ";" && !f.isOneOf(i, words...); i = f.after(i) {
		if i > first && f.startsWithoutSemicolon(i) && f.Word(i) != "extends" {
			break
		}
	}
	return i
}

// simpleStatementEnd is the token after a statement that has no other in it.
func (f *File) simpleStatementEnd(i int) int {
	end := f.expressionEnd(i)
	if f.Word(end) == ";" {
		end++
	}
	return end
}

// statementEnd is the token after the statement that starts at i, with all that is nested in it.
func (f *File) statementEnd(i int) int {
	switch {
	case f.Word(i) == "{":
		return f.after(i)
	case f.Word(i) == "do":
		return f.simpleStatementEnd(f.statementEnd(i + 1))
	case f.isOneOf(i, "try", "catch", "finally"):
		end := f.after(f.find(i, len(f.Tokens), "{"))
		if f.isOneOf(end, "catch", "finally") {
			return f.statementEnd(end)
		}
		return end
	case f.reads(i, "_", ":"):
		return f.statementEnd(i + 2)
	case f.isOneOf(i, "if", "for", "while", "switch", "with"):
		end := f.statementEnd(f.after(f.find(i, len(f.Tokens), "(")))
		if f.Word(i) == "if" && f.Word(end) == "else" {
			return f.statementEnd(end + 1)
		}
		return end
	}
	return f.simpleStatementEnd(i)
}
