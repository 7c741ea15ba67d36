package debugger_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// A statement is one that Istanbul counts. Func is the line on which its function starts, or 0.
type statement struct {
	File            string
	Line, Col, Func int
	IsWhile         bool
}

func (s statement) place() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// truth is what a project does under Istanbul.
type truth struct {
	Project
	Statements []statement
	// Ran indexes the statements, in the order in which they ran.
	Ran    []int
	Result json.RawMessage
}

func instrumented(t *testing.T, project Project) truth {
	node := exec.CommandContext(t.Context(), "node", "testdata/istanbul.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(Must(json.Marshal(project.Files))(t)), os.Stderr
	known := truth{Project: project}
	Equal(t, "reading Istanbul's run", json.Unmarshal(Must(node.Output())(t), &known), nil)
	return known
}

func (k truth) text(s statement) string {
	return strings.TrimSpace(strings.Split(k.Files[s.File], "\n")[s.Line-1])
}

// leading maps each line of a function that starts with a statement to that statement's index.
func (k truth) leading() map[string]int {
	startsLine := regexp.MustCompile(`^\s*(\} else |(const|let|var) .*= )?$`)
	lines := map[string]int{}
	for i, s := range k.Statements {
		_, isKnown := lines[s.place()]
		before := strings.Split(k.Files[s.File], "\n")[s.Line-1]
		if s.Func > 0 && (s.IsWhile || !isKnown && startsLine.MatchString(before[:s.Col])) {
			lines[s.place()] = i
		}
	}
	return lines
}

// oracleProject is ordinary game code, and COPSE_ORACLE random functions.
func oracleProject(t *testing.T) Project {
	project := LoadProject(t, "oracle")
	functions, _ := strconv.Atoi(os.Getenv("COPSE_ORACLE"))
	seed, _ := strconv.ParseUint(os.Getenv("COPSE_SEED"), 10, 64)
	project.Files["src/random.ts"] = randomProgram(seed, max(functions, 6))
	return project
}

func openBuilt(t *testing.T, project Project, toolchain string) *game {
	tab := SharedChrome(t).Open(t, project.Serve(t, toolchain).URL)
	tab.Await(t, "window.game")
	return &game{Session: tab.Connect(t), t: t, ctx: oracleContext(t)}
}

// oracleContext lets a long run take its time.
func oracleContext(t *testing.T) context.Context {
	if os.Getenv("COPSE_ORACLE") != "" {
		return t.Context()
	}
	return Context(t)
}

func TestLinesAgainstIstanbul(t *testing.T) {
	t.Parallel()
	known := instrumented(t, oracleProject(t))
	OnToolchains(t, func(t *testing.T, toolchain string) {
		g := openBuilt(t, known.Project, toolchain)
		own := g.countLines(known, toolchain)
		g.reset()
		g.stepThrough(known, own)
	})
}

// countLines holds a log point on each line to Istanbul's count. It returns the lines that have code of their own.
func (g *game) countLines(known truth, toolchain string) (own map[string]bool) {
	t, lines, places := g.t, known.leading(), map[int]string{}
	for _, place := range slices.Sorted(maps.Keys(lines)) {
		set, err := g.Debugger.Set(g.ctx, debugger.Spec{Kind: line, Target: place, Options: debugger.Options{Log: "."}})
		if err != nil && (!Minifies(toolchain) || !strings.Contains(err.Error(), "has no code at or after")) {
			t.Errorf("%s: %v", place, err)
		}
		places[set.ID] = place
	}
	SameJSON(t, "the game's result", Must(g.Eval(g.ctx, "game.run()"))(t).Value.Value, string(known.Result))
	runs := map[int]int{}
	for _, i := range known.Ran {
		runs[i]++
	}
	own = map[string]bool{}
	for _, b := range g.Debugger.List() {
		place := places[b.ID]
		s, want := known.Statements[lines[place]], runs[lines[place]]
		switch {
		case !b.Bound:
			t.Errorf("%s is not bound: %v", place, b.Pending)
		case b.String() == place && b.Hits != want && !strings.Contains(b.Note, "stops for both"):
			t.Errorf("%s ran %d times, and logged %d: %s  (%s)", place, want, b.Hits, known.text(s), b.Note)
		case b.String() == place && b.Hits == want:
			own[place] = true
		case regexp.MustCompile(`^(try|do) \{$`).MatchString(known.text(s)):
		case b.Note == "":
			t.Errorf("%s went to %s without a word: %s", place, b.Place, known.text(s))
		case !Minifies(toolchain) && !strings.HasPrefix(known.text(s), "continue") && !strings.HasPrefix(known.text(s), "break"):
			t.Errorf("%s, in a build that drops nothing: %s: %s", place, b.Note, known.text(s))
		case os.Getenv("COPSE_NOTES") != "":
			t.Logf("%s %s: %s", place, known.text(s), b.Note)
		}
	}
	t.Logf("%d of %d lines stop just as often as they run, and the others say where they went", len(own), len(lines))
	if len(own) < len(lines)*3/4 {
		t.Error("too many lines are given up as merged")
	}
	return own
}

const maxOracleSteps = 20

// stepThrough steps over each line of the first call of each function that does not await, and holds that to the order under Istanbul.
func (g *game) stepThrough(known truth, own map[string]bool) {
	type function struct {
		file string
		line int
	}
	lines, seen, steps := known.leading(), map[function]bool{}, 0
	// A debugger comes back to the head of a for on each pass, where Istanbul counts nothing.
	isFor := func(place string) bool { return strings.HasPrefix(known.text(known.Statements[lines[place]]), "for (") }
	for start, i := range known.Ran {
		first := known.Statements[i]
		in := function{first.File, first.Func}
		if first.Func == 0 || seen[in] {
			continue
		}
		seen[in] = true
		if !own[first.place()] || strings.Contains(known.text(statement{File: in.file, Line: in.line}), "async") {
			continue
		}
		var want []string
		for n, j := range known.Ran[start:] {
			s := known.Statements[j]
			if n > 0 && j == i && !s.IsWhile {
				break
			}
			if leads, ok := lines[s.place()]; ok && leads == j && (function{s.File, s.Func}) == in && own[s.place()] {
				want = append(want, s.place())
			}
		}
		g.set(line, first.place(), debugger.Options{Once: true})
		var got, raw []string
		pause := g.run("game.run()")
		if pause == nil {
			g.t.Fatalf("%s ran, and did not stop", first.place())
		}
		for depth := len(pause.Stack().Calls); pause != nil && len(pause.Stack().Calls) == depth && len(got) < maxOracleSteps; pause = g.step(over) {
			steps++
			place := pause.Frames[0].String()
			raw = append(raw, fmt.Sprint(pause.Frames[0].Line, "@", pause.Stack().Calls[0].At))
			at, ok := lines[place]
			isNextCall := place == first.place() && len(got) > 1 && !first.IsWhile && !isFor(place)
			if isNextCall || ok && (function{known.Statements[at].File, known.Statements[at].Func}) != in {
				break
			}
			if own[place] && !isFor(place) {
				got = slices.Compact(append(got, place))
			}
		}
		g.resume()
		g.run("game.run()") // it ends after the run that was stopped
		want = slices.Compact(slices.DeleteFunc(want, isFor))
		want = want[:min(len(want), maxOracleSteps)]
		if !slices.Equal(got, want) {
			g.t.Errorf("over from %s visits\n%v, and not\n%v; its stops in the script were %v", first.place(), got, want, raw)
		}
	}
	g.t.Logf("%d steps", steps)
}
