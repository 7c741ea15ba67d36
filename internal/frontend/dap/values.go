package dap

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/selector"
)

// A value is a row of the variables view, or a scope, with the ways to name it.
type value struct {
	frames.Variable
	frame int
	// expression evaluates to it in that frame, if any does.
	expression string
	// field is the selector of the place that holds it, if that is in a node or a component.
	field string
	// offset is set for the row that stands for the rest of a long list.
	offset int
	// children maps the names that the editor was shown to each *value.
	children sync.Map
}

// The types of the values that are scopes. The page has no such types.
const (
	localScope   = "local scope"
	closureScope = "closure scope"
)

var (
	identifier = regexp.MustCompile(`^#?[\pL_$][\pL\pN_$]*$`)
	// memberPath has no operators and no calls, so a member may be added to it.
	memberPath = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(\.#?[\pL_$][\pL\pN_$]*|\[\d+\])*$`)
	// sizedPreview is how the preview of a long list, a Map or a Set begins.
	sizedPreview = regexp.MustCompile(`^[\w$]+\((\d+)\) [\[{]`)
)

// length is the number of items, where the editor can ask for them by index, and else 0.
func (v *value) length() int {
	parts := sizedPreview.FindStringSubmatch(v.Preview)
	if parts == nil || v.Type != "array" && v.Type != "object" {
		return 0
	}
	length, _ := strconv.Atoi(parts[1]) // the pattern admits digits only
	return length - v.offset
}

// selector is what the selectors of its fields begin with.
func (v *value) selector() string {
	switch v.Type {
	case "component":
		return v.Preview
	case "node":
		return v.Preview + ":Node"
	}
	return v.field
}

// as is the same place with another description.
func (v *value) as(variable frames.Variable) *value {
	variable.Name = v.Name
	return &value{Variable: variable, frame: v.frame, expression: v.expression, field: v.field}
}

func (v *value) child(variable frames.Variable) *value {
	child, name := &value{Variable: variable, frame: v.frame}, variable.Name
	switch isMapOrSet := v.Type == "object" && v.length() > 0; {
	case v.Type == localScope || v.Type == closureScope:
		child.expression = name
	case variable.Type == "group":
		child.expression, child.field = v.expression, v.selector()
	case !isMapOrSet && !strings.HasPrefix(name, "[["):
		child.expression, child.field = memberExpression(v.expression, name), memberSelector(v.selector(), name, v.Type == "array")
	}
	return child
}

func memberExpression(owner, name string) string {
	if owner == "" {
		return ""
	}
	if identifier.MatchString(name) {
		return owner + "." + name
	}
	if index, err := strconv.Atoi(name); err == nil && strconv.Itoa(index) == name {
		return owner + "[" + name + "]"
	}
	return owner + "[" + jsonx.Quote(name) + "]"
}

func memberSelector(owner, name string, inList bool) string {
	parsed, err := selector.Parse(owner)
	if err != nil || len(parsed.Member) == 0 || strings.HasPrefix(name, "#") {
		return ""
	}
	step := selector.Step{Name: name}
	if index, err := strconv.Atoi(name); err == nil && inList {
		step = selector.Step{Index: &index}
	}
	parsed.Member = append(slices.Clone(parsed.Member), step)
	return parsed.String()
}
