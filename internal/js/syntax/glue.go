package syntax

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Entry is where the user's own code in a function begins.
type Entry struct {
	// Func holds that code. For a compiled async function, it is nested in the one that is called.
	Func   *Func
	Offset int
	// OnceBefore is the offset from which a place may be passed more than once in a call.
	OnceBefore int
}

// Entry looks through what compilers put in front of a body.
func (fn *Func) Entry() Entry {
	for fn.inner() != nil {
		fn = fn.inner()
	}
	f, i := fn.file, fn.firstStatement()
	if cases := fn.machineSwitch(); cases > 0 {
		i = f.find(cases+1, f.partner(cases), ":") + 1
		return Entry{fn, f.start(i), fn.End() + 1}
	}
	entry := Entry{fn, f.start(i), fn.End() + 1}
	for fn.hasBlock() && (f.isOneOf(i, "try", "{") || f.reads(i, "_", ":")) {
		i++
		if f.Word(i) == ":" {
			i++
		}
	}
	switch head := i + 1; {
	case f.isOneOf(i, "while", "do"):
		entry.OnceBefore = f.start(i)
	case f.reads(i, "for", "("):
		end := f.partner(head)
		if of := f.find(head+1, end, "of", "in", ";"); f.Word(of) == ";" {
			entry.OnceBefore = f.start(of)
		} else {
			entry.Offset, entry.OnceBefore = f.start(of+1), f.start(end)
		}
	}
	return entry
}

// FirstStatement is the offset of the function's first statement, after any compiled parameters.
func (fn *Func) FirstStatement() int { return fn.file.start(fn.firstStatement()) }

// HasDefaults reports whether compiled code changes the parameters before the first statement.
func (fn *Func) HasDefaults() bool {
	before := fn.file.Source[fn.Body():fn.FirstStatement()]
	return strings.Contains(before, "void") || strings.Contains(before, "arguments")
}

// HoldsAsyncBody reports whether a function directly in this one is a compiled async function.
func (fn *Func) HoldsAsyncBody() bool {
	return slices.ContainsFunc(fn.children, func(child *Func) bool { return child.inner() != nil || child.Generator })
}

// firstStatement skips directives, `var _this = this`, and compiled default and rest parameters.
func (fn *Func) firstStatement() int {
	f, i := fn.file, fn.body
	if !fn.hasBlock() {
		return i
	}
	params, _ := fn.Params()
	isParam := func(i int) bool { return slices.Contains(params, f.Word(i)) }
	inVar := false
	for i++; ; {
		switch {
		case f.Word(i) == ";":
			i, inVar = i+1, false
		case f.kind(i) == js.StringToken && f.Word(i+1) == ";", f.Word(i) == ",":
			i++
		case f.Word(i) == "var" && (f.isOneOf(i+2, ",", ";") || f.reads(i+2, "=", "this") && f.isOneOf(i+4, ",", ";")):
			i, inVar = i+1, true
		case inVar && js.IsIdentifier(f.kind(i)) && f.isOneOf(i+1, ",", ";"):
			i++
		case inVar && f.reads(i, "_", "=") && f.isOneOf(i+2, "this", "arguments") && f.isOneOf(i+3, ",", ";"):
			i += 3
		case f.reads(i, "if", "(", "_", "===", "void", "0", ")", "{") && isParam(i+2):
			i = f.after(i + 7)
		case (f.reads(i, "void", "0", "===", "_", "&&", "(") && isParam(i+3) || f.reads(i, "_", "===", "void", "0", "&&", "(") && isParam(i)) && isParam(i+6):
			i = f.after(i + 5)
		case f.reads(i, "var", "_", "=", "[", "]", ";", "for") && strings.Contains(f.Source[f.start(i+7):f.start(f.after(i+7))], "arguments.length"):
			i += 6
		case f.reads(i, "for", "(", "var") && strings.Contains(f.Source[f.start(i):f.start(f.after(i+1))], "arguments.length") &&
			strings.Contains(f.Source[f.start(f.after(i+1)):f.start(fn.statementEnd(f.after(i+1)))], "arguments["):
			i = fn.statementEnd(f.after(i + 1))
		default:
			return i
		}
	}
}

func (fn *Func) statementEnd(i int) int {
	if fn.file.Word(i) == "{" {
		return fn.file.after(i)
	}
	return fn.file.find(i, fn.last, ";")
}

// machineSwitch is the { of the switch by which a state machine resumes, or 0.
func (fn *Func) machineSwitch() int {
	f := fn.file
	params, _ := fn.Params()
	if len(params) != 1 || !fn.hasBlock() {
		return 0
	}
	i := fn.firstStatement()
	if f.isOneOf(i, "for", "while") {
		i = f.after(i + 1)
		if f.Word(i) == "{" {
			i++
		}
	}
	if f.reads(i, "switch", "(", params[0], ".") && f.isOneOf(i+4, "prev", "next", "label", "p", "n") && f.reads(f.after(i+1), "{", "case", "0") {
		return f.after(i + 1)
	}
	return 0
}

// IsMachine reports whether the function is an async function or generator compiled to ES5.
func (fn *Func) IsMachine() bool {
	return fn.parent != nil && fn.parent.inner() == fn && fn.isMachineBody()
}

