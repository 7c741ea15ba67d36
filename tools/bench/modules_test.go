package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// manyModules is a game of managers, each of which imports and calls up to eight more.
func manyModules(count int) Project {
	files := Files{"src/main.ts": `import { Manager0 } from "./part0";
declare const PIXI: any;
const app = new PIXI.Application();
app.init({ width: 100, height: 100, autoStart: false }).then(() => {
  document.body.append(app.canvas);
  app.stage.addChild(new PIXI.Container({ label: 'Go', eventMode: 'static' })).on('pointertap', () => Manager0.shared.run());
  (window as any).__PIXI_APP__ = app;
  (window as any).game = true;
});
`}
	for i := range count {
		var imports, calls strings.Builder
		for child := 8*i + 1; child <= 8*i+8 && child < count; child++ {
			fmt.Fprintf(&imports, "import { Manager%d } from \"./part%d\";\n", child, child)
			fmt.Fprintf(&calls, "    Manager%d.shared.run();\n", child)
		}
		files[fmt.Sprintf("src/part%d.ts", i)] = fmt.Sprintf(`%sexport class Manager%d {
  static shared = new Manager%[2]d();
  runs = %[2]d;
  run(): void {
    this.runs++;
%s  }
}
`, &imports, i, &calls)
	}
	return Project{Files: files, Head: PixiGlobal}
}

// BenchmarkModuleName reads a name that has not been asked for before, in a build of 500 modules whose maps are loaded.
func BenchmarkModuleName(b *testing.B) {
	const count = 500
	for _, toolchain := range []string{"vite-dev", "vite-build", "webpack-dev", "systemjs-min", "commonjs"} {
		b.Run(toolchain, func(b *testing.B) {
			tab := SharedChrome(b).Open(b, manyModules(count).Serve(b, toolchain).URL)
			tab.Await(b, "window.game")
			s := tab.Connect(b)
			Must(s.Sources(b.Context()))(b)
			next, slowest := count, time.Duration(0)
			race(b, func() time.Duration {
				next = (next + count - 37) % count
				start := time.Now()
				got := Must(s.Get(b.Context(), fmt.Sprintf("Manager%d.shared.runs", next)))(b)
				took := time.Since(start)
				Equal(b, "the value", string(got.Value), fmt.Sprint(next))
				slowest = max(slowest, took)
				return took
			})
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
		})
	}
}
