package ops_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/script"
)

// Every secret here has Q_x in each of its parts. No encoding but base64 changes that, and no random boundary of a form holds it.
const typedPassword = `Q_x "&Q_x 马 Q_x+%2F and a long Q_x tail`

func hides(t *testing.T, what string, output json.RawMessage, shown ...string) {
	t.Helper()
	text := string(output)
	if at := strings.Index(text, "Q_x"); at >= 0 {
		t.Errorf("%s leaks: …%s", what, text[max(at-100, 0):min(at+60, len(text))])
	}
	for _, part := range shown {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %s: %s", what, part, text)
		}
	}
}

func invoke(t *testing.T, host *ops.Host, op string, args ops.Args) json.RawMessage {
	t.Helper()
	result := host.Invoke(Context(t), op, args.JSON())
	if failure := ops.FailureOf(result); failure != nil {
		t.Fatalf("%s: %v", op, failure)
	}
	return result
}

func hostAt(t *testing.T, address string) *ops.Host {
	host := ops.NewHost(SharedChrome(t).Open(t, address).Options())
	t.Cleanup(host.Close)
	return host
}

const loginGame = `window.seen = [];
const Login = kit.register('Login', class extends kit.Component {
	tokens = 5;
	session = {token: 'on purpose'};
	typed(text) { seen.push(text); console.log('typed', text); }
	send(message) {
		seen.push(message);
		return {ticket: 'Q_x-ticket'};
	}
});
kit.scene('Login', (canvas) => {
	const login = kit.node(canvas, 'Token', {label: 'tokens: 5'}).addComponent(Login);
	for (const name of ['First', 'Second']) {
		const box = kit.node(canvas, name, {parts: [kit.cc.EditBox]}).getComponent(kit.cc.EditBox);
		box.maxLength = 20;
		box.textChanged.push(kit.clickEvent(login, 'typed'));
		if (name === 'Second') box.inputFlag = 0;
	}
	document.body.insertAdjacentHTML('beforeend', '<input aria-label="Word" style="position:fixed;top:0;left:0;z-index:9">');
});`

func playLogin(t *testing.T, engine Host) *ops.Host {
	host := hostAt(t, engine.Serve(t, Script(loginGame)).URL+"/")
	invoke(t, host, "info", nil)
	Ready(t, host.Session())
	invoke(t, host, "dump_script", ops.Args{"reset": true})
	return host
}

func TestTracesLogsAndErrorsShowNoCredential(t *testing.T) {
	t.Setenv("GAME_WORD", typedPassword)
	host := playLogin(t, StandIn)
	events := host.Subscribe(Context(t))
	invoke(t, host, "browser_act", ops.Args{"action": "fill", "name": "Word", "textEnv": "GAME_WORD"})
	typeLines(t, host, "trace Login.send", `break_in Login.typed --log 'token={text} gold={this.tokens}'`, "call Canvas/Token:Login.typed 5")
	invoke(t, host, "eval", ops.Args{"expr": `{
		a: (() => {
			const word = document.querySelector('[aria-label=Word]').value, login = cc.find('Canvas/Token').getComponent('Login');
			login.send({data: word, id: JSON.stringify({word}), type: encodeURIComponent(encodeURIComponent(word))});
			login.send({user: 'ann', password: 'Q_x1, Q_x2', tokens: 5});
			console.log({token: 'Q_x1}, a: Q_x2', tokens: 5});
			console.log({long: 'x'.repeat(40) + word + 'x'.repeat(70)});
			console.log('reply', JSON.stringify({body: JSON.stringify({access_token: 'Q_x3'})}), 'from https://ann:Q_x4@game.test/#id_token=Q_x5');
			Object.getPrototypeOf(login).typed.call(login, 'token=Q_x6');
			console.log('done');
		})()}`})
	hides(t, "traces", typeLines(t, host, "traces"), `"data":"***"`, `"user":"ann"`, `"tokens":5`, "token=*** gold=5")
	hides(t, "logs", typeLines(t, host, "logs"), "{token: ***, tokens: 5}", "https://***@game.test/#id_token=***")
	for event := range events {
		hides(t, "an event", ops.Result(event, nil))
		if event.Text == "done" {
			break
		}
	}
	hides(t, "a throw", typeLines(t, host, `eval throw new Error("no reply from /api?next=%2F%3Ftoken%3DQ_x7")`), `"reason":"threw"`, "token%3D***")

	hides(t, "a snapshot", typeLines(t, host, "snapshot"), `{"ref":"Canvas/Token","label":"tokens: 5"}`)
	hides(t, "get", typeLines(t, host, "get Canvas/Token:Login.session"), `{"token":"on purpose"}`)
	source := typeLines(t, host, "source assets/game/index.js --grep ticket")
	Equal(t, "a line of source is whole", strings.Contains(string(source), `{ticket: 'Q_x-ticket'}`), true)
}

