package bench

import (
	"os"
	"testing"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// BenchmarkAttachAndBreak compares a fresh connection and break_in with a fresh session's Debugger.enable.
// V8 hashes each script when a debugger first sees it, so the first attach to a page costs more than later ones.
func BenchmarkAttachAndBreak(b *testing.B) {
	tab, _ := openG2048(b)
	for _, name := range []string{"first", "again"} {
		onPage := func(b *testing.B, work func(*testing.B, Tab) time.Duration) lap {
			return func() time.Duration {
				if name == "first" {
					host := hostOn(b, tab)
					invoke(b, host, "reload", nil)
					invoke(b, host, "wait_for", ops.Args{"sel": "Canvas/NewGameButton"})
					host.Close()
				}
				return work(b, tab)
			}
		}
		b.Run(name, func(b *testing.B) {
			times := race(b, onPage(b, attachAndBreak), onPage(b, enableDebugger))
			b.ReportMetric(times[0]/times[1], "x-bare")
		})
	}
}

func attachAndBreak(b *testing.B, tab Tab) time.Duration {
	host := ops.NewHost(tab.Options())
	defer host.Close()
	return timed(func() { invoke(b, host, "break_in", ops.Args{"sel": "Canvas/GameBoard:TileBoard.restartGame"}) })()
}

func enableDebugger(b *testing.B, tab Tab) time.Duration {
	bare := Must(tab.Chrome.Attach(b.Context(), tab.TargetID))(b)
	defer bare.Detach()
	return timed(func() { Must(bare.Debugger.Enable(b.Context(), nil))(b) })()
}

// BenchmarkLaunch compares launch, boot and get with Chrome starting and the game booting, watched from inside the page.
func BenchmarkLaunch(b *testing.B) {
	address := Serve(b, os.DirFS(RealGame(b, "g2048")), nil).URL
	times := race(b, func() time.Duration {
		host := ops.NewHost(copse.Options{URL: address})
		defer host.Close()
		return timed(func() { invoke(b, host, "get", ops.Args{"sel": "Canvas/NewGameButton:Node.active"}) })()
	}, func() time.Duration {
		ctx, start := b.Context(), time.Now()
		browser := Must(cdpclient.Launch(ctx, cdpclient.LaunchOptions{Args: []string{"--window-size=1280,940"}}))(b)
		defer browser.Close()
		tab := Must(browser.NewTab(ctx, false))(b)
		Equal(b, "navigating", tab.Navigate(ctx, address), nil)
		booted := `new Promise(function check(done) { window.cc?.director?.getScene() ? done() : setTimeout(check, 5, done) })`
		Must(tab.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs(booted).SetAwaitPromise(true)))(b)
		return time.Since(start)
	})
	b.ReportMetric(times[0]/times[1], "x-bare")
}
