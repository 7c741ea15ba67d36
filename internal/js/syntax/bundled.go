package syntax

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// A Module is one that a bundle names: in System.register("id", …), or in a table of `id: [function…` as Cocos Creator 2.4 has.
type Module struct {
	ID         string
	Start, End int
	// Exports reach from their name to the end of their value.
	Exports []Declaration
}

// Modules lists a bundle's modules in order.
func (f *File) Modules() (modules []Module) {
	for _, fn := range f.Funcs {
		params, _ := fn.Params()
		open := int(f.Tokens[fn.first].up)
		if f.Word(open) == "(" && f.Word(open-1) == "," {
			open = int(f.Tokens[open].up)
		}
		switch {
		case f.reads(open-3, "System", ".", "register", "(") && f.kind(open+1) == js.StringToken:
			modules = append(modules, Module{unquote(f.Word(open + 1)), f.start(open - 3), f.start(f.partner(open)) + 1, f.systemExports(fn, params)})
		case f.reads(open-1, ":", "[", "function") && len(params) <= 3 && f.reads(fn.last+1, ",", "{") && fn.parent == nil:
			modules = append(modules, Module{unquote(f.Word(open - 2)), f.start(open - 2), f.start(f.partner(open)) + 1, f.commonExports(fn, params)})
		}
	}
	return modules
}

// exportOf reaches over the value at a token or, where that is a variable, over what it was last given.
func (f *File) exportOf(name string, value int, fn *Func) Declaration {
	if js.IsIdentifier(f.kind(value)) && f.isOneOf(value+1, ")", ",", ";", "}") {
		variable := f.Word(value)
		for i := range fn.ownTokens {
			if f.Word(i) == variable && !f.isProperty(i) && (f.Word(i+1) == "=" || f.Word(i-1) == "class") {
				value = i
			}
		}
	}
	return Declaration{Name: name, Export: name, Start: f.start(value), At: f.start(value), End: f.start(f.declaratorEnd(value))}
}

func (f *File) systemExports(register *Func, params []string) (exports []Declaration) {
	for _, fn := range append([]*Func{register}, register.children...) {
		// The other functions are setters, which export only what other modules declare.
		if name, _, _ := fn.Name(); len(params) == 0 || fn != register && name != "execute" {
			continue
		}
		for i := range fn.ownTokens {
			switch {
			case !f.reads(i, params[0], "(") || f.isProperty(i):
			case f.kind(i+2) == js.StringToken:
				exports = withExport(exports, f.exportOf(unquote(f.Word(i+2)), i+4, fn))
			case f.Word(i+2) == "{":
				for key, end := i+3, f.partner(i+2); key < end; key = f.find(key, end, ",") + 1 {
					exports = withExport(exports, f.exportOf(unquote(f.Word(key)), key+2, fn))
				}
			}
		}
	}
	return exports
}

func (f *File) commonExports(fn *Func, params []string) (exports []Declaration) {
	for i := range fn.ownTokens {
		if len(params) == 3 && f.reads(i, params[2], ".", "_", "=") && !f.isProperty(i) {
			exports = withExport(exports, f.exportOf(f.Word(i+2), i+4, fn))
		}
	}
	return exports
}

// withExport replaces an earlier one of the name, which only reserved it.
func withExport(exports []Declaration, export Declaration) []Declaration {
	return append(slices.DeleteFunc(exports, func(other Declaration) bool { return other.Name == export.Name }), export)
}
