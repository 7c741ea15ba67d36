package debugger

import (
	"context"
	"errors"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// A function that gets a breakpoint must leave its compiled code, and V8 sees to that only for the closures that exist.
// A callback that has none at that moment goes on being made with the old code, and never stops, until a full collection.

// dropCompiledCode has V8 collect where such a function has got its first breakpoint. The page must be able to answer.
func (p *placer) dropCompiledCode(ctx context.Context) error {
	sessions, err := p.sessionsWithNewCallbacks(ctx)
	for session := range sessions {
		// Unlike collectGarbage, the end of a sampling collects just once, and also at a pause.
		session.Post("HeapProfiler.startSampling", map[string]int{"samplingInterval": 1 << 30})
		err = errors.Join(err, session.Call(ctx, "HeapProfiler.stopSampling", nil, nil))
	}
	return err
}

func (p *placer) sessionsWithNewCallbacks(ctx context.Context) (map[*cdpclient.Session]bool, error) {
	if err := p.lock.Acquire(ctx); err != nil {
		return nil, err
	}
	defer p.lock.Release()
	sessions, callbacks := map[*cdpclient.Session]bool{}, map[*syntax.Func]bool{}
	for at, have := range p.placed {
		for _, resolved := range have.resolved {
			script := p.scripts.Find(at.session, resolved.ScriptID)
			if script == nil {
				continue
			}
			file, err := script.Syntax(ctx)
			if err != nil {
				continue // its document is gone
			}
			if fn := file.FuncRunningAt(script.Offset(file, frames.At(resolved))); fn != nil && !fn.IsMadeOnce() {
				callbacks[fn] = true
				if !p.callbacks[fn] {
					sessions[at.session] = true
				}
			}
		}
	}
	p.callbacks = callbacks
	return sessions, nil
}
