package syntax

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// A span is the tokens from from up to, and not including, to.
type span struct{ from, to int }

func (s span) holds(i int) bool { return s.from <= i && i < s.to }

// A statement is the part of one that runs straight through: all of a simple
// statement, the head of an if, one clause of a for, or the body of a short arrow.
type statement struct {
	// keyword is the token before the expression, such as return or if, and else its first.
	keyword    int
	expression span
}

func (s statement) holds(i int) bool { return span{s.keyword, s.expression.to}.holds(i) }

// funcAround is the function whose code token i is. A function's own first token is a value in the code around it.
func (f *File) funcAround(i int) *Func {
	fn := f.FuncAt(f.start(i))
	if fn != nil && i == fn.first {
		return fn.parent
	}
	return fn
}

// StartsStatement reports whether a statement begins at an offset. It reads TypeScript well enough too.
func (f *File) StartsStatement(offset int) bool {
	i := f.TokenAt(offset)
	for f.isOneOf(i, "}", "else") {
		i++
	}
	if i >= len(f.Tokens) || strings.Contains(f.Source[offset:f.start(i)], "\n") {
		return false
	}
	up := int(f.Tokens[i].up)
	inBlock := up < 0 || f.isBlock(up) || f.Word(up) == "{" && !f.isOneOf(up-1, "(", ",", "[", "=", ":", "?", "return", "...", "||", "??", "&&")
	follows := i == 0 || f.isOneOf(i-1, ";", "{", "}", ":", "else") || f.Word(i-1) == ")" && f.isControl(f.partner(i-1)) || f.startsWithoutSemicolon(i)
	return inBlock && follows && !f.isOneOf(i, ")", "]", ",", ".", "?", ":", "?.")
}

// statementAt finds the statement that token i is in.
func (f *File) statementAt(i int) (statement, bool) {
	if i >= len(f.Tokens) {
		return statement{}, false
	}
	switch fn := f.funcAround(i); {
	case fn != nil && i < fn.body:
		return statement{}, false
	case fn != nil && !fn.hasBlock():
		return statement{fn.body, span{fn.body, fn.last + 1}}, true
	}
	open := int(f.Tokens[i].up)
	for open >= 0 && !f.isBlock(open) {
		open = int(f.Tokens[open].up)
	}
	end := len(f.Tokens)
	if open >= 0 {
		end = f.partner(open)
	}
	for at := open + 1; at < end && at <= i; {
		found, next := f.statementsFrom(at, end)
		for _, each := range found {
			if each.holds(i) {
				return each, true
			}
		}
		at = max(next, at+1)
	}
	return statement{}, false
}

// isBlock tells the brace of a block or a class from that of an object.
func (f *File) isBlock(open int) bool {
	switch {
	case f.Word(open) != "{":
		return false
	case open == 0, f.isOneOf(open-1, ")", ";", "{", "}", "=>", "else", "do", "try", "catch", "finally", "static"), f.isClassBody(open):
		return true
	case f.Word(open-1) != ":":
		return false
	}
	// After a colon, it is a block only where that ends a case or a label.
	up := int(f.Tokens[open].up)
	if up >= 0 && !f.isBlock(up) {
		return false
	}
	i := f.before(open - 1)
	for i > up && !f.isOneOf(i, "?", "case", "default", ";", "}") {
		i = f.before(i)
	}
	return f.Word(i) != "?"
}

func (f *File) isClassBody(open int) bool { return f.isClassField(open + 1) }

// statementsFrom reads on from the start of a statement, to the start of the next one or of its body.
func (f *File) statementsFrom(i, end int) (found []statement, next int) {
	switch {
	case f.isOneOf(i, ";", "{", "else", "do", "try", "catch", "finally", "export") && f.Word(i+1) != "(" || f.isOneOf(i, ";", "{", "else", "do"):
		return nil, f.after(i)
	case f.Word(i) == "case":
		return nil, f.find(i, end, ":") + 1
	case js.IsIdentifierName(f.kind(i)) && f.Word(i+1) == ":":
		return nil, i + 2
	case f.isOneOf(i, "function", "class") || f.reads(i, "async", "function"):
		return nil, f.after(f.find(i, end, "{"))
	case f.reads(i, "for", "await"):
		i++
	}
	if head := i + 1; f.Word(head) == "(" && f.isControl(head) {
		return f.headOf(i, span{head + 1, f.partner(head)}), f.after(head)
	}
	first := i
	if f.isOneOf(i, "return", "throw", "var", "let", "const", "default") {
		first++
	}
	last := first
	for last < end && f.Word(last) != ";" && (last == i || !f.startsWithoutSemicolon(last)) {
		last = f.after(last)
	}
	return []statement{{i, span{first, last}}}, last
}

func (f *File) startsWithoutSemicolon(i int) bool {
	return f.Tokens[i].newline && js.IsIdentifierName(f.kind(i)) && !f.isOneOf(i, "in", "instanceof") &&
		(f.endsExpression(i-1) || f.isOneOf(i-1, "}", "return", "break", "continue"))
}

// headOf splits what is in the parentheses after a keyword such as if.
func (f *File) headOf(keyword int, head span) (found []statement) {
	switch {
	case f.Word(keyword) == "catch":
		return nil
	case !f.isOneOf(keyword, "for", "await"):
		return []statement{{keyword, head}}
	case f.find(head.from, head.to, ";") == head.to:
		// The variable of a for-of is bound on each pass, but the loop is entered once, at what it runs over.
		from := f.find(head.from, head.to, "of", "in") + 1
		return []statement{{from, span{from, head.to}}}
	}
	for _, clause := range f.split(head, ";") {
		each := statement{clause.from, clause}
		if f.isOneOf(clause.from, "var", "let", "const") {
			each.expression.from++
		}
		found = append(found, each)
	}
	return found
}

// split cuts a span at each separator outside brackets.
func (f *File) split(s span, separator string) (parts []span) {
	for from := s.from; from <= s.to; {
		to := f.find(from, s.to, separator)
		parts, from = append(parts, span{from, to}), to+1
	}
	return parts
}
