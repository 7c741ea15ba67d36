package syntax

import (
	"slices"
	"strings"
	"sync"

	"github.com/tdewolff/parse/v2/js"

	"github.com/copse-debug/copse-debug/internal/js/sourcemap"
)

// Names ties the variables of a script to those of its sources. It finds the scopes
// of both, and pairs their variables by the map's positions, so a map needs no names.
type Names struct {
	sourceMap  *sourcemap.Map
	sourceText func(source int) (string, bool)

	// mu guards all that is worked out on demand.
	mu       sync.Mutex
	code     *scopes
	modules  map[int]*module
	mentions map[*declaration][]int
	captured map[*declaration]bool
}

// NewNames takes the script's map, which may be nil, and the way to the text of its sources.
func NewNames(file *File, sourceMap *sourcemap.Map, sourceText func(source int) (string, bool)) *Names {
	return &Names{
		sourceMap: sourceMap, sourceText: sourceText, code: newScopes(file),
		modules: map[int]*module{}, mentions: map[*declaration][]int{}, captured: map[*declaration]bool{},
	}
}

func (n *Names) uses(variable *declaration) []int {
	if n.mentions[variable] == nil {
		n.mentions[variable] = slices.Collect(n.code.eachUse(variable))
	}
	return n.mentions[variable]
}

// mappedName is what the map's names call a variable. Maps that passed through several tools put a wrong name here and there.
func (n *Names) mappedName(variable *declaration) string {
	if n.sourceMap == nil {
		return variable.name
	}
	name, votes, tokens := variable.name, map[string]int{}, []int{variable.token}
	// The top of a bundle is too long to search for each of its variables.
	if variable.fn.last-variable.fn.params < 20_000 {
		tokens = n.uses(variable)
	}
	for _, i := range tokens {
		at := n.code.Position(n.code.start(i))
		if found, ok := n.sourceMap.Original(at); ok && found.Generated == at && js.AsIdentifierName([]byte(found.Name)) {
			votes[found.Name]++
			if votes[found.Name] > votes[name] {
				name = found.Name
			}
		}
	}
	return name
}

// Scope is the names as seen from one place.
type Scope struct {
	names *Names
	fn    *Func
	token int
	// module is nil where the source cannot be read. sourceFn and source are the place in it.
	module   *module
	sourceFn *Func
	source   int

	// Reach, if set, gives code that reads a generated variable which an inner one of the same name hides.
	Reach func(Binding) string
	// Keep are names that Translate leaves alone.
	Keep []string

	// hops counts the imports and constants that led to what is being looked for.
	hops int
}

const maxHops = 8

// At is the view from an offset in fn, which is nil at the top of a script. shown is the place in a source that
// users know the offset as, which in folded code is not always where it maps to. It is nil in unmapped code.
func (n *Names) At(fn *Func, offset int, shown *sourcemap.Mapping) Scope {
	n.mu.Lock()
	defer n.mu.Unlock()
	code := n.code
	s := Scope{names: n, fn: fn, token: code.TokenAt(code.FirstToRun(offset))}
	if fn == nil {
		s.fn = code.top
	}
	if n.sourceMap == nil || shown == nil {
		return s
	}
	s.module = n.module(shown.Source)
	if m := s.module; m != nil {
		s.sourceFn, s.source = m.place(m.TokenAt(m.Offset(shown.Original)), s.fn, s.token >= s.fn.last)
	}
	return s
}

// place finds the function of a token that running code maps to. At either end of a function, the generated one tells whether it is inside.
func (m *module) place(token int, generated *Func, isReturning bool) (*Func, int) {
	if header := m.originOf(generated.params); header >= 0 && generated != m.names.code.top {
		if own := m.FuncAt(m.start(header)); own != nil && header <= own.body && own.first <= token && token <= own.last+1 {
			if token <= own.params || token > own.last {
				return own, min(max(token, own.body), own.last)
			}
			// Closing braces often have no position, and so take that of the last callback's last statement.
			for _, child := range own.children {
				if isReturning && generated.hasBlock() && child.body < token && token <= child.last {
					return own, child.last + 1
				}
			}
		}
	}
	// A map that has only lines puts all of a short callback before its start.
	if param := m.claimed[m.names.code.table(generated).byToken[generated.params+1]]; param != nil && param.keyword == "" && token < param.fn.first &&
		m.Position(m.start(token)).Line == m.Position(m.start(param.token)).Line {
		return param.fn, param.fn.body
	}
	fn := m.funcOf(token)
	if fn != m.top && token == fn.first {
		fn = m.outer(fn)
	}
	return fn, token
}

