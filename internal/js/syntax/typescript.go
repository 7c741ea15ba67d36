package syntax

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// EraseTypes blanks TypeScript's types, so that what is left is JavaScript at the same offsets.
// Enums and decorators, which are code, stay.
func EraseTypes(source string) string {
	e := eraser{File: tokenized(source), text: []byte(source), kept: -1, brackets: map[int]*bracketState{}}
	for i := 0; i < len(e.Tokens); {
		end := min(e.typeSyntaxEnd(i), len(e.Tokens))
		if end <= i {
			e.keep(i)
			i++
			continue
		}
		for ; i < end; i++ {
			copy(e.text[e.start(i):], strings.Repeat(" ", len(e.Word(i))))
		}
	}
	return string(e.text)
}

type eraser struct {
	*File
	text []byte
	// kept is the last token that was not erased.
	kept     int
	brackets map[int]*bracketState
}

// bracketState is what has been read so far directly inside one pair of brackets.
type bracketState struct {
	// colons counts the conditionals and cases that still wait for theirs.
	colons                       int
	inVariables, inImport        bool
	inClassHead, isClass, isList bool
}

func (e *eraser) inside(open int) *bracketState {
	if e.brackets[open] == nil {
		e.brackets[open] = &bracketState{}
	}
	return e.brackets[open]
}

func (e *eraser) keep(i int) {
	e.kept = i
	state := e.inside(int(e.Tokens[i].up))
	if e.isProperty(i) {
		return
	}
	if e.Word(i) == ";" || e.startsWithoutSemicolon(i) && !e.isOneOf(i, "from", "extends") {
		state.inVariables, state.inImport = false, false
	}
	isKey := e.isOneOf(i+1, ":", "?")
	switch e.Word(i) {
	case "?":
		state.colons++
	case "case":
		if !isKey {
			state.colons++
		}
	case ":":
		state.colons = max(state.colons-1, 0)
	case "var", "let", "const":
		state.inVariables = !isKey
	case "import", "export":
		state.inImport = e.isOneOf(i+1, "{", "*") || e.Word(i) == "import" && js.IsIdentifier(e.kind(i+1))
	case "class":
		state.inClassHead = !isKey
	case "{":
		*e.inside(i) = bracketState{isClass: state.inClassHead, isList: state.inImport}
		state.inClassHead = false
	}
}

// typeSyntaxEnd is the token after the type syntax that starts at i, or i.
func (e *eraser) typeSyntaxEnd(i int) int {
	up := int(e.Tokens[i].up)
	state, sameLine := e.inside(up), !e.Tokens[i].newline
	followsValue := e.endsExpression(e.kept) || e.Word(e.kept) == "}"
	namesNext := js.IsIdentifierName(e.kind(i+1)) && !e.Tokens[i+1].newline && !e.isOneOf(i+1, "in", "of", "instanceof", "as", "satisfies")
	if e.isProperty(i) && e.Word(i) != "<" {
		return i
	}
	switch e.Word(i) {
	case "as", "satisfies":
		isMember := state.isClass && e.isOneOf(i+1, "(", "=", ":", ";")
		if followsValue && sameLine && !state.inImport && !state.isList && !isMember {
			return e.withType(i)
		}
	case "!":
		if e.endsExpression(e.kept) && sameLine {
			return i + 1
		}
	case "?":
		if e.isOneOf(i+1, ":", ",", ")", "=", ";") && (state.isClass || e.isParameterList(up)) {
			return i + 1
		}
	case ":":
		return e.annotationEnd(i, state)
	case "<":
		end := e.typeArgumentsEnd(i)
		isCall := e.Word(end) == "(" || e.kind(end) == js.TemplateToken || e.kind(end) == js.TemplateStartToken
		if isCall || state.inClassHead || !followsValue && end < len(e.Tokens) || e.isOneOf(end, ";", ")") {
			return end
		}
	case "implements":
		if state.inClassHead {
			return e.find(i, len(e.Tokens), "{")
		}
	case "public", "private", "protected", "readonly", "override", "abstract":
		if namesNext {
			return i + 1
		}
	case "interface":
		if namesNext {
			return e.after(e.find(max(i+2, e.typeArgumentsEnd(i+2)), len(e.Tokens), "{"))
		}
	case "type":
		equals := max(i+2, e.typeArgumentsEnd(i+2))
		switch {
		case namesNext && e.Word(equals) == "=":
			return max(e.typeEnd(equals+1), i)
		case namesNext && state.isList:
			return e.find(i, e.partner(up), ",")
		case e.isOneOf(i-1, "import", "export") && !e.isOneOf(i+1, "from", ","):
			return e.simpleStatementEnd(i + 1)
		}
	case "declare":
		if namesNext {
			return e.simpleStatementEnd(i + 2)
		}
	}
	return i
}

