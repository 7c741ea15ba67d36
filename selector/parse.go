package selector

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
)

// char is one character of a selector, after its escape is read.
type char struct {
	r       rune
	escaped bool
}

type chars []char

var (
	codeEscape = regexp.MustCompile(`^\\u\{([0-9a-fA-F]{1,6})\}`)
	numbered   = regexp.MustCompile(`^#\d+$`)
	textMember = regexp.MustCompile(`:[A-Za-z_$][\w$]*(\[\d+\])?(\.[A-Za-z_$][\w$]*(\[\d+\])*)+$`)
	lastIndex  = regexp.MustCompile(`\[(\d+)\]$`)
)

// Parse reads a selector that starts at a node.
func Parse(text string) (Selector, error) { return parse(text, false) }

// ParseMember is Parse, except that Shop.buy is a member of a class and not a node with a dot in its name.
func ParseMember(text string) (Selector, error) { return parse(text, true) }

func parse(text string, classForm bool) (Selector, error) {
	var parsed Selector
	input, problem := unescape(text)
	if problem == "" {
		parsed, problem = input.selector(classForm)
	}
	if problem != "" {
		return Selector{}, fault.New(fault.BadSelector, "bad selector %q: %s", text, problem)
	}
	return parsed, nil
}

func unescape(text string) (input chars, problem string) {
	for rest := []rune(text); len(rest) > 0; {
		next, width := char{r: rest[0]}, 1
		if next.r == '\\' {
			if len(rest) == 1 {
				return nil, `it ends in a backslash; write \\ for one`
			}
			next, width = char{rest[1], true}, 2
			if match := codeEscape.FindStringSubmatch(string(rest[:min(len(rest), 10)])); match != nil {
				code, _ := strconv.ParseInt(match[1], 16, 32) // six hex digits always fit
				next, width = char{rune(code), true}, len(match[0])
			}
		}
		input, rest = append(input, next), rest[width:]
	}
	return input, ""
}

// syntax has one byte for each character: itself where it can be syntax, else a
// byte that means nothing. Offsets in it are therefore offsets in c.
func (c chars) syntax() string {
	out := make([]byte, len(c))
	for i, ch := range c {
		out[i] = '?'
		if !ch.escaped && ch.r < 0x80 {
			out[i] = byte(ch.r)
		}
	}
	return string(out)
}

func (c chars) String() string {
	out := make([]rune, len(c))
	for i, ch := range c {
		out[i] = ch.r
	}
	return string(out)
}

func (c chars) split(separator string) (parts []chars) {
	for part := range strings.SplitSeq(c.syntax(), separator) {
		parts, c = append(parts, c[:len(part)]), c[min(len(c), len(part)+1):]
	}
	return parts
}

func (c chars) selector(classForm bool) (parsed Selector, problem string) {
	syntax := c.syntax()
	colon := strings.IndexByte(syntax, ':')
	switch {
	case len(c) == 0:
		return parsed, "it is empty; name a node, such as Canvas/BuyBtn"
	case numbered.MatchString(syntax):
		return parsed, `numbers such as #3 change with every snapshot; use the node's path, or \#3 for a node of that name`
	case strings.HasPrefix(syntax, textPrefix):
		colon = len(c)
		if at := textMember.FindStringIndex(syntax); at != nil {
			colon = at[0]
		}
		parsed.Text = new(c[len(textPrefix):colon].String())
		if *parsed.Text == "" {
			return parsed, "text= needs the text that the node shows"
		}
	case classForm && colon < 0 && !strings.Contains(syntax, "/") && strings.Contains(syntax, "."):
		parsed.Member, problem = c.member()
		return parsed, problem
	default:
		if colon < 0 {
			colon = len(c)
		}
		parsed.Path, problem = c[:colon].path()
	}
	if problem == "" && colon < len(c) {
		parsed.Member, problem = c[colon+1:].member()
	}
	return parsed, problem
}

func (c chars) path() (path []Segment, problem string) {
	deep := false
	for _, part := range c.split("/") {
		if part.syntax() == "**" {
			deep = true
			continue
		}
		if len(part) == 0 {
			return nil, "a node's name is missing; a path has no / at either end, and [0] is a node with no name"
		}
		name, indexes, problem := part.subscripts()
		if problem != "" {
			return nil, problem
		}
		if len(indexes) > 1 {
			return nil, `a node takes one index; write \[ and \] for brackets in a name`
		}
		segment := Segment{Name: name, Deep: deep}
		if len(indexes) == 1 {
			segment.Index = &indexes[0]
		}
		path, deep = append(path, segment), false
	}
	if deep {
		return nil, "** must be followed by a name, as in **/Buy"
	}
	return path, ""
}

func (c chars) member() (steps []Step, problem string) {
	if strings.ContainsAny(c.syntax(), ":/") {
		return nil, `only a component and its members follow the colon; write \: for a colon in a node's name`
	}
	for _, part := range c.split(".") {
		name, indexes, problem := part.subscripts()
		if problem != "" {
			return nil, problem
		}
		if name == "" {
			return nil, "a component's or member's name is missing, as in Canvas/Mgr:Shop.buy"
		}
		steps = append(steps, Step{Name: name})
		for _, index := range indexes {
			steps = append(steps, Step{Index: &index})
		}
	}
	return steps, ""
}

// subscripts splits Item[1][2] into its name and indexes.
func (c chars) subscripts() (name string, indexes []int, problem string) {
	syntax := c.syntax()
	for strings.HasSuffix(syntax, "]") {
		open := max(strings.LastIndexByte(syntax, '['), 0)
		match := lastIndex.FindStringSubmatch(syntax[open:])
		if match == nil {
			break
		}
		index, err := strconv.ParseInt(match[1], 10, 32)
		if err != nil {
			return "", nil, "the index " + match[1] + " is too large"
		}
		indexes, syntax = append(indexes, int(index)), syntax[:open]
	}
	if strings.ContainsAny(syntax, "[]") {
		return "", nil, `an index is a number from 0, as in Item[2]; write \[ and \] for brackets in a name`
	}
	slices.Reverse(indexes)
	return c[:len(syntax)].String(), indexes, ""
}
