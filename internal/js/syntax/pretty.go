package syntax

import (
	"sort"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// Pretty lays a minified script out in rows. A row's text is made only when it is asked for.
type Pretty struct {
	file *File
	rows []prettyRow
}

type prettyRow struct{ first, indent int32 }

const (
	maxRowWidth = 160
	maxIndent   = 40
)

// Pretty breaks the script at its statements.
func (f *File) Pretty() *Pretty {
	p := &Pretty{file: f}
	var depth, rowStart int32
	for i, token := range f.Tokens {
		isEmptyPair := token.kind == js.CloseBraceToken && f.partner(i) == i-1
		if token.kind == js.CloseBraceToken {
			depth = max(depth-1, 0)
		}
		if i == 0 || !isEmptyPair && (token.kind == js.CloseBraceToken || f.breaksAfter(i-1, token.Start-rowStart > maxRowWidth)) {
			p.rows, rowStart = append(p.rows, prettyRow{int32(i), min(depth, maxIndent)}), token.Start
		}
		if token.kind == js.OpenBraceToken {
			depth++
		}
	}
	return p
}

func (f *File) breaksAfter(i int, isLong bool) bool {
	up := int(f.Tokens[i].up)
	inBlock := up < 0 || f.kind(up) == js.OpenBraceToken
	switch f.kind(i) {
	case js.OpenBraceToken:
		return true
	case js.SemicolonToken:
		return inBlock
	case js.CommaToken:
		return inBlock || isLong
	case js.ColonToken:
		return f.Word(i-2) == "case" || f.Word(i-1) == "default" && f.isOneOf(i-2, ";", "}")
	case js.CloseBraceToken:
		return inBlock && js.IsIdentifierName(f.kind(i+1)) && !f.isOneOf(i+1, "else", "catch", "finally", "in", "instanceof")
	case js.AndToken, js.OrToken:
		return isLong
	}
	return inBlock && f.Tokens[i+1].newline && f.endsExpression(i) && js.IsIdentifierName(f.kind(i+1))
}

// Len is the number of rows.
func (p *Pretty) Len() int { return len(p.rows) }

// RowAt is the row that holds an offset of the script.
func (p *Pretty) RowAt(offset int) int {
	token := int32(p.file.TokenAt(offset))
	return max(sort.Search(len(p.rows), func(i int) bool { return p.rows[i].first > token })-1, 0)
}

// Span is the offsets of the script that a row shows.
func (p *Pretty) Span(row int) (start, end int) {
	first, last := p.tokens(row)
	return p.file.start(first), p.file.start(last)
}

func (p *Pretty) tokens(row int) (first, end int) {
	if row+1 < len(p.rows) {
		return int(p.rows[row].first), int(p.rows[row+1].first)
	}
	return int(p.rows[row].first), len(p.file.Tokens)
}

// Row is the text of a row.
func (p *Pretty) Row(row int) string {
	var out strings.Builder
	out.WriteString(strings.Repeat("  ", int(p.rows[row].indent)))
	first, end := p.tokens(row)
	for i := first; i < end; i++ {
		if i > first && p.file.spaceBefore(i) {
			out.WriteByte(' ')
		}
		out.WriteString(p.file.Word(i))
	}
	return out.String()
}

func (f *File) spaceBefore(i int) bool {
	isBinary := func(i int) bool {
		if f.isOneOf(i, "!", "~", "++", "--", "?.") {
			return false
		}
		return f.isOneOf(i, "=>", "?") || js.IsOperator(f.kind(i)) && (f.endsExpression(i-1) || f.Word(i-1) == "}")
	}
	switch {
	case f.isOneOf(i, ",", ";", ")", "]", ".", "?.") || f.isOneOf(i-1, "(", "[", ".", "?.", "{"):
		return false
	case f.Tokens[i].Start > f.Tokens[i-1].End, isBinary(i), isBinary(i - 1), f.isOneOf(i-1, ",", ";", ":", "}") && f.Word(i) != "(":
		return true
	case f.Word(i) == "{":
		return true
	}
	return js.IsReservedWord(f.kind(i-1)) && !f.endsExpression(i-1) && f.Word(i-1) != "function" ||
		f.Word(i-1) == ")" && js.IsIdentifierName(f.kind(i))
}
