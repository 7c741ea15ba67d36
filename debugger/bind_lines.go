package debugger

import (
	"context"
	"maps"
	"slices"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
)

// sourceKey is the key of a binding in an original source.
type sourceKey struct {
	script *frames.Script
	index  int
}

// urlKey is the key of a binding that is left to V8, by a pattern for scripts' URLs.
type urlKey struct{ session *cdpclient.Session }

func isSourceKey(key any) bool {
	_, ok := key.(sourceKey)
	return ok
}

// bindNewScript binds line breakpoints in a script with a map, before its first statement.
func (b *binder) bindNewScript(ctx context.Context, script *frames.Script) {
	ctx, cancel := context.WithTimeout(ctx, mapBudget)
	defer cancel()
	sources := script.Originals(ctx)
	if ctx.Err() != nil {
		// The game is not kept waiting for a slow map.
		b.applyLater()
		return
	}
	isNews := false
	for _, each := range b.table.active((*breakpoint).isLine) {
		for _, source := range sources {
			if !each.URLRegex && frames.Names(each.line.file, source.Path) {
				b.bindSource(ctx, each, source)
				isNews = true
			}
		}
	}
	_ = b.placeLinesByURL(ctx) // it fails only if the document is gone
	if isNews {
		b.announce()
	}
}

// bindLines binds line breakpoints in the original sources that are loaded.
func (b *binder) bindLines(ctx context.Context) {
	lines := b.table.active((*breakpoint).isLine)
	if len(lines) == 0 {
		return
	}
	sources := b.scripts.Sources(ctx)
	for _, each := range lines {
		matches, err := frames.Match(sources, each.line.file)
		if each.URLRegex {
			matches, err = nil, fault.New(fault.NotFound, "no loaded script's URL matches %s", each.line.file)
		}
		if err == nil && matches[0].Index < 0 {
			err = fault.New(fault.Unsupported, "%s has no code at or after line %d", matches[0].Path, each.line.line)
		}
		if err != nil {
			b.table.setProblem(each, b.scripts.WithMapProblem(ctx, err))
			continue
		}
		for _, source := range matches {
			b.bindSource(ctx, each, source)
		}
	}
}

func (b *binder) bindSource(ctx context.Context, bp *breakpoint, source frames.Source) {
	key := sourceKey{source.Script, source.Index}
	if b.table.binding(bp, key) != nil {
		return
	}
	source.Script.Prefetch()
	bound, err := b.lineBinding(ctx, bp, source)
	b.table.setProblem(bp, err)
	if err == nil {
		b.table.bind(bp, key, bound)
	}
}

func (b *binder) lineBinding(ctx context.Context, bp *breakpoint, source frames.Source) (*binding, error) {
	text, _ := source.View(ctx) // without it, the line is taken as given
	line, col := b.table.lineIn(bp, text)
	script := source.Script
	file, err := script.Syntax(ctx)
	if err != nil {
		return nil, err
	}
	bound := &binding{life: script.Context.Life()}
	// The line that declares a method runs once, when the class is made. What the user means is the method.
	if fn := source.MethodAt(ctx, text, line); fn != nil && col == 0 {
		plan, err := planEntry(ctx, function{script: script, file: file, fn: fn})
		if err != nil {
			return nil, err
		}
		bound.Place = script.Locate(ctx, plan.body).Place
		bound.clauses = []clause{{locationIn(script, plan.body), b.code.hit(bp, check{}, plan.atBody)}}
		return bound, nil
	}
	stops, note, err := source.BreakAt(ctx, line, col)
	if err != nil {
		return nil, err
	}
	bound.Place, bound.origin, bound.note = stops[0].Place, &stops[0].Origin, note
	for _, stop := range stops {
		for _, at := range stop.At {
			code := b.code.hit(bp, check{}, translatorAt(ctx, script, nil, at))
			if stop.Guard != "" {
				code = "(" + stop.Guard + "&&" + code + ")"
			}
			bound.clauses = append(bound.clauses, clause{locationIn(script, at), code})
		}
	}
	return bound, nil
}

// placeLinesByURL leaves it to V8 to bind the lines that no original source has, in scripts of now and later. It then reconciles.
func (b *binder) placeLinesByURL(ctx context.Context) error {
	for _, each := range b.table.active((*breakpoint).isLine) {
		if slices.ContainsFunc(slices.Collect(maps.Keys(b.table.bindings(each))), isSourceKey) {
			b.table.unbind(each, func(key any, _ *binding) bool { return !isSourceKey(key) })
			continue
		}
		line, col := b.table.lineIn(each, nil)
		code := b.code.hit(each, check{}, untranslated)
		for _, session := range b.game.Tab.Sessions() {
			at := location{session: session, urlPattern: each.line.pattern, at: frames.Position{Line: line - 1, Col: max(col-1, 0)}}
			b.table.bind(each, urlKey{session}, &binding{life: session.Life(), clauses: []clause{{at, code}}})
		}
	}
	return b.placer.reconcile(ctx)
}
