package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"
)

// fakeV8 is a session that goes on when told to, unless it has been set to refuse.
type fakeV8 struct {
	*runner
	life context.Context

	mu       sync.Mutex
	refusals int
	commands []string
	events   []string
}

var errRefused = errors.New("refused")

func newFakeV8(life context.Context) *fakeV8 {
	v := &fakeV8{life: life}
	v.runner = newRunner(life, func(event Event) {
		v.mu.Lock()
		defer v.mu.Unlock()
		if event.Paused != nil {
			event.Type += fmt.Sprint(" ", event.Paused.Seq)
		}
		v.events = append(v.events, event.Type)
	})
	return v
}

func (v *fakeV8) Life() context.Context { return v.life }

func (v *fakeV8) Send(method string, _ any, replied func(error)) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if method != "Debugger.resume" && !strings.HasPrefix(method, "Debugger.step") {
		return nil
	}
	v.commands = append(v.commands, method)
	if v.refusals > 0 {
		v.refusals--
		go replied(errRefused)
	} else {
		go v.resumed(v)
	}
	return nil
}

func (v *fakeV8) refuseNext() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.refusals = 1
}

// expect checks, once all is still, what V8 was told and what users were.
func (v *fakeV8) expect(t *testing.T, commands, events string) {
	t.Helper()
	synctest.Wait()
	v.mu.Lock()
	defer v.mu.Unlock()
	if got := strings.ReplaceAll(strings.Join(v.commands, ", "), "Debugger.", ""); got != commands {
		t.Errorf("V8 was told %q, want %q", got, commands)
	}
	if got := strings.Join(v.events, ", "); got != events {
		t.Errorf("the events were %q, want %q", got, events)
	}
}

func showing(seq int) pauseFilter {
	return func(context.Context, situation) action { return action{show: &Pause{Seq: seq}} }
}

func (v *fakeV8) stepOver() action {
	return action{command: command{method: "Debugger.stepOver"}, step: &step{session: v}}
}

func atAPause(t *testing.T, test func(t *testing.T, v *fakeV8, pause *Pause)) {
	synctest.Test(t, func(t *testing.T) {
		v := newFakeV8(t.Context())
		v.paused(v, showing(1))
		synctest.Wait()
		test(t, v, v.current.Load())
	})
}

func TestARefusedStepLeavesThePauseAsItWas(t *testing.T) {
	atAPause(t, func(t *testing.T, v *fakeV8, pause *Pause) {
		v.refuseNext()
		if _, err := v.leave(t.Context(), pause, v.stepOver); !errors.Is(err, errRefused) || v.current.Load() != pause {
			t.Errorf("the step gave %v, and left the pause %v", err, v.current.Load())
		}
		if _, err := v.leave(t.Context(), pause, func() action { return resume }); err != nil {
			t.Errorf("resuming afterwards: %v", err)
		}
		v.expect(t, "stepOver, resume", "paused 1, resumed")
	})
}

func TestAStepThatIsRefusedHalfWayShowsWhereItIs(t *testing.T) {
	atAPause(t, func(t *testing.T, v *fakeV8, pause *Pause) {
		var arrived *Pause
		go func() { arrived, _ = v.leave(t.Context(), pause, v.stepOver) }()
		synctest.Wait()
		v.refuseNext()
		v.paused(v, func(_ context.Context, now situation) action {
			if verdict, reason := (evidence{situation: now}).verdict(); verdict == showPause {
				return action{show: &Pause{Seq: 2, Reason: reason}}
			}
			return v.stepOver()
		})
		v.expect(t, "stepOver, stepOver", "paused 1, resumed, paused 2")
		if arrived == nil || arrived.Reason != "step" {
			t.Errorf("the step arrived at %+v", arrived)
		}
	})
}

func TestOnlyOneClientLeavesAPause(t *testing.T) {
	atAPause(t, func(t *testing.T, v *fakeV8, pause *Pause) {
		for range 5 {
			go func() { _, _ = v.leave(t.Context(), pause, v.stepOver) }()
		}
		v.expect(t, "stepOver", "paused 1, resumed")
	})
}

func TestAPauseThatEndsWhileItIsFilteredIsNeverShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newFakeV8(t.Context())
		v.paused(v, func(ctx context.Context, now situation) action {
			<-ctx.Done()
			return showing(1)(ctx, now)
		})
		v.resumed(v)
		v.expect(t, "", "")
	})
}

func TestARequestToPauseIsNotLostToAHiddenPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, filtered := newFakeV8(t.Context()), make(chan struct{})
		v.paused(v, func(ctx context.Context, now situation) action {
			<-filtered
			if now.requested == noRequest {
				return resume
			}
			return showing(1)(ctx, now)
		})
		v.request(inGameCode, v)
		close(filtered)
		v.expect(t, "", "paused 1")
	})
}

func TestEventsAlternateWhateverRacesWithTheFilter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		life, end := context.WithCancel(context.Background())
		defer end()
		v := newFakeV8(life)
		for seq, awaitsFilter := range rapid.SliceOfN(rapid.Bool(), 1, 50).Draw(t, "pauses") {
			v.paused(v, showing(seq))
			if awaitsFilter && v.awaitFiltered(life) == nil && v.current.Load().Seq != seq {
				t.Fatalf("pause %d is not the current one", seq)
			}
			v.resumed(v)
		}
		events, _ := ask(v.runner, func() []string { return slices.Clone(v.events) })
		for i, event := range events {
			if (event == "resumed") != (i%2 == 1) || len(events)%2 == 1 {
				t.Fatalf("out of order: %q", events)
			}
		}
	})
}
