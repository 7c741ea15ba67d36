package ui

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// terminal runs the real UI on a simulated screen, and keeps each frame that it shows.
type terminal struct {
	tcell.SimulationScreen
	t      *testing.T
	ctx    context.Context
	cancel context.CancelFunc
	ended  chan struct{}
	shown  notify.Change

	mu sync.Mutex
	// text is the screen, and highlighted only its cells in reverse video.
	text, highlighted string
	hasColor          bool
}

func connect(t *testing.T, options copse.Options) *ops.Host {
	t.Setenv("COPSE_STATE_DIR", t.TempDir())
	return connectAgain(t, options)
}

// connectAgain keeps what the test's earlier runs remembered.
func connectAgain(t *testing.T, options copse.Options) *ops.Host {
	host := ops.NewHost(options)
	t.Cleanup(host.Close)
	return host
}

func do(t *testing.T, client ops.Client, op string, args ops.Args) {
	t.Helper()
	testkit.Must(ops.Do[struct{}](testkit.Context(t), client, op, args))(t)
}

func open(t *testing.T, client ops.Client, width, height int) *terminal {
	term := &terminal{SimulationScreen: tcell.NewSimulationScreen("UTF-8"), t: t, ended: make(chan struct{})}
	if err := term.Init(); err != nil {
		t.Fatal(err)
	}
	term.SetSize(width, height)
	term.ctx, term.cancel = context.WithCancel(testkit.Context(t))
	go func() {
		defer close(term.ended)
		if err := RunOn(term.ctx, client, term); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() {
		term.cancel()
		term.awaitExit()
	})
	return term
}

// Show is called on the UI goroutine, where the cells hold still.
func (term *terminal) Show() {
	term.SimulationScreen.Show()
	var text, highlighted strings.Builder
	hasColor := false
	width, height := term.Size()
	for y := range height {
		for x := 0; x < width; {
			cell, style, cells := term.Get(x, y)
			text.WriteString(cell)
			color, _, attributes := style.Decompose()
			hasColor = hasColor || color != tcell.ColorDefault
			if attributes&tcell.AttrReverse != 0 {
				highlighted.WriteString(cell)
			}
			x += max(cells, 1) // a cell that a resize has just cut off has no width
		}
		text.WriteByte('\n')
		highlighted.WriteByte('\n')
	}
	term.mu.Lock()
	term.hasColor = term.hasColor || hasColor
	term.text, term.highlighted = text.String(), highlighted.String()
	term.mu.Unlock()
	term.shown.Signal()
}

func (term *terminal) await(what string, done func(text, highlighted string) bool) (text string) {
	term.t.Helper()
	patience := time.After(testkit.Patience / 3)
	for {
		next := term.shown.Next()
		term.mu.Lock()
		text, highlighted := term.text, term.highlighted
		term.mu.Unlock()
		if done(text, highlighted) {
			return text
		}
		select {
		case <-next:
		case <-patience:
			term.t.Fatalf("the screen never showed %s:\n%s", what, text)
		}
	}
}

// sees waits for one frame that has all the texts.
func (term *terminal) sees(texts ...string) string {
	term.t.Helper()
	return term.await(strings.Join(texts, " and "), func(screen, _ string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

func (term *terminal) loses(text string) {
	term.t.Helper()
	term.await("the end of "+text, func(screen, _ string) bool { return !strings.Contains(screen, text) })
}

func (term *terminal) key(keys ...tcell.Key) {
	for _, key := range keys {
		term.InjectKey(key, 0, tcell.ModNone)
	}
}

func (term *terminal) types(text string) {
	for _, r := range text {
		term.InjectKey(tcell.KeyRune, r, tcell.ModNone)
	}
}

func (term *terminal) runs(line string) {
	term.types(":" + line)
	term.key(tcell.KeyEnter)
}

// chooses moves the focused pane's cursor down to the row that has this text.
func (term *terminal) chooses(text string) {
	term.t.Helper()
	for {
		var before string
		term.await("a cursor", func(_, highlighted string) bool {
			_, before, _ = strings.Cut(highlighted, "\n") // the status line has a badge
			return strings.TrimSpace(before) != ""
		})
		if strings.Contains(before, text) {
			return
		}
		term.key(tcell.KeyDown)
		term.await("the row "+text, func(_, highlighted string) bool { return !strings.HasSuffix(highlighted, "\n"+before) })
	}
}

// opens opens a branch, and waits for a text that is in it.
func (term *terminal) opens(branch, inside string) {
	term.t.Helper()
	term.chooses(branch)
	term.key(tcell.KeyEnter)
	term.sees(inside)
}

func (term *terminal) awaitExit() {
	term.t.Helper()
	select {
	case <-term.ended:
	case <-time.After(5 * time.Second):
		term.t.Fatal("the UI did not end")
	}
}
