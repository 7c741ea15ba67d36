package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// A module is one source of a map, tied to the code that was generated from it.
type module struct {
	*scopes
	names *Names
	index int
	// usedAs has the generated tokens that map to each token of the source.
	usedAs map[int][]int
	// variables has the tokens that declare or use each of its variables.
	variables map[*declaration][]int
	// claimed has the generated variables that stand for a variable of the source.
	claimed  map[*declaration]*declaration
	storages map[*declaration][]storage
	exported map[string]export
}

// A storage is where the generated code keeps a variable of the source: in a variable, or in a property of one.
type storage struct {
	variable *declaration
	// suffix is such as .default.
	suffix string
	writes []write
}

// module is nil for a source that is not there, or is neither JavaScript nor TypeScript.
func (n *Names) module(index int) *module {
	if known, ok := n.modules[index]; ok {
		return known
	}
	n.modules[index] = nil
	name, _, _ := strings.Cut(n.sourceMap.Sources[index].Path, "?")
	if !slices.Contains([]string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}, path.Ext(name)) {
		return nil
	}
	text, ok := n.sourceText(index)
	if !ok {
		return nil
	}
	// Positions count the characters of the text as it was, and offsets are the same in both.
	file := Parse(EraseTypes(text))
	erased := file.Source
	file.Text = NewText(text)
	file.Source = erased
	m := &module{
		scopes: newScopes(file), names: n, index: index, usedAs: map[int][]int{},
		variables: map[*declaration][]int{}, claimed: map[*declaration]*declaration{}, storages: map[*declaration][]storage{},
	}
	m.link()
	n.modules[index] = m
	return m
}

func (m *module) link() {
	code := m.names.code
	for line := range m.LineCount() {
		seen := map[string]int{}
		for _, mapping := range m.names.sourceMap.OnLine(m.index, line) {
			offset, sourceOffset := code.Offset(mapping.Generated), m.Offset(mapping.Original)
			generated, token := code.TokenAt(offset), m.TokenAt(sourceOffset)
			if code.start(generated) != offset || generated >= len(code.Tokens) || token >= len(m.Tokens) {
				continue
			}
			name := mapping.Name
			if name == "exports" && code.reads(generated+1, ".", "_") {
				name = code.Word(generated + 2)
			}
			// The maps of Cocos 2.4's builds put all of a line at its start, and only their names tell its variables apart.
			if name != "" && (token == 0 || m.Tokens[token].newline || m.start(token) != sourceOffset) && code.isVariable(generated) {
				named := m.tokensNamed(name, token)
				if len(named) > 0 {
					token, seen[name] = named[min(seen[name], len(named)-1)], seen[name]+1
					sourceOffset = m.start(token)
				} else if m.variableAt(token) != nil && m.variableAt(token).keyword != "import" && !strings.Contains(name, m.Word(token)) {
					continue
				}
			}
			if m.start(token) == sourceOffset {
				m.usedAs[token] = append(m.usedAs[token], generated)
			}
		}
	}
	for i := range m.Tokens {
		if d := m.variableAt(i); d != nil {
			m.variables[d] = append(m.variables[d], i)
		}
	}
	for d := range m.variables {
		for _, variable := range m.declaredAs(d) {
			m.claimed[variable] = d
		}
	}
}

// tokensNamed are the variables of that name from token first to the end of its line.
func (m *module) tokensNamed(name string, first int) (tokens []int) {
	for i := first; i < len(m.Tokens) && (i == first || !m.Tokens[i].newline); i++ {
		if m.Word(i) == name && m.variableAt(i) != nil {
			tokens = append(tokens, i)
		}
	}
	return tokens
}

