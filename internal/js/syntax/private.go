package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// privateAccess gives .value of a compiled #private member. Compilers keep a field in a WeakMap, in a property with
// a unique name or, if static, in a box. A method is a plain function. Old Babel keeps descriptors in its WeakMaps.
const privateAccess = `((object,store,boxed)=>{
const[holder,key]=typeof store=="string"?[object,store]:typeof store=="function"?[{f:store.bind(object)},"f"]:
!(store instanceof WeakMap)?[store,"_"in store?"_":"value"]:boxed&&store.has(object)?[store.get(object),"value"]:[];
if(holder?!(key in holder):!store.has(object))throw new TypeError("that object has no such private member");
return{get value(){return holder?holder[key]:store.get(object)},set value(v){holder?holder[key]=v:store.set(object,v)},
get method(){return this.value?.bind(object)}}})`

// private rewrites object.#name, where access is the dot or ?. between them.
func (s Scope) private(object, access, name string, isCalled bool) string {
	m := s.module
	if m == nil {
		return object + access + name
	}
	uses := m.privateUses(s.source, name)
	for _, use := range uses {
		for _, i := range slices.Concat(m.usedAs[use], m.usedAs[use-1]) {
			for _, near := range []int{i, i + 1} {
				if s.names.code.kind(near) == js.PrivateIdentifierToken {
					return object + access + s.names.code.Word(near)
				}
			}
		}
	}
	store, isBoxed := s.privateStore(uses, name)
	switch {
	case len(uses) == 0:
		return thrown("no class around this code declares " + name)
	case store == nil && s.names.code.isLaidOut(s.token) && strings.Contains(s.names.code.Source, "."+name):
		return object + access + name
	case store == nil:
		return Binding{Problem: dropped}.orThrow(name)
	}
	code := privateAccess + "(object," + s.read(storage{variable: store}).orThrow(name) + "," + strconv.FormatBool(isBoxed) + ")"
	property := "value"
	if isCalled {
		property = "method"
	}
	if access == "?." {
		return "((object=>object==null?object:" + code + ")(" + object + "))?." + property
	}
	return "((object=>" + code + ")(" + object + "))." + property
}

// privateUses are the tokens of a private name in the class around a token that has it.
func (m *module) privateUses(at int, name string) (uses []int) {
	for open := min(at, len(m.Tokens)-1); open >= 0; open = int(m.Tokens[open].up) {
		isDeclared := false
		uses = nil
		for i := open; m.Word(open) == "{" && i < m.partner(open); i++ {
			if m.Word(i) == name {
				uses, isDeclared = append(uses, i), isDeclared || int(m.Tokens[i].up) == open && !m.isProperty(i)
			}
		}
		if isDeclared {
			return uses
		}
	}
	return nil
}

// privateStore is the variable that the generated code mentions wherever the source has the private name.
func (s Scope) privateStore(uses []int, name string) (store *declaration, isBoxed bool) {
	m, code := s.module, s.names.code
	votes, boxes := map[*declaration]int{}, map[*declaration]bool{}
	for _, use := range uses {
		first := use
		if m.isProperty(use) {
			first = m.operandStart(use - 2)
		} else if m.isOneOf(use-1, "get", "set") {
			return nil, false
		}
		seen := map[*declaration]bool{}
		for token := first; token <= use; token++ {
			for _, from := range m.usedAs[token] {
				for i := from; i < from+12 && (i == from || span{first, use + 1}.holds(m.originOf(i))); i++ {
					variable := code.variableAt(i)
					if variable == nil || seen[variable] || !s.isPrivateStore(variable, uses, name) {
						continue
					}
					seen[variable] = true
					if s.names.isKeyOf(variable, name) {
						return variable, false
					}
					votes[variable]++
					if store == nil || votes[variable] > votes[store] {
						store = variable
					}
					boxes[variable] = boxes[variable] || code.reads(i+1, ",", "{", "writable") || code.reads(i+1, ".", "set", "(", "this", ",", "{", "writable")
				}
			}
		}
	}
	return store, boxes[store]
}

// isKeyOf reports whether a variable is set to the property name that Babel makes for a private name.
func (n *Names) isKeyOf(variable *declaration, name string) bool {
	return slices.ContainsFunc(n.uses(variable), func(i int) bool {
		return n.code.reads(i+1, "=", "_", "(") && n.code.kind(i+4) == js.StringToken && unquote(n.code.Word(i+4)) == name[1:]
	})
}

// isPrivateStore reports whether a variable of the compiler's is given what a private member is kept in.
func (s Scope) isPrivateStore(variable *declaration, uses []int, name string) bool {
	m, code := s.module, s.names.code
	if m.claimed[variable] != nil || variable.fn == s.fn {
		return false
	}
	var method *Func
	for _, use := range uses {
		if fn := m.FuncAt(m.start(use + 1)); fn != nil && fn.params == use+1 {
			method = fn
		}
	}
	return s.names.isKeyOf(variable, name) || slices.ContainsFunc(s.names.uses(variable), func(i int) bool {
		if method == nil {
			return code.reads(i+1, "=", "new", "WeakMap") || code.reads(i+1, "=", "{", "value", ":") || code.reads(i+1, "=", "{", "_", ":") && code.Word(i+3) == "_"
		}
		fn := code.FuncAt(code.start(i + 2))
		return fn != nil && i < fn.params && span{method.first, method.last + 1}.holds(m.originOf(fn.body+1))
	})
}

// operandStart is the first token of the chain of members and calls that ends at token i.
func (f *File) operandStart(i int) int {
	for {
		first := min(i, f.partner(i))
		switch {
		case f.isProperty(first):
			i = first - 2
		case f.isOneOf(first, "(", "[") && f.endsExpression(first-1):
			i = first - 1
		case f.Word(first-1) == "new":
			return first - 1
		default:
			return max(first, 0)
		}
	}
}
