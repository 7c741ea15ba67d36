package syntax

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

// A Declaration is a name at the top of a module, or a member of a class there. Its positions are offsets.
type Declaration struct {
	Name string
	// Keyword is class, function, enum, namespace, const, let or var. A member and a default export of a value have none.
	Keyword string
	// Export is the name that other modules import, if any.
	Export string
	// Start is before the modifiers, and At is at the name.
	Start, At, End int
	// Body is where a function's body starts, and First its first statement. Both are 0 for anything else.
	Body, First int
	Members     []Declaration
}

// IsFunction reports whether the name is declared with a function's body.
func (d Declaration) IsFunction() bool { return d.Body > 0 }

// IsMutable reports whether the module may give the name another value.
func (d Declaration) IsMutable() bool { return d.Keyword == "let" || d.Keyword == "var" }

// Declarations reads the top level of JavaScript or TypeScript. A default export with no name is called unnamed.
func (f *File) Declarations(unnamed string) (all []Declaration) {
	exports := map[string]string{}
	for i := 0; i < len(f.Tokens); i = f.after(i) {
		if f.reads(i, "export", "{") && f.Word(f.after(i+1)) != "from" {
			for local, exported := range f.renames(i + 1) {
				exports[local] = exported
			}
		}
		start := i
		for f.isOneOf(start-1, "export", "default", "abstract", "async", "declare") || f.reads(start-1, "const", "enum") {
			start--
		}
		if f.isProperty(start) || !f.startsStatement(start) || f.find(start, i, "declare") < i {
			continue
		}
		found := f.declaredAt(i, unnamed)
		if f.reads(i-2, "export", "default") && len(found) == 0 && !f.isOneOf(i, "abstract", "async", "interface") && !f.isDecorator(i) {
			if js.IsIdentifier(f.kind(i)) && (f.isOneOf(i+1, ";", "", "as") || f.Tokens[i+1].newline) {
				exports[f.Word(i)] = "default"
			} else {
				found = append(found, f.withValue(Declaration{Name: unnamed, At: f.start(i)}, i))
			}
		}
		for _, d := range found {
			d.Start = f.start(start)
			if f.reads(start, "export", "default") {
				d.Export = "default"
			} else if f.Word(start) == "export" {
				d.Export = d.Name
			}
			// A namespace adds to the class or enum of its name.
			if !slices.ContainsFunc(all, func(other Declaration) bool { return other.Name == d.Name }) {
				all = append(all, d)
			}
		}
	}
	for i, d := range all {
		if d.Export == "" {
			all[i].Export = exports[d.Name]
		}
	}
	return all
}

// renames yields each `from as to` between the braces that open at a token.
func (f *File) renames(open int) func(yield func(from, to string) bool) {
	return func(yield func(from, to string) bool) {
		for i, end := open+1, f.partner(open); i < end; i = f.find(i, end, ",") + 1 {
			if !yield(f.Word(i), f.Word(f.find(i, end, ",")-1)) {
				return
			}
		}
	}
}

func (f *File) isDecorator(i int) bool { return f.start(i) > 0 && f.Source[f.start(i)-1] == '@' }

// startsStatement also holds for the start of a class's member, and after a decorator.
func (f *File) startsStatement(i int) bool {
	return i == 0 || f.isOneOf(i-1, ";", "{", "}") || f.isDecorator(i-1) || f.Word(i-1) == ")" && f.isDecorator(f.before(i-1)) ||
		f.Tokens[i].newline && (f.endsExpression(i-1) || f.isOneOf(i-1, ">", ">>", "void", "const"))
}

// declaredAt reads what the keyword at token i declares.
func (f *File) declaredAt(i int, unnamed string) (found []Declaration) {
	name := i + 1
	if f.Word(name) == "*" {
		name++
	}
	d := Declaration{Name: f.Word(name), Keyword: f.Word(i), At: f.start(name), End: f.start(name + 1)}
	isNamed := js.IsIdentifier(f.kind(name)) && d.Name != "implements"
	if !isNamed {
		d.Name = unnamed
	}
	switch d.Keyword {
	case "class":
		body := f.bodyAfter(name)
		d.Members, d.End = f.members(body), f.start(f.partner(body))+1
		return []Declaration{d}
	case "function":
		if d = f.withBody(d, f.bodyAfter(name)); d.IsFunction() {
			return []Declaration{d}
		}
	case "enum", "namespace":
		if isNamed {
			return []Declaration{d}
		}
	case "const", "let", "var":
		for ; name < len(f.Tokens) && f.Word(name) != "enum"; name++ {
			end := f.declaratorEnd(name)
			if js.IsIdentifier(f.kind(name)) {
				found = append(found, f.withValue(Declaration{Name: f.Word(name), Keyword: d.Keyword, At: f.start(name), End: f.start(end)}, f.find(name, end, "=")+1))
			}
			if name = end; f.Word(end) != "," {
				break
			}
		}
	}
	return found
}