// required is where CommonJS code has an import: in what it gets from require.
func (m *module) required(d *declaration) (storage, bool) {
	code, keyword := m.names.code, d.token
	for keyword > 0 && m.Word(keyword) != "import" {
		keyword--
	}
	for token := keyword; token >= 0 && token <= d.token; token++ {
		for _, i := range m.usedAs[token] {
			if code.isOneOf(i, "var", "const") {
				i++
			}
			argument := i + 4
			if code.reads(argument, "_", "(") {
				argument += 2 // inside a helper such as __importDefault
			}
			if code.reads(i, "_", "=", "_", "(") && code.kind(argument) == js.StringToken && unquote(code.Word(argument)) == d.specifier && code.variableAt(i) != nil {
				return storage{variable: code.variableAt(i), suffix: strings.TrimSuffix("."+d.imported, ".*")}, true
			}
		}
	}
	return storage{}, false
}

// declaredAs are the generated variables that are declared, or first set, where the source declares d.
func (m *module) declaredAs(d *declaration) (variables []*declaration) {
	code := m.names.code
	for _, i := range m.usedAs[d.token] {
		if variable := code.variableAt(i); variable != nil && (code.declares(i) || code.isAssigned(i, i)) && !slices.Contains(variables, variable) {
			variables = append(variables, variable)
		}
	}
	return variables
}

// storagesOf lists where d may be kept, the likeliest first. A compiler may copy a variable, as into the function that it makes of a loop's body.
func (m *module) storagesOf(d *declaration) []storage {
	if known, ok := m.storages[d]; ok {
		return known
	}
	if d.keyword == "import" {
		if kept, ok := m.required(d); ok {
			return []storage{kept}
		}
	}
	type place struct {
		variable *declaration
		suffix   string
	}
	code, declared, votes := m.names.code, m.declaredAs(d), map[place]int{}
	var places []place
	vote := func(at place) {
		votes[at]++
		if votes[at] == 1 {
			places = append(places, at)
		}
	}
	var temporaries []*declaration
	for _, use := range m.variables[d] {
		for _, i := range m.usedAs[use] {
			if code.isAssigned(i, i) && !m.declares(use) && !m.isAssigned(use, use) {
				temporaries = append(temporaries, code.variableAt(i))
			}
			variable, suffix := m.accessAt(d, use, i)
			isShared := m.isOfModule(d) && m.claimed[variable] == nil
			if variable != nil && (use != d.token || suffix != "") && (isShared || d.isCaught() && m.claimed[variable] == nil || suffix == "" && (variable.name == d.name || slices.Contains(declared, variable))) {
				vote(place{variable, suffix})
			}
		}
	}
	// A compiler's temporary may be mapped to a declaration, but to none of its uses.
	if len(places) == 0 && len(declared) > 0 && d.keyword != "import" {
		vote(place{variable: declared[len(declared)-1]})
	}
	for _, variable := range declared {
		if variable.name == d.name || variable.keyword == d.keyword && variable.value.from < variable.token {
			vote(place{variable: variable})
		}
	}
	if d.keyword == "class" {
		if constructor := m.constructorOf(d); constructor != nil {
			declared = append(declared, constructor)
			vote(place{variable: constructor})
		}
		for n := 0; n < len(places) && n < maxHops; n++ {
			for _, alias := range m.aliasesOfClass(places[n].variable) {
				if places[n].suffix == "" && votes[place{variable: alias}] == 0 {
					declared = append(declared, alias)
					vote(place{variable: alias})
				}
			}
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return votes[b] - votes[a] })
	var found []storage
	for _, each := range places {
		if each.variable.name == d.name || slices.Contains(declared, each.variable) || !slices.Contains(temporaries, each.variable) {
			found = append(found, storage{each.variable, each.suffix, m.writesOf(d, each.variable)})
		}
	}
	m.storages[d] = found
	return found
}

// constructorOf is the function on whose prototype tsc puts the methods of a class.
func (m *module) constructorOf(class *declaration) *declaration {
	code, body := m.names.code, m.partner(class.value.to-1)
	for member := body + 1; member < class.value.to-1; member = m.after(member) {
		for _, i := range m.usedAs[member] {
			if m.Word(member+1) == "(" && code.reads(i, "_", ".", "prototype", ".", m.Word(member), "=") {
				return code.variableAt(i)
			}
		}
	}
	return nil
}

