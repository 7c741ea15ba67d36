package debugger_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/frames"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// scopedProgram has what moves variables about: shadowing, default parameters, closures, patterns and the names that minifiers give.
func scopedProgram(w *programWriter, functions int) string {
	w.WriteString("import { runRandom as runRules } from './rules';\n\ntype State = { hp: number; gold: number; act(n: number): number };\n\n")
	var names []string
	for i := range functions {
		names = append(names, fmt.Sprint("scoped", i))
		_, _ = fmt.Fprintf(w, "function scoped%d(s: State, t: number, %s): number {\n", i,
			pick(w, "e: number = t + 1", "e = 7", "e: number = 2, ...rest: number[]", "e = 3, { hp: armour, luck = 4 }: any = s"))
		w.scopedBlock(1, []string{"t", "e"}, []string{"t", "e"})
		w.WriteString("  return t + e;\n}\n\n")
	}
	_, _ = fmt.Fprintf(w, `export function runRandom(s: State): number {
  for (const scoped of [%s]) {
    scoped(s, 1);
    scoped(s, 2, 5);
  }
  return runRules(s);
}
`, strings.Join(names, ", "))
	return w.String()
}

func (w *programWriter) scopedBlock(depth int, variables, writable []string) {
	line := func(format string, args ...any) {
		_, _ = fmt.Fprintf(w, strings.Repeat("  ", depth)+format+"\n", args...)
	}
	// What the block will declare shadows the outer variable from its first line on.
	var fresh []string
	for _, name := range []string{"n", "r", "i", "o", "a", "cost", "level"} {
		if w.IntN(2) == 0 && (depth > 1 || !slices.Contains(variables, name)) {
			fresh = append(fresh, name)
		}
	}
	isFresh := func(name string) bool { return slices.Contains(fresh, name) }
	variables, writable = slices.DeleteFunc(slices.Clone(variables), isFresh), slices.DeleteFunc(slices.Clone(writable), isFresh)
	declare := func() string {
		w.names++
		name := fmt.Sprint("v", w.names)
		if len(fresh) > 0 {
			name, fresh = fresh[0], fresh[1:]
		}
		return name
	}
	for range 2 + w.IntN(3) + 3/depth {
		kinds := 13
		if depth > 2 {
			kinds = 8
		}
		switch value := w.value(variables); w.IntN(kinds) {
		case 0:
			line("s.gold = (s.gold + %s) %% 1000;", value)
		case 1:
			name := declare()
			line("const %s: number = %s;", name, pick(w, value, value, "12", pick(w, variables...)))
			variables = append(variables, name)
		case 2:
			name := declare()
			line("let %s = %s;", name, value)
			variables, writable = append(variables, name), append(writable, name)
		case 3:
			line("%s %s %s;", pick(w, writable...), pick(w, "=", "+="), value)
		case 4:
			line("%s++;", pick(w, writable...))
		case 5:
			first, second := declare(), declare()
			line(pick(w, "const [%s, %s] = [%s, s.hp];", "const { hp: %s, luck: %s = %s } = s as any;"), first, second, value)
			variables = append(variables, first, second)
		case 6, 7:
			line("s.act(%s + %s);", pick(w, variables...), pick(w, variables...))
		case 8, 9:
			line("if (%s) {", w.test(variables))
			w.scopedBlock(depth+1, variables, writable)
			if w.IntN(2) == 0 {
				line("} else {")
				w.scopedBlock(depth+1, variables, writable)
			}
			line("}")
		case 10:
			line(pick(w, "for (let k = 0; k < 2; k++) {", "for (const k of [3, 4]) {"))
			w.scopedBlock(depth+1, append(variables, "k"), writable)
			line("}")
		case 11:
			line("[5, 6].forEach((item: number, index) => {")
			w.scopedBlock(depth+1, append(variables, "item", "index"), writable)
			line("});")
		case 12:
			name := "act" + strconv.Itoa(w.names)
			line("const %s = (by = %s): void => {", name, strings.ReplaceAll(value, "by", "7")) // it cannot read itself
			w.scopedBlock(depth+1, append(variables, "by"), append(writable, "by"))
			line("};")
			line("%s(%s);", name, pick(w, "", "9"))
		}
	}
}

// asRecorded is a value as testdata/bindings.mjs writes it.
func asRecorded(v frames.Variable) string {
	if slices.Contains([]string{"array", "object", "function", "undefined"}, v.Type) {
		return v.Type
	}
	return cmp.Or(string(v.Value), "null")
}

