package syntax

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// An export is a variable of a module, or what export default gives no name.
type export struct {
	module *module
	*declaration
}

// imports is the module that a specifier names, if the same map has it.
func (m *module) imports(specifier string) *module {
	if specifier == "" {
		return nil
	}
	sources := m.names.sourceMap.Sources
	withoutExtension := func(name string) string {
		if slices.Contains([]string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts"}, path.Ext(name)) {
			return strings.TrimSuffix(name, path.Ext(name))
		}
		return name
	}
	wanted := withoutExtension(path.Join(path.Dir(sources[m.index].Path), specifier))
	if !strings.HasPrefix(specifier, ".") {
		// An alias such as @/ui/Shop or db://assets/ui/Shop stands for some folder.
		_, rest, isPath := strings.Cut(specifier, "/")
		if !isPath {
			return nil
		}
		wanted = withoutExtension(strings.TrimPrefix(rest, "/"))
	}
	var found []int
	for i, source := range sources {
		name := "/" + withoutExtension(source.Path)
		for _, each := range []string{"/" + wanted, "/" + wanted + "/index"} {
			if name == each || !strings.HasPrefix(specifier, ".") && !source.Ignored && strings.HasSuffix(name, each) {
				found = append(found, i)
			}
		}
	}
	if len(found) != 1 {
		return nil
	}
	return m.names.module(found[0])
}

// exports are by the names under which they are imported.
func (m *module) exports() map[string]export {
	if m.exported != nil {
		return m.exported
	}
	m.exported = map[string]export{}
	table := m.table(m.top)
	for i := range m.top.ownTokens {
		if m.kind(i) != js.ExportToken || m.Tokens[i].up >= 0 {
			continue
		}
		switch m.Word(i + 1) {
		case "*":
			m.exportAll(i)
		case "{":
			m.exportList(i + 1)
		case "default":
			m.exported["default"] = export{m, m.defaultExport(i + 2)}
		default:
			end := m.simpleStatementEnd(i + 1)
			for _, d := range table.all {
				if i < d.token && d.token < end && d.visible == wholeFunction {
					m.exported[d.name] = export{m, d}
				}
			}
		}
	}
	return m.exported
}

func (m *module) exportAll(keyword int) {
	if m.Word(keyword+2) == "as" {
		m.exportFrom(m.Word(keyword+3), "*", keyword+5)
	} else if other := m.imports(unquote(m.Word(keyword + 3))); other != nil {
		for name, each := range other.exports() {
			if _, isOwn := m.exported[name]; !isOwn && name != "default" {
				m.exported[name] = each
			}
		}
	}
}

func (m *module) exportFrom(name, imported string, specifier int) {
	m.exported[name] = export{m, &declaration{name: name, keyword: "import", token: -1, fn: m.top, imported: imported, specifier: unquote(m.Word(specifier))}}
}

func (m *module) exportList(open int) {
	for _, each := range m.split(span{open + 1, m.partner(open)}, ",") {
		name := m.Word(each.to - 1)
		if each.from < each.to && m.Word(m.after(open)) == "from" {
			m.exportFrom(name, m.Word(each.from), m.after(open)+1)
		} else if d := m.variableAt(each.from); d != nil {
			m.exported[name] = export{m, d}
		}
	}
}

func (m *module) defaultExport(first int) *declaration {
	end := m.expressionEnd(first)
	for _, d := range m.table(m.top).all {
		if d.value.from == first && d.keyword != "var" && !d.isOwnName || end == first+1 && d == m.variableAt(first) {
			return d
		}
	}
	return &declaration{name: "default", keyword: "const", token: -1, fn: m.top, value: span{first, end}}
}

// imported follows an import one module on.
func (m *module) imported(d *declaration) (export, bool) {
	from := m.imports(d.specifier)
	if from == nil {
		return export{}, false
	}
	found, ok := from.exports()[d.imported]
	return found, ok
}

// namespace stands in for the object of import *, which a bundler does not make.
func (s Scope) namespace(of *module) string {
	var getters []string
	for _, name := range slices.Sorted(maps.Keys(of.exports())) {
		each := of.exports()[name]
		getters = append(getters, "get "+name+"(){return "+s.find(each.module, each.declaration).orThrow(name)+"}")
	}
	return "({" + strings.Join(getters, ",") + "})"
}