// declaratorEnd is the token after a variable's or field's type and value. A comma between type arguments does not end it.
func (f *File) declaratorEnd(name int) int {
	i, angles := f.after(name), 0
	for ; i < len(f.Tokens) && f.partner(i) >= i && f.Word(i) != ";"; i = f.after(i) {
		switch word := f.Word(i); {
		case word == "<":
			angles++
		case word == ">", word == ">>", word == ">>>":
			angles = max(angles-len(word), 0)
		case word == "," && angles == 0, f.Tokens[i].newline && js.IsIdentifierName(f.kind(i)) && f.startsStatement(i):
			return i
		}
	}
	return i
}

// bodyAfter is the brace that follows a header, past those of its types, or -1 if the header is only a signature.
func (f *File) bodyAfter(i int) int {
	for ; i < len(f.Tokens) && f.partner(i) >= i && f.Word(i) != ";"; i = f.after(i) {
		if f.Word(i) == "{" && !f.isOneOf(i-1, ":", "|", "&", "<", ",", "=", "=>", "extends") {
			return i
		}
	}
	return -1
}

func (f *File) withBody(d Declaration, body int) Declaration {
	if body < 0 || body >= len(f.Tokens) {
		return d
	}
	d.Body, d.First, d.End = f.start(body), f.start(body), int(f.Tokens[max(f.arrowEnd(body), body)].End)
	if f.Word(body) == "{" {
		d.First = f.start(body + 1)
	}
	return d
}

// withValue notes the body, if the value at token i is a function.
func (f *File) withValue(d Declaration, i int) Declaration {
	if f.Word(i) == "async" {
		i++
	}
	if f.Word(i) == "function" {
		return f.withBody(d, f.bodyAfter(i))
	}
	if f.Word(i) == "<" {
		i = f.find(i, len(f.Tokens), "(")
	}
	arrow := f.after(i)
	if f.Word(i) == "(" && f.Word(arrow) == ":" {
		arrow = f.find(arrow, len(f.Tokens), "=>", ";")
	}
	if f.Word(arrow) == "=>" && (d.End == 0 || f.start(arrow) < d.End) {
		return f.withBody(d, arrow+1)
	}
	return d
}

var memberModifiers = []string{"public", "private", "protected", "static", "override", "readonly", "async", "get", "set", "*"}

// members are those of the class whose body opens at a token. Signatures are left out.
func (f *File) members(open int) (members []Declaration) {
	for i := open + 1; open >= 0 && i < f.partner(open); i = f.after(i) {
		start := i
		for f.isOneOf(start-1, memberModifiers...) {
			start--
		}
		isName := js.IsIdentifierName(f.kind(i)) || f.kind(i) == js.PrivateIdentifierToken
		if !isName || f.isDecorator(i) || !f.startsStatement(start) {
			continue
		}
		d := Declaration{Name: f.Word(i), Start: f.start(start), At: f.start(i)}
		switch f.Word(i + 1) {
		case "(", "<":
			if d = f.withBody(d, f.bodyAfter(i)); d.IsFunction() {
				members, i = append(members, d), f.TokenAt(d.Body)
			}
		case "=", ":", "?", "!", ";":
			end := f.declaratorEnd(i)
			d.End = f.start(end)
			members, i = append(members, f.withValue(d, f.find(i, end, "=")+1)), end-1
		}
	}
	return members
}

// An Import is a static import or re-export of an ES module's.
type Import struct {
	From string
	// Locals are the variables, by the names that they import.
	Locals map[string]string
}

// Imports lists the modules that run before this one.
func (f *File) Imports() (imports []Import) {
	for i := 0; i < len(f.Tokens); i = f.after(i) {
		if f.kind(i) != js.StringToken || !f.isOneOf(i-1, "import", "from") {
			continue
		}
		found, start := Import{unquote(f.Word(i)), map[string]string{}}, i-1
		for start > 0 && !f.isOneOf(start, "import", "export") {
			start = f.before(start)
		}
		if open := f.find(start, i, "{"); open < i && f.Word(start) == "import" {
			for imported, local := range f.renames(open) {
				found.Locals[imported] = local
			}
		}
		if f.reads(start, "import", "_") {
			found.Locals["default"] = f.Word(start + 1)
		}
		imports = append(imports, found)
	}
	return imports
}
