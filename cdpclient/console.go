package cdpclient

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// Limits of the console record.
const (
	MaxConsoleEntries = 5000
	MaxConsoleText    = 10_000
)

// LevelUncaught is the level of an error that nothing caught.
const LevelUncaught = "pageerror"

// ConsoleEntry is a console message or an uncaught error.
type ConsoleEntry struct {
	Level string
	Text  string
	// Time is in milliseconds since 1970.
	Time    float64
	Session *Session
	// Stack is kept for errors.
	Stack []runtime.CallFrame

	index int
}

// IsError reports whether the entry was thrown or logged as an error.
func (e ConsoleEntry) IsError() bool { return e.Level == "error" || e.Level == LevelUncaught }

// Console records what a tab logs, including what Chrome kept from before we came.
type Console struct {
	Listeners notify.Listeners[ConsoleEntry]

	mu  sync.Mutex
	all *notify.Ring[ConsoleEntry]
	// errors has the latest of each distinct error, so that no flood of lines or of one error pushes another out.
	errors map[errorKey]ConsoleEntry
}

type errorKey struct{ level, text string }

// errorsDropped stands for errors that are no longer kept, so that nobody takes them for none.
const errorsDropped = "earlier errors were dropped, because thousands of different ones followed"

func newConsole() *Console {
	return &Console{all: notify.NewRing[ConsoleEntry](MaxConsoleEntries), errors: map[errorKey]ConsoleEntry{}}
}

// Add stores an entry.
func (c *Console) Add(entry ConsoleEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry.index = c.all.Mark()
	c.all.Add(entry)
	if entry.IsError() {
		c.errors[errorKey{entry.Level, entry.Text}] = entry
	}
	if len(c.errors) > 2*MaxConsoleEntries {
		c.dropOlderErrors()
	}
}

func (c *Console) errorsInOrder() []ConsoleEntry {
	return slices.SortedFunc(maps.Values(c.errors), func(a, b ConsoleEntry) int { return cmp.Compare(a.index, b.index) })
}

func (c *Console) dropOlderErrors() {
	last := c.errorsInOrder()[MaxConsoleEntries]
	maps.DeleteFunc(c.errors, func(_ errorKey, entry ConsoleEntry) bool { return entry.index <= last.index })
	last.Level, last.Text, last.Stack = LevelUncaught, errorsDropped, nil
	c.errors[errorKey{last.Level, last.Text}] = last
}

// Mark is the index that the next entry will get.
func (c *Console) Mark() int { return c.all.Mark() }

// Since returns the kept entries from index on. first is Mark less their number, so it is above index if some have gone.
func (c *Console) Since(index int) (entries []ConsoleEntry, first int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entries, first = c.all.Since(index)
	if first <= index {
		return entries, first
	}
	older := slices.DeleteFunc(c.errorsInOrder(), func(e ConsoleEntry) bool { return e.index < index || e.index >= first })
	return append(older, entries...), first - len(older)
}

func (c *Console) record(event Event) {
	entry := ConsoleEntry{Session: event.Session}
	var stack *runtime.StackTrace
	switch event.Method {
	case "Runtime.consoleAPICalled":
		call, _ := Params[runtime.ConsoleAPICalledReply](event)
		entry.Level, entry.Text, entry.Time, stack = call.Type, formatConsole(call.Args), float64(call.Timestamp), call.StackTrace
		if level, ok := map[string]string{"warning": "warn", "assert": "error"}[call.Type]; ok {
			entry.Level = level
		}
	case "Runtime.exceptionThrown":
		thrown, _ := Params[runtime.ExceptionThrownReply](event)
		entry.Level, entry.Text = LevelUncaught, Thrown(&thrown.ExceptionDetails).Error()
		entry.Time, stack = float64(thrown.Timestamp), thrown.ExceptionDetails.StackTrace
	default:
		return
	}
	if len(entry.Text) > MaxConsoleText {
		entry.Text = strings.ToValidUTF8(entry.Text[:MaxConsoleText], "") + "… (truncated)"
	}
	if stack != nil && entry.IsError() {
		entry.Stack = stack.CallFrames
	}
	c.Add(entry)
	if c.Mark()%100 == 0 {
		// V8 keeps every logged object alive for us until told otherwise.
		go event.Session.Post("Runtime.releaseObjectGroup", runtime.NewReleaseObjectGroupArgs("console"))
	}
	c.Listeners.Emit(entry)
}

// formatConsole joins the arguments, and fills in %s and its kin as the console does.
func formatConsole(args []runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	var out strings.Builder
	format, rest := Describe(args[0]), args[1:]
	for len(rest) > 0 && args[0].Type == "string" {
		at := strings.IndexByte(format, '%')
		if at < 0 || at+1 == len(format) {
			break
		}
		out.WriteString(format[:at])
		switch verb := format[at+1]; {
		case verb == 'c':
			rest = rest[1:]
		case strings.IndexByte("sdifoO", verb) >= 0:
			out.WriteString(Describe(rest[0]))
			rest = rest[1:]
		default:
			out.WriteString(format[at : at+2])
		}
		format = format[at+2:]
	}
	out.WriteString(format)
	for _, arg := range rest {
		out.WriteString(" " + Describe(arg))
	}
	return out.String()
}

// Describe is a value on one line, from what the protocol says of it.
func Describe(value runtime.RemoteObject) string {
	var text string
	switch {
	case value.Type == "string" && jsonx.Unmarshal(value.Value, &text) == nil:
		return text
	case value.Preview != nil && (value.Subtype == nil || *value.Subtype == "array"):
		var parts []string
		for _, property := range value.Preview.Properties {
			part := property.Type
			if property.Value != nil {
				part = *property.Value
			}
			// Strings have no quotes here, so only now is it known where one ends.
			if property.Type == "string" {
				part = redact.Member(property.Name, part)
			}
			if value.Subtype == nil {
				part = property.Name + ": " + part
			}
			parts = append(parts, part)
		}
		if value.Preview.Overflow {
			parts = append(parts, "…")
		}
		if value.Subtype != nil {
			return "[" + strings.Join(parts, ", ") + "]"
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case value.Description != nil:
		return *value.Description
	case value.Value != nil:
		return string(value.Value)
	}
	return value.Type
}
