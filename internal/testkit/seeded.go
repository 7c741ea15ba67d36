package testkit

import (
	_ "embed"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
)

// Launch opens a game in a context of its own in the shared browser, until the test ends.
func Launch(t testing.TB, options copse.Options) *copse.Session {
	t.Helper()
	options.BrowserURL = SharedChrome(t).URL
	session := Must(copse.Connect(Context(t), options))(t)
	t.Cleanup(session.Close)
	return session
}

// Seeded launches the game at an address with a seed.
func Seeded(t testing.TB, address string, seed int) *copse.Session {
	t.Helper()
	return Launch(t, copse.Options{URL: address, Seed: &seed})
}

// Delay has the site answer each request after a random time, up to most.
func (s *Site) Delay(most time.Duration) *Site {
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier := s.gate
	s.gate = func(w http.ResponseWriter, r *http.Request) bool {
		time.Sleep(rand.N(most))
		return earlier == nil || earlier(w, r)
	}
	return s
}

//go:embed testdata/sums.js
var sumsSource string

// AddSums has the site's page sum up its scene at every frame, for PlayAtRandom.
func (s *Site) AddSums(t testing.TB) {
	s.mu.Lock()
	defer s.mu.Unlock()
	page, isOwn := s.files["index.html"]
	if !isOwn {
		page = string(Must(fs.ReadFile(s.below, "index.html"))(t))
	}
	doctype, rest, _ := strings.Cut(page, ">")
	s.files["index.html"] = doctype + "><script>" + sumsSource + "</script>" + rest
}

// PlayAtRandom plays a seeded game up to a frame, the same way each time, and returns a sum of the scene at each frame.
func PlayAtRandom(t testing.TB, s *copse.Session, lastFrame int) (sums []int) {
	t.Helper()
	ctx, random := Context(t), rand.New(rand.NewPCG(1, 2))
	Must(s.Scan(ctx))(t)
	size, _, err := s.Tab.Viewport(ctx)
	Equal(t, "measuring the page", err, nil)
	point := func() (x, y int) { return random.IntN(int(size.X)), random.IntN(int(size.Y)) }
	place := func() string {
		x, y := point()
		return strconv.Itoa(x) + "," + strconv.Itoa(y)
	}
	for s.Timing(ctx).Frame < lastFrame {
		buttons := slices.DeleteFunc(Must(s.Interactive(ctx))(t).Items, func(b bridge.Button) bool { return b.Reachable == bridge.No })
		switch choice := random.IntN(10); {
		case choice < 5 && len(buttons) > 0:
			_, err = s.Press(ctx, buttons[random.IntN(len(buttons))].Ref, copse.PressOptions{PressOptions: bridge.PressOptions{Real: choice < 3}})
		case choice < 8:
			x, y := point()
			_, err = s.Tap(ctx, float64(x), float64(y))
		case choice < 9:
			_, err = s.Drag(ctx, place(), place())
		default:
			_, err = s.Key(ctx, []string{"ArrowLeft", "ArrowUp", "d", "Space"}[random.IntN(4)], 200*time.Millisecond)
		}
		if err != nil && !fault.Is(err, fault.Unreachable, fault.Disabled, fault.Threw) {
			t.Fatal(err)
		}
		Must(s.Advance(ctx, bridge.Span{Frames: random.IntN(60)}))(t)
	}
	Equal(t, "reading the sums", json.Unmarshal([]byte(Eval(t, s, "window.sums ?? []")), &sums), nil)
	return sums
}

// FirstDifference is the index at which two runs part, or -1.
func FirstDifference(a, b []int) int {
	for i := range max(len(a), len(b)) {
		if i >= min(len(a), len(b)) || a[i] != b[i] {
			return i
		}
	}
	return -1
}
