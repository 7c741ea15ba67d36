package setup

import (
	"cmp"
	"errors"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// yamlSyntax uses the library only to find places, since its encoder drops blank lines and refolds strings.
type yamlSyntax struct{}

func (yamlSyntax) parse(text string) (*node, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return &node{kind: nullKind, start: len(text), end: len(text), keyStart: -1}, nil
	}
	if err == nil {
		err = cmp.Or(document.Decode(new(any)), decoder.Decode(&second))
	}
	if err == nil {
		return nil, &flaw{second.Line, second.Column, "a second document starts here"}
	}
	if bad, ok := errors.AsType[*yaml.LoadError](err); ok && bad.Mark.Line > 0 {
		return nil, &flaw{bad.Mark.Line, max(bad.Mark.Column, 1), bad.Message}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return yamlNode(text, document.Content[0]), nil
}

func yamlNode(text string, value *yaml.Node) *node {
	n := &node{start: yamlOffset(text, value), keyStart: -1}
	switch value.Kind {
	case yaml.MappingNode:
		n.kind = objectKind
		for i := 0; i < len(value.Content); i += 2 {
			child := yamlNode(text, value.Content[i+1])
			child.key, child.keyStart = value.Content[i].Value, yamlOffset(text, value.Content[i])
			n.children = append(n.children, child)
		}
	case yaml.SequenceNode:
		n.kind = listKind
		for _, element := range value.Content {
			n.children = append(n.children, yamlNode(text, element))
		}
	case yaml.ScalarNode:
		n.kind = map[string]kind{"!!str": stringKind, "!!null": nullKind}[value.ShortTag()]
		n.scalar, n.end = value.Value, yamlScalarEnd(text, n.start, value)
	default:
	}
	if n.kind == objectKind && len(n.children) == 0 {
		n.end = n.start + strings.IndexByte(text[n.start:], '}') + 1
	}
	return n
}

func yamlOffset(text string, value *yaml.Node) int {
	offset := offsetOfLine(text+"\n", value.Line)
	for column := 1; column < value.Column && offset < len(text); column++ {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return min(offset, len(text))
}

func yamlScalarEnd(text string, start int, value *yaml.Node) int {
	quote := map[yaml.Style]byte{yaml.SingleQuotedStyle: '\'', yaml.DoubleQuotedStyle: '"'}[value.Style]
	if quote == 0 {
		// Word by word, since a long value may be folded over lines.
		for word := range strings.FieldsSeq(value.Value) {
			if gap := strings.Index(text[start:], word); gap >= 0 {
				start += gap + len(word)
			}
		}
		return start
	}
	for at := start + strings.IndexByte(text[start:], quote) + 1; at < len(text); at++ {
		if quote == '"' && text[at] == '\\' || quote == '\'' && strings.HasPrefix(text[at:], "''") {
			at++
		} else if text[at] == quote {
			return at + 1
		}
	}
	return len(text)
}

// addField puts a field first under its key, since where a block ends depends on the comments after it.
func (s yamlSyntax) addField(text string, object *node, added field) string {
	lineBreak, step := lineBreakOf(text), s.indentStep(text)
	if len(object.children) > 0 && strings.HasPrefix(text[object.start:], "{") {
		first := object.children[0].keyStart
		return splice(text, first, first, inline(added.key)+": "+inline(added.value)+", ")
	}
	var indent string
	if len(object.children) > 0 {
		indent = indentAt(text, object.children[0].keyStart)
	} else {
		if object.keyStart >= 0 {
			indent = indentAt(text, object.keyStart) + step
		}
		if object.end > object.start {
			text = splice(text, len(strings.TrimRight(text[:object.start], " ")), object.end, "")
		}
	}
	lines := yamlLines(added, lineBreak+indent, step)
	if object.keyStart < 0 {
		return endLine(text) + strings.TrimPrefix(lines, lineBreak) + lineBreak
	}
	at := lineEnd(text, object.keyStart)
	return splice(text, at, at, lines)
}

// indentStep is the indentation of the file's first nested key.
func (yamlSyntax) indentStep(text string) string {
	for line := range strings.Lines(text) {
		indent := indentAt(line, 0)
		if word, _, isKey := strings.Cut(line[len(indent):], ":"); indent != "" && isKey && !strings.ContainsAny(word, "# ") {
			return indent
		}
	}
	return "  "
}

// yamlLines starts each line with margin, which is a line break and an indentation.
func yamlLines(added field, margin, step string) string {
	fields, isObject := added.value.([]field)
	if !isObject {
		return margin + added.key + ": " + inline(added.value)
	}
	lines := margin + added.key + ":"
	for _, one := range fields {
		lines += yamlLines(one, margin+step, step)
	}
	return lines
}

// insertWord needs no index in a block: the one client with YAML has its arguments in a list of their own.
func (yamlSyntax) insertWord(text string, list *node, index int, word string) string {
	if strings.HasPrefix(text[list.start:], "[") {
		return insertInBrackets(text, list, index, word)
	}
	return splice(text, list.start, list.start, "- "+inline(word)+lineBreakOf(text)+indentAt(text, list.start))
}

// checkRest catches an edit that reaches further, through an anchor, a merge or a block scalar.
func (yamlSyntax) checkRest(before, after, key string) error {
	var rests [2]map[string]any
	for i, text := range []string{before, after} {
		rests[i] = map[string]any{}
		if err := yaml.Unmarshal([]byte(text), &rests[i]); err != nil {
			return errUnsafeEdit
		}
		servers, _ := rests[i][key].(map[string]any)
		delete(servers, serverName)
		if len(servers) == 0 {
			delete(rests[i], key)
		}
	}
	if len(rests[0])+len(rests[1]) > 0 && !reflect.DeepEqual(rests[0], rests[1]) {
		return errUnsafeEdit
	}
	return nil
}
