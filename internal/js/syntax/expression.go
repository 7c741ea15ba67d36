package syntax

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Expression is code that a user typed.
type Expression struct{ *scopes }

// ParseExpression reads the tokens of an expression. It checks nothing.
func ParseExpression(source string) Expression { return Expression{newScopes(Parse(source))} }

// isFree reports whether token i is this, or a variable that the expression does not declare.
func (e Expression) isFree(i int) bool {
	if e.kind(i) != js.ThisToken {
		isKeyword := e.isOneOf(i, "let", "async", "of", "get", "set", "static") && (js.IsIdentifierName(e.kind(i+1)) || e.isOneOf(i-1, "]", "}") || e.endsExpression(i-1))
		return e.isReference(i) && !isKeyword && e.variableAt(i) == nil
	}
	fn := e.funcOf(i)
	for fn.Arrow {
		fn = e.outer(fn)
	}
	return fn == e.top && !e.isProperty(i)
}

// FreeNames are the variables that the expression takes from around it, with this.
func (e Expression) FreeNames() (names []string) {
	for i := range e.Tokens {
		if e.isFree(i) {
			names = append(names, e.Word(i))
		}
	}
	return names
}

// rewrite replaces each free name, and this, with what rename gives, and each use of a #private member with what private gives.
func (e Expression) rewrite(rename func(name string, isWritten bool) string, private func(object, access, name string, isCalled bool) string) string {
	words := make([]string, len(e.Tokens))
	var taken []string
	for i := range e.Tokens {
		words[i] = e.Word(i)
		if e.isFree(i) {
			words[i] = rename(e.Word(i), e.isAssigned(i, i))
			taken = append(taken, ParseExpression(words[i]).FreeNames()...)
		}
	}
	out, starts, done := "", make([]int, len(e.Tokens)), 0
	for i, token := range e.Tokens {
		if e.variableAt(i) != nil && slices.Contains(taken, words[i]) {
			words[i] += "$local" // else it would capture a renamed variable
		}
		open := int(token.up)
		if words[i] != e.Word(i) && e.Word(open) == "{" && e.isOneOf(i-1, "{", ",") && e.isOneOf(i+1, "}", ",") && !e.isOneOf(open-1, "=>", ")") {
			words[i] = e.Word(i) + ": " + words[i]
		}
		out += e.Source[done:token.Start]
		if i > 0 && strings.HasPrefix(words[i], "(") && e.startsWithoutSemicolon(i) && (open < 0 || e.isBlock(open)) {
			out += ";"
		}
		starts[i], done = len(out), int(token.End)
		if token.kind == js.PrivateIdentifierToken && i > 1 && e.isProperty(i) && private != nil {
			object := starts[e.operandStart(i-2)]
			out = out[:object] + private(out[object:starts[i-1]], e.Word(i-1), words[i], e.Word(i+1) == "(")
		} else {
			out += words[i]
		}
	}
	return out + e.Source[done:]
}

// IsBalanced reports whether every bracket has its partner, so that the expression stays inside parentheses put round it.
func (e Expression) IsBalanced() bool {
	for i := range e.Tokens {
		if e.isOneOf(i, "(", ")", "[", "]", "{", "}") && e.partner(i) == i {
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
