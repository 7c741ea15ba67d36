package frames

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// A Definition is a name at the top of one of the game's modules, or a member of a class there.
type Definition struct {
	syntax.Declaration
	Source
	// view is nil where all that is known is that a bundle's module exports the name.
	view *View
}

// Definitions lists the names of a document's modules, in the order in which those were loaded. Given a name, it lists only that.
func (s *Scripts) Definitions(ctx context.Context, document *cdpclient.Context, name string) (all []Definition) {
	scripts := slices.DeleteFunc(s.All(), func(script *Script) bool { return script.Context != document || script.isEngine })
	for _, script := range scripts {
		if script.HasMap() {
			script.prefetchMap()
		} else {
			script.Prefetch()
		}
	}
	for _, script := range scripts {
		all = append(all, script.Definitions(ctx, name)...)
	}
	return all
}

// Definitions is Scripts.Definitions for one script.
func (s *Script) Definitions(ctx context.Context, name string) (all []Definition) {
	add := func(found Definition) {
		if name == "" || name == found.Name {
			all = append(all, found)
		}
	}
	sources := s.Originals(ctx)
	if len(sources) == 0 && !s.isEngine {
		for _, m := range s.modules(ctx) {
			for _, export := range m.Exports {
				export.Name = exportName(m, export)
				if !strings.Contains(m.ID, "BabelHelpers") {
					add(Definition{export, Source{Script: s, Index: -1, Path: path.Base(m.ID)}, nil})
				}
			}
		}
		if file, err := s.Syntax(ctx); err == nil && !file.IsMinified() {
			sources = []Source{s.Itself()}
		}
	}
	for _, source := range sources {
		if source.Skipped || strings.Contains(source.Path, "webpack/") {
			continue
		}
		view, err := source.View(ctx)
		if err != nil || !strings.Contains(view.text.Source, name) && name != stem(source.Path) {
			continue
		}
		for _, declared := range view.declarations() {
			add(Definition{declared, source, view})
		}
	}
	return all
}

// Member lists a class's members of a name: one, or a getter and a setter.
func (d Definition) Member(name string) (members []Definition) {
	for _, member := range d.Members {
		if member.Name == name {
			members = append(members, Definition{member, d.Source, d.view})
		}
	}
	return members
}

// IsOnlyImported reports whether the module mentions the name nowhere but in its declaration.
func (d Definition) IsOnlyImported() bool {
	if d.view == nil || d.Keyword == "class" {
		return false
	}
	file := d.view.syntax()
	for i, token := range file.Tokens {
		if int(token.Start) != d.At && file.Word(i) == d.Name {
			return false
		}
	}
	return true
}

// IsExportedByValue reports whether the name is exported by a statement of its own, `export default name`.
func (d Definition) IsExportedByValue() bool {
	if d.view == nil || d.Export != "default" {
		return false
	}
	file := d.view.syntax()
	for i := range file.Tokens {
		if file.Word(i) == "default" && file.Word(i-1) == "export" {
			return file.Word(i+1) == d.Name
		}
	}
	return false
}

// MayBeInlined reports whether a minifier has copied a function's code to a caller, or was free to take a variable for a constant.
func (d Definition) MayBeInlined(ctx context.Context, file *syntax.File) bool {
	if d.view == nil || d.Index < 0 || !file.IsMinified() {
		return false
	}
	if !d.IsFunction() {
		variable, ok := d.view.syntax().VariableAt(d.At)
		return ok && len(variable.Uses().Writes) == 0
	}
	funcs := d.Funcs(ctx, file)
	return slices.ContainsFunc(d.links(ctx, file, d.First, d.End-1), func(each link) bool {
		return !slices.ContainsFunc(funcs, func(fn *syntax.Func) bool { return fn.Header() <= each.generated && each.generated <= fn.End() })
	})
}

// class is the one whose method a call is in, by its source.
func (c Call) class(ctx context.Context) string {
	if c.Source < 0 || c.Skipped {
		return ""
	}
	view, err := Source{Script: c.Script, Index: c.Source, Path: c.File}.View(ctx)
	if err != nil {
		return ""
	}
	name, _ := c.name(ctx)
	at := view.text.Offset(Position{Line: c.Line - 1, Col: c.Col - 1})
	for _, d := range view.declarations() {
		if slices.ContainsFunc(d.Members, func(m syntax.Declaration) bool { return m.Name == name && m.Start <= at && at < m.End }) {
			return d.Name
		}
	}
	return ""
}

// PlaceOf is where an offset of the declaration is in its source.
func (d Definition) PlaceOf(ctx context.Context, offset int) Place {
	if d.view == nil {
		file, err := d.Script.Syntax(ctx)
		if err != nil {
			return Place{}
		}
		return d.Script.LocateExactly(ctx, d.Script.PositionOf(file, offset)).Place
	}
	at := d.view.text.Position(offset)
	return Place{d.Path, at.Line + 1, at.Col + 1}
}

// A link ties an offset in the source to one in the script.
type link struct {
	original, generated int
	name                string
}

// links are those of a stretch of the source.
func (d Definition) links(ctx context.Context, file *syntax.File, from, to int) (links []link) {
	if d.Index < 0 {
		for _, token := range file.Tokens[file.TokenAt(from):file.TokenAt(to)] {
			links = append(links, link{int(token.Start), int(token.Start), ""})
		}
		return links
	}
	m, text := d.Script.gameMap(ctx), d.view.text
	for line := text.Position(from).Line; line <= text.Position(to).Line; line++ {
		for _, mapping := range m.OnLine(d.Index, line) {
			if original := text.Offset(mapping.Original); from <= original && original < to {
				links = append(links, link{original, file.Offset(mapping.Generated), mapping.Name})
			}
		}
	}
	return links
}

