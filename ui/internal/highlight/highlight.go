// Package highlight classifies the tokens of TypeScript and JavaScript.
//
// It has rules of its own because importing chroma's lexers costs every run of
// the binary tens of milliseconds. The rules suit a window cut out of a file:
// only a block comment may span lines, so a cut cannot turn code into a string.
package highlight

import (
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// Class is what a token is. Its colour is the caller's choice.
type Class int

// The classes.
const (
	Plain Class = iota
	Keyword
	Type
	Function
	String
	Constant
	Comment
)

// Token is a part of one line.
type Token struct {
	Text  string
	Class Class
}

var classes = map[chroma.TokenType]Class{
	chroma.Keyword: Keyword, chroma.NameClass: Type, chroma.NameFunction: Function,
	chroma.String: String, chroma.NameConstant: Constant, chroma.Comment: Comment,
}

const (
	name    = `[\p{L}_$][\w$]*`
	wordEnd = `(?![\w$])`
	// A keyword after a single dot is a member's name.
	notMember = `(?<![^.]\.)`
	keywords  = `abstract|as|async|await|break|case|catch|class|const|continue|debugger|declare|default|delete|do|else|enum|export|extends|` +
		`finally|for|from|function|if|implements|import|in|instanceof|interface|keyof|let|new|of|override|private|protected|public|` +
		`readonly|return|static|super|switch|this|throw|try|typeof|var|void|while|yield`
)

func rules() chroma.Rules {
	return chroma.Rules{"root": {
		{Pattern: `^[ \t]*\*(?:/| [^\n]*|$)`, Type: chroma.Comment}, // the rest of a comment that began above the window
		{Pattern: `\n|[ \t]+`, Type: chroma.Text},
		{Pattern: `//[^\n]*|/\*[\s\S]*?(?:\*/|\z)`, Type: chroma.Comment},
		{Pattern: `"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\x60(?:\\.|[^\x60\\\n])*\x60?`, Type: chroma.String},
		{Pattern: `(?<=(?:[(,=:\[!&|?;{]|return) ?)/(?:\\.|\[[^\]\n]*\]|[^/\\\[\n])+/[a-z]*`, Type: chroma.String},
		{Pattern: `\d[\w.]*|(?:true|false|null|undefined|NaN|Infinity)` + wordEnd, Type: chroma.NameConstant},
		{Pattern: notMember + `(?:` + keywords + `)` + wordEnd, Type: chroma.Keyword},
		{Pattern: `@?` + name + `(?=\()|@` + name, Type: chroma.NameFunction},
		{Pattern: notMember + `(?:[A-Z]+[a-z][\w$]*|any|boolean|never|number|string|unknown)` + wordEnd, Type: chroma.NameClass},
		{Pattern: name + `|.`, Type: chroma.Text},
	}}
}

var lexer = sync.OnceValue(func() chroma.Lexer {
	return chroma.Coalesce(chroma.MustNewLexer(&chroma.Config{Name: "TypeScript"}, rules))
})

// Lines returns each line's tokens. No line may hold a line feed.
func Lines(lines []string) [][]Token {
	tokens := make([][]Token, len(lines))
	next, err := lexer().Tokenise(&chroma.TokeniseOptions{State: "root"}, strings.Join(lines, "\n"))
	if err != nil {
		for i, line := range lines {
			tokens[i] = []Token{{Text: line}}
		}
		return tokens
	}
	line := 0
	for token := next(); token != chroma.EOF; token = next() {
		for i, part := range strings.Split(token.Value, "\n") {
			line += min(i, 1)
			if part != "" {
				tokens[line] = append(tokens[line], Token{part, classes[token.Type]})
			}
		}
	}
	return tokens
}