// nestedRequests sends seeded random nests of the browser's own encoders, each with one credential at the bottom.
const nestedRequests = `(async () => {
	let seed = 7;
	const oneOf = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
	const form = (fields) => { const data = new FormData(); for (const name in fields) data.append(name, fields[name]); return data; };
	const encoders = [
		form, (fields) => new URLSearchParams(fields), JSON.stringify,
		(fields) => '/next?' + Object.entries(fields).map((field) => field.map(encodeURIComponent).join('=')).join('&'),
	];
	for (let i = 0; i < 120; i++) {
		const secret = 'Q_x' + [0, 0, 0].map(() => oneOf([...' &=+%#?"\'\\/,}马']) + 'Q_x').join('');
		let body = oneOf(encoders)({a: 'kept' + i + 'x', [oneOf(['password', 'user[password]', 'token', 'apiKey'])]: secret});
		for (let depth = i % 4; depth > 0; depth--) body = oneOf(encoders)({[oneOf(['next', 'data'])]: await new Response(body).text()});
		const query = new URLSearchParams({next: await new Response(body).text()});
		await fetch('/api?' + query, {method: 'POST', body, headers: {'X-Session': 'Q_x', 'X-State': query}});
	}
})()`

func TestNetworkMasksWhatTheBrowserEncodes(t *testing.T) {
	site := Serve(t, nil, Files{"index.html": `<meta charset="utf-8"><button>Go</button>`, "api": ""})
	s := SharedChrome(t).Open(t, site.URL+"/").Connect(t)
	Equal(t, "sending", s.Tab.Call(Context(t), "Runtime.evaluate", ops.Args{"expression": nestedRequests, "awaitPromise": true}, nil), nil)
	requests := Must(s.Requests(Context(t), copse.NetworkFilter{Type: "fetch", Headers: true}))(t).Items
	Equal(t, "requests", len(requests), 120)
	for i, request := range requests {
		hides(t, "a request", ops.Result(request, nil))
		hides(t, "its body", []byte(request.Body), fmt.Sprintf("kept%dx", i), "***")
	}
	hides(t, "network", typeLines(t, ops.HostOn(s), "network --headers"), "kept119x")
}

func replay(t *testing.T, host *ops.Host, dump json.RawMessage) json.RawMessage {
	t.Helper()
	validate(t, ops.ScriptSchema(), string(dump), true)
	return host.Invoke(Context(t), "run_script", ops.Args{"script": Must(script.Parse("dump", dump))(t)}.JSON())
}

