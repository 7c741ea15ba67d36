package clock_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/mafredri/cdp/protocol/runtime"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

const note = "[performance.now(), Math.random()].join()"

func sourcesSite(t *testing.T) *Site {
	return Serve(t, nil, Files{
		"index.html": `<!doctype html><link rel=icon href=data:,><body><script src=sources.js></script>` +
			`<script async src="script.js?async1"></script><script async src="script.js?async2"></script>`,
		"sources.js": Load(t, "sources.js").Text,
		"data.json":  `{"gold":7}`,
		"style.css":  `body{margin:0}`,
		"dot.svg":    `<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>`,
		"script.js":  `{ const name = new URL(document.currentScript.src).search; story.push(name + ` + note + `); if (name.length == 2) (window.ran ??= []).push(name) }`,
		"module.js":  `import { part } from './part.js'; story.push(import.meta.url.split('?')[1] + ` + note + `); export const value = part + 1`,
		"part.js":    `import './leaf.js'; export const part = 1`,
		"leaf.js":    `story.push('leaf' + ` + note + `)`,
		"worker.js": `importScripts('nothing.js'); onmessage = async ({data}) => { const { gold } = await (await fetch('data.json?' + data)).json();
			setTimeout(() => postMessage({ answer: gold * data, note: ` + note + ` }), 40) }`,
		"nothing.js": ``,
		"frame.html": `<script>const say = (answer) => parent.postMessage({ from: location.href, answer, note: ` + note + ` }, '*');
			fetch('data.json').then(() => say()); onmessage = ({data}) => setTimeout(say, data, data + 1)</script>`,
	})
}

// inTop evaluates in a page that has no game to wait for.
func inTop(t *testing.T, s *copse.Session, expression string) string {
	t.Helper()
	return string(Must(s.Tab.Top().Evaluate(Context(t), runtime.NewEvaluateArgs(expression).SetReturnByValue(true).SetAwaitPromise(true)))(t).Value)
}

func advance(t *testing.T, s *copse.Session, frames int) copse.Outcome {
	t.Helper()
	return Must(s.Advance(Context(t), bridge.Span{Frames: frames}))(t)
}

func TestEverySourceGivesWhatTheBrowserDoesAndTheSameEachTime(t *testing.T) {
	address := sourcesSite(t).Delay(30*time.Millisecond).URL + "/"
	plain := Launch(t, copse.Options{URL: address})
	want := inTop(t, plain, "(async () => { while (!window.done) await new Promise(requestAnimationFrame); await done; return results })()")

	run := func(seed, framesAtOnce int) (story []string) {
		s := Seeded(t, address, seed)
		defer s.Close()
		for range 120 / framesAtOnce {
			Equal(t, "what is uncontrolled", advance(t, s, framesAtOnce).Uncontrolled, nil)
		}
		SameJSON(t, "the results", json.RawMessage(inTop(t, s, "results")), want)
		Equal(t, "the story", json.Unmarshal([]byte(inTop(t, s, "story")), &story), nil)
		return story
	}
	first := run(1, 120)
	for _, framesAtOnce := range []int{120, 3} {
		Equal(t, "another run", run(1, framesAtOnce), first)
	}
	for _, line := range run(2, 120) {
		for _, other := range first {
			if line == other && strings.Contains(line, "0.") && len(line) > 20 {
				t.Errorf("another seed gives %s too", line)
			}
		}
	}
}

func TestWhatDoesNotEndIsNamedAndStallsNothing(t *testing.T) {
	site := Serve(t, nil, Files{"index.html": `<script>
		const poll = () => fetch('poll?token=hunter2').then((r) => r.text()).then((text) => { window.news = text; poll() }); poll();
		new EventSource('events'); fetch('score', { method: 'POST' }); setInterval(() => window.ticks = (window.ticks ?? 0) + 1, 1000)</script>`})
	answer := make(chan string)
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/poll" {
			return true
		}
		select {
		case text := <-answer:
			_, _ = w.Write([]byte(text))
		case <-r.Context().Done():
		}
		return false
	})
	s := Seeded(t, site.URL+"/", 1)
	Equal(t, "what is named", advance(t, s, 600).Uncontrolled,
		[]string{"the EventSource events", "the server's answer to POST score", "GET poll, which took too long to wait for"})
	Equal(t, "the seconds", inTop(t, s, "ticks"), "10")
	answer <- "late"
	for inTop(t, s, "window.news ?? 0") != `"late"` {
		advance(t, s, 1)
	}
}

func TestASocketIsNamedAndItsReplyComesBeforeTheGamesTimeout(t *testing.T) {
	site := Serve(t, nil, Files{"index.html": `<script>const socket = new WebSocket('ws://' + location.host + '/echo?token=hunter2');
		socket.onopen = () => { socket.send('ping'); setTimeout(() => window.news ??= 'timeout', 100) };
		socket.onmessage = ({data}) => { window.news ??= data; setInterval(() => socket.send('unanswered'), 16) }</script>`})
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/echo" {
			return true
		}
		if socket, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil {
			context.AfterFunc(t.Context(), func() { _ = socket.Close() })
			kind, message, _ := socket.ReadMessage()
			time.Sleep(20 * time.Millisecond) // many frames, at full speed
			_ = socket.WriteMessage(kind, message)
		}
		return false
	})
	s := Seeded(t, site.URL+"/", 1)
	Equal(t, "what is named", advance(t, s, 600).Uncontrolled, []string{"the WebSocket ws" + strings.TrimPrefix(site.URL, "http") + "/echo"})
	Equal(t, "what came first", inTop(t, s, "news"), `"ping"`)
}
