package explore

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/redact"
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

	// source is the top frame in the text of an Error that was caught and logged, as an engine does with a handler's.
	source string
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
	return shapeOf(e.Text) == shapeOf(other.Text) && cmp.Or(e.At, e.source) == cmp.Or(other.At, other.source)
}

// isLoggedAs reports whether an error in a step's result is this one.
func (e Error) isLoggedAs(entry copse.LogEntry) bool {
	isAtSamePlace := e.source != "" || e.At == "" || strings.Contains(entry.Stack, "("+e.At+")")
	return shapeOf(entry.Text) == shapeOf(e.Text) && cdpclient.StackLine.FindString(entry.Text) == e.source && isAtSamePlace
}

// particulars are addresses, ids and numbers.
var particulars = regexp.MustCompile(`\w+://\S+|\b[0-9a-fA-F][0-9a-fA-F-]{7,}\b|-?\d+(\.\d+)?`)

// shapeOf is what the messages of one error have in common.
func shapeOf(text string) string {
	headline, _, _ := strings.Cut(text, "\n")
	return particulars.ReplaceAllString(headline, "#")
}

// keyOf is the same for an error in each run, and needs no source map.
func keyOf(entry cdpclient.ConsoleEntry) string {
	key := shapeOf(entry.Text)
	for _, frame := range slices.Concat(cdpclient.ParseStack(entry.Text), entry.Stack) {
		if !strings.HasPrefix(frame.URL, frames.ProductURL) { // those are named after the connection
			key += fmt.Sprintf("\n%s:%d:%d", frame.URL, frame.LineNumber, frame.ColumnNumber)
		}
	}
	return key
}

// An inbox collects errors, one of each kind.
type inbox struct {
	mu     sync.Mutex
	keys   []string
	errors []cdpclient.ConsoleEntry
}

// maxPerTurn keeps a flood of different errors from using up the search.
const maxPerTurn = 10

func (b *inbox) add(entry cdpclient.ConsoleEntry) {
	if !entry.IsError() {
		return
	}
	key := keyOf(entry)
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.keys) < maxPerTurn && !slices.Contains(b.keys, key) {
		b.keys, b.errors = append(b.keys, key), append(b.errors, entry)
	}
}

func (b *inbox) take() (errors []cdpclient.ConsoleEntry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	errors, b.keys, b.errors = b.errors, nil, nil
	return errors
}

const maxStackFrames = 12

// describe finds an error's place in the sources: where it was thrown, and not where the engine logged it.
func describe(ctx context.Context, session *copse.Session, entry cdpclient.ConsoleEntry) Error {
	described, stack := Error{Level: entry.Level, Text: redact.Text(entry.Text)}, entry.Stack
	if at := cdpclient.StackLine.FindStringIndex(described.Text); at != nil {
		described.Text, described.source, stack = described.Text[:at[0]], described.Text[at[0]:at[1]], cdpclient.ParseStack(entry.Text)
	}
	_ = session.Debugger.Enable(ctx) // without it, the frames keep their scripts' positions
	var lines []string
	for _, frame := range session.Debugger.Scripts.Trace(ctx, entry.Session, stack[:min(len(stack), maxStackFrames)]) {
		place := redact.URLs(fmt.Sprintf("%s:%d", frame.Place, frame.Col))
		lines = append(lines, fmt.Sprintf("%s (%s)", frame.Fn, place))
		if described.At == "" && !frame.Skipped {
			described.At = place
		}
	}
	described.Stack = strings.Join(lines, "\n")
	return described
}
