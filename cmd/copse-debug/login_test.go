package main_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/demo"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

const password = `Tr0ub4dor "&" 马 (and a long tail to be cut)`

// loginSite has a banner over a login form, and then a lobby that opens the demo from another origin.
func loginSite(t *testing.T) *Site {
	site := Serve(t, nil, Files{
		"index.html": `<meta charset="utf-8"><form method="post" action="login" onsubmit="send(this.word.value)"><label>User <input name="who"></label>
			<label>Password <input name="word" type="password"></label><button>Log in</button></form>
			<div style="position:fixed;inset:0;background:#0008"><button onclick="this.parentNode.remove()">Accept all</button></div>
			<script>function send(typed) { const form = {typed}; console.log('sending', typed, JSON.stringify(form), encodeURIComponent(typed), form) }</script>`,
		"lobby.html": `<button onclick="this.outerHTML = '<iframe width=800 height=540 src=` + Serve(t, demo.Files(), nil).OtherOrigin() + `></iframe>'">Play</button>`,
	})
	site.SetGate(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/login" && r.FormValue("word") == password {
			http.SetCookie(w, &http.Cookie{Name: "login", Value: r.FormValue("who"), Path: "/", HttpOnly: true})
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return false
		}
		if cookie, err := r.Cookie("login"); err == nil && cookie.Value == "ann" && r.URL.Path == "/" {
			r.URL.Path = "/lobby.html"
		}
		return true
	})
	return site
}

func keepsTheSecret(t *testing.T, what, text string) {
	t.Helper()
	for _, part := range []string{"Tr0ub4dor", url.QueryEscape("马")} {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%s shows the password: …%s", what, text[max(at-80, 0):min(at+60, len(text))])
		}
	}
}

func TestAScriptLogsInAndASecondRunReusesItsCookies(t *testing.T) {
	site, folder := loginSite(t), t.TempDir()
	testdata := Must(filepath.Abs("testdata/login"))(t)
	run := func(script string, flags ...string) string {
		cmd := prepare(t, append([]string{"run", site.URL, filepath.Join(testdata, script)}, flags...)...)
		cmd.Dir, cmd.Env = folder, append(cmd.Env, "GAME_PASSWORD="+password)
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	output := run("first.json", "--junit", "report.xml")
	keepsTheSecret(t, "the result", output)
	keepsTheSecret(t, "the report", string(Must(os.ReadFile(filepath.Join(folder, "report.xml")))(t)))
	Equal(t, "the request and the log line are there", strings.Contains(output, "word=***") && strings.Contains(output, "sending ***"), true)
	if runtime.GOOS != "windows" {
		Equal(t, "the cookie file's mode", Must(os.Stat(filepath.Join(folder, "cookies.json")))(t).Mode().Perm(), 0o600)
	}
	run("again.json", "--cookies", "cookies.json")
	run("again.json", "--cookies", filepath.Join(testdata, "cookies-v1.json"))
	fails(t, []string{"scan", site.URL, "--cookies", filepath.Join(testdata, "again.json")}, 2, fault.Usage, "no cookie file")
}

func TestATypedPasswordIsMaskedInLocalsEventsAndRecordings(t *testing.T) {
	host, ctx := ops.NewHost(SharedChrome(t).Open(t, loginSite(t).URL+"/").Options()), Context(t)
	defer host.Close()
	events := host.Subscribe(ctx)
	do := func(line string) string {
		op, args, err := ops.ParseLine(line)
		Equal(t, line, err, nil)
		result := host.Invoke(ctx, op.Name, args.JSON())
		if failure := ops.FailureOf(result); failure != nil {
			t.Fatalf("%s: %v", line, failure)
		}
		keepsTheSecret(t, line, string(result))
		return string(result)
	}
	do("browser_act click --name Accept")
	do("browser_act fill '" + password + "' --role textbox --name Password")
	do("break_on_press --name 'Log in' --press 'Log in'")
	Equal(t, "a local", strings.Contains(do("debug_step into"), `"name":"typed","type":"string","value":"***"`), true)
	do("eval_frame 0 ({typed, again: [typed]})")
	Equal(t, "the recording", strings.Contains(do("dump_script"), `"textEnv":"COPSE_PASSWORD"`), true)
	do("debug_step resume")
	for event := range events {
		keepsTheSecret(t, "an event", string(ops.Result(event, nil)))
		if event.Type == "console" {
			break
		}
	}
}
