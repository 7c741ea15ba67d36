package debugger_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A programWriter writes TypeScript of the shapes that minifiers fold together, a statement on each line.
type programWriter struct {
	*rand.Rand
	strings.Builder
	names int
}

// randomProgram exports runRandom, which calls each of its functions with several arguments.
func randomProgram(seed uint64, functions int) string {
	w := &programWriter{Rand: rand.New(rand.NewPCG(seed, 1))}
	w.WriteString("interface State {\n  hp: number;\n  gold: number;\n  act(n: number): number;\n}\n\n")
	var names []string
	for i := range functions {
		names = append(names, fmt.Sprint("rule", i))
		_, _ = fmt.Fprintf(w, "function rule%d(a: number, b: number, s: State): number | void {\n", i)
		w.block(1, []string{"a", "b", "s.hp"}, false)
		w.WriteString("}\n\n")
	}
	_, _ = fmt.Fprintf(w, `export function runRandom(s: State): number {
  for (const rule of [%s]) {
    for (let i = 0; i < 6; i++) {
      s.gold += rule(i, (i * 5) %% 4, s) || 0;
    }
  }
  return s.gold;
}
`, strings.Join(names, ", "))
	return w.String()
}

func pick[T any](w *programWriter, options ...T) T { return options[w.IntN(len(options))] }

// value is never a constant, and never the same text twice, so that a minifier can drop no branch.
func (w *programWriter) value(variables []string) string {
	w.names++
	variable := pick(w, variables...)
	return pick(w, fmt.Sprintf("%s + %d", variable, w.names), fmt.Sprintf("s.act(%s + %d)", variable, w.names), fmt.Sprintf("(%s * %d) %% 7", variable, w.names+1))
}

func (w *programWriter) test(variables []string) string {
	simple := func() string {
		return fmt.Sprintf("(%s) %% %d %s 0", w.value(variables), 2+w.IntN(2), pick(w, "===", "!=="))
	}
	return pick(w, simple(), simple(), simple()+pick(w, " && ", " || ")+simple())
}

func (w *programWriter) block(depth int, variables []string, inLoop bool) {
	line := func(format string, args ...any) {
		_, _ = fmt.Fprintf(w, strings.Repeat("  ", depth)+format+"\n", args...)
	}
	statements := 1 + w.IntN(3)
	if depth == 1 {
		statements += 2
	}
	for range statements {
		kinds := 9
		if depth > 2 {
			kinds = 4
		}
		switch w.IntN(kinds) {
		case 0:
			line("s.act(%s);", w.value(variables))
		case 1:
			line("s.gold = (s.gold + %s) %% 1000;", w.value(variables))
		case 2:
			line("s.hp = (%s) %% 11;", w.value(variables))
		case 3:
			name := fmt.Sprint("v", w.names)
			line("const %s = %s;", name, w.value(variables))
			line("s.act(%s);", name)
			variables = append(variables[:len(variables):len(variables)], name)
		case 4, 5, 6:
			line("if (%s) {", w.test(variables))
			w.block(depth+1, variables, inLoop)
			exits := []string{"", "", "  return;", "  return " + w.value(variables) + ";"}
			if inLoop {
				exits = append(exits, "  continue;", "  break;")
			}
			if exit := pick(w, exits...); exit != "" {
				line("%s", exit)
			}
			line("}")
		case 7:
			line("if (%s) {", w.test(variables))
			w.block(depth+1, variables, inLoop)
			if w.IntN(2) == 0 {
				line("} else if (%s) {", w.test(variables))
				w.block(depth+1, variables, inLoop)
			}
			line("} else {")
			w.block(depth+1, variables, inLoop)
			line("}")
		case 8:
			w.names++
			name := fmt.Sprint("i", w.names)
			line("for (let %[1]s = 0; %[1]s < b; %[1]s++) {", name)
			w.block(depth+1, append(variables[:len(variables):len(variables)], name), true)
			line("}")
		}
	}
}
