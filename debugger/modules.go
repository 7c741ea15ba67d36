package debugger

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/selector"
)

// modules finds which module declares a name, and hands the name's value to the document's agent.
type modules struct {
	game    *bridge.Game
	scripts *frames.Scripts
	// searching is held during a search, since an agent has room for one.
	searching notify.Lock
	// holding is held while an agent is given a variable's closures.
	holding notify.Lock

	mu       sync.Mutex
	resolved map[nameKey]resolution
}

// A nameKey is a name as a selector gives it, in one document.
type nameKey struct {
	document   *cdpclient.Context
	file, name string
}

func keyOf(document *cdpclient.Context, sel selector.Selector) nameKey {
	return nameKey{document, sel.File, sel.Member[0].Name}
}

// A resolution says where an agent has a name from.
type resolution struct {
	definition frames.Definition
	// closure is set where the variable may change. Scopes are copies, so it is read again through this function.
	closure  *runtime.RemoteObjectID
	variable pageVariable
	wanted   wantedName
	// patched is set once the variable has been unlocked for a patch.
	patched *moduleVariable
}

func newModules(game *bridge.Game, scripts *frames.Scripts) *modules {
	return &modules{game: game, scripts: scripts, searching: notify.NewLock(), holding: notify.NewLock(), resolved: map[nameKey]resolution{}}
}

func (m *modules) resolutionOf(key nameKey) (resolution, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	known, ok := m.resolved[key]
	return known, ok
}

func (m *modules) remember(key nameKey, found resolution) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.resolved, func(key nameKey, _ resolution) bool { return key.document.Life().Err() != nil })
	m.resolved[key] = found
}

