package syntax

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// A Flow is one statement as the things that it does, in the order in which it does them.
// A minifier folds many lines into one statement, and V8 can stop only at some of those things.
type Flow struct {
	file *File
	statement
	// events include those of the statements around it, after Widen.
	events []event
}

type eventKind int

const (
	// begins is the start of the statement, or of an operand of a comma. V8 can stop at most of those.
	begins eventKind = iota
	// reads is a name, a literal or a function.
	reads
	calls
	// writes is an assignment, or anything else that is no call and must not be done twice.
	writes
	// returns is the end of a return statement. Its token is the one after that.
	returns
)

type event struct {
	kind eventKind
	// token is where the source map is asked about it, and where V8 puts a call.
	token int
	// within is the code that begins, for that kind.
	within span
	// when are the tests that lead to it, outermost first.
	when []branch
}

// A branch is one outcome of a test.
type branch struct {
	test span
	// events are those of the test.
	events span
	// outcome is "?" for true, ":" for false, "??" for null or undefined, and "?." for neither.
	outcome string
}

// FlowAt is the statement around an offset, or nil.
func (f *File) FlowAt(offset int) *Flow {
	found, ok := f.statementAt(f.TokenAt(offset))
	if !ok {
		return nil
	}
	flow := &Flow{file: f, statement: found}
	flow.read(found, nil)
	return flow
}

// read adds a statement's events, and returns where they are.
func (w *Flow) read(s statement, when []branch) span {
	f, first := w.file, len(w.events)
	w.add(event{kind: begins, token: s.keyword, within: span{s.keyword, s.expression.to}, when: when})
	if s.expression.from == s.expression.to {
		w.add(event{kind: reads, token: s.keyword, when: when})
	}
	w.sequence(s.expression, when)
	if f.Word(s.keyword) == "return" || f.Word(s.keyword-1) == "=>" {
		w.add(event{kind: returns, token: s.expression.to, when: when})
	}
	return span{first, len(w.events)}
}

// ReturnAt is the return statement that ends at an offset, where V8 stops with its value; else nil.
func (f *File) ReturnAt(offset int) *Flow {
	last := f.TokenAt(offset - 1)
	if f.Word(last) == ";" {
		last--
	}
	if flow := f.FlowAt(f.start(f.partner(last))); flow != nil && flow.events[len(flow.events)-1].kind == returns && flow.expression.to == last+1 {
		return flow
	}
	return nil
}

// Start is the statement's offset.
func (w *Flow) Start() int { return w.file.start(w.keyword) }

// Extent is the offsets between which V8 may have places for the flow.
func (w *Flow) Extent() (from, to int) {
	last := w.expression.to
	for _, e := range w.events {
		last = max(last, e.within.to)
	}
	return w.file.start(w.events[0].token), w.file.start(last + 1)
}

func (w *Flow) add(e event) { w.events = append(w.events, e) }

func (w *Flow) sequence(s span, when []branch) {
	for i, operand := range w.file.split(s, ",") {
		if i > 0 {
			w.add(event{kind: begins, token: operand.from, within: operand, when: when})
		}
		w.assignment(operand, when)
	}
}

// list reads arguments, elements or properties.
func (w *Flow) list(s span, when []branch) {
	f := w.file
	for _, item := range f.split(s, ",") {
		if colon := f.after(item.from); f.Word(colon) == ":" && colon < item.to {
			w.add(event{kind: reads, token: item.from, when: when})
			item.from = colon + 1
		}
		w.assignment(item, when)
	}
}

// functionAt is the function or class that starts at a token, as the token after it; else 0.
func (f *File) functionAt(i int) int {
	if f.kind(i) == js.ClassToken && !f.isProperty(i) {
		return f.after(f.find(i, len(f.Tokens), "{"))
	}
	at, _ := slices.BinarySearchFunc(f.Funcs, i, func(fn *Func, i int) int { return fn.first - i })
	if at < len(f.Funcs) && f.Funcs[at].first == i {
		return f.Funcs[at].last + 1
	}
	return 0
}

// operators yields the tokens of a span that are outside its brackets and functions.
func (w *Flow) operators(s span) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := s.from; i < s.to; {
			if end := w.file.functionAt(i); end > 0 {
				i = end
			} else if yield(i) {
				i = w.file.after(i)
			} else {
				return
			}
		}
	}
}

func (f *File) assigns(i int) bool {
	word := f.Word(i)
	return js.IsOperator(f.kind(i)) && word[len(word)-1] == '=' && !f.isOneOf(i, "==", "===", "!=", "!==", "<=", ">=")
}

// test reads an expression that decides what runs next.
func (w *Flow) test(s span, when []branch, read func(span, []branch)) func(outcome string) []branch {
	first := len(w.events)
	read(s, when)
	events := span{first, len(w.events)}
	return func(outcome string) []branch { return append(slices.Clip(when), branch{s, events, outcome}) }
}

