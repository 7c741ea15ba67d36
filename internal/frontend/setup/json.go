package setup

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonSyntax is JSON with comments and trailing commas.
type jsonSyntax struct{}

func (jsonSyntax) parse(text string) (*node, error) {
	// hujson wants a line break after a last comment.
	padded := []byte(text + "\n")
	if hujson.Extra(padded).IsValid() {
		return &node{kind: nullKind, start: len(text), end: len(text), keyStart: -1}, nil
	}
	value, err := hujson.Parse(padded)
	if err == nil {
		return jsonNode(value), nil
	}
	var line, byteColumn int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &byteColumn); scanErr != nil {
		return nil, err
	}
	return nil, flawAt(text, min(offsetOfLine(string(padded), line)+byteColumn-1, len(text)), errors.Unwrap(err).Error())
}

func jsonNode(value hujson.Value) *node {
	n := &node{start: value.StartOffset, end: value.EndOffset, keyStart: -1}
	switch content := value.Value.(type) {
	case *hujson.Object:
		n.kind = objectKind
		for _, member := range content.Members {
			child := jsonNode(member.Value)
			child.key, child.keyStart = jsonNode(member.Name).scalar, member.Name.StartOffset
			n.children = append(n.children, child)
		}
	case *hujson.Array:
		n.kind = listKind
		for _, element := range content.Elements {
			n.children = append(n.children, jsonNode(element))
		}
	case hujson.Literal:
		n.scalar, n.kind = content.String(), map[hujson.Kind]kind{'"': stringKind, 'n': nullKind}[content.Kind()]
	}
	return n
}

func (s jsonSyntax) addField(text string, object *node, added field) string {
	lineBreak, step := lineBreakOf(text), s.indentStep(text)
	if object.start == len(text) {
		return endLine(text) + "{" + jsonLines(added, lineBreak+step, step) + lineBreak + "}" + lineBreak
	}
	outer := lineBreak + indentAt(text, object.start)
	if object.kind == nullKind {
		return splice(text, object.start, object.end, "{"+jsonLines(added, outer+step, step)+outer+"}")
	}
	// The field goes after the comments at the object's end, which speak of what is before them.
	closing := object.end - 1
	at := len(strings.TrimRight(text[:closing], " \t\r\n"))
	isOneLine := lineStart(text, closing) <= object.start
	if len(object.children) == 0 {
		return splice(text, at, closing, jsonLines(added, outer+step, step)+outer)
	}
	last := object.children[len(object.children)-1]
	member := " " + inline(added.key) + ": " + inline(added.value)
	if !isOneLine {
		member = jsonLines(added, lineBreak+indentAt(text, last.keyStart), step)
	}
	if hasTrailingComma := !hujson.Extra(text[last.end:closing]).IsValid(); hasTrailingComma {
		return splice(text, at, at, member+",")
	}
	return splice(splice(text, at, at, member), last.end, last.end, ",")
}

// indentStep is the indentation of the file's first key that starts a line.
func (jsonSyntax) indentStep(text string) string {
	for line := range strings.Lines(text) {
		if indent := indentAt(line, 0); indent != "" && strings.HasPrefix(line[len(indent):], `"`) {
			return indent
		}
	}
	return "  "
}

// jsonLines starts each line with margin, which is a line break and an indentation.
func jsonLines(added field, margin, step string) string {
	fields, isObject := added.value.([]field)
	if !isObject {
		return margin + inline(added.key) + ": " + inline(added.value)
	}
	var members []string
	for _, one := range fields {
		members = append(members, jsonLines(one, margin+step, step))
	}
	return margin + inline(added.key) + ": {" + strings.Join(members, ",") + margin + "}"
}

func (jsonSyntax) insertWord(text string, list *node, index int, word string) string {
	return insertInBrackets(text, list, index, word)
}

// checkRest has nothing to check: in JSON, no value depends on another's text.
func (jsonSyntax) checkRest(_, _, _ string) error { return nil }