func pathsOf(definitions []frames.Definition) (paths []string) {
	for _, each := range definitions {
		paths = append(paths, each.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// shortestEnd is as much of the end of a path as tells it from the others.
func shortestEnd(path string, paths []string) string {
	for i := len(path) - 1; i > 0; i-- {
		isShared := func(other string) bool { return other != path && frames.Names(path[i:], other) }
		if path[i-1] == '/' && !slices.ContainsFunc(paths, isShared) {
			return path[i:]
		}
	}
	return path
}

// inFile keeps the definitions in the file that a name means. Cocos Creator 2.4 names its modules without an extension.
func inFile(definitions []frames.Definition, file string) []frames.Definition {
	isExact := func(d frames.Definition) bool { return d.Path == file }
	if slices.ContainsFunc(definitions, isExact) {
		return slices.DeleteFunc(definitions, func(d frames.Definition) bool { return !isExact(d) })
	}
	return slices.DeleteFunc(definitions, func(d frames.Definition) bool {
		return file != "" && !frames.Names(file, d.Path) && d.Path+".ts" != file && d.Path+".js" != file
	})
}

// lookUp finds the one module that declares a selector's first name. After a hot update several scripts hold it, the latest last.
func (m *modules) lookUp(ctx context.Context, document *cdpclient.Context, sel selector.Selector) ([]frames.Definition, error) {
	name := sel.Member[0].Name
	found := inFile(m.scripts.Definitions(ctx, document, name), sel.File)
	switch paths := pathsOf(found); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case len(paths) == 1:
		return found, nil
	case len(paths) > 1:
		ambiguous := fault.New(fault.Ambiguous, "%d modules declare %s; name the file", len(paths), name)
		for _, path := range paths {
			ambiguous.Suggestions = append(ambiguous.Suggestions, selector.Selector{File: shortestEnd(path, paths), Member: sel.Member}.String())
		}
		return nil, ambiguous
	case sel.File != "":
		return nil, fault.New(fault.NoComponent, "no loaded module named %s declares %s", sel.File, name)
	}
	return nil, fault.New(fault.NoComponent, "no loaded module declares %s", name)
}

// resolve hands a definition's value to the agent. Unless mayWait, it needs no task of the page's to run.
func (m *modules) resolve(ctx context.Context, agent *bridge.Agent, sel selector.Selector, definition frames.Definition, mayWait bool) error {
	if err := m.searching.Acquire(ctx); err != nil {
		return err
	}
	defer m.searching.Release()
	key := keyOf(agent.Context, sel)
	if known, ok := m.resolutionOf(key); ok && known.definition.Source == definition.Source {
		return known.readAgain(ctx, m.game, agent)
	}
	search := nameSearch{modules: m, agent: agent, definition: definition, group: m.game.NewGroup(), mayWait: mayWait && !m.game.IsStopped()}
	defer agent.Release(search.group)
	found, err := search.run(ctx, sel)
	if err == nil {
		m.remember(key, found)
	}
	return err
}

// Modules finds the names of the game's modules for the operations on the scene.
func (d *Debugger) Modules() bridge.Modules { return gameModules{d} }

type gameModules struct{ d *Debugger }

func (g gameModules) Resolve(ctx context.Context, agent *bridge.Agent, sel selector.Selector) error {
	if err := g.d.Enable(ctx); err != nil {
		return err
	}
	m := g.d.binder.modules
	found, err := m.lookUp(ctx, agent.Context, sel)
	if fault.Is(err, fault.NoComponent) {
		return fault.From(err).Suggest(m.nearest(ctx, agent.Context, sel)...)
	} else if err != nil {
		return err
	}
	return m.resolve(ctx, agent, sel, found[len(found)-1], true)
}

// nearest are the names that differ from a selector's first in their case, or hold it.
func (m *modules) nearest(ctx context.Context, document *cdpclient.Context, sel selector.Selector) (names []string) {
	wanted := strings.ToLower(sel.Member[0].Name)
	for _, each := range inFile(m.scripts.Definitions(ctx, document, ""), sel.File) {
		if sel.File != "" || strings.Contains(strings.ToLower(each.Name), wanted) {
			names = append(names, selector.Selector{File: sel.File, Member: []selector.Step{{Name: each.Name}}}.String())
		}
	}
	slices.Sort(names)
	names = fault.Rank(sel.Member[0].Name, slices.Compact(names), strings.ToLower)
	return names[:min(len(names), 3)]
}

func (g gameModules) Refresh(ctx context.Context, agent *bridge.Agent, sel selector.Selector) error {
	if _, ok := g.d.binder.modules.resolutionOf(keyOf(agent.Context, sel)); !ok {
		return nil
	}
	return g.Resolve(ctx, agent, sel)
}

func (g gameModules) CatchUp(ctx context.Context, agent *bridge.Agent) {
	g.d.binder.catchUp(ctx, agent)
}

func holdsInOrder(name, letters string) bool {
	name = strings.ToLower(name)
	for _, letter := range letters {
		_, rest, found := strings.Cut(name, string(letter))
		if name = rest; !found {
			return false
		}
	}
	return true
}

func kindOf(d frames.Definition) string {
	switch {
	case d.Keyword == "class":
		return "class"
	case d.IsFunction():
		return "function"
	}
	return "variable"
}

func (g gameModules) Search(ctx context.Context, agent *bridge.Agent, query string) (found []bridge.Declared, err error) {
	if err := g.d.Enable(ctx); err != nil {
		return nil, err
	}
	colon := strings.LastIndexByte(query, ':')
	file, letters := query[:max(colon, 0)], strings.ToLower(strings.ReplaceAll(query[colon+1:], " ", ""))
	byName := map[string][]frames.Definition{}
	for _, each := range inFile(g.d.Scripts.Definitions(ctx, agent.Context, ""), file) {
		earlier := slices.DeleteFunc(byName[each.Name], func(other frames.Definition) bool { return other.Path == each.Path })
		byName[each.Name] = append(earlier, each)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		paths := pathsOf(byName[name])
		for _, each := range byName[name] {
			sel := selector.Selector{File: file, Member: []selector.Step{{Name: name}}}
			if len(paths) > 1 {
				sel.File = shortestEnd(each.Path, paths)
			}
			if holdsInOrder(name, letters) {
				found = append(found, bridge.Declared{Member: bridge.Member{Sel: sel.String(), Name: name, Kind: kindOf(each), Place: placeOf(ctx, each)}})
			}
			for _, member := range each.Members {
				if member.IsFunction() && member.Name != "constructor" && holdsInOrder(name+"."+member.Name, letters) {
					method := bridge.Member{Sel: sel.String() + "." + member.Name, Name: member.Name, Kind: "method", Place: placeOf(ctx, each.Member(member.Name)[0])}
					found = append(found, bridge.Declared{Member: method, Owner: name})
				}
			}
		}
	}
	return slices.Compact(found), nil
}

func placeOf(ctx context.Context, d frames.Definition) bridge.Place {
	return bridge.Place(d.PlaceOf(ctx, d.At))
}
