package copse

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// LogEntry is a console message, or an uncaught error at the level "pageerror".
type LogEntry struct {
	Level string `json:"level"`
	Text  string `json:"text"`
	// T is in milliseconds since 1970.
	T int64 `json:"t"`
	// Stack has a line for each of an error's frames, in the original sources.
	Stack string `json:"stack,omitempty"`
}

// Filter picks from a bounded record.
type Filter struct {
	Since int    `json:"since,omitzero" help:"start at this index, the next of an earlier result"`
	Grep  string `json:"grep,omitempty" help:"only entries that match this regular expression, in any case"`
	Tail  int    `json:"tail,omitzero" help:"only the last N (default 200)"`
}

// Record is a part of a bounded record.
type Record[T any] struct {
	Items []T `json:"items"`
	// Next is the Since that gets only newer entries.
	Next int `json:"next"`
	// Truncated says that older entries are left out or no longer kept.
	Truncated bool `json:"truncated,omitzero"`
}

// pick applies a filter to the entries that since returns. An entry whose text is "" is left out.
func pick[T any](filter Filter, since func(int) ([]T, int), text func(T) string) (Record[T], error) {
	pattern, err := regexp.Compile("(?i)" + filter.Grep)
	if err != nil {
		return Record[T]{}, fault.New(fault.Usage, "--grep: %v", err)
	}
	if filter.Tail <= 0 {
		filter.Tail = 200
	}
	entries, first := since(filter.Since)
	next := first + len(entries)
	entries = slices.DeleteFunc(entries, func(entry T) bool { return text(entry) == "" || !pattern.MatchString(text(entry)) })
	cut := max(len(entries)-filter.Tail, 0)
	return Record[T]{entries[cut:], next, cut > 0 || first > filter.Since}, nil
}

// LogFilter picks console entries.
type LogFilter struct {
	Filter
	Level string `json:"level,omitempty" enum:"error,warn" help:"only this level and worse"`
}

// Logs returns what the page has logged, including what Chrome kept from before the attach.
func (s *Session) Logs(ctx context.Context, filter LogFilter) (Record[LogEntry], error) {
	picked, err := pick(filter.Filter, s.Tab.Console.Since, func(entry cdpclient.ConsoleEntry) string {
		if filter.Level == "" || entry.IsError() || filter.Level == entry.Level {
			return entry.Text + " "
		}
		return ""
	})
	return Record[LogEntry]{s.describeLogs(ctx, picked.Items), picked.Next, picked.Truncated}, err
}

const (
	stackBudget    = 3 * time.Second
	maxStackFrames = 12
)

func (s *Session) describeLogs(ctx context.Context, entries []cdpclient.ConsoleEntry) (described []LogEntry) {
	ctx, cancel := context.WithTimeout(ctx, stackBudget)
	defer cancel()
	for _, entry := range entries {
		var stack []string
		if len(entry.Stack) > 0 {
			_ = s.Debugger.Enable(ctx) // without it, the frames keep their scripts' positions
			for _, frame := range s.Debugger.Scripts.Trace(ctx, entry.Session, entry.Stack[:min(len(entry.Stack), maxStackFrames)]) {
				stack = append(stack, fmt.Sprintf("%s (%s:%d)", frame.Fn, frame.Place, frame.Col))
			}
		}
		described = append(described, LogEntry{entry.Level, redact.Text(entry.Text), int64(entry.Time), redact.URLs(strings.Join(stack, "\n"))})
	}
	return described
}

// caughtEntry is the entry that an error would have had if nothing had caught it.
func caughtEntry(text, stack string, session *cdpclient.Session) cdpclient.ConsoleEntry {
	return cdpclient.ConsoleEntry{Level: cdpclient.LevelUncaught, Text: text, Time: float64(time.Now().UnixMilli()), Session: session, Stack: cdpclient.ParseStack(stack)}
}

// Traces returns what traces and log points have recorded.
func (s *Session) Traces(ctx context.Context, filter Filter) (Record[debugger.Event], error) {
	if err := s.Debugger.AwaitOutput(ctx); err != nil {
		return Record[debugger.Event]{}, err
	}
	return pick(filter, s.Debugger.Output, func(event debugger.Event) string { return event.Text + " " })
}
