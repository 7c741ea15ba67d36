package setup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// syntax reads and edits one format. Each edit returns the whole new text.
type syntax interface {
	parse(text string) (*node, error)
	// addField adds to an object, or makes an object of a null.
	addField(text string, object *node, added field) string
	// insertWord adds to a list before the element at index, or at its end.
	insertWord(text string, list *node, index int, word string) string
	// checkRest fails if more than the server's entry under key has changed its meaning.
	checkRest(before, after, key string) error
}

func syntaxOf(path string) syntax {
	if filepath.Ext(path) == ".yaml" {
		return yamlSyntax{}
	}
	return jsonSyntax{}
}

type kind int

const (
	otherKind kind = iota
	nullKind
	stringKind
	listKind
	objectKind
)

// node is a value, and its place in the text.
type node struct {
	kind kind
	// start and end are offsets. In YAML, only scalars and empty objects have an end.
	start, end int
	// keyStart is the offset of the value's key, or -1.
	keyStart int
	key      string
	// scalar is the value of a string, or the spelling of another scalar.
	scalar   string
	children []*node
}

// get is nil for a missing key. Of two equal keys the last counts, as it does for the clients.
func (n *node) get(key string) *node {
	if n == nil || n.kind != objectKind {
		return nil
	}
	for _, child := range slices.Backward(n.children) {
		if child.key == key {
			return child
		}
	}
	return nil
}

func (n *node) is(wanted kind) bool { return n != nil && n.kind == wanted }

func (n *node) reads(scalar string) bool { return n != nil && n.scalar == scalar }

// field is new content. Its value is a string, a []string or a []field.
type field struct {
	key   string
	value any
}

// inline spells a value on one line, as both JSON and YAML read it.
func inline(value any) string {
	var parts []string
	switch value := value.(type) {
	case []field:
		for _, one := range value {
			parts = append(parts, inline(one.key)+": "+inline(one.value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []string:
		for _, word := range value {
			parts = append(parts, inline(word))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return string(jsonx.Must(value))
}

// flaw is what is wrong at one place in a file. Columns count characters.
type flaw struct {
	line, column int
	problem      string
}

func (f *flaw) Error() string { return fmt.Sprintf("%d:%d: %s", f.line, f.column, f.problem) }

func flawAt(text string, offset int, problem string) *flaw {
	return &flaw{1 + strings.Count(text[:offset], "\n"), 1 + utf8.RuneCountInString(text[lineStart(text, offset):offset]), problem}
}

// checkEncoding gives a better message than a parser would for the UTF-16 that Windows PowerShell writes.
func checkEncoding(text string) error {
	for offset, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)) {
			return flawAt(text, offset, "this is not UTF-8")
		}
	}
	return nil
}

func splice(text string, start, end int, with string) string { return text[:start] + with + text[end:] }

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd is the offset of the line break after offset, or of the text's end.
func lineEnd(text string, offset int) int {
	if length := strings.IndexAny(text[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(text)
}

func offsetOfLine(text string, line int) (offset int) {
	for ; line > 1; line-- {
		offset += strings.IndexByte(text[offset:], '\n') + 1
	}
	return offset
}

func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func lineBreakOf(text string) string {
	if strings.HasPrefix(text[lineEnd(text, 0):], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// endLine makes the text ready for a further line.
func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + lineBreakOf(text)
}

// insertInBrackets is insertWord for a list that is written [a, b].
func insertInBrackets(text string, list *node, index int, word string) string {
	if len(list.children) == 0 {
		return splice(text, list.start+1, list.start+1, inline(word))
	}
	neighbour, comma := list.children[min(index, len(list.children)-1)], ", "
	if lineStart(text, neighbour.start) > list.start {
		comma = "," + lineBreakOf(text) + indentAt(text, neighbour.start)
	}
	if index < len(list.children) {
		return splice(text, neighbour.start, neighbour.start, inline(word)+comma)
	}
	return splice(text, neighbour.end, neighbour.end, comma+inline(word))
}