// Holds reports whether the code at one of V8's positions was made from the declaration.
func (d Definition) Holds(ctx context.Context, at Position) bool { return d.holdsUpTo(ctx, at, d.End) }

func (d Definition) holdsUpTo(ctx context.Context, at Position, end int) bool {
	origin := d.Script.LocateExactly(ctx, at)
	if d.view == nil || origin.Source != d.Index {
		return false
	}
	at = Position{Line: origin.Line - 1, Col: origin.Col - 1}
	if d.Index < 0 {
		at = d.Script.inText(at)
	}
	offset := d.view.text.Offset(at)
	return d.Start <= offset && offset < end
}

// Funcs are what the build has made of a function. There are none if it was inlined or dropped.
func (d Definition) Funcs(ctx context.Context, file *syntax.File) (funcs []*syntax.Func) {
	seen := map[*syntax.Func]bool{}
	for _, each := range d.links(ctx, file, d.At, d.End) {
		for fn := file.FuncAt(each.generated); fn != nil && !seen[fn]; fn = fn.Parent() {
			seen[fn] = true
			name, _ := Call{Script: d.Script, Code: file, Func: fn}.name(ctx)
			isIt := d.holdsUpTo(ctx, d.Script.PositionOf(file, fn.Header()), d.Body) || name == d.Name && d.Holds(ctx, d.Script.PositionOf(file, fn.Entry().Offset))
			if isIt && !fn.IsBodyOfParent() || fn.Entry().Func != fn && d.Holds(ctx, d.Script.PositionOf(file, fn.Header())) && !d.isPastHeader(ctx, file, fn) {
				funcs = append(funcs, fn)
			}
		}
	}
	// A compiled async function comes with others that only pass its calls on.
	if slices.ContainsFunc(funcs, func(fn *syntax.Func) bool { return fn.Entry().Func != fn }) {
		funcs = slices.DeleteFunc(funcs, func(fn *syntax.Func) bool { return fn.Entry().Func == fn })
	}
	outer := slices.Clone(funcs)
	return slices.DeleteFunc(funcs, func(fn *syntax.Func) bool {
		return slices.ContainsFunc(outer, func(other *syntax.Func) bool { return other.Header() < fn.Header() && fn.End() <= other.End() })
	})
}

// isPastHeader tells a function that the body makes from the declared one.
func (d Definition) isPastHeader(ctx context.Context, file *syntax.File, fn *syntax.Func) bool {
	return !d.holdsUpTo(ctx, d.Script.PositionOf(file, fn.Header()), d.Body+1)
}

// Variable is what the running code calls the name. There is none if the build has inlined or dropped it.
func (d Definition) Variable(ctx context.Context, file *syntax.File) (syntax.Variable, bool) {
	if d.view == nil {
		return syntax.Variable{}, false
	}
	var found []syntax.Variable
	for _, each := range d.links(ctx, file, d.Start, d.At+1) {
		variable, ok := file.VariableAt(each.generated)
		if ok && (variable.Name == d.Name || each.name == d.Name || each.original == d.At && d.Keyword != "") {
			found = append(found, variable)
		}
	}
	if len(found) == 0 {
		return syntax.Variable{}, false
	}
	// A compiled class has the name twice: outside, and on its constructor.
	return slices.MinFunc(found, func(a, b syntax.Variable) int {
		return cmp.Or(a.Depth()-b.Depth(), cmp.Compare(len(strings.TrimPrefix(a.Name, d.Name)), len(strings.TrimPrefix(b.Name, d.Name))))
	}), true
}

// ModuleID is the name under which the bundle registers the module, or "".
func (d Definition) ModuleID(ctx context.Context, file *syntax.File) string {
	offsets := []link{{generated: d.At}}
	if d.view != nil {
		offsets = d.links(ctx, file, d.Start, max(d.End, d.At+1))
	}
	// A minifier may map the start of a module to the end of the one before, so the middle is asked.
	if len(offsets) == 0 {
		return ""
	}
	m, _ := d.Script.moduleAt(ctx, offsets[len(offsets)/2].generated)
	return m.ID
}

// Importers yields the ES modules that import a script, with their variables by the names that those import.
func (s *Scripts) Importers(ctx context.Context, imported *Script) func(yield func(*Script, map[string]string) bool) {
	name := stem(imported.Path)
	if name == "index" {
		name = path.Base(path.Dir(imported.Path))
	}
	// The sources are at hand, and each script's text would have to be fetched.
	mayImport := func(source Source) bool {
		view, err := source.View(ctx)
		return err != nil || slices.ContainsFunc([]string{`'`, `"`, ".", "/"}, func(end string) bool { return strings.Contains(view.text.Source, name+end) })
	}
	return func(yield func(*Script, map[string]string) bool) {
		for _, script := range s.All() {
			if script.Context != imported.Context || script.isEngine || script == imported {
				continue
			}
			if sources := script.Originals(ctx); len(sources) == 1 && !mayImport(sources[0]) {
				continue
			}
			file, err := script.Syntax(ctx)
			base, badURL := url.Parse(script.URL)
			if err != nil || badURL != nil {
				continue
			}
			for _, each := range file.Imports() {
				if target, err := base.Parse(each.From); err == nil && target.String() == imported.URL && !yield(script, each.Locals) {
					return
				}
			}
		}
	}
}