func TestARecordingTakesAPasswordFromTheEnvironment(t *testing.T) {
	OnCocos(t, func(t *testing.T, engine Host) {
		host := playLogin(t, engine)
		invoke(t, host, "set", ops.Args{"sel": "Canvas/First:EditBox.string", "value": "ann"})
		hides(t, "set", invoke(t, host, "set", ops.Args{"sel": "Canvas/Second:EditBox.string", "value": typedPassword}))
		typeLines(t, host, "get Canvas/Second:EditBox.string", "set Canvas/Second:EditBox.string 90210",
			`call Canvas/Token:Login.send '{"user":"ann","authToken":"Q_x-auth","tokens":5}'`)
		hides(t, "logs", typeLines(t, host, "logs"), "typed ann", "typed ***")
		dump := typeLines(t, host, "dump_script")
		hides(t, "the dump", dump, `"value":"ann"`, `"value":"${COPSE_PASSWORD}"`, `"${COPSE_PASSWORD_2:number}"`, `"authToken":"${COPSE_AUTH_TOKEN}"`)
		Equal(t, "the dump has the PIN", strings.Contains(string(dump), `90210"`) || strings.Contains(string(dump), `:90210`), false)

		again := playLogin(t, engine)
		Refused(t, ops.FailureOf(replay(t, again, dump)), fault.Failed, "COPSE_PASSWORD is not set")
		t.Setenv("COPSE_PASSWORD", typedPassword)
		t.Setenv("COPSE_PASSWORD_2", "soon")
		t.Setenv("COPSE_AUTH_TOKEN", "Q_x-auth")
		Refused(t, ops.FailureOf(replay(t, again, dump)), fault.Failed, "COPSE_PASSWORD_2 must hold a number")
		t.Setenv("COPSE_PASSWORD_2", "90210")
		Eval(t, again.Session(), "seen.length = 0")
		typeLines(t, again, "dump_script --reset")
		hides(t, "the replay", replay(t, again, dump), `"pass":true`)
		Equal(t, "what the game was given", Eval(t, again.Session(), "seen"), Eval(t, host.Session(), "seen"))
		hides(t, "a dump of the replay", typeLines(t, again, "dump_script"), `"env":["COPSE_PASSWORD"]`, `"value":"${COPSE_PASSWORD}"`)
	})
}

func TestASecureInputOfPixiIsAPasswordField(t *testing.T) {
	game := Fixture{Path: "src/login.ts", Text: `import { Input } from '@pixi/ui';
		import { Application, Graphics } from 'pixi.js';
		const app = new Application();
		app.init({ width: 200, height: 100 }).then(() => {
			document.body.append(app.canvas);
			app.stage.addChild(new Input({ bg: new Graphics().rect(0, 0, 200, 40).fill(0xffffff), secure: true })).label = 'Word';
			app.render();
			Object.assign(window, { ready: true });
		});`}
	host := ops.HostOn(PlayPixi(t, game.PixiFiles(t)))
	hides(t, "set", invoke(t, host, "set", ops.Args{"sel": "Word:Node.value", "value": typedPassword}))
	hides(t, "the dump", typeLines(t, host, "dump_script"), "${COPSE_PASSWORD}")
}

func TestARecordingTakesATokenInAnAddressFromTheEnvironment(t *testing.T) {
	site := Serve(t, nil, Files{"index.html": `<label>Old <input type="password"></label><label>New <input type="password"></label>`})
	asked := make(chan string, 2)
	site.SetGate(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Has("level") {
			asked <- r.URL.RawQuery
		}
		return true
	})
	host := hostAt(t, site.URL+"/")
	typeLines(t, host, "browser_navigate "+site.URL+"/?level=2&token=Q_x%2B1&next=%2F%3Fsig%3DQ_x2", "browser_act fill Q_x-old --name Old", "browser_act fill Q_x-new --name New")
	dump := typeLines(t, host, "dump_script")
	hides(t, "the dump", dump, "/?level=2&token=${COPSE_TOKEN}&next=%2F%3Fsig%3D${COPSE_SIG}", `"textEnv":"COPSE_PASSWORD"`, `"textEnv":"COPSE_PASSWORD_2"`)

	for name, value := range map[string]string{"COPSE_TOKEN": "Q_x%2B1", "COPSE_SIG": "Q_x2", "COPSE_PASSWORD": "Q_x-old", "COPSE_PASSWORD_2": "Q_x-new"} {
		t.Setenv(name, value)
	}
	hides(t, "the replay", replay(t, hostAt(t, site.OtherOrigin()+"/"), dump), `"pass":true`)
	if len(asked) != 2 {
		t.Fatalf("the server was asked %d times", len(asked))
	}
	Equal(t, "the query that the server got", <-asked, <-asked)
}
