package debugger

import (
	"fmt"
	"testing"
	"testing/synctest"
)

func TestAFloodOfTracedCallsIsBoundedAndCounted(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const calls = 5 * maxQueued
		var recorded, dropped int
		keepsUp := make(chan struct{})
		runner := newRunner(t.Context(), func(event Event) {
			<-keepsUp
			if event.Type == "trace" {
				recorded++
				return
			}
			var n int
			_, _ = fmt.Sscan(event.Text, &n)
			dropped += n
		})
		traced := &breakpoint{Spec: Spec{Kind: KindTrace}}
		breakpoints := &table{}
		breakpoints.add(traced)
		tracer := newTracer(&binder{table: breakpoints, runner: runner})
		for range calls {
			tracer.add(report{Type: "call", ID: traced.ID}, nil)
			tracer.add(report{Type: "return", ID: traced.ID}, nil)
		}
		synctest.Wait()
		waiting := tracer.added - tracer.taken
		close(keepsUp)
		synctest.Wait()
		if waiting > 3*maxQueued || recorded+dropped != calls {
			t.Errorf("%d reports waited; of %d calls, %d were recorded and %d said to be dropped", waiting, calls, recorded, dropped)
		}
	})
}