// Binding is a variable of the source, as the running code has it.
type Binding struct {
	Name string
	// Code reads it. Problem says why there is none, or why it may throw.
	Code    string
	Problem Problem
	// Generated is its name in V8's scopes, if it is a variable there, and Offset is where that is declared.
	Generated string
	Offset    int
	// IsHidden is set where an inner variable has the same generated name.
	IsHidden bool
}

// Problem says why a variable cannot be read.
type Problem struct{ Brief, explanation string }

var (
	// notSet is the problem of a variable before its declaration has run.
	notSet = Problem{"not set yet", "is not set yet"}
	// notKept is the problem of an outer variable that V8 has let go.
	notKept   = Problem{"optimised away", "was optimised away: V8 keeps an outer variable only if an inner function uses it"}
	dropped   = Problem{"inlined or dropped", "was inlined or dropped by the build"}
	outOfStep = Problem{"optimised away", "is optimised away here: the minifier has moved or dropped an assignment to it"}
	hidden    = Problem{"hidden", "is hidden here by a variable that the minifier gave the same name; eval_frame can read it at a stop"}
)

func thrown(message string) string {
	return `((()=>{throw new ReferenceError("` + message + `")})()._)`
}

func (v Binding) orThrow(name string) string {
	if v.Code == "" {
		return thrown(name + " " + v.Problem.explanation)
	}
	return v.Code
}

// find works out how the running code can get at a variable of a module.
func (s Scope) find(m *module, d *declaration) Binding {
	s.hops++
	switch {
	case s.hops > maxHops:
		return Binding{Problem: dropped}
	case m == s.module && d.fn == s.sourceFn && s.source < d.ready && d.keyword != "var":
		return Binding{Problem: notSet}
	}
	found := s.stored(m, d)
	if found.Code != "" && found.Problem != notKept || found.Problem == outOfStep || found.Problem == notSet {
		return found
	}
	other := Binding{Code: s.rebuilt(m, d)}
	if from := m.imports(d.specifier); from != nil && d.imported == "*" {
		other.Code = s.namespace(from)
	} else if target, ok := m.imported(d); ok {
		other = s.find(target.module, target.declaration)
	}
	if found.Code != "" {
		// Only running it tells whether V8 has the variable.
		if other.Code == "" {
			other = Binding{Problem: notKept}
		}
		found.Code = "((()=>{try{return " + found.Code + "}catch{return " + other.orThrow(d.name) + "}})())"
		return found
	}
	if other.Code != "" || found.Problem == dropped && other.Problem != (Problem{}) {
		return other
	}
	return found
}

// stored finds d among the generated variables.
func (s Scope) stored(m *module, d *declaration) Binding {
	var best *storage
	var found Binding
	for _, each := range m.storagesOf(d) {
		if !s.encloses(each.variable) {
			continue
		}
		// A variable of a function may have been copied into an inner one. All that hold one of a module are alike.
		read := s.read(each)
		isInner := best != nil && each.variable.name == best.variable.name && each.variable.fn.params > best.variable.fn.params
		if best == nil || isInner || m.isOfModule(d) && found.Problem != (Problem{}) && read.Problem == (Problem{}) {
			best, found = &each, read
		}
	}
	switch {
	case best == nil:
	case m == s.module && !s.isInStep(d, *best):
		return Binding{Problem: outOfStep}
	case best.variable.fn == s.fn && best.variable.value.holds(s.token) && d.ready > 0 && d.keyword != "var":
		return Binding{Problem: notSet}
	default:
		return found
	}
	// In an async function, tsc turns catch (error) into error_1 = _a.sent().
	for i := s.token; d.isCaught() && i > s.fn.body; i-- {
		if code := s.names.code; strings.HasPrefix(code.Word(i), d.name+"_") && code.reads(i+1, "=", "_", ".", "sent") && code.variableAt(i) != nil {
			return s.read(storage{variable: code.variableAt(i)})
		}
	}
	// A map may have no position for a name. Where nothing was minified, the name itself will do.
	same := s.names.code.lookup(s.fn, s.token, d.name)
	if same != nil && m == s.module && len(m.storagesOf(d)) == 0 && s.names.code.isLaidOut(same.token) && (m.claimed[same] == nil || d.keyword == "import") {
		return s.read(storage{variable: same})
	}
	return Binding{Problem: dropped}
}