// withType is the end of the type after token i, or i if there is none.
func (f *File) withType(i int) int { return max(f.typeEnd(i+1), i) }

func (e *eraser) annotationEnd(colon int, state *bracketState) int {
	end := e.withType(colon)
	isResult := e.Word(e.kept) == ")" && (e.isOneOf(end, "{", "=>") || e.isOneOf(e.partner(e.kept)-2, "function"))
	if state.colons == 0 && (isResult || state.isClass || state.inVariables || e.isParameterList(int(e.Tokens[colon].up))) {
		return end
	}
	return colon
}

func (e *eraser) isParameterList(open int) bool {
	return e.Word(open) == "(" && (e.isOneOf(e.after(open), "=>", "{", ":") || e.inside(int(e.Tokens[open].up)).isClass || e.Word(open-2) == "function")
}

// typeEnd is the token after the type that starts at i, or -1.
func (f *File) typeEnd(i int) int {
	if f.isOneOf(i, "|", "&") {
		i++
	}
	i = f.typeOperandEnd(i)
	switch {
	case i < 0:
		return -1
	case f.isOneOf(i, "|", "&"), f.Word(i) == "is" && !f.Tokens[i].newline:
		return f.typeEnd(i + 1)
	case f.Word(i) == "extends":
		i = f.typeEnd(i + 1)
		if f.Word(i) == "?" {
			if colon := f.typeEnd(i + 1); f.Word(colon) == ":" {
				return f.typeEnd(colon + 1)
			}
		}
	}
	return i
}

func (f *File) typeOperandEnd(i int) int {
	for f.isOneOf(i, "keyof", "typeof", "readonly", "unique", "infer", "asserts", "abstract", "new", "-") && !f.isOneOf(i+1, ",", ")", ">", ";", "=") {
		i++
	}
	i = max(i, f.typeArgumentsEnd(i))
	switch kind := f.kind(i); {
	case f.Word(i) == "(" && f.Word(f.after(i)) == "=>" && (f.isOneOf(i+1, ")", "...", "{", "[") || f.isOneOf(i+2, ":", ",", "?", ")")):
		return f.typeEnd(f.after(i) + 1)
	case f.reads(i, "import", "("):
		i = f.after(i + 1)
	case f.isOneOf(i, "(", "[", "{"), js.IsIdentifierName(kind), js.IsNumeric(kind), kind == js.StringToken, kind == js.TemplateToken, kind == js.TemplateStartToken:
		i = f.after(i)
	default:
		return -1
	}
	for f.reads(i, ".", "_") {
		i += 2
	}
	i = max(i, f.typeArgumentsEnd(i))
	for f.Word(i) == "[" && !f.Tokens[i].newline {
		i = f.after(i)
	}
	return i
}

// typeArgumentsEnd is the token after the <…> that starts at i, or -1 if that is no list of types.
func (f *File) typeArgumentsEnd(i int) int {
	if f.Word(i) != "<" {
		return -1
	}
	for depth := 0; i < len(f.Tokens) && f.partner(i) >= i; i = f.after(i) {
		switch kind := f.kind(i); {
		case kind == js.LtToken:
			depth++
		case f.isOneOf(i, ">", ">>", ">>>"):
			depth -= len(f.Word(i))
		case f.isOneOf(i, "?", ":") && f.Word(i-2) != "extends" && f.Word(i-4) != "extends":
			return -1
		case js.IsIdentifierName(kind), js.IsNumeric(kind), kind == js.StringToken, kind == js.TemplateToken:
		case !f.isOneOf(i, ",", ".", "|", "&", "(", "[", "{", "=>", "=", "?", ":"):
			return -1
		}
		if depth < 0 {
			return -1
		}
		if depth == 0 {
			return i + 1
		}
	}
	return -1
}
