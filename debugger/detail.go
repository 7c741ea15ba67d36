package debugger

import (
	"context"
	"slices"

	"github.com/mafredri/cdp/protocol/debugger"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
)

// A pauseDetail is what V8 says of a pause. It belongs to the pause's filter until the pause is shown, and then never changes.
type pauseDetail struct {
	debugger.PausedReply
	session *cdpclient.Session
	scripts *frames.Scripts
	// wasThere says that another debugger had made the pause before we came.
	wasThere bool
	read     []frames.Call
	// merged is set in a statement that a minifier has made of several. lines are those of them that start at this place.
	merged frames.Merged
	lines  []frames.Origin
	// throwFollowed keeps a pause that is filtered twice from counting twice.
	throwFollowed bool
}

func (p *pauseDetail) isThrow() bool {
	return p.Reason == "exception" || p.Reason == "promiseRejection"
}

// calls reads the frames, once.
func (p *pauseDetail) calls(ctx context.Context) []frames.Call {
	if p.read == nil {
		ctx, cancel := context.WithTimeout(ctx, mapBudget)
		defer cancel()
		p.read = p.scripts.Calls(ctx, p.session, p.CallFrames)
		if len(p.read) > 0 {
			p.locate(ctx, &p.read[0])
		}
	}
	return p.read
}

func (p *pauseDetail) locate(ctx context.Context, top *frames.Call) {
	p.merged = top.Merged(ctx)
	// A throw happens at its keyword, after whatever a minifier has put into its operand.
	if p.isThrow() {
		top.Origin = top.Script.LocateExactly(ctx, top.At)
		return
	}
	p.lines = p.merged.LinesAt(ctx, *top)
	if len(p.lines) > 0 {
		top.Origin = p.lines[0]
	}
}

// shownAt is the same pause of V8's, seen as a stop at one of the lines that it stands for.
func (p *pauseDetail) shownAt(ctx context.Context, line frames.Origin) *pauseDetail {
	calls := slices.Clone(p.calls(ctx))
	moved := *p
	if len(calls) > 0 {
		if len(p.lines) == 0 && calls[0].Line > line.Line {
			moved.lines = []frames.Origin{calls[0].Origin} // the line is caught where the next one starts
		}
		calls[0].Origin = line
	}
	moved.read = calls
	return &moved
}

// lineAfter is the next line that starts at this place, without V8 having to move.
func (p *pauseDetail) lineAfter(line frames.Origin) (next frames.Origin, ok bool) {
	at := slices.IndexFunc(p.lines, func(each frames.Origin) bool { return each.Line == line.Line })
	if at+1 >= len(p.lines) || at < 0 && p.lines[0].Line < line.Line {
		return next, false
	}
	return p.lines[at+1], true
}
