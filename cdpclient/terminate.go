package cdpclient

import (
	"context"
	"strings"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
)

const (
	terminateWait    = time.Second
	defaultTimeLimit = 10 * time.Second
)

// TimeLimit is the timeout for code that runs while the game is stopped. V8 heeds no Terminate
// then, so without one an endless loop would leave no way to resume.
func TimeLimit(ctx context.Context) runtime.TimeDelta {
	limit := defaultTimeLimit
	if deadline, ok := ctx.Deadline(); ok {
		limit = max(time.Until(deadline), time.Millisecond)
	}
	return runtime.TimeDelta(limit.Milliseconds())
}

// ExplainLimit words the error of an evaluation whose time ran out, by our clock or by V8's.
func ExplainLimit(err error) error {
	if fault.Is(err, fault.Timeout) || strings.Contains(err.Error(), "Execution was terminated") {
		return fault.New(fault.Timeout, "the expression did not finish in time, and was ended; allow more with --timeout")
	}
	return err
}

// Terminate ends the JavaScript that the document's thread is running, whoever started it.
func (c *Context) Terminate() {
	ctx, cancel := context.WithTimeout(c.life, terminateWait)
	defer cancel()
	_ = c.Session.Call(ctx, "Runtime.terminateExecution", nil, nil) // there is nothing else to try
}
