package debugger

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
	"github.com/copse-debug/copse-debug/selector"
)

// The methods of bridge/page/core/modules.ts.
var (
	beginNameSearchCall = pagecall.Declare[wantedName, searchNews]("beginNameSearch")
	endNameSearchCall   = pagecall.Declare[pagecall.None, pagecall.None]("endNameSearch")
	openScopesCall      = pagecall.Declare[wantedName, searchNews]("openScopes")
	takeExportCall      = pagecall.Declare[wantedName, searchNews]("takeExport")
	takeVariableCall    = pagecall.Declare[takeArgs, searchNews]("takeVariable")
	takeClassCall       = pagecall.Declare[takeArgs, searchNews]("takeClass")
	entryModulesCall    = pagecall.Declare[pagecall.None, bridge.List[string]]("entryModules")
	nextFunctionsCall   = pagecall.DeclareObject[countArgs]("nextFunctions")
)

type wantedName struct {
	Key            string `json:"key"`
	Name           string `json:"name"`
	File           string `json:"file,omitempty"`
	Ref            string `json:"ref"`
	Export         string `json:"export,omitempty"`
	LivesOnExports bool   `json:"livesOnExports,omitzero"`
	OnlyImported   bool   `json:"onlyImported,omitzero"`
	ID             string `json:"id,omitempty"`
	URL            string `json:"url"`
	Path           string `json:"path"`
	ForWriting     bool   `json:"forWriting,omitzero"`
}

type pageVariable struct {
	Name      string `json:"name"`
	Top       bool   `json:"top,omitzero"`
	Namesakes int    `json:"namesakes,omitzero"`
}

type takeArgs struct {
	Wanted   wantedName   `json:"wanted"`
	Variable pageVariable `json:"variable,omitzero"`
	Members  []string     `json:"members,omitempty"`
}

type countArgs struct {
	Count int `json:"count"`
}

type searchNews struct {
	Found     bool `json:"found"`
	HasNotRun bool `json:"hasNotRun"`
}

// A nameSearch looks for a definition's value: in SystemJS's registry, in its ES module's namespace, and then
// in the scopes of the game's functions, which hold its variable or the table of a CommonJS loader.
type nameSearch struct {
	*modules
	agent      *bridge.Agent
	definition frames.Definition
	group      string
	mayWait    bool
	// way is set in a search for a way to assign to a name that has been found.
	way *wayIn

	found resolution
	file  *syntax.File
	// variables hold the value, by the script that has each.
	variables map[*frames.Script]syntax.Variable
	// opened are the modules whose scopes the page has seen. They have run.
	opened map[frames.Source]bool
}

const (
	firstBatch, largestBatch = 4, 128
	// maxClosures bounds a search for what nothing leads to.
	maxClosures = 2000
	// importTimeout ends the wait for a module that awaits at its top level.
	importTimeout = time.Second
)

func (s *nameSearch) run(ctx context.Context, sel selector.Selector) (_ resolution, err error) {
	d := s.definition
	if s.file, err = d.Script.Syntax(ctx); err != nil {
		return s.found, err
	}
	sel.Member = sel.Member[:1]
	s.opened, s.found = map[frames.Source]bool{}, resolution{definition: d, wanted: wantedName{
		Key: fmt.Sprint(d.Script.ID, ":", d.Path, ":", d.Name), ForWriting: s.way != nil,
		Name: d.Name, File: sel.File, Ref: sel.String(), Export: d.Export, LivesOnExports: d.Keyword == "const" || d.IsMutable(),
		OnlyImported: d.IsOnlyImported(), ID: d.ModuleID(ctx, s.file), URL: d.Script.URL, Path: d.Path,
	}}
	roots := s.game.StackRoots(func(id runtime.ScriptID) bool {
		script := s.scripts.Find(s.agent.Session, id)
		return script != nil && script.Context == s.agent.Context && !script.IsEngine()
	})
	news, err := beginNameSearchCall.Read(ctx, s.agent, s.found.wanted, roots...)
	defer endNameSearchCall.Tell(s.agent)
	switch {
	case err != nil || news.Found:
		return s.found, err
	case news.HasNotRun:
		return s.found, fault.New(fault.NotFound, "the game has not run %s yet, which declares %s", d.Path, d.Name)
	}
	// A module that the game has imported by itself is known to have run only once the scopes have led to it or to an importer.
	for _, way := range []func(context.Context) (bool, error){s.inNamespace, s.inScopes, s.inNamespace} {
		if isFound, err := way(ctx); isFound || err != nil {
			return s.found, err
		}
	}
	if _, isKept := s.variables[d.Script]; !isKept && d.Keyword != "class" && s.opened[frames.Source{Script: d.Script, Index: d.Index}] {
		return s.found, fault.New(fault.Unsupported, "the build has inlined or dropped %s of %s, or no function uses it, so the running game has no such value", d.Name, d.Path)
	}
	return s.found, fault.New(fault.NotFound, "%s of %s is out of reach: the game has not run that module yet, or holds nothing of it", d.Name, d.Path)
}

