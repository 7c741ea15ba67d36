package syntax

import (
	"slices"
	"strings"
)

// A write is an assignment to a local, as the source and the minified code have it.
// Each side is the token at which it takes effect, or -1 where that side has no such write.
type write struct{ source, generated int }

// isLaidOut reports whether token i is in code that no minifier has seen.
func (f *File) isLaidOut(i int) bool {
	line := f.Line(f.Position(f.start(i)).Line)
	return len(line) < 400 && (strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t") || strings.Contains(line, " = ") || strings.HasSuffix(line, " {"))
}

// writeEnd is the token at which the write to the variable at token i has happened.
func (f *File) writeEnd(i int) int {
	for at := i; at >= 0; at = int(f.Tokens[at].up) {
		switch next := f.after(at); {
		case f.assigns(next):
			return f.expressionEnd(next+1, ",")
		case !f.isOneOf(int(f.Tokens[at].up), "[", "{") || !f.isOneOf(next, ",", "]", "}"):
			return next
		}
	}
	return i + 1
}

// writesOf pairs the writes to d with those to the variable that holds it. Only a minifier moves or drops any.
func (m *module) writesOf(d, variable *declaration) (writes []write) {
	code := m.names.code
	if d.fn == m.top || code.isLaidOut(variable.token) {
		return nil
	}
	for _, use := range m.variables[d] {
		isSet := m.isAssigned(use, use)
		if m.declares(use) && (d.keyword == "" || !isSet) || !isSet {
			continue
		}
		found := write{m.writeEnd(use), -1}
		for _, i := range m.usedAs[use] {
			// A compiler may map x++ or [x] = y as a whole.
			for _, near := range []int{i, i + 1} {
				if found.generated < 0 && code.variableAt(near) == variable && code.isAssigned(near, near) {
					found.generated = code.writeEnd(near)
				}
			}
		}
		writes = append(writes, found)
	}
	return writes
}

// isInStep reports whether a variable has had just those writes that the source has made by this place.
func (s Scope) isInStep(d *declaration, kept storage) bool {
	m, code := s.module, s.names.code
	return !slices.ContainsFunc(kept.writes, func(w write) bool {
		isDone := w.source <= s.source
		if m.funcOf(w.source-1) != s.sourceFn {
			// The last write of a function that has been inlined may have moved on into the line after its call.
			return w.generated < 0 || isDone && s.token < w.generated && w.generated <= code.expressionEnd(s.token, ",") && code.funcOf(w.generated-1) == s.fn
		}
		if w.generated < 0 {
			return isDone || m.shareLoop(w.source-1, s.source, d.token)
		}
		return code.funcOf(w.generated-1) == s.fn && isDone != (w.generated <= s.token) && !m.exclude(w.source-1, s.source)
	})
}

// shareLoop reports whether two tokens are in one loop that starts after token from.
func (f *File) shareLoop(a, b, from int) bool {
	for i := from; i < min(a, b); i++ {
		if f.isOneOf(i, "for", "while", "do") && f.statementEnd(i) > max(a, b) {
			return true
		}
	}
	return f.isOneOf(from-3, "for") && f.statementEnd(from-3) > max(a, b)
}

// exclude reports whether two tokens are in the two branches of one if, which a minifier may swap.
func (f *File) exclude(a, b int) bool {
	a, b = min(a, b), max(a, b)
	for i := a; i >= 0; i = int(f.Tokens[i].up) {
		if next := f.after(i); f.Word(i) == "{" && f.Word(next) == "else" && next < b && b < f.statementEnd(next+1) {
			return true
		}
	}
	return false
}
