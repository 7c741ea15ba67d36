package debugger

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/selector"
)

// Kind says what a breakpoint's target is.
type Kind string

// The kinds of breakpoint, with their targets.
const (
	KindCall      Kind = "call"      // a method's selector
	KindTrace     Kind = "trace"     // a method's selector
	KindPress     Kind = "press"     // a button's ref
	KindChange    Kind = "change"    // a field's selector
	KindLine      Kind = "line"      // FILE:LINE[:COL]
	KindException Kind = "exception" // all or uncaught
	KindListener  Kind = "listener"  // a description of an element; see SetOnListeners
	kindRunTo     Kind = "run-to"
)

// Options are what every breakpoint takes.
type Options struct {
	If   string   `json:"if,omitempty" help:"stop only when this expression is true"`
	Hit  int      `json:"hit,omitzero" help:"stop from the Nth hit on"`
	Once bool     `json:"once,omitzero" help:"remove the breakpoint after its first stop"`
	Log  string   `json:"log,omitempty" help:"print this and do not stop; {expressions} are filled in"`
	Eval []string `json:"eval,omitempty" help:"evaluate this at each stop; repeatable"`
}

// An Owner is a client whose breakpoints are to go when it does.
type Owner struct {
	_ byte // pointers to empty structs may be equal
}

// Spec is what a user asks for. It is an intention, which outlives scripts, scenes and pages.
type Spec struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target"`
	// AllInstances widens a selector to its class.
	AllInstances bool `json:"allInstances,omitzero"`
	// AllHandlers makes a press stop in the handlers that come with every button too.
	AllHandlers bool `json:"allHandlers,omitzero"`
	// URLRegex makes a line's FILE a pattern for script URLs.
	URLRegex bool `json:"urlRegex,omitzero"`
	Options
	Disabled bool `json:"disabled,omitzero"`
	// Anchor is the text of a line with its neighbours, by which the breakpoint follows its code through edits.
	Anchor []string `json:"anchor,omitempty"`
	// Owner is the client that it goes with, if any.
	Owner *Owner `json:"-"`
}

// SameAs reports whether two specs ask for the same, whether or not they are switched on.
func (s Spec) SameAs(other Spec) bool {
	s.Disabled, s.Anchor = other.Disabled, other.Anchor
	return bytes.Equal(jsonx.Must(s), jsonx.Must(other))
}

// Breakpoint is a breakpoint as it stands.
type Breakpoint struct {
	ID int `json:"id"`
	Spec
	Bound bool `json:"bound"`
	frames.Place
	// Ref is the selector as it was resolved.
	Ref  string `json:"ref,omitempty"`
	Hits int    `json:"hits"`
	// Note says how the build keeps it from stopping just where it was asked to.
	Note string `json:"note,omitempty"`
	// Pending says why it is not bound.
	Pending *fault.Error `json:"pending,omitzero"`
}

// A breakpoint is a spec that has been checked and parsed. It never changes: what does is in the table.
type breakpoint struct {
	ID int
	Spec
	sel  selector.Selector
	line lineTarget
	log  []logPart
}

func (b *breakpoint) isInPage() bool {
	return slices.Contains([]Kind{KindCall, KindTrace, KindPress, KindChange, KindListener}, b.Kind)
}

func (b *breakpoint) isLine() bool { return b.Kind == KindLine || b.Kind == kindRunTo }

func (b *breakpoint) stops() bool { return b.Kind != KindTrace && b.Log == "" }

func ofKind(kinds ...Kind) func(*breakpoint) bool {
	return func(b *breakpoint) bool { return slices.Contains(kinds, b.Kind) }
}

func anyBreakpoint(*breakpoint) bool { return true }

func newBreakpoint(spec Spec) (b *breakpoint, err error) {
	b = &breakpoint{Spec: spec}
	switch spec.Kind {
	case KindPress:
		b.sel, err = bridge.ParseNode(spec.Target)
	case KindCall, KindTrace, KindChange:
		b.sel, err = selector.ParseMember(spec.Target)
		named, isName := b.sel.AsName()
		if isName && named.File == "" {
			b.sel = named
		}
		if err == nil && !isName && len(b.sel.Member) < 2 {
			err = fault.New(fault.BadSelector, "%s names no member; it looks like Canvas/Mgr:Shop.buy or Shop.buy, and members lists them", spec.Target)
		}
	case KindLine, kindRunTo:
		b.line, err = parseLineTarget(spec.Target, spec.URLRegex)
	case KindListener:
	case KindException:
		if spec.Target != "all" && spec.Target != "uncaught" {
			err = fault.New(fault.Usage, "%q is not one of all, uncaught and none", spec.Target)
		}
	default:
		err = fault.New(fault.Usage, "%q is no kind of breakpoint", spec.Kind)
	}
	if err == nil && spec.Hit < 0 {
		err = fault.New(fault.Usage, "--hit counts from 1")
	}
	if err == nil && spec.If != "" {
		err = frames.CheckExpression(spec.If)
	}
	if err == nil {
		b.log, err = parseLog(spec.Log)
	}
	return b, err
}

// Check refuses a spec that is wrong in itself, without touching the page.
func (s Spec) Check() error {
	_, err := newBreakpoint(s)
	return err
}

// CanWait reports whether a breakpoint's problem is that its node, class or file is not there yet.
func CanWait(problem *fault.Error) bool {
	return bridge.IsMiss(problem) || problem.Reason == fault.NoEngine
}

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
