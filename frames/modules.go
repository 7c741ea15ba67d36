package frames

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// modulesKey is where a script's views keep its modules.
type modulesKey struct{}

// modules are those that a bundle names.
func (s *Script) modules(ctx context.Context) []syntax.Module {
	if known, ok := s.views.Load(modulesKey{}); ok {
		return known.([]syntax.Module)
	}
	file, err := s.Syntax(ctx)
	if err != nil {
		return nil
	}
	// Cocos adds a module for the bundle itself, which holds no code.
	modules := slices.DeleteFunc(file.Modules(), func(m syntax.Module) bool { return strings.Contains(m.ID, ":") && path.Ext(m.ID) == "" })
	s.views.Store(modulesKey{}, modules)
	return modules
}

func (s *Script) moduleAt(ctx context.Context, offset int) (syntax.Module, bool) {
	for _, m := range slices.Backward(s.modules(ctx)) {
		if m.Start <= offset && offset < m.End {
			return m, true
		}
	}
	return syntax.Module{}, false
}

// Module is one file of a bundle that has no map. Its Place is where it starts in the bundle.
type Module struct {
	Name string
	Place
	// End is where it ends.
	End    Place
	Script *Script
}

// Modules lists the files that a Cocos bundle without a map is made of.
func (s *Script) Modules(ctx context.Context) (modules []Module) {
	if s.isEngine || !strings.HasPrefix(path.Base(s.Path), "index.") || s.gameMap(ctx) != nil {
		return nil
	}
	file, err := s.Syntax(ctx)
	if err != nil {
		return nil
	}
	placeOf := func(offset int) Place { return s.LocateExactly(ctx, s.PositionOf(file, offset)).Place }
	for _, m := range s.modules(ctx) {
		modules = append(modules, Module{path.Base(m.ID), placeOf(m.Start), placeOf(m.End - 1), s})
	}
	return modules
}

// stem is a file's name without its folder and extension, which is what its default export goes by.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func exportName(m syntax.Module, export syntax.Declaration) string {
	if export.Name == "default" {
		return stem(m.ID)
	}
	return export.Name
}

// module names the file that a call is in, and the export around it, where there is no map to do so.
func (c Call) module(ctx context.Context) (file, export string) {
	if c.Code == nil || c.Source >= 0 || c.Unmapped {
		return "", ""
	}
	offset := c.Script.Offset(c.Code, c.At)
	m, ok := c.Script.moduleAt(ctx, offset)
	if !ok {
		return "", ""
	}
	for _, each := range m.Exports {
		if each.Start <= offset && offset < each.End {
			export = exportName(m, each)
		}
	}
	return path.Base(m.ID), export
}

// frame is the call as users see it. class is that of its this, if the page knows it.
func (c Call) frame(ctx context.Context, class string) Frame {
	name, isMember := c.name(ctx)
	file, export := c.module(ctx)
	if class == "" {
		class = export
	}
	if isMember && class != "" {
		name = class + "." + name
	}
	return Frame{Fn: name, Place: c.Place, Module: file, Skipped: !c.IsGames()}
}

// String says where the frame is.
func (f Frame) String() string {
	if f.Module == "" {
		return f.Place.String()
	}
	return f.Module + " (" + f.Place.String() + ")"
}
