package debugger

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mafredri/cdp/protocol/debugger"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// A lineTarget counts from 1. A col of 0 is the whole line.
type lineTarget struct {
	file      string
	line, col int
	// pattern matches the URLs of the scripts that file may name.
	pattern string
}

func parseLineTarget(text string, isPattern bool) (lineTarget, error) {
	match := regexp.MustCompile(`^(.+?):(\d{1,9})(?::(\d{1,9}))?$`).FindStringSubmatch(text)
	if match == nil || strings.Trim(match[2], "0") == "" {
		return lineTarget{}, fault.New(fault.Usage, "%q is no line; it looks like Shop.ts:18, and lines count from 1", text)
	}
	target := lineTarget{file: match[1], pattern: match[1]}
	target.line, _ = strconv.Atoi(match[2]) // the pattern admits digits only
	target.col, _ = strconv.Atoi(match[3])
	if !isPattern {
		target.pattern = `(^|/)` + regexp.QuoteMeta(strings.TrimPrefix(target.file, "/")) + `([?#]|$)`
	} else if _, err := regexp.Compile(target.pattern); err != nil {
		return lineTarget{}, fault.New(fault.Usage, "%v", err)
	}
	return target, nil
}

type sourceKey struct {
	script *frames.Script
	index  int
}

type urlKey struct{ session *cdpclient.Session }

// scriptAboutToRun binds line breakpoints in a script with a map, before its first statement.
func (d *Debugger) scriptAboutToRun(ctx context.Context, h *halt) {
	var about struct {
		ScriptID runtime.ScriptID `json:"scriptId"`
	}
	if jsonx.Unmarshal(h.Data, &about) != nil {
		return
	}
	script := d.Scripts.Find(h.session, about.ScriptID)
	if script == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, mapBudget)
	defer cancel()
	sources := script.Originals(ctx)
	if ctx.Err() != nil {
		// The game is not kept waiting for a slow map.
		d.applyLater()
		return
	}
	for _, b := range d.active((*breakpoint).isLine) {
		for _, source := range sources {
			if !b.URLRegex && frames.Names(b.line.file, source.Path) {
				d.bindSource(ctx, b, source)
				defer d.breakpointsChanged()
			}
		}
	}
	_ = d.placeLinesByURL(ctx) // it fails only if the document is gone
}

// bindLines binds line breakpoints in the original sources that are loaded.
func (d *Debugger) bindLines(ctx context.Context) {
	lines := d.active((*breakpoint).isLine)
	if len(lines) == 0 {
		return
	}
	sources := d.Scripts.Sources(ctx)
	for _, b := range lines {
		matches, err := frames.Match(sources, b.line.file)
		if b.URLRegex {
			matches, err = nil, fault.New(fault.NotFound, "no loaded script's URL matches %s", b.line.file)
		}
		if err == nil && matches[0].Index < 0 {
			err = fault.New(fault.Unsupported, "%s has no code at or after line %d", matches[0].Path, b.line.line)
		}
		if err != nil {
			d.setProblem(b, d.Scripts.WithMapProblem(ctx, err))
			continue
		}
		for _, source := range matches {
			d.bindSource(ctx, b, source)
		}
	}
}

func (d *Debugger) setProblem(b *breakpoint, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if b.problem = nil; err != nil {
		b.problem = fault.From(err)
	}
}

func (d *Debugger) bindSource(ctx context.Context, b *breakpoint, source frames.Source) {
	key := sourceKey{source.Script, source.Index}
	if d.bindingOf(b, key) != nil {
		return
	}
	source.Script.Prefetch()
	view, _ := source.View(ctx) // without the text, the line is taken as given
	d.mu.Lock()
	if view != nil && b.Kind == KindLine {
		if moved := view.Follow(b.Anchor, b.line.line); moved != b.line.line {
			b.line.line, b.line.col, b.Target = moved, 0, fmt.Sprintf("%s:%d", b.line.file, moved)
		}
		b.Anchor = view.Anchor(b.line.line)
	}
	line, col := b.line.line, b.line.col
	d.mu.Unlock()

	bound, err := d.lineBinding(ctx, b, source, view, line, col)
	if d.setProblem(b, err); err == nil {
		d.bind(b, key, bound)
	}
}

func (d *Debugger) lineBinding(ctx context.Context, b *breakpoint, source frames.Source, view *frames.View, line, col int) (*binding, error) {
	script := source.Script
	file, err := script.Syntax(ctx)
	if err != nil {
		return nil, err
	}
	// The line that declares a method runs once, when the class is made. What the user means is the method.
	if fn := source.MethodAt(ctx, view, line); fn != nil && col == 0 {
		plan, err := planEntry(ctx, function{script: script, file: file, fn: fn})
		if err != nil {
			return nil, err
		}
		code := d.hitCode(b, check{}, plan.atEntry)
		return &binding{life: script.Context.Life(), Place: script.Locate(ctx, plan.entry).Place, terms: []term{{spotIn(script, plan.entry), code}}}, nil
	}
	at, err := source.BreakAt(ctx, line, col)
	if err != nil {
		return nil, err
	}
	code := d.hitCode(b, check{}, translatorAt(ctx, script, nil, at))
	return &binding{life: script.Context.Life(), Place: script.Locate(ctx, at).Place, terms: []term{{spotIn(script, at), code}}}, nil
}

// placeLinesByURL leaves it to V8 to bind the lines that no original source has, in scripts of now and later. It then reconciles.
func (d *Debugger) placeLinesByURL(ctx context.Context) error {
	for _, b := range d.active((*breakpoint).isLine) {
		d.mu.Lock()
		isOriginal := slices.ContainsFunc(slices.Collect(maps.Keys(b.bindings)), func(key any) bool { _, ok := key.(sourceKey); return ok })
		if isOriginal {
			maps.DeleteFunc(b.bindings, func(key any, _ *binding) bool { _, ok := key.(sourceKey); return !ok })
		}
		at := frames.Position{Line: b.line.line - 1, Col: max(b.line.col-1, 0)}
		d.mu.Unlock()
		for _, session := range d.tab.Sessions() {
			if !isOriginal {
				code := d.hitCode(b, check{}, func(expression string) string { return expression })
				d.bind(b, urlKey{session}, &binding{life: session.Life(), terms: []term{{spot{session: session, urlPattern: b.line.pattern, at: at}, code}}})
			}
		}
	}
	return d.reconcile(ctx)
}

// resolvedByURL notes where V8 has bound such a line. placing must be held.
func (d *Debugger) resolvedByURL(session *cdpclient.Session, id debugger.BreakpointID, location debugger.Location) {
	script, at := d.Scripts.Find(session, location.ScriptID), frames.At(location)
	for _, b := range d.active((*breakpoint).isLine) {
		if byURL := d.bindingOf(b, urlKey{session}); script != nil && byURL != nil && d.placer.placed[byURL.terms[0].spot].id == id {
			d.bind(b, script, &binding{life: script.Context.Life(), Place: frames.Place{File: script.Path, Line: at.Line + 1, Col: at.Col + 1}})
			d.setProblem(b, nil)
			d.breakpointsChanged()
		}
	}
}