// aliasesOfClass are the variables that a compiler has set to a class: a = class b {}, a = (function () { function b() {} })() or a = b.
func (m *module) aliasesOfClass(class *declaration) (aliases []*declaration) {
	code := m.names.code
	var values []int
	switch {
	case class.isOwnName:
		values = append(values, class.value.from)
	case class.keyword == "function" && class.fn != code.top && code.isOneOf(class.fn.last+1, "(", ")") && code.returns(class):
		values = append(values, class.fn.first)
	}
	for _, i := range m.names.uses(class) {
		if code.funcOf(i) == class.fn && code.isOneOf(i+1, ",", ";") {
			values = append(values, i)
		}
	}
	for _, i := range values {
		if code.Word(i-1) == "(" && code.Word(i) == "function" {
			i--
		}
		if alias := code.variableAt(i - 2); alias != nil && code.Word(i-1) == "=" && (code.Word(i) != class.name || m.claimed[alias] == nil) {
			aliases = append(aliases, alias)
		}
	}
	return aliases
}

// returns reports whether the function that declares a variable ends by returning it.
func (s *scopes) returns(d *declaration) bool {
	last := d.fn.last - 1
	if s.Word(last) == ";" {
		last--
	}
	return s.Word(last) == d.name
}

// accessAt reads how the generated code at token i gets at d, which the source uses at token use: as x, x.d or (0, x.d).
func (m *module) accessAt(d *declaration, use, i int) (variable *declaration, suffix string) {
	code := m.names.code
	switch {
	case code.reads(i, "(", "0", ","):
		i += 3
	case code.reads(i, "Object", "("):
		i += 2
	case code.Word(i) == "(" && d.keyword == "import":
		i++
	}
	variable = code.variableAt(i)
	if variable == nil || d.fn != m.top {
		return variable, ""
	}
	wanted, sourceEnd := m.propertiesAfter(use)
	// webpack gets the default export of a CommonJS module from a function.
	if d.imported == "default" && code.reads(i+1, "(", ")") && (m.Word(use+1) != "(" || code.isOneOf(i+3, "(", ")") && code.Word(i-1) == "(") {
		return variable, "()"
	}
	properties, end := code.propertiesAfter(i)
	extra := len(properties) - len(wanted)
	switch {
	case extra < 0 || !slices.Equal(properties[extra:], wanted), m.Word(sourceEnd) == "(" && !code.isOneOf(end, "(", ")") && m.Word(use-1) != "new":
		return nil, ""
	case code.Word(end) == "(" && !m.isOneOf(sourceEnd, "(", "?.") && code.Word(i-1) != "new":
		return nil, "" // a helper that the compiler has put round it
	case extra == 0:
		return variable, ""
	case extra == 1 && (properties[0] == d.imported || properties[0] == d.name || d.keyword == "import" && len(properties[0]) <= 2):
		return variable, "." + properties[0]
	}
	return nil, ""
}

// propertiesAfter reads the .a["b"] after token i.
func (f *File) propertiesAfter(i int) (names []string, end int) {
	for end = i + 1; ; {
		switch {
		case f.reads(end, ".", "_"):
			names, end = append(names, f.Word(end+1)), end+2
		case f.Word(end) == "[" && f.kind(end+1) == js.StringToken && f.Word(end+2) == "]" && js.AsIdentifierName([]byte(unquote(f.Word(end+1)))):
			names, end = append(names, unquote(f.Word(end+1))), end+3
		default:
			return names, end
		}
	}
}

// originOf is the token of the source that generated token i maps to, or -1.
func (m *module) originOf(i int) int {
	code := m.names.code
	mapping, ok := m.names.sourceMap.Original(code.Position(code.start(i)))
	if !ok || mapping.Source != m.index {
		return -1
	}
	return m.TokenAt(m.Offset(mapping.Original))
}
