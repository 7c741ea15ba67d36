package syntax

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// rebuilt is code for the value of a variable that the build has inlined, or "" unless the source leaves no doubt of it.
func (s Scope) rebuilt(m *module, d *declaration) string {
	isReassigned := slices.ContainsFunc(m.variables[d], func(use int) bool { return use != d.token && (m.isAssigned(use, use) || m.declares(use)) })
	// What a TypeScript namespace exports is a property, which any code can write.
	isProperty := !m.isOfModule(d) && m.Word(d.token-2) == "export" && (d.keyword == "let" || d.keyword == "var" || m.Word(d.value.from) == "{")
	if isReassigned || isProperty || d.value.from >= d.value.to || d.keyword == "var" && d.fn != m.top {
		return ""
	}
	fn := m.FuncAt(m.start(d.value.from))
	switch {
	case d.keyword == "enum":
		return s.rebuiltEnum(m, d)
	case fn != nil && fn.first == d.value.from && fn.last+1 == d.value.to && d.fn == m.top:
		return "(" + s.rebuiltFunction(m, d.value) + ")"
	case m.Word(d.value.from) == "{" && m.after(d.value.from) == d.value.to:
		return s.rebuiltObject(m, d)
	}
	return s.constant(m, d.value, nil)
}

func (f *File) text(s span) string { return f.Source[f.start(s.from):f.Tokens[s.to-1].End] }

func (s Scope) rebuiltFunction(m *module, value span) string {
	return ParseExpression(m.text(value)).rewrite(func(name string, _ bool) string {
		if d := m.lookup(m.top, value.from, name); d != nil {
			return s.find(m, d).orThrow(name)
		}
		return s.global(name)
	}, nil)
}

// constant is the code of an expression that has only literals, operators and other such constants. Any other is "".
func (s Scope) constant(m *module, value span, enumMembers []string) string {
	var words []string
	for i := value.from; i < value.to; i++ {
		word, kind := m.Word(i), m.kind(i)
		switch {
		case js.IsNumeric(kind), kind == js.StringToken, kind == js.TemplateToken, m.isOneOf(i, "true", "false", "null", "?", ":", ")"):
		case js.IsOperator(kind) && !m.assigns(i) && !m.isOneOf(i, "++", "--", "?."), word == "(" && (i == value.from || !m.endsExpression(i-1)):
		case slices.Contains(enumMembers, word):
			word = "members." + word
		default:
			other := export{m, m.variableAt(i)}
			for hops := 0; other.declaration != nil && other.keyword == "import" && hops < maxHops; hops++ {
				other, _ = other.module.imported(other.declaration)
			}
			if other.declaration == nil || s.hops > maxHops {
				return ""
			}
			deeper := s
			deeper.hops++
			if other.keyword == "enum" && m.reads(i+1, ".", "_") {
				word, i = deeper.rebuiltEnum(other.module, other.declaration)+"."+m.Word(i+2), i+2
			} else if other.keyword == "const" {
				word = deeper.constant(other.module, other.value, nil)
			} else {
				word = ""
			}
			if word == "" || word[0] == '.' {
				return ""
			}
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		return ""
	}
	return "(" + strings.Join(words, " ") + ")"
}

func (s Scope) rebuiltEnum(m *module, d *declaration) string {
	var names []string
	code, next := "", "0"
	for _, member := range m.split(span{d.token + 2, d.value.to - 1}, ",") {
		if member.from >= member.to {
			continue
		}
		name, value := unquote(m.Word(member.from)), next
		if member.to > member.from+1 {
			value = s.constant(m, span{member.from + 2, member.to}, names)
		}
		if value == "" {
			return ""
		}
		code += fmt.Sprintf(`if(typeof(members[%[1]q]=%[2]s)=="number")members[members[%[1]q]]=%[1]q;`, name, value)
		names, next = append(names, name), fmt.Sprintf("members[%q]+1", name)
	}
	return "((members=>{" + code + "return members})({}))"
}

// rebuiltObject is for a table of constants that nothing can have changed.
func (s Scope) rebuiltObject(m *module, d *declaration) string {
	var fields []string
	for _, field := range m.split(span{d.value.from + 1, d.value.to - 1}, ",") {
		if field.from >= field.to {
			continue
		}
		value := s.constant(m, span{field.from + 2, field.to}, nil)
		if m.Word(field.from+1) != ":" || value == "" {
			return ""
		}
		fields = append(fields, m.Word(field.from)+":"+value)
	}
	if !m.isOnlyRead(d, 0) {
		return ""
	}
	return "({" + strings.Join(fields, ",") + "})"
}

// isOnlyRead reports whether every use of an object, here and wherever it is imported, reads one of its properties.
func (m *module) isOnlyRead(d *declaration, hops int) bool {
	for _, use := range m.variables[d] {
		up := int(m.Tokens[use].up)
		isExport := m.reads(use-2, "export", "default") || m.reads(up-1, "export", "{")
		isRead := m.reads(use+1, ".", "_") && !m.isAssigned(use, use+2) && m.Word(use+3) != "("
		if use != d.token && !isExport && !isRead {
			return false
		}
	}
	for name, each := range m.exports() {
		if each.declaration == d && (hops > maxHops || !m.isOnlyReadByImporters(name, hops)) {
			return false
		}
	}
	return true
}

func (m *module) isOnlyReadByImporters(name string, hops int) bool {
	own := m.names.sourceMap.Sources[m.index].Path
	stem := strings.TrimSuffix(path.Base(own), path.Ext(own))
	for i, source := range m.names.sourceMap.Sources {
		if source.Ignored || i == m.index {
			continue
		}
		if text, _ := m.names.sourceMap.Content(i); text != "" && stem != "index" && !strings.Contains(text, stem) {
			continue
		}
		other := m.names.module(i)
		if other == nil {
			continue
		}
		imports := slices.Clone(other.table(other.top).all)
		for _, each := range other.exports() {
			if each.module == m && each.declaration == m.exports()[name].declaration {
				return false
			}
			if each.module == other && each.token < 0 {
				imports = append(imports, each.declaration)
			}
		}
		for _, d := range imports {
			if d.keyword != "import" || d.imported != name && d.imported != "*" || other.imports(d.specifier) != m {
				continue
			}
			if d.imported == "*" && other.mayWriteThrough(d, name) || d.imported == name && !other.isOnlyRead(d, hops+1) {
				return false
			}
		}
	}
	return true
}

// mayWriteThrough reports whether a namespace is used for more than other exports, and reads of this one's properties.
func (m *module) mayWriteThrough(namespace *declaration, name string) bool {
	return namespace.token < 0 || slices.ContainsFunc(m.variables[namespace], func(use int) bool {
		properties, end := m.propertiesAfter(use)
		return use != namespace.token && (len(properties) == 0 || properties[0] == name && (len(properties) == 1 || m.isAssigned(use, end-1)))
	})
}