var shortCircuits = map[string]string{"&&": "?", "||": ":", "??": "??"}

func (w *Flow) assignment(s span, when []branch) {
	f := w.file
	for i := range w.operators(s) {
		left, right := span{s.from, i}, span{i + 1, s.to}
		switch {
		case f.Word(i) == "?":
			colon := w.colonOf(right)
			after := w.test(left, when, w.logical)
			w.assignment(span{i + 1, colon}, after("?"))
			w.assignment(span{colon + 1, s.to}, after(":"))
			return
		case f.assigns(i):
			after := w.test(left, when, w.logical)
			if outcome := shortCircuits[f.Word(i)[:len(f.Word(i))-1]]; outcome != "" {
				when = after(outcome)
			}
			w.assignment(right, when)
			w.add(event{kind: writes, token: s.from, when: when})
			return
		}
	}
	w.logical(s, when)
}

// colonOf finds the colon of a conditional whose first outcome starts a span.
func (w *Flow) colonOf(s span) int {
	nested := 0
	for i := range w.operators(s) {
		switch w.file.Word(i) {
		case "?":
			nested++
		case ":":
			if nested == 0 {
				return i
			}
			nested--
		}
	}
	return s.to
}

func (w *Flow) logical(s span, when []branch) {
	for _, operator := range []string{"??", "||", "&&"} {
		last := -1
		for i := range w.operators(s) {
			if w.file.Word(i) == operator {
				last = i
			}
		}
		if last >= 0 {
			after := w.test(span{s.from, last}, when, w.logical)
			w.logical(span{last + 1, s.to}, after(shortCircuits[operator]))
			return
		}
	}
	w.operands(s, when)
}

// operands reads what has no branch but ?. in it, from left to right.
func (w *Flow) operands(s span, outer []branch) {
	f, when := w.file, outer
	// A chain is one operand, such as a.b(c).d. Prefixes such as await act when it ends.
	chain, chainEvents, news, prefixes := s.from, len(w.events), []int{}, []int{}
	endChain := func(next int) {
		for _, keyword := range slices.Backward(news) {
			w.add(event{kind: calls, token: keyword, when: outer})
		}
		for _, prefix := range prefixes {
			w.add(event{kind: writes, token: prefix, when: outer})
		}
		chain, chainEvents, news, prefixes, when = next, len(w.events), nil, nil, outer
	}
	for i := s.from; i < s.to; i = max(f.after(i), f.functionAt(i)) {
		inner, follows := span{i + 1, f.partner(i)}, i > chain
		switch kind := f.kind(i); {
		case f.functionAt(i) > 0, f.isProperty(i) && js.IsIdentifierName(kind):
			w.add(event{kind: reads, token: i, when: when})
		case kind == js.NewToken && f.Word(i+1) != ".":
			w.add(event{kind: reads, token: i, when: when})
			news, chain = append(news, i), i+1
		case f.isOneOf(i, "await", "yield", "delete", "++", "--"):
			prefixes = append(prefixes, i)
			if !follows {
				chain = i + 1
			}
		case kind == js.OptChainToken:
			when = append(slices.Clip(when), branch{span{chain, i}, span{chainEvents, len(w.events)}, "?."})
		case kind == js.OpenParenToken && follows:
			w.list(inner, when)
			position := i
			if len(news) > 0 {
				position, news = news[len(news)-1], news[:len(news)-1]
			} else if js.IsIdentifier(f.kind(i-1)) || f.isOneOf(i-1, "super") || f.kind(i-1) == js.PrivateIdentifierToken {
				position = i - 1
			}
			w.add(event{kind: calls, token: position, when: when})
		case kind == js.OpenParenToken, kind == js.OpenBracketToken && follows:
			w.sequence(inner, when)
		case kind == js.OpenBracketToken, kind == js.OpenBraceToken:
			w.add(event{kind: reads, token: i, when: when})
			w.list(inner, when)
		case kind == js.TemplateStartToken:
			w.add(event{kind: reads, token: i, when: when})
			w.template(inner, when)
		case kind == js.DotToken:
		case f.endsExpression(i) || f.isOneOf(i, "break", "continue", "debugger", "import"):
			w.add(event{kind: reads, token: i, when: when})
		default:
			endChain(i + 1)
		}
	}
	endChain(s.to)
}

func (w *Flow) template(s span, when []branch) {
	from := s.from
	for i := range w.operators(s) {
		if w.file.kind(i) == js.TemplateMiddleToken {
			w.sequence(span{from, i}, when)
			from = i + 1
		}
	}
	w.sequence(span{from, s.to}, when)
}
