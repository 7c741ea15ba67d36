package syntax

import "slices"

// V8 puts a return's own place just after its semicolon. Where the next statement starts right
// there, as in `if(a)return;if(b)…`, both have one place, and a breakpoint there is the return's.

// isHidden reports whether V8 takes no breakpoint for the statement that starts at a token.
func (f *File) isHidden(keyword int) bool {
	if keyword >= len(f.Tokens) || f.Word(keyword-1) != ";" || f.Tokens[keyword-1].End != f.Tokens[keyword].Start {
		return false
	}
	before, ok := f.statementAt(f.partner(keyword - 2))
	return ok && f.Word(before.keyword) == "return"
}

// Widen adds the statements that lead to a hidden one and that follow from it, so that it can be caught at theirs.
func (w *Flow) Widen() *Flow {
	if !w.file.isHidden(w.keyword) {
		return w
	}
	wide := &Flow{file: w.file, statement: w.statement}
	when := wide.readGuardClause(w.keyword)
	wide.readOutcomes(w.statement, wide.read(w.statement, when), when)
	return wide
}

// readGuardClause reads the `if (test) return…;` before a token, and returns the tests that lead past it.
func (w *Flow) readGuardClause(next int) (when []branch) {
	f := w.file
	exit, _ := f.statementAt(f.partner(next - 2))
	keyword := f.partner(exit.keyword-1) - 1
	// One that is the body of something else is not the only way there.
	if f.Word(exit.keyword-1) != ")" || f.Word(keyword) != "if" || !f.isOneOf(keyword-1, ";", "{", "}") {
		return nil
	}
	if f.isHidden(keyword) {
		when = w.readGuardClause(keyword)
	}
	test := statement{keyword, span{keyword + 2, exit.keyword - 1}}
	return under(when, test, w.read(test, when), ":")
}

func under(when []branch, test statement, events span, outcome string) []branch {
	return append(slices.Clip(when), branch{test.expression, span{events.from + 1, events.to}, outcome})
}

// readOutcomes reads the first statement of each outcome of an if.
func (w *Flow) readOutcomes(test statement, events span, when []branch) {
	f := w.file
	if f.Word(test.keyword) != "if" {
		return
	}
	body := test.expression.to + 1
	w.readFirst(body, under(when, test, events, "?"))
	last, isSimple := f.statementAt(body)
	end := last.expression.to + 1
	if f.Word(body) == "{" {
		end = f.after(body)
		last, _ = f.statementAt(f.lastWordIn(body))
	} else if !isSimple || f.Word(last.keyword-1) == "(" || f.isOneOf(last.keyword, "if", "for", "while", "switch") {
		return
	}
	exits := f.isOneOf(last.keyword, "return", "throw") && (last.keyword == body || f.isOneOf(last.keyword-1, ";", "{", "}") && int(f.Tokens[last.keyword].up) == body)
	switch {
	case f.Word(end) == "else":
		w.readFirst(end+1, under(when, test, events, ":"))
	case exits && f.Word(end-1) != "}" || exits && f.Word(body) == "{":
		w.readFirst(end, under(when, test, events, ":"))
	}
}

// lastWordIn is the last token of a block's last statement, less its semicolon.
func (f *File) lastWordIn(open int) int {
	last := f.partner(open) - 1
	if f.Word(last) == ";" {
		last--
	}
	return f.partner(last)
}

// readFirst reads the statement that runs first from a token on, unless a loop may come back to it.
func (w *Flow) readFirst(i int, when []branch) {
	f := w.file
	for f.isOneOf(i, "{", "try") {
		i++
	}
	if f.reads(i, "for", "(") && f.Word(i+2) != ";" {
		i += 2
	}
	first, ok := f.statementAt(i)
	if !ok || first.keyword != i || f.Word(i) == "while" {
		return
	}
	events := w.read(first, when)
	if f.isHidden(i) {
		w.readOutcomes(first, events, when)
	}
}
