package model

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/copse-debug/copse-debug/ui/internal/highlight"
)

var (
	// A name after a dot is a member, and no variable.
	namePattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.*[\p{L}_$][\p{L}\w$]*`) })
	controlPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s}]*(if|else|for|while|do|switch|case|default|try|catch|finally)\b`)
	})
)

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

// functionStart goes up by indentation to the row that opens the current function, or to the window's first.
func (s *Source) functionStart() int {
	at := s.current - 1
	row, _ := s.Row(at)
	for indent := indentOf(row.Text); indent > 0; at-- {
		above, loaded := s.Row(at - 1)
		if !loaded {
			break
		}
		if strings.TrimSpace(above.Text) != "" && indentOf(above.Text) < indent {
			opensFunction := strings.Contains(above.Text, "=>") || strings.Contains(above.Text, ")") && !controlPattern().MatchString(above.Text)
			indent = indentOf(above.Text)
			if opensFunction {
				return at - 1
			}
		}
	}
	return at
}

// InlineValues are the variables to show beside each row of the current function: at their first mention, and on the current row.
func (m *Model) InlineValues() map[int][]*Branch {
	s := &m.Source
	if _, loaded := s.Row(s.current - 1); !loaded {
		return nil
	}
	variables := map[string]*Branch{}
	for _, b := range m.Locals.rows {
		if b.Depth == 0 && b.Kind == Variable && !slices.Contains([]string{"unavailable", "undefined", "function"}, b.Type) {
			variables[b.Name] = b
		}
	}
	values, isShown := map[int][]*Branch{}, map[*Branch]bool{}
	for at := s.functionStart(); at < s.current; at++ {
		row, _ := s.Row(at)
		for _, token := range row.Tokens {
			if token.Class != highlight.Plain {
				continue
			}
			for _, name := range namePattern().FindAllString(token.Text, -1) {
				if b := variables[strings.TrimPrefix(name, "...")]; b != nil && (!isShown[b] || s.IsCurrent(at)) && !slices.Contains(values[at], b) {
					values[at], isShown[b] = append(values[at], b), true
				}
			}
		}
	}
	return values
}