func (s Scope) encloses(variable *declaration) bool {
	for fn := s.fn; fn != nil; fn = s.names.code.outer(fn) {
		if fn == variable.fn {
			return variable.visible.holds(s.token)
		}
	}
	return false
}

// read has both Code and the Problem notKept for a variable that V8 may or may not have.
func (s Scope) read(kept storage) Binding {
	code, variable := s.names.code, kept.variable
	found := Binding{Generated: variable.name, Offset: code.start(variable.token), Code: variable.name}
	found.IsHidden = code.lookup(s.fn, s.token, variable.name) != variable
	isKept := variable.fn == s.fn || variable.keyword == "import" || s.names.isCaptured(variable)
	switch {
	case !s.encloses(variable):
		return Binding{Problem: dropped}
	case !isKept && (variable.fn != code.top || found.IsHidden), found.IsHidden && variable.isOwnName:
		return Binding{Problem: notKept}
	case !isKept:
		found.Problem = notKept
	case found.IsHidden && s.Reach == nil:
		found.Code, found.Problem = "", hidden
	case found.IsHidden:
		found.Code = s.Reach(found)
	}
	if kept.suffix != "" {
		found.Generated = ""
		if found.Code != "" {
			found.Code = "(" + found.Code + kept.suffix + ")"
		}
	}
	return found
}

// isCaptured reports whether an inner function uses a variable, without which V8 does not keep it.
func (n *Names) isCaptured(variable *declaration) bool {
	isCaptured, isKnown := n.captured[variable]
	if !isKnown {
		for i := range n.code.eachUse(variable) {
			if n.code.funcOf(i) != variable.fn {
				isCaptured = true
				break
			}
		}
		n.captured[variable] = isCaptured
	}
	return isCaptured
}

// global is the code for a name that the source does not declare, which must not fall to a variable that a minifier has named so.
func (s Scope) global(name string) string {
	variable := s.names.code.lookup(s.fn, s.token, name)
	if variable == nil || s.names.sourceMap == nil {
		return name
	}
	original := s.names.mappedName(variable)
	isMinified := len(name) <= 2 && s.module != nil && !s.names.code.isLaidOut(variable.token)
	if original == name && !isMinified {
		return name
	}
	return `(("` + name + `"in globalThis?globalThis:` + thrown(name+" is not defined") + ")." + name + ")"
}

// visibleIn lists the variables of one function that can be seen from a token of fn.
func (s *scopes) visibleIn(owner, fn *Func, at int) (visible []*declaration) {
	for _, d := range s.table(owner).all {
		if d.visible.holds(at) && s.lookup(fn, at, d.name) == d {
			visible = append(visible, d)
		}
	}
	return visible
}

// HasSource reports whether Locals and Closure can be asked.
func (s Scope) HasSource() bool { return s.module != nil }

// Locals are the variables of the source's function that are in scope, in the order of their declarations.
func (s Scope) Locals() (locals []Binding) {
	s.names.mu.Lock()
	defer s.names.mu.Unlock()
	for _, d := range s.module.visibleIn(s.sourceFn, s.sourceFn, s.source) {
		if !s.module.isOfModule(d) {
			locals = append(locals, s.named(d))
		}
	}
	return locals
}

func (m *module) isOfModule(d *declaration) bool { return d.fn == m.top && d.visible == wholeFunction }

// Closure are the variables of the functions and the module around that, innermost first.
func (s Scope) Closure() (variables []Binding) {
	s.names.mu.Lock()
	defer s.names.mu.Unlock()
	m := s.module
	for fn := s.sourceFn; fn != nil; fn = m.outer(fn) {
		for _, d := range m.visibleIn(fn, s.sourceFn, s.source) {
			if fn == s.sourceFn && !m.isOfModule(d) {
				continue
			}
			// An import that no code uses may be a type.
			if found := s.named(d); found.Code != "" || d.keyword != "import" || len(m.variables[d]) > 1 {
				variables = append(variables, found)
			}
		}
	}
	return variables
}

