package syntax

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Expression is code that a user typed.
type Expression struct{ file *File }

// ParseExpression reads the tokens of an expression. It checks nothing.
func ParseExpression(source string) Expression { return Expression{Parse(source)} }

// isLocal reports whether token i names a parameter or variable of a function in the expression.
func (e Expression) isLocal(i int) bool {
	for fn := e.file.FuncAt(e.file.start(i)); fn != nil; fn = fn.parent {
		if fn.Declares(e.file.Word(i)) {
			return true
		}
	}
	return false
}

// FreeNames are the variables that the expression takes from around it, with this.
func (e Expression) FreeNames() (names []string) {
	for i := range e.file.Tokens {
		if e.file.kind(i) == js.ThisToken || e.file.isVariable(i) && !e.isLocal(i) {
			names = append(names, e.file.Word(i))
		}
	}
	return names
}

// Rename replaces each free name, and this, with what rename gives.
func (e Expression) Rename(rename func(string) string) string {
	f := e.file
	var taken []string
	for _, name := range e.FreeNames() {
		taken = append(taken, rename(name))
	}
	var out strings.Builder
	done := 0
	for i, token := range f.Tokens {
		name := f.Word(i)
		renamed := name
		switch {
		case f.kind(i) == js.ThisToken && !f.isProperty(i), f.isVariable(i) && !e.isLocal(i):
			renamed = rename(name)
		case f.isVariable(i) && slices.Contains(taken, name):
			renamed = name + "$local" // else it would capture a renamed variable
		}
		if renamed == name {
			continue
		}
		open := int(token.up)
		if f.Word(open) == "{" && f.isOneOf(i-1, "{", ",") && f.isOneOf(i+1, "}", ",") && !f.isOneOf(open-1, "=>", ")") {
			renamed = name + ": " + renamed
		}
		out.WriteString(f.Source[done:token.Start] + renamed)
		done = int(token.End)
	}
	return out.String() + f.Source[done:]
}

// IsBalanced reports whether every bracket has its partner, so that the expression stays inside parentheses put round it.
func (e Expression) IsBalanced() bool {
	for i := range e.file.Tokens {
		if e.file.isOneOf(i, "(", ")", "[", "]", "{", "}") && e.file.partner(i) == i {
			return false
		}
	}
	return true
}

// CutBraces reads "{code}rest". ok is false if the brace is not closed.
func CutBraces(text string) (code, rest string, ok bool) {
	f := Parse(text)
	if end := f.partner(0); end > 0 {
		return text[1:f.start(end)], text[f.Tokens[end].End:], true
	}
	return "", "", false
}
