package explore

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
)

// The levels of an error besides the console's.
const (
	LevelHang  = "hang"
	LevelCrash = "crash"
)

// Error is something that went wrong in the game.
type Error struct {
	// Level is "pageerror" for a throw, "error" for console.error, LevelHang or LevelCrash.
	Level string `json:"level"`
	Text  string `json:"text"`
	// At is the top frame of the game's own code, as FILE:LINE:COLUMN.
	At string `json:"at,omitempty"`
	// Stack has a line for each frame, in the original sources.
	Stack string `json:"stack,omitempty"`
}

// String is the error on one line.
func (e Error) String() string {
	headline, _, _ := strings.Cut(e.Text, "\n")
	if e.At == "" {
		return headline
	}
	return headline + " at " + e.At
}

func (e Error) isFatal() bool { return e.Level == LevelHang || e.Level == LevelCrash }

func (e Error) is(other Error) bool {
	return e.At == other.At && shapeOf(e.Text) == shapeOf(other.Text)
}

var (
	// particulars are addresses, ids and numbers.
	particulars = regexp.MustCompile(`\w+://\S+|\b[0-9a-fA-F][0-9a-fA-F-]{7,}\b|-?\d+(\.\d+)?`)
	textFrame   = regexp.MustCompile(`\n\s+at .*`)
)

// shapeOf is what the occurrences of one error have in common. An Error that was caught and logged has its own top frame in its text.
func shapeOf(text string) string {
	headline, _, _ := strings.Cut(text, "\n")
	return particulars.ReplaceAllString(headline, "#") + textFrame.FindString(text)
}

// A logged is an error as the console has it.
type logged struct {
	cdpclient.ConsoleEntry
	index int
	// key is the same in each run, and needs no source map.
	key string
}

func loggedAt(index int, entry cdpclient.ConsoleEntry) logged {
	key := shapeOf(entry.Text)
	for _, frame := range entry.Stack {
		key += fmt.Sprintf("\n%s:%d:%d", frame.URL, frame.LineNumber, frame.ColumnNumber)
	}
	return logged{entry, index, key}
}

// An inbox collects errors, one of each kind.
type inbox struct {
	mu     sync.Mutex
	errors []logged
}

// maxPerTurn keeps a flood of different errors from using up the search.
const maxPerTurn = 10

func (b *inbox) add(index int, entry cdpclient.ConsoleEntry) {
	if !entry.IsError() {
		return
	}
	one := loggedAt(index, entry)
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.errors) < maxPerTurn && !slices.ContainsFunc(b.errors, func(other logged) bool { return other.key == one.key }) {
		b.errors = append(b.errors, one)
	}
}

func (b *inbox) take() (errors []logged) {
	b.mu.Lock()
	defer b.mu.Unlock()
	errors, b.errors = b.errors, nil
	return errors
}

// describe finds an error's place in the sources. It fails if ctx ends, or the console no longer has the error.
func (s *search) describe(ctx context.Context, session *copse.Session, raw logged) (Error, bool) {
	if known, ok := s.described[raw.key]; ok {
		return known, true
	}
	logs, _ := session.Logs(ctx, copse.LogFilter{Filter: copse.Filter{Since: raw.index, Tail: math.MaxInt32}, Level: "error"}) // there is no pattern to refuse
	at := slices.IndexFunc(logs.Items, func(entry copse.LogEntry) bool { return entry.T == int64(raw.Time) })
	if at < 0 || ctx.Err() != nil {
		return Error{}, false
	}
	entry := logs.Items[at]
	described := Error{Level: entry.Level, Text: entry.Text, Stack: entry.Stack}
	trace, lines := session.Debugger.Scripts.Trace(ctx, raw.Session, raw.Stack), strings.Split(entry.Stack, "\n")
	if top := slices.IndexFunc(trace, func(frame frames.Frame) bool { return !frame.Skipped }); top >= 0 && top < len(lines) {
		// The stack's line has been redacted, and the frame has not.
		described.At = strings.TrimSuffix(strings.TrimPrefix(lines[top], trace[top].Fn+" ("), ")")
	}
	s.described[raw.key] = described
	return described, true
}
