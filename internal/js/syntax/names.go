package syntax

import (
	"slices"
	"sync"

	"github.com/tdewolff/parse/v2/js"
)

// Names gives a minified script's variables the names of its source.
type Names struct {
	file *File
	// original is the source's name for the identifier at an offset, or "".
	original func(offset int) string

	mu     sync.Mutex
	levels map[*Func]level
	// thisAliases are the sorted names of each known level that hold this. A bundle's top level has too many names to search at each stop.
	thisAliases map[*Func][]string
}

// A level holds the variables that one function mentions, by generated name.
type level map[string][]*binding

// A binding is one name as one block uses it.
type binding struct {
	// block is the index of the block's {, or -1 for the function as a whole.
	block    int
	original string
	votes    map[string]int
	declared bool
}

// NewNames reads names through a source map's original, which may be nil.
func NewNames(file *File, original func(offset int) string) *Names {
	return &Names{file: file, original: original, levels: map[*Func]level{}, thisAliases: map[*Func][]string{}}
}

// Declares reports whether a name is a parameter or a variable of the function.
func (fn *Func) Declares(name string) bool {
	for i := range fn.ownTokens {
		if fn.file.Word(i) == name && fn.isDeclaration(i) {
			return true
		}
	}
	return false
}

func (fn *Func) isDeclaration(i int) bool {
	f := fn.file
	if i < fn.body || f.isOneOf(i-1, "var", "let", "const") || f.reads(i-2, "catch", "(") {
		return true
	}
	if f.Word(i-1) != "," {
		return false
	}
	for steps := 0; i > fn.body && steps < 200 && !f.isOneOf(i, ";", "{", "(", "[", "return"); i, steps = f.before(i), steps+1 {
		if f.isOneOf(i, "var", "let", "const") {
			return true
		}
	}
	return false
}

// holdsThis reports whether token i is assigned this, as in `_this = this` or `_this = _super() || this`.
func (f *File) holdsThis(i int) bool {
	if f.Word(i+1) != "=" {
		return false
	}
	end := i + 2
	for steps := 0; steps < 12 && end < len(f.Tokens) && !f.isOneOf(end, ",", ";", ")", "}"); steps++ {
		end = f.after(end)
	}
	return f.kind(end-1) == js.ThisToken && f.isOneOf(end-2, "=", "||")
}

func (n *Names) level(fn *Func) level {
	n.mu.Lock()
	defer n.mu.Unlock()
	if known, ok := n.levels[fn]; ok {
		return known
	}
	f, found := n.file, level{}
	for i := range fn.ownTokens {
		if !f.isVariable(i) {
			continue
		}
		block := i
		for block > fn.body && f.Word(block) != "{" {
			// The head of a for or a catch belongs to the block after it.
			if f.Word(block) == "(" && f.isOneOf(block-1, "for", "catch") && f.Word(f.after(block)) == "{" {
				block = f.after(block)
			} else {
				block = int(f.Tokens[block].up)
			}
		}
		if block <= fn.body {
			block = -1
		}
		name := f.Word(i)
		at := slices.IndexFunc(found[name], func(b *binding) bool { return b.block == block })
		if at < 0 {
			at, found[name] = len(found[name]), append(found[name], &binding{block: block, votes: map[string]int{}})
		}
		b := found[name][at]
		b.declared = b.declared || fn.isDeclaration(i)
		if f.holdsThis(i) {
			n.thisAliases[fn] = append(n.thisAliases[fn], name)
		}
		// Maps that passed through several tools put a wrong name here and there.
		if n.original != nil {
			if original := n.original(f.start(i)); original != "" {
				b.votes[original]++
				if b.votes[original] > b.votes[b.original] {
					b.original = original
				}
			}
		}
	}
	slices.Sort(n.thisAliases[fn])
	n.levels[fn] = found
	return found
}

func (n *Names) aliasesOfThis(fn *Func) []string {
	n.level(fn)
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.thisAliases[fn]
}

// Scope is the names as seen from one place.
type Scope struct {
	names *Names
	fn    *Func
	token int
}

// At is the view from an offset in fn, which is nil at the top of a script.
func (n *Names) At(fn *Func, offset int) Scope { return Scope{n, fn, n.file.TokenAt(offset)} }

// Original is the source's name for a variable.
func (s Scope) Original(generated string) string {
	for fn := s.fn; fn != nil; fn = fn.parent {
		var nearest, elsewhere *binding
		declared := false
		for _, b := range s.names.level(fn)[generated] {
			encloses := b.block < 0 || b.block <= s.token && s.token <= s.names.file.partner(b.block)
			declared = declared || b.declared && encloses
			switch {
			case b.original == "":
			case !encloses:
				elsewhere = b
			case nearest == nil || b.block > nearest.block:
				nearest = b
			}
		}
		switch {
		case nearest != nil:
			return nearest.original
		case elsewhere != nil && (declared || !elsewhere.declared || fn == s.fn):
			return elsewhere.original
		case declared:
			return generated
		}
	}
	return generated
}

// Generated is the name under which the running code knows a variable of the source.
func (s Scope) Generated(original string) string {
	if original == "this" {
		return s.This()
	}
	for fn := s.fn; fn != nil; fn = fn.parent {
		var matches []string
		for generated, bindings := range s.names.level(fn) {
			if slices.ContainsFunc(bindings, func(b *binding) bool { return b.original == original }) && s.Original(generated) == original {
				matches = append(matches, generated)
			}
		}
		if len(matches) > 0 {
			return slices.Min(matches)
		}
	}
	return original
}

// This is what the source's `this` has become: itself, or the variable that a compiled arrow uses.
func (s Scope) This() string {
	fn := s.fn
	for fn != nil && fn.Arrow && fn.parent != nil && !fn.UsesThis() && !fn.parent.UsesThis() {
		fn = fn.parent
	}
	if fn == nil || fn.Arrow || fn.UsesThis() {
		return "this"
	}
	for outer := fn.parent; outer != nil; outer = outer.parent {
		for _, name := range s.names.aliasesOfThis(outer) {
			if !s.isShadowed(outer, name) {
				return name
			}
		}
	}
	return "this"
}

func (s Scope) holdsThis(fn *Func, name string) bool {
	return slices.Contains(s.names.aliasesOfThis(fn), name)
}

func (s Scope) isShadowed(outer *Func, name string) bool {
	for fn := s.fn; fn != outer; fn = fn.parent {
		if slices.ContainsFunc(s.names.level(fn)[name], func(b *binding) bool { return b.declared }) {
			return true
		}
	}
	return false
}

// IsCompilers reports whether a variable is one that the source does not have: a machine's state, or an alias of this.
func (s Scope) IsCompilers(generated string) bool {
	for fn := s.fn; fn != nil; fn = fn.parent {
		if params, _ := fn.Params(); fn.IsMachine() && slices.Contains(params, generated) {
			return true
		}
		if original := s.Original(generated); s.holdsThis(fn, generated) && (original == "this" || len(original) > 4 && original[:5] == "_this") {
			return true
		}
		if !fn.IsBodyOfParent() {
			break
		}
	}
	return false
}