// isOwnScript reports whether the module is a script of its own, whose exports have the names of its source.
func (s *nameSearch) isOwnScript(ctx context.Context) bool {
	return s.found.wanted.ID == "" && len(s.definition.Script.Originals(ctx)) <= 1
}

// inNamespace imports an ES module, but only one that has run, so that nothing runs by it.
func (s *nameSearch) inNamespace(ctx context.Context) (bool, error) {
	if !s.mayWait || !s.isOwnScript(ctx) {
		return false, nil
	}
	entries, err := entryModulesCall.Read(ctx, s.agent, pagecall.None{})
	if err != nil || !s.hasRunAsModule(ctx, s.definition.Script, entries.Items, map[*frames.Script]bool{}) {
		return false, err
	}
	brief, cancel := context.WithTimeout(ctx, importTimeout)
	defer cancel()
	code := "import(" + jsonx.Quote(s.definition.Script.URL) + ")\n//# sourceURL=" + frames.ProductURL + "call"
	namespace, failed := s.agent.Evaluate(brief, runtime.NewEvaluateArgs(code).SetAwaitPromise(true).SetSilent(true).SetObjectGroup(s.group))
	if failed != nil {
		return false, nil // a module that threw may still have left functions behind
	}
	news, err := takeExportCall.Read(ctx, s.agent, s.found.wanted, cdpclient.Argument(namespace))
	return news.Found, err
}

// hasRunAsModule looks for a chain of static imports from one of the document's entries, or from a module whose code the game holds.
func (s *nameSearch) hasRunAsModule(ctx context.Context, script *frames.Script, entries []string, seen map[*frames.Script]bool) bool {
	if slices.Contains(entries, script.URL) && script.Path != "" {
		return len(seen) > 0 || script.HasMap()
	}
	seen[script] = true
	for importer := range s.scripts.Importers(ctx, script) {
		isOpened := s.opened[frames.Source{Script: importer}] || s.opened[frames.Source{Script: importer, Index: -1}]
		if isOpened || !seen[importer] && s.hasRunAsModule(ctx, importer, entries, seen) {
			return true
		}
	}
	return false
}

// findVariables lists the module's own variable, and those of the ES modules that import it.
func (s *nameSearch) findVariables(ctx context.Context) {
	d := s.definition
	s.variables = map[*frames.Script]syntax.Variable{}
	if variable, ok := d.Variable(ctx, s.file); ok && (variable.Func == nil || variable.IsCaptured()) {
		s.variables[d.Script] = variable
	}
	if d.Export == "" || !s.isOwnScript(ctx) {
		return
	}
	for importer, locals := range s.scripts.Importers(ctx, d.Script) {
		if local := locals[d.Export]; local != "" {
			s.variables[importer] = syntax.Variable{Name: local}
		}
	}
}