func (s Scope) named(d *declaration) Binding {
	found := s.find(s.module, d)
	found.Name = d.name
	return found
}

// Lookup finds a name of the source's.
func (s Scope) Lookup(name string) Binding {
	s.names.mu.Lock()
	defer s.names.mu.Unlock()
	return s.lookup(name, true)
}

func (s Scope) lookup(name string, isWritten bool) Binding {
	code := s.names.code
	if m := s.module; m != nil {
		if d := m.lookup(s.sourceFn, s.source, name); d != nil {
			found := s.named(d)
			if isWritten && found.Code != "" {
				// What stands in for a variable cannot take an assignment.
				return s.stored(m, d)
			}
			return found
		}
	} else if s.names.sourceMap != nil {
		for fn := s.fn; fn != nil; fn = code.outer(fn) {
			for _, variable := range code.visibleIn(fn, s.fn, s.token) {
				if s.names.mappedName(variable) == name {
					return Binding{Code: variable.name, Generated: variable.name}
				}
			}
		}
	}
	if global := s.global(name); global != name {
		return Binding{Code: global}
	}
	return Binding{Code: name, Generated: name}
}

// Translate rewrites an expression in the source's names and syntax for the running code.
func (s Scope) Translate(expression string) string {
	s.names.mu.Lock()
	defer s.names.mu.Unlock()
	return ParseExpression(EraseTypes(expression)).rewrite(func(name string, isWritten bool) string {
		switch {
		case slices.Contains(s.Keep, name):
			return name
		case name == "this":
			return s.this()
		}
		found := s.lookup(name, isWritten)
		if isWritten && found.IsHidden {
			return thrown(name + " is hidden here by a variable that the minifier gave the same name; set_variable can assign to it")
		}
		return found.orThrow(name)
	}, s.private)
}

// Original is the map's name for a generated variable, for where there is no source to read.
func (s Scope) Original(generated string) string {
	s.names.mu.Lock()
	defer s.names.mu.Unlock()
	if variable := s.names.code.lookup(s.fn, s.token, generated); variable != nil {
		return s.names.mappedName(variable)
	}
	return generated
}

// holdsThis reports whether token i is assigned this, as in `_this = this` or `_this = _super() || this`.
func (f *File) holdsThis(i int) bool {
	if f.kind(i+1) != js.EqToken {
		return false
	}
	end := i + 2
	for steps := 0; steps < 12 && end < len(f.Tokens) && !f.isOneOf(end, ",", ";", ")", "}"); steps++ {
		end = f.after(end)
	}
	return f.kind(end-1) == js.ThisToken && f.isOneOf(end-2, "=", "||")
}

// This is what the source's `this` has become: itself, or the variable that a compiled arrow uses.
func (s Scope) This() string {
	s.names.mu.Lock()
	defer s.names.mu.Unlock()
	return s.this()
}

func (s Scope) this() string {
	fn, code := s.fn, s.names.code
	for fn.Arrow && fn.parent != nil && !fn.UsesThis() && !fn.parent.UsesThis() {
		fn = fn.parent
	}
	if fn == code.top || fn.Arrow || fn.UsesThis() {
		return "this"
	}
	for outer := fn.parent; outer != nil; outer = outer.parent {
		for _, name := range code.table(outer).thisAliases {
			if code.lookup(s.fn, s.token, name) == code.lookup(outer, s.token, name) {
				return name
			}
		}
	}
	return "this"
}

// IsCompilers reports whether a generated variable is a machine's state, or an alias of this.
func (s Scope) IsCompilers(generated string) bool {
	original := s.Original(generated)
	s.names.mu.Lock()
	defer s.names.mu.Unlock()
	for fn := s.fn; fn != s.names.code.top; fn = fn.parent {
		if params, _ := fn.Params(); fn.IsMachine() && slices.Contains(params, generated) {
			return true
		}
		if slices.Contains(s.names.code.table(fn).thisAliases, generated) && (original == "this" || strings.HasPrefix(original, "_this")) {
			return true
		}
		if !fn.IsBodyOfParent() {
			break
		}
	}
	return false
}
