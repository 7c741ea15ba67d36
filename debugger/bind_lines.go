package debugger

import (
	"context"
	"maps"
	"slices"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// sourceKey is the key of a binding in an original source.
type sourceKey struct {
	script *frames.Script
	index  int
}

// urlKey is the key of a binding that is left to V8, by a pattern for scripts' URLs.
type urlKey struct{ session *cdpclient.Session }

// afterReturnKey is the key of a binding in a script's own statement that V8 would bind wrongly.
type afterReturnKey struct{ script *frames.Script }

func isAfterReturnKey(key any) bool {
	_, ok := key.(afterReturnKey)
	return ok
}

func isSourceKey(key any) bool {
	_, ok := key.(sourceKey)
	return ok
}

// bindNewScript binds line breakpoints in a script, before its first statement.
func (b *binder) bindNewScript(ctx context.Context, script *frames.Script) {
	ctx, cancel := context.WithTimeout(ctx, mapBudget)
	defer cancel()
	sources := append(script.Originals(ctx), script.Itself())
	if ctx.Err() != nil {
		// The game is not kept waiting for a slow map.
		b.applyLater()
		return
	}
	isNews := false
	for _, each := range b.table.active((*breakpoint).isLine) {
		isNamed := func(source frames.Source) bool { return frames.Names(each.line.file, source.Path) }
		if !each.URLRegex && slices.ContainsFunc(sources, isNamed) {
			// The other scripts tell which of two files with one name is meant. Their maps are not waited for.
			b.bindLine(ctx, each, b.scripts.LoadedSources(ctx))
			isNews = true
		}
	}
	_ = b.placeLinesByURL(ctx) // it fails only if the document is gone
	if isNews {
		b.announce()
	}
}

// bindLines binds line breakpoints in the sources that are loaded.
func (b *binder) bindLines(ctx context.Context) {
	lines := b.table.active((*breakpoint).isLine)
	if len(lines) == 0 {
		return
	}
	sources := b.scripts.Sources(ctx)
	for _, each := range lines {
		if each.URLRegex {
			b.table.setProblem(each, b.scripts.WithMapProblem(ctx, fault.New(fault.NotFound, "no loaded script's URL matches %s", each.line.file)))
		} else {
			b.bindLine(ctx, each, sources)
		}
	}
}

func (b *binder) bindLine(ctx context.Context, bp *breakpoint, sources []frames.Source) {
	// On a dev server a script has its source's name, and V8 must not bind that, even if the source has no such line.
	for _, source := range sources {
		if source.Index >= 0 && frames.Names(bp.line.file, source.Path) {
			b.table.bind(bp, sourceKey{source.Script, -1}, &binding{life: source.Script.Context.Life()})
		}
	}
	versions, err := b.versionsOf(ctx, bp, sources)
	if err != nil {
		b.table.setProblem(bp, b.scripts.WithMapProblem(ctx, err))
		return
	}
	if versions[0].Index < 0 {
		b.followInScripts(ctx, bp, versions)
		b.bindAfterReturn(ctx, bp, versions)
		b.table.setProblem(bp, fault.New(fault.Unsupported, "%s has no code at or after line %d", versions[0].Path, bp.line.line))
		return
	}
	b.table.unbind(bp, func(_ any, bound *binding) bool { return bound.script != nil && bound.File != versions[0].Path })
	// What a hot update has replaced still runs, in the objects that it made.
	for i, source := range versions {
		b.bindSource(ctx, bp, source, i == 0)
	}
}

// versionsOf lists the sources that hold a breakpoint's file, the latest first.
// Where its name fits several files, the text of its line may tell which.
func (b *binder) versionsOf(ctx context.Context, bp *breakpoint, sources []frames.Source) ([]frames.Source, error) {
	versions, err := frames.Match(sources, bp.line.file)
	if fault.Is(err, fault.Ambiguous) {
		line, _, anchor := b.table.position(bp)
		if bp.Anchor != nil {
			anchor = bp.Anchor
		}
		if alike := mostAlike(ctx, sources, fault.From(err).Suggestions, anchor, line); len(alike) > 0 {
			versions, err = frames.Match(alike, bp.line.file)
		}
	}
	slices.SortStableFunc(versions, func(a, b frames.Source) int { return b.Script.Order() - a.Script.Order() })
	return versions, err
}

// mostAlike picks, among the sources with these paths, the files that have an anchor's text best.
func mostAlike(ctx context.Context, sources []frames.Source, paths, anchor []string, line int) []frames.Source {
	likeness, most := map[string]frames.Likeness{}, frames.Likeness(1)
	for _, source := range sources {
		if anchor == nil || !slices.Contains(paths, source.Path) {
			continue
		}
		if text := source.Lines(ctx); text != nil {
			_, found := text.Follow(anchor, line)
			likeness[source.Path], most = max(likeness[source.Path], found), max(most, found)
		}
	}
	return slices.DeleteFunc(slices.Clone(sources), func(source frames.Source) bool { return likeness[source.Path] < most })
}

// followInScripts follows an edit of a file without a map, which placeLinesByURL binds.
func (b *binder) followInScripts(ctx context.Context, bp *breakpoint, versions []frames.Source) {
	line, _, anchor := b.table.position(bp)
	for _, source := range versions {
		text := source.Lines(ctx)
		if text == nil {
			return
		}
		// A page's inline scripts are parts of one file.
		_, likeness := text.Follow(anchor, line)
		if source.Script.IsInline() && !likeness.IsSure() && (anchor != nil || !text.Holds(line)) {
			continue
		}
		if b.table.follow(bp, text) {
			b.table.unbind(bp, func(_ any, bound *binding) bool { return bound.script != nil })
		}
		return
	}
}

var afterReturnNotes = map[syntax.Fit]string{
	syntax.Early:  "V8 cannot stop right after a return, so it stops before the code that leads here has run",
	syntax.Late:   "V8 cannot stop right after a return, so it stops after the statement has begun",
	syntax.Shared: "V8 cannot stop right after a return, so it stops at the test before that, whether or not the statement then runs",
}

func (b *binder) bindAfterReturn(ctx context.Context, bp *breakpoint, versions []frames.Source) {
	line, col, _ := b.table.position(bp)
	for _, source := range versions {
		script := source.Script
		if col == 0 || b.table.binding(bp, afterReturnKey{script}) != nil {
			continue
		}
		stop, ok := script.BreakAfterReturn(ctx, frames.Position{Line: line - 1, Col: col - 1})
		if !ok {
			continue
		}
		bound := b.bindingAt(ctx, bp, script, stop)
		bound.note = afterReturnNotes[stop.Fit]
		b.table.bind(bp, afterReturnKey{script}, bound)
		b.table.unbind(bp, func(key any, _ *binding) bool { return key == script })
	}
}

func (b *binder) bindSource(ctx context.Context, bp *breakpoint, source frames.Source, isLatest bool) {
	key := sourceKey{source.Script, source.Index}
	if b.table.binding(bp, key) != nil {
		return
	}
	source.Script.Prefetch()
	text := source.Lines(ctx) // without it, the line is taken as given
	if isLatest {
		b.table.follow(bp, text)
	}
	line, col, anchor := b.table.position(bp)
	if text != nil && anchor != nil && !text.Has(anchor, line) {
		older, likeness := text.Follow(anchor, line)
		if !likeness.IsSure() {
			return
		}
		line, col = older, 0
	}
	bound, err := b.lineBinding(ctx, bp, source, line, col)
	if isLatest {
		b.table.setProblem(bp, err)
	}
	if err == nil {
		b.table.bind(bp, key, bound)
	}
}

func (b *binder) lineBinding(ctx context.Context, bp *breakpoint, source frames.Source, line, col int) (*binding, error) {
	text, _ := source.View(ctx) // without it, no line is known to declare a method
	script := source.Script
	file, err := script.Syntax(ctx)
	if err != nil {
		return nil, err
	}
	// The line that declares a method runs once, when the class is made. What the user means is the method.
	if fn := source.MethodAt(ctx, text, line); fn != nil && col == 0 {
		plan, err := planEntry(ctx, function{script: script, file: file, fn: fn})
		if err != nil {
			return nil, err
		}
		entry := clause{locationIn(script, plan.body), b.code.hit(bp, check{}, plan.atBody)}
		return &binding{life: script.Context.Life(), script: script, Place: script.Locate(ctx, plan.body).Place, clauses: []clause{entry}}, nil
	}
	stops, note, err := source.BreakAt(ctx, line, col)
	if err != nil {
		return nil, err
	}
	bound := b.bindingAt(ctx, bp, script, stops...)
	bound.note = note
	return bound, nil
}

func (b *binder) bindingAt(ctx context.Context, bp *breakpoint, script *frames.Script, stops ...frames.LineStop) *binding {
	bound := &binding{life: script.Context.Life(), script: script, Place: stops[0].Place, origin: &stops[0].Origin}
	for _, stop := range stops {
		for _, at := range stop.At {
			code := b.code.hit(bp, check{}, translatorShownAt(ctx, script, nil, at, stop.Origin))
			if stop.Guard != "" {
				code = "(" + stop.Guard + "&&" + code + ")"
			}
			bound.clauses = append(bound.clauses, clause{locationIn(script, at), code})
		}
	}
	return bound
}

// placeLinesByURL leaves it to V8 to bind the lines that no original source has, in scripts of now and later. It then reconciles.
func (b *binder) placeLinesByURL(ctx context.Context) error {
	for _, each := range b.table.active((*breakpoint).isLine) {
		keys := slices.Collect(maps.Keys(b.table.bindings(each)))
		if slices.ContainsFunc(keys, isSourceKey) {
			b.table.unbind(each, func(key any, _ *binding) bool { return !isSourceKey(key) })
			continue
		}
		line, col, _ := b.table.position(each)
		code := b.code.hit(each, check{}, untranslated)
		// V8 would bind a line that has been edited or a place after a return, and run it, before we had read the text.
		mayMove := each.Kind == KindLine && !each.URLRegex && frames.MayBeScript(each.line.file)
		for _, session := range b.game.Tab.Sessions() {
			at := location{session: session, urlPattern: each.line.pattern, at: frames.Position{Line: line - 1, Col: max(col-1, 0)}}
			var clauses []clause
			if !mayMove || !slices.ContainsFunc(keys, isAfterReturnKey) {
				clauses = append(clauses, clause{at, code})
			}
			if mayMove {
				clauses = append(clauses, clause{location{session: session, isBeforeScripts: true}, always})
			}
			b.table.bind(each, urlKey{session}, &binding{life: session.Life(), clauses: clauses})
		}
	}
	return b.placer.reconcile(ctx)
}