func (s *nameSearch) inScopes(ctx context.Context) (bool, error) {
	s.findVariables(ctx)
	for count, total := firstBatch, 0; total < maxClosures; count, total = min(2*count, largestBatch), total+count {
		functions, err := nextFunctionsCall.Get(ctx, s.agent, s.group, countArgs{count})
		if err != nil || functions.Description != nil && *functions.Description == "Array(0)" {
			return false, err
		}
		closures, err := s.agent.Closures(ctx, *functions.ObjectID)
		if err != nil {
			return false, err
		}
		var unopened []runtime.CallArgument
		for _, closure := range closures {
			script := s.scripts.Find(s.agent.Session, closure.Location.ScriptID)
			if script == nil || script.IsProduct() {
				continue
			}
			if isFound, err := s.take(ctx, script, closure); isFound || err != nil {
				return isFound, err
			}
			origin := script.LocateExactly(ctx, frames.At(closure.Location))
			module := frames.Source{Script: script, Index: origin.Source}
			// The first functions are a loader's, if there is one. Without a map, one script may hold many modules.
			if total == 0 || !origin.Skipped && (!s.opened[module] || origin.Source < 0) {
				s.opened[module], unopened = true, append(unopened, closure.Scopes)
			}
		}
		if news, err := openScopesCall.Read(ctx, s.agent, s.found.wanted, unopened...); news.Found || err != nil {
			return news.Found, err
		}
	}
	return false, nil
}

// take has the page read the value through a function that was made in its scope or, for a class, is its method.
func (s *nameSearch) take(ctx context.Context, script *frames.Script, closure bridge.Closure) (bool, error) {
	d, at, args := s.definition, frames.At(closure.Location), takeArgs{Wanted: s.found.wanted}
	if s.way != nil {
		return s.takeWay(ctx, script, closure)
	}
	if variable, ok := s.variables[script]; ok && (variable.Func == nil || variable.Reaches(script.Offset(s.file, at))) {
		args.Variable = pageVariable{variable.Name, variable.Func == nil, variable.OuterNamesakes()}
		news, err := takeVariableCall.Read(ctx, s.agent, args, closure.Scopes)
		if err == nil && news.Found && d.IsMutable() {
			s.found.variable = args.Variable
			s.found.closure, err = sameObject(ctx, s.agent, *closure.Function.ObjectID, s.game.Name)
		}
		if news.Found || err != nil {
			return news.Found, err
		}
	}
	if script != d.Script || d.Keyword != "class" || !d.Holds(ctx, at) {
		return false, nil
	}
	for _, member := range d.Members {
		args.Members = append(args.Members, member.Name)
	}
	news, err := takeClassCall.Read(ctx, s.agent, args, closure.Function)
	return news.Found, err
}

// takeWay notes a function to get into the module by. It is true once the page also has any second copy of the value.
func (s *nameSearch) takeWay(ctx context.Context, script *frames.Script, closure bridge.Closure) (bool, error) {
	way := s.way
	if script == way.Script && way.fn == nil {
		if fn, ok := way.canEnter(ctx, frames.At(closure.Location)); ok {
			variable := pageVariable{way.variable.Name, way.variable.Func == nil, way.variable.OuterNamesakes()}
			news, err := takeVariableCall.Read(ctx, s.agent, takeArgs{Wanted: s.found.wanted, Variable: variable}, closure.Scopes)
			if err != nil || !news.Found {
				return false, err
			}
			way.fn, way.function = fn, closure.Function
		}
	}
	if isWanted := way.fn != nil || !s.mayWait; !isWanted || !way.isCopied(s.found.wanted) {
		return isWanted, nil
	}
	has, err := accessCall.Read(ctx, s.agent, s.found.wanted)
	return has.HasExports, err
}

// sameObject is another handle of an object, in another group.
func sameObject(ctx context.Context, agent *bridge.Agent, object runtime.RemoteObjectID, group string) (*runtime.RemoteObjectID, error) {
	same, err := agent.CallOn(ctx, object, runtime.NewCallFunctionOnArgs("function(){return this}").SetObjectGroup(group))
	return same.ObjectID, err
}

// readAgain gives the agent the value that a variable has now.
func (r resolution) readAgain(ctx context.Context, game *bridge.Game, agent *bridge.Agent) error {
	if r.closure == nil {
		return nil
	}
	group := game.NewGroup()
	defer agent.Release(group)
	function, err := sameObject(ctx, agent, *r.closure, group)
	if err != nil {
		return err
	}
	closure, _ := agent.Closure(ctx, *function)
	_, err = takeVariableCall.Read(ctx, agent, takeArgs{Wanted: r.wanted, Variable: r.variable}, closure.Scopes)
	return err
}
