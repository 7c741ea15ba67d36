package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// AsConsoleInput makes text in braces an object and not a block, as the console does.
func AsConsoleInput(source string) string {
	if trimmed := strings.TrimSpace(source); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		return "(" + trimmed + ")"
	}
	return source
}

func tokenized(source string) *File {
	f := &File{Text: NewText(source)}
	f.tokenize()
	return f
}

// statements is nil for text that does not parse.
func statements(source string) []js.IStmt {
	tree, err := js.Parse(parse.NewInputString(source), js.Options{})
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(tree.List, func(statement js.IStmt) bool {
		_, isEmpty := statement.(*js.EmptyStmt)
		_, isComment := statement.(*js.Comment)
		return isEmpty || isComment
	})
}

type insertion struct {
	at   int
	text string
}

// insert leaves the source as it is if the result would not parse.
func (f *File) insert(insertions []insertion) string {
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var out strings.Builder
	from := 0
	for _, each := range insertions {
		out.WriteString(f.Source[from:each.at] + each.text)
		from = each.at
	}
	out.WriteString(f.Source[from:])
	if len(insertions) == 0 || statements(out.String()) == nil {
		return f.Source
	}
	return out.String()
}

// MayRunLater reports whether code may go on after its first task, on the way to its result.
func MayRunLater(source string) bool {
	f := tokenized(source)
	for i := range f.Tokens {
		if f.isOneOf(i, "await", "async", "then", "Promise") {
			return true
		}
	}
	return false
}

// CallInLoops evaluates call before each test of a while or for loop's condition.
func CallInLoops(source, call string) string {
	f := tokenized(source)
	var insertions []insertion
	for i := range f.Tokens {
		if f.Word(i+1) != "(" || f.isProperty(i) {
			continue
		}
		switch end := f.partner(i + 1); f.Word(i) {
		case "while":
			insertions = append(insertions, insertion{f.start(i + 2), call + ","})
		case "for":
			if first := f.find(i+2, end, ";"); first < end && f.Word(first+1) == ";" {
				insertions = append(insertions, insertion{f.start(first + 1), call + ",true"})
			} else if first < end {
				insertions = append(insertions, insertion{f.start(first + 1), call + ","})
			}
		}
	}
	return f.insert(insertions)
}

// WrapAwaited passes whatever is awaited through the function wrapper.
func WrapAwaited(source, wrapper string) string {
	f := tokenized(source)
	var insertions []insertion
	for i := range f.Tokens {
		if f.Word(i) != "await" || f.isProperty(i) || f.Word(i-1) == "for" {
			continue
		}
		if end := f.afterOperand(i + 1); end > i+1 && end <= len(f.Tokens) {
			insertions = append(insertions, insertion{f.start(i + 1), " " + wrapper + "("}, insertion{int(f.Tokens[end-1].End), ")"})
		}
	}
	return f.insert(insertions)
}

// afterOperand is the token after the unary expression that starts at i, or i where it cannot tell.
func (f *File) afterOperand(i int) int {
	at := i
	for f.isOneOf(at, "await", "new", "typeof", "void", "delete", "!", "~", "+", "-", "++", "--") {
		at++
	}
	if f.isOneOf(at, "function", "async", "class", ":", ",", ")", "}", "=", ";") {
		return i
	}
	for at = f.after(at); ; {
		switch {
		case f.Word(at) == "?." && f.isOneOf(at+1, "(", "["):
			at++
		case f.isOneOf(at, ".", "?."):
			at += 2
		case f.isOneOf(at, "(", "[") || f.kind(at) == js.TemplateToken || f.kind(at) == js.TemplateStartToken:
			at = f.after(at)
		default:
			return at
		}
	}
}

// CaptureOutcome rewrites a script to complete with returned(value) or threw(error), so that neither has to cross
// the protocol, which sends strings whole. The value is captured if the last statement is an expression. A throw
// is captured unless a declaration comes after it, which a try block would hide from later scripts.
func CaptureOutcome(source, returned, threw string) string {
	list := statements(source)
	if len(list) == 0 {
		return source
	}
	f := tokenized(source)
	guarded := func(code string) string { return "try{" + code + "\n}catch(e){" + threw + "(e)}" }
	if slices.ContainsFunc(list[:len(list)-1], isScopedToBlock) {
		start := f.lastStatement(len(list))
		if start < 0 {
			return source
		}
		return source[:start] + ";" + CaptureOutcome(source[start:], returned, threw)
	}
	last := list[len(list)-1]
	if isScopedToBlock(last) {
		return source
	}
	_, isExpression := last.(*js.ExprStmt)
	if start := f.lastStatement(len(list)); isExpression && start >= 0 {
		end := len(f.Tokens) - 1
		for f.Word(end) == ";" {
			end--
		}
		return guarded(source[:start] + ";" + returned + "((" + source[start:f.Tokens[end].End] + "))")
	}
	return guarded(source)
}

func isScopedToBlock(statement js.IStmt) bool {
	switch declaration := statement.(type) {
	case *js.VarDecl:
		return declaration.TokenType != js.VarToken
	case *js.FuncDecl, *js.ClassDecl, *js.DirectivePrologueStmt:
		return true
	}
	return false
}

// lastStatement is the offset of the last of count statements, or -1.
func (f *File) lastStatement(count int) int {
	if count == 1 {
		return f.start(slices.IndexFunc(f.Tokens, func(token Token) bool { return token.kind != js.SemicolonToken }))
	}
	for i := len(f.Tokens) - 1; i > 0; i-- {
		mayStart := f.Tokens[i].up < 0 && (f.Tokens[i].newline || f.isOneOf(i-1, ";", "}", ")"))
		if at := f.start(i); mayStart && len(statements(f.Source[at:])) == 1 && len(statements(f.Source[:at])) == count-1 {
			return at
		}
	}
	return -1
}