func (fn *Func) isMachineBody() bool {
	if fn.machineSwitch() > 0 {
		return true
	}
	// TypeScript leaves the switch out of a body with no await, which ends in `[2]`.
	f, i := fn.file, fn.last-1
	if f.Word(i) == ";" {
		i--
	}
	return f.Word(i) == "]" && f.reads(f.partner(i), "[", "2") && slices.Equal(fn.argumentsBefore(), []string{"this", ","})
}

// argumentsBefore are the words between the call's parenthesis and a function that is its argument.
func (fn *Func) argumentsBefore() (words []string) {
	f, i := fn.file, fn.first-1
	if f.Word(i) == "(" && f.partner(i) == fn.last+1 && !f.endsExpression(i-1) {
		i-- // minifiers put parentheses round a function argument
	}
	for ; i >= 0 && f.Word(i) != "(" && len(words) < 12; i = f.before(i) {
		words = append(words, f.Word(i))
	}
	slices.Reverse(words)
	return words
}

// inner is the function that holds the body, if this one only hands it to a compiler's helper.
func (fn *Func) inner() *Func {
	f, i := fn.file, fn.firstStatement()
	if len(fn.children) == 0 || fn.hasBlock() && f.Word(i) != "return" {
		return nil
	}
	child := fn.children[len(fn.children)-1]
	if child.first < i || child.Arrow || f.find(i, fn.last, ";") < child.first {
		return nil
	}
	before := strings.Join(child.argumentsBefore(), "")
	isAwaiter := strings.HasSuffix(before, "void0,") || strings.HasSuffix(before, "Promise,")
	switch {
	case child.Generator && (before == "" || isAwaiter || strings.HasSuffix(before, "null,") || strings.HasSuffix(before, "arguments,")):
		return child
	case child.isMachineBody(), (isAwaiter || before == "") && child.inner() != nil && child.inner().isMachineBody():
		return child
	}
	return nil
}

// IsBodyOfParent reports whether the parent's variables are this function's locals in the source.
func (fn *Func) IsBodyOfParent() bool { return fn.parent != nil && fn.parent.inner() == fn }

// IsGlue reports whether the code at an offset is the compiler's and not the user's.
func (fn *Func) IsGlue(offset int) bool {
	if fn.inner() != nil {
		return true
	}
	f, i := fn.file, fn.firstStatement()
	if f.reads(i, "return", "_", ".", "apply", "(", "this", ",", "arguments", ")") && fn.parent != nil {
		return fn.parent.HoldsAsyncBody()
	}
	if fn.machineSwitch() > 0 {
		return offset < fn.Entry().Offset
	}
	return offset > fn.Body() && offset < f.start(i)
}

// Suspends reports whether a machine that returns at this offset will be entered again.
func (fn *Func) Suspends(offset int) bool {
	f := fn.file
	i := min(f.TokenAt(offset), fn.last)
	for i > fn.body && (f.kind(i) != js.ReturnToken || f.start(i) >= offset) {
		if f.start(i) >= offset {
			i--
		} else {
			i = f.before(i)
		}
	}
	params, _ := fn.Params()
	last := f.find(i, fn.last, ";", "case", "}") - 1
	switch open := f.partner(last); {
	case fn.machineSwitch() == 0 || i == fn.body:
		return false
	case f.Word(last) == "]" && f.reads(open, "[") && js.IsNumeric(f.kind(open+1)):
		return f.Word(open+1) != "2"
	case f.reads(open-3, params[0], ".", "abrupt"):
		return unquote(f.Word(open+1)) != "return"
	default:
		return !f.reads(open-3, params[0], ".", "stop") && !f.reads(open-3, params[0], ".", "a", "(", "2")
	}
}

// Forwardees are the variables that the function calls with all of its own
// arguments, as a decorator's wrapper calls the method.
func (fn *Func) Forwardees() (names []string) {
	f := fn.file
	for i := fn.body; i < fn.last; i++ {
		name := f.Word(i)
		switch {
		case !f.isVariable(i):
			continue
		case f.reads(i, "Reflect", ".", "apply", "(", "_", ","):
			name = f.Word(i + 4)
		case f.reads(i+1, ".", "apply", "(", "_", ","), f.reads(i+1, ".", "call", "(", "_", ",", "..."),
			f.reads(i+1, ".", "call", ".", "apply", "("), f.reads(i+1, ".", "call", "(", "this"):
		default:
			continue
		}
		if !slices.Contains(names, name) && !fn.Declares(name) {
			names = append(names, name)
		}
	}
	return names
}

// FirstToRun is where the code really begins that V8 places at an offset. Minifiers
// turn `a(); return b` into `return a(), b`, so that a stop at the return is one at a().
func (f *File) FirstToRun(offset int) int {
	i := f.TokenAt(offset)
	end := len(f.Tokens)
	switch {
	case f.start(i) != offset:
		return offset
	case f.Word(i) == "(" && !f.endsExpression(i-1) && f.Word(i-1) != "}" && f.functionAt(i) == 0:
		// Maps have nothing for a parenthesis, which leaves it on the line before.
		for f.Word(i) == "(" && f.functionAt(i) == 0 {
			i++
		}
		return f.start(i)
	case f.isOneOf(i, "if", "switch") && f.Word(i+1) == "(":
		i++
		end = f.partner(i)
	case !f.isOneOf(i, "return", "throw"):
		return offset
	}
	if f.Word(f.find(i+1, end, ",", ";", "}", ")")) != "," {
		return offset
	}
	return f.start(i + 1)
}
