package selector

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Selector is the parsed form, which is what the page is sent.
// With neither Path nor Text, Member starts with a class name.
type Selector struct {
	Path   []Segment `json:"path,omitempty"`
	Text   *string   `json:"text,omitzero"`
	Member []Step    `json:"member,omitempty"`
	// File is the module that declares the first of Member. Only AsName sets it.
	File string `json:"file,omitempty"`
}

var (
	identifier = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`)
	scriptFile = regexp.MustCompile(`.\.[cm]?[jt]sx?$`)
)

// AsName reads the selector as one that starts at a name in the game's code: priceOf is then
// no node, and src/prices.ts:Wallet.pay no component. The scene's reading comes first.
func (s Selector) AsName() (Selector, bool) {
	if len(s.Path) == 0 {
		return s, s.Text == nil
	}
	if only := s.Path[0]; len(s.Path) == 1 && len(s.Member) == 0 {
		named := Selector{Member: []Step{{Name: only.Name}}}
		if only.Index != nil {
			named.Member = append(named.Member, Step{Index: only.Index})
		}
		return named, !only.Deep && identifier.MatchString(only.Name)
	}
	var folders []string
	for _, segment := range s.Path {
		if segment.Deep || segment.Index != nil {
			return s, false
		}
		folders = append(folders, segment.Name)
	}
	file := strings.Join(folders, "/")
	return Selector{File: file, Member: s.Member}, len(s.Member) > 0 && scriptFile.MatchString(file)
}

// Segment is one node of a path.
type Segment struct {
	Name string `json:"name"`
	// Index counts among the siblings of this name.
	Index *int `json:"index,omitzero"`
	// Deep matches at any depth below the segment before.
	Deep bool `json:"deep,omitzero"`
}

// Step is a name or, if Index is set, a subscript.
type Step struct {
	Name  string `json:"name,omitempty"`
	Index *int   `json:"index,omitzero"`
}

const textPrefix = "text="

// String formats the selector so that parsing gives it back.
func (s Selector) String() string {
	var out strings.Builder
	if s.Text != nil {
		out.WriteString(textPrefix + escape(*s.Text, ":"))
	}
	out.WriteString(escape(s.File, ":[]"))
	for i, segment := range s.Path {
		if i > 0 {
			out.WriteByte('/')
		}
		if segment.Deep {
			out.WriteString("**/")
		}
		out.WriteString(EscapeName(segment.Name) + subscript(segment.Index))
	}
	for i, step := range s.Member {
		switch {
		case step.Index != nil:
		case i > 0:
			out.WriteByte('.')
		case out.Len() > 0:
			out.WriteByte(':')
		}
		out.WriteString(guardStart(escape(step.Name, "/:[].")) + subscript(step.Index))
	}
	return out.String()
}

// EscapeName writes a node's name as one path segment.
func EscapeName(name string) string { return guardStart(escape(name, "/:[]")) }

// guardStart escapes a name that would read as other syntax, or as a flag.
func guardStart(escaped string) string {
	if escaped == "**" || strings.HasPrefix(escaped, "#") || strings.HasPrefix(escaped, "-") || strings.HasPrefix(escaped, textPrefix) {
		return `\` + escaped
	}
	return escaped
}

func escape(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u{%x}`, r)
		case r == '\\' || strings.ContainsRune(special, r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func subscript(index *int) string {
	if index == nil {
		return ""
	}
	return "[" + strconv.Itoa(*index) + "]"
}
