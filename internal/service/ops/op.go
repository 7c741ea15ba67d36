// Package ops declares every operation once. The CLI, the TUI's prompt, MCP,
// scripts and the reference page are all made from this table.
package ops

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Group is a heading in help and docs.
type Group string

// The groups, in the order in which they are shown.
const (
	Debugging  Group = "Debugging"
	Reading    Group = "Reading the game"
	Driving    Group = "Driving the game"
	Scripts    Group = "Scripts"
	Page       Group = "The page around the canvas"
	Connection Group = "The connection"
)

// Groups lists them.
var Groups = []Group{Debugging, Reading, Driving, Scripts, Page, Connection}

// Need is what must hold before an operation can run.
type Need int

// The needs.
const (
	// NeedsPage is a tab that answers, whether its game is running or stopped.
	NeedsPage Need = iota
	NeedsRunning
	NeedsStopped
	// NeedsTab is a tab, even one that has crashed or shows a dialog.
	NeedsTab
	NeedsNothing
)

// Op is one operation.
type Op struct {
	Name    string
	Group   Group
	Summary string
	Example string
	Needs   Need
	// ReadOnly operations change nothing in the game.
	ReadOnly bool
	// Breaks is set for those that set a breakpoint. They open a deferred page themselves once it is set, unless KeepsBlank.
	Breaks bool
	// KeepsBlank operations do not open a deferred page, so that several breakpoints can come before the game.
	KeepsBlank bool
	// Waits is set for those that wait for a person, which a terminal allows to take any time.
	Waits bool
	// KeepsFindings is set for those whose result has what they had found when they were cancelled.
	KeepsFindings bool
	// rendersFailure is set for those whose failure carries a whole result, which people are shown before the error.
	rendersFailure bool

	input  reflect.Type
	params func() []Param
	check  func(json.RawMessage) error
	run    func(context.Context, *Host, *copse.Session, json.RawMessage) (any, error)
	render func(*text, json.RawMessage) error
}

// A checker refuses input that is wrong in itself, before any browser is touched.
type checker interface{ check() error }

// onHost declares an operation whose handler needs more than the session, which is nil with NeedsNothing.
func onHost[In, Out any](op Op, handle func(*Host, context.Context, *copse.Session, In) (Out, error), render func(*text, Out)) *Op {
	op.input = reflect.TypeFor[In]()
	op.params = sync.OnceValue(func() []Param { return paramsOf(op.input) })
	op.check = func(args json.RawMessage) error {
		_, err := decode[In](&op, args)
		return err
	}
	op.run = func(ctx context.Context, h *Host, s *copse.Session, args json.RawMessage) (any, error) {
		in, err := decode[In](&op, args)
		if err != nil {
			return nil, err
		}
		return handle(h, ctx, s, in)
	}
	op.render = func(w *text, result json.RawMessage) error {
		var out Out
		err := jsonx.Unmarshal(result, &out)
		if err == nil {
			render(w, out)
		}
		return err
	}
	return &op
}

// define declares an operation. Its handler holds no logic beyond a call into the library.
func define[In, Out any](op Op, handle func(*copse.Session, context.Context, In) (Out, error), render func(*text, Out)) *Op {
	return onHost(op, func(_ *Host, ctx context.Context, s *copse.Session, in In) (Out, error) { return handle(s, ctx, in) }, render)
}

var table struct {
	once sync.Once
	ops  []*Op
}

// declarations is filled by the files that declare operations.
var declarations []func() []*Op

// All lists the operations by group.
func All() []*Op {
	table.once.Do(func() {
		for _, declare := range declarations {
			table.ops = append(table.ops, declare()...)
		}
		slices.SortStableFunc(table.ops, func(a, b *Op) int { return slices.Index(Groups, a.Group) - slices.Index(Groups, b.Group) })
	})
	return table.ops
}

// Find looks an operation up by its name in snake_case, kebab-case or camelCase.
func Find(name string) (*Op, error) {
	wanted := splitWords(strings.ReplaceAll(name, "-", "_"), '_')
	var names []string
	for _, op := range All() {
		if op.Name == wanted {
			return op, nil
		}
		names = append(names, op.Name)
	}
	return nil, fault.New(fault.Usage, "there is no operation %q", name).Suggest(fault.Nearest(wanted, names)...)
}

// splitWords turns browserURL into browser-url.
func splitWords(camel string, separator rune) string {
	var out strings.Builder
	previous := ' '
	for _, r := range camel {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			out.WriteRune(separator)
		}
		out.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return out.String()
}

// Params are the operation's fields.
func (op *Op) Params() []Param { return op.params() }

// Check refuses arguments that are wrong in themselves.
func (op *Op) Check(args json.RawMessage) error { return op.check(args) }

// Usage is the operation with its positional arguments.
func (op *Op) Usage() string {
	words := []string{op.Name}
	for _, param := range op.Params() {
		if param.Arg != "" {
			words = append(words, param.Arg)
		}
	}
	return strings.Join(words, " ")
}
