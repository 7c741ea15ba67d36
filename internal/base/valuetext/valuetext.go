// Package valuetext shows the game's values to people.
package valuetext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/plain"
)

// Line is a value of the game's on one line: JSON, except that what JSON cannot hold is written as in JavaScript.
func Line(value json.RawMessage) string { return valueText(value, "") }

// Lines is Line with each member on a line of its own.
func Lines(value json.RawMessage) string { return valueText(value, "\n") }

// valueText puts each member on a line of its own, unless newline is empty. It is what starts a line at this depth.
func valueText(value json.RawMessage, newline string) string {
	value = bytes.TrimSpace(value)
	if len(value) == 0 || value[0] != '{' && value[0] != '[' {
		return string(value)
	}
	inner := newline
	if newline != "" {
		inner += "  "
	}
	members := membersOf(value)
	if value[0] == '[' {
		return enclose("[]", itemTexts(members, inner), newline)
	}
	take := func(name string) json.RawMessage {
		at := slices.IndexFunc(members, func(m jsonMember) bool { return m.name == name })
		if at < 0 {
			return nil
		}
		taken := members[at].value
		members = slices.Delete(members, at, at+1)
		return taken
	}
	label := plain.Line(jsonx.String(take("$type")))
	switch {
	case label == "":
		members = membersOf(value)
	case label == "cycle":
		return "(circular)"
	case label == "truncated":
		if more := take("more"); more != nil {
			return fmt.Sprintf("… %s more", more)
		}
		return "…"
	case label == "node" || label == "component":
		label = plain.Line(jsonx.String(take("ref")))
	case label == "Set":
		return fmt.Sprintf("Set(%s) ", take("size")) + enclose("{}", itemTexts(membersOf(take("values")), inner), newline)
	case label == "Map":
		return fmt.Sprintf("Map(%s) ", take("size")) + enclose("{}", entryTexts(membersOf(take("entries")), inner), newline)
	case len(members) == 1 && members[0].name == "text":
		return plain.Line(jsonx.String(members[0].value))
	}
	if label != "" && len(members) == 0 {
		return label
	}
	return strings.TrimPrefix(label+" "+enclose("{}", fieldTexts(members, inner), newline), " ")
}

// A jsonMember is a member of an object or, without a name, an item of a list.
type jsonMember struct {
	name  string
	value json.RawMessage
}

// membersOf keeps their order, which a map would lose.
func membersOf(value json.RawMessage) (members []jsonMember) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	opening, err := decoder.ReadToken()
	isObject := err == nil && opening.Kind() == '{'
	for {
		var member jsonMember
		if isObject {
			name, _ := decoder.ReadValue() // then the value fails too
			member.name = jsonx.String(json.RawMessage(name))
		}
		read, err := decoder.ReadValue()
		if err != nil {
			return members
		}
		member.value = slices.Clone(json.RawMessage(read))
		members = append(members, member)
	}
}

func itemTexts(items []jsonMember, newline string) (texts []string) {
	for _, item := range items {
		texts = append(texts, valueText(item.value, newline))
	}
	return texts
}

func entryTexts(entries []jsonMember, newline string) (texts []string) {
	for _, entry := range entries {
		text := valueText(entry.value, "") // the mark of a cut is no pair
		if entry.value[0] == '[' {
			text = strings.Join(itemTexts(membersOf(entry.value), newline), " => ")
		}
		texts = append(texts, text)
	}
	return texts
}

func fieldTexts(fields []jsonMember, newline string) (texts []string) {
	colon := ":"
	if newline != "" {
		colon = ": "
	}
	for _, field := range fields {
		name := jsonx.Quote(field.name) + colon
		if field.name == "$truncated" {
			name = ""
		}
		texts = append(texts, name+valueText(field.value, newline))
	}
	return texts
}

func enclose(brackets string, parts []string, newline string) string {
	if newline == "" || len(parts) == 0 {
		return brackets[:1] + strings.Join(parts, ",") + brackets[1:]
	}
	return brackets[:1] + newline + "  " + strings.Join(parts, ","+newline+"  ") + newline + brackets[1:]
}
