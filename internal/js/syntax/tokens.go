// Package syntax reads just enough of a script's JavaScript to debug it: where
// its functions are, which of them a compiler made, and which names they use.
// It works on tokens, since V8 has already checked the grammar.
package syntax

import (
	"sort"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Token is a span of the text. Comments and white space are left out.
type Token struct {
	Start, End int32
	// match is the index of a bracket's partner, else -1.
	match int32
	// up is the index of the enclosing bracket, else -1.
	up      int32
	kind    js.TokenType
	newline bool
}

// File is a tokenised script. Positions in it are byte offsets, and tokens go by index.
type File struct {
	*Text
	Tokens []Token
	// Funcs are ordered by where they start.
	Funcs []*Func
}

// Parse never fails: it stops at what it cannot read.
func Parse(source string) *File {
	f := &File{Text: NewText(source)}
	f.tokenize()
	f.findFuncs()
	return f
}

func (f *File) tokenize() {
	input := parse.NewInputString(f.Source)
	lexer := js.NewLexer(input)
	f.Tokens = make([]Token, 0, len(f.Source)/4)
	open, newline := int32(-1), false
	for {
		start := input.Offset()
		kind, _ := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && !f.endsExpression(len(f.Tokens)-1) {
			kind, _ = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			if input.Offset() == start {
				return
			}
			continue
		case js.LineTerminatorToken, js.CommentLineTerminatorToken:
			newline = true
			continue
		case js.WhitespaceToken, js.CommentToken:
			continue
		}
		index := int32(len(f.Tokens))
		token := Token{Start: int32(start), End: int32(input.Offset()), match: -1, up: open, kind: kind, newline: newline}
		switch kind {
		case js.OpenBraceToken, js.OpenParenToken, js.OpenBracketToken, js.TemplateStartToken:
			open = index
		case js.CloseBraceToken, js.CloseParenToken, js.CloseBracketToken, js.TemplateEndToken:
			if open >= 0 {
				token.match, f.Tokens[open].match = open, index
				open = f.Tokens[open].up
				token.up = open
			}
		}
		f.Tokens, newline = append(f.Tokens, token), false
	}
}

// Word is the text of token i, or "" beyond either end.
func (f *File) Word(i int) string {
	if i < 0 || i >= len(f.Tokens) {
		return ""
	}
	return f.Source[f.Tokens[i].Start:f.Tokens[i].End]
}

func (f *File) kind(i int) js.TokenType {
	if i < 0 || i >= len(f.Tokens) {
		return js.ErrorToken
	}
	return f.Tokens[i].kind
}

// reads reports whether the tokens from i on are these words. "_" stands for any name.
func (f *File) reads(i int, words ...string) bool {
	for n, word := range words {
		if f.Word(i+n) != word && (word != "_" || !js.IsIdentifierName(f.kind(i+n))) {
			return false
		}
	}
	return true
}

func (f *File) isOneOf(i int, words ...string) bool {
	text := f.Word(i)
	for _, word := range words {
		if text == word {
			return true
		}
	}
	return false
}

// partner is the other bracket of a pair, and i itself for any other token.
func (f *File) partner(i int) int {
	if i < 0 || i >= len(f.Tokens) || f.Tokens[i].match < 0 {
		return i
	}
	return int(f.Tokens[i].match)
}

// after is the token that follows i, or the whole bracket that i opens.
func (f *File) after(i int) int { return max(i, f.partner(i)) + 1 }

// before is the token that precedes i, or the whole bracket that i closes.
func (f *File) before(i int) int { return min(i, f.partner(i)) - 1 }

// find is the first of the words from i up to end, outside any bracket that opens there; else end.
func (f *File) find(i, end int, words ...string) int {
	for ; i < end; i = f.after(i) {
		if f.isOneOf(i, words...) {
			return i
		}
	}
	return end
}

func (f *File) isProperty(i int) bool { return f.isOneOf(i-1, ".", "?.") }

// isControl reports whether the parenthesis at i belongs to a statement such as if.
func (f *File) isControl(i int) bool {
	if f.reads(i-2, "for", "await") {
		return true
	}
	return f.isOneOf(i-1, "if", "for", "while", "switch", "catch", "with") && !f.isProperty(i-1)
}

func (f *File) endsExpression(i int) bool {
	switch kind := f.kind(i); {
	case kind == js.CloseParenToken:
		return !f.isControl(f.partner(i))
	case kind == js.NotToken: // TypeScript's x!
		return !f.Tokens[i].newline && f.endsExpression(i-1)
	case js.IsIdentifierName(kind):
		return js.IsIdentifier(kind) && kind != js.OfToken || f.isProperty(i) || f.isOneOf(i, "this", "null", "true", "false", "super")
	default:
		return js.IsNumeric(kind) || f.isOneOf(i, "]", "++", "--") || kind == js.StringToken || kind == js.RegExpToken ||
			kind == js.TemplateToken || kind == js.TemplateEndToken || kind == js.PrivateIdentifierToken
	}
}

// isVariable reports whether token i names a variable, and not a property, key or method.
func (f *File) isVariable(i int) bool {
	if !js.IsIdentifier(f.kind(i)) || f.isProperty(i) {
		return false
	}
	inBraces := f.Word(int(f.Tokens[i].up)) == "{"
	if inBraces && f.Word(i+1) == ":" && f.isOneOf(i-1, "{", ",") {
		return false
	}
	isMethod := f.Word(i+1) == "(" && f.Word(f.after(i+1)) == "{" && !f.isOneOf(i-1, "function", "*")
	return !isMethod
}

// TokenAt is the index of the token that holds the offset, or of the next one.
func (f *File) TokenAt(offset int) int {
	return sort.Search(len(f.Tokens), func(i int) bool { return int(f.Tokens[i].End) > offset })
}

// start is the offset of token i, or the end of the text.
func (f *File) start(i int) int {
	if i >= len(f.Tokens) {
		return len(f.Source)
	}
	return int(f.Tokens[max(i, 0)].Start)
}

// Statement is the text from an offset to the end of its statement.
func (f *File) Statement(offset int) string {
	return f.Source[offset:max(offset, f.start(f.find(f.TokenAt(offset), len(f.Tokens), ";", "}")))]
}