func TestValuesAgainstAnInstrumentedRun(t *testing.T) {
	t.Parallel()
	functions, _ := strconv.Atoi(os.Getenv("COPSE_ORACLE"))
	seed, _ := strconv.ParseUint(os.Getenv("COPSE_SEED"), 10, 64)
	project := LoadProject(t, "oracle")
	project.Files["src/rules.ts"] = randomProgram(seed, max(functions/2, 1))
	project.Files["src/random.ts"] = scopedProgram(&programWriter{Rand: rand.New(rand.NewPCG(seed, 2))}, max(functions, 3))
	project.Files["src/main.ts"] = strings.Replace(project.Files["src/main.ts"], "return said.join();", "return said.join(); // @end", 1)
	node := exec.CommandContext(t.Context(), "node", "testdata/bindings.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(Must(json.Marshal(project.Files))(t)), os.Stderr
	var passes map[string][]map[string]string
	Equal(t, "reading the instrumented run", json.Unmarshal(Must(node.Output())(t), &passes), nil)
	OnToolchains(t, func(t *testing.T, toolchain string) {
		g := openBuilt(t, project, toolchain)
		g.ctx = t.Context()
		random, places, wanted := rand.New(rand.NewPCG(seed, 3)), map[int]string{}, map[string]map[string]string{}
		text := func(place string) string {
			file, number, _ := strings.Cut(place, ":")
			return strings.TrimSpace(strings.Split(project.Files[file], "\n")[Must(strconv.Atoi(number))(t)-1])
		}
		// Nothing is recorded when a debugger comes back to the head of a loop, or stops in a default parameter.
		unrecorded := regexp.MustCompile(`^(for|while) \(|\(by = |@end$`)
		// Each line, or in a quick run every other one, stops on one of its passes.
		for _, place := range slices.Sorted(maps.Keys(passes)) {
			pass := random.IntN(min(len(passes[place]), 4))
			if functions == 0 && random.IntN(2) == 0 || unrecorded.MatchString(text(place)) {
				continue
			}
			set, err := g.Debugger.Set(g.ctx, debugger.Spec{Kind: line, Target: place, Options: debugger.Options{Hit: pass + 1, Once: true}})
			if err == nil && set.Note == "" && set.String() == place {
				places[set.ID], wanted[place] = place, passes[place][pass]
			} else if err == nil {
				Must(g.Debugger.Clear(g.ctx, set.ID))(t)
			}
		}
		stops, shown, all := 0, 0, 0
		end := g.set(line, project.File("src/main.ts").At(t, "end"))
		for pause := g.run("game.run()"); !slices.Contains(pause.Breakpoints, end.ID); pause = Must(g.WaitPause(Context(t), pause.Seq))(t) {
			for _, id := range pause.Breakpoints {
				if place := places[id]; place == pause.Frames[0].String() {
					stops, all = stops+1, all+len(wanted[place])
					shown += g.compareLocals(pause, place+"  "+text(place), wanted[place], Minifies(toolchain), random)
				}
			}
			g.resume()
		}
		t.Logf("%d stops: %d of %d locals are shown as recorded, and the others as unavailable", stops, shown, all)
		if stops < len(places)*9/10 || shown < all*2/3 {
			t.Errorf("too little was compared, of %d lines", len(places))
		}
	})
}

// compareLocals counts the locals that are as recorded. Only a minifier may lose one, or V8 in a closure, or Babel an unused rest.
func (g *game) compareLocals(pause *debugger.Pause, where string, recorded map[string]string, isMinified bool, random *rand.Rand) (right int) {
	locals := slices.DeleteFunc(slices.Clone(pause.Frames[0].Locals), func(v frames.Variable) bool { return v.Name == "this" })
	var names []string
	for _, v := range locals {
		names = append(names, v.Name)
		switch want := recorded[v.Name]; {
		case v.Type != "unavailable" && asRecorded(v) != want:
			g.t.Errorf("%s: %s is shown as %s, and was %s", where, v.Name, v.Preview, want)
		case v.Type != "unavailable", want == "unset":
			right++
		case !isMinified && v.Preview != "<optimised away>" && v.Name != "rest", v.Preview == "<not set yet>":
			g.t.Errorf("%s: %s is %s, and was %s", where, v.Name, v.Preview, want)
		}
	}
	slices.Sort(names)
	Equal(g.t, "the locals at "+where, names, slices.Sorted(maps.Keys(recorded)))
	if len(locals) > 0 {
		v := locals[random.IntN(len(locals))]
		got, err := pause.Stack().Eval(g.ctx, 0, v.Name)
		if (err != nil) != (v.Type == "unavailable") || err == nil && asRecorded(got) != recorded[v.Name] || err != nil && strings.Contains(err.Error(), "not defined") {
			g.t.Errorf("%s: %s is %s, and evaluates to %s (%v)", where, v.Name, v.Preview, got.Preview, err)
		}
	}
	return right
}
