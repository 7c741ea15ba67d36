package main_test

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/demo"
	. "github.com/copse-debug/copse-debug/internal/testkit"
	"github.com/copse-debug/copse-debug/script"
)

const suiteFolder = "testdata/suite"

// prints decodes the one result of a command, and checks its status.
func prints[T any](t *testing.T, c command, status int) (out T) {
	t.Helper()
	line := Must(io.ReadAll(c.stdout))(t)
	if err := json.Unmarshal(line, &out); err != nil {
		t.Fatalf("%q printed %q: %v", c.Args[1:], line, err)
	}
	c.exits(t, status)
	if t.Failed() {
		t.Fatalf("it printed %s", line)
	}
	return out
}

func verdicts(suite script.Suite) (all []string) {
	for _, report := range suite.Items {
		all = append(all, strings.TrimSpace(report.Name+" "+report.Failure()))
	}
	return all
}

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "saved.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunGivesEachScriptAFreshGame(t *testing.T) {
	junit := filepath.Join(t.TempDir(), "reports", "junit.xml")
	suite := prints[script.Suite](t, start(t, "run", "--demo", suiteFolder, "--jobs", "2", "--junit", junit), 0)
	Equal(t, "scripts", verdicts(suite), []string{"buy", "debug", "open"})
	Equal(t, "the JUnit counts", strings.Contains(string(Must(os.ReadFile(junit))(t)), `tests="11" failures="0"`), true)
}

func TestRunOnTheUsersTab(t *testing.T) {
	tab := Demo(t)
	fails(t, on(tab, "run", suiteFolder), 2, fault.Usage, "--reset", "--no-reset")
	suite := prints[script.Suite](t, start(t, on(tab, "--no-reset", "run", suiteFolder)...), 1)
	Equal(t, "scripts", verdicts(suite)[:2], []string{"buy", "debug"})
	Equal(t, "failed", suite.Failed, 1)
	runsFrames(t, tab)

	fresh := saved(t, "\ufeff"+`[{"op":"get","sel":"`+gold+`","expect":{"value":100},},] // as an editor saves it`)
	report := prints[script.Report](t, start(t, on(tab, "run", fresh)...), 1)
	SameJSON(t, "mismatch", report.Steps[*report.FailedAt].Mismatch, `{"path":"value","expected":100,"actual":40}`)
	succeeds(t, on(tab, "run", fresh, "--reset")...)
	succeeds(t, on(tab, "run_script", fresh)...)
	fails(t, on(tab, "run", `{"steps":[]}`), 1, fault.Failed, "no steps")

	out := prints[script.Execution](t, start(t, on(tab, "execute", `[{"op":"press","ref":"Canvas/GiftBtn"}]`)...), 0)
	SameJSON(t, "unreachable", out.Facts.Unreachable, `[{"ref":"Canvas/GiftBtn","blockedBy":"Canvas/Banner"}]`)
}

func TestRunRefusesBeforeItConnects(t *testing.T) {
	misspelt := saved(t, "{\"steps\":[\n  {\"op\":\"scan\",\"expcet\":{}}]}")
	for _, command := range []string{"run", "run_script", "execute"} {
		fails(t, []string{command, misspelt}, 2, fault.BadScript, "saved.json:2:16:", "expect")
	}
	fails(t, []string{"run", filepath.Dir(misspelt), "--reset"}, 2, fault.BadScript, "saved.json:2:16:")
	fails(t, []string{"run", "missing.json"}, 2, fault.BadScript, "missing.json")
	fails(t, []string{"run", t.TempDir()}, 2, fault.BadScript, "no *.json")
	fails(t, []string{"run"}, 2, fault.Usage, "FILE|FOLDER")
	fails(t, []string{"run", suiteFolder, "--jobs", "2"}, 2, fault.Usage, "URL")
	fails(t, []string{"run", suiteFolder, "--shard", "3/2"}, 2, fault.Usage, "no shard")
	fails(t, []string{"run", suiteFolder, "--reset", "--no-reset"}, 2, fault.Usage, "not both")
	fails(t, []string{"run", suiteFolder, "--no-reset"}, 3, fault.NoBrowser)
	succeeds(t, "run", suiteFolder, "--no-reset", "--shard", "4/4")
}

// grid puts TLS in front of the test's browser. It returns the wss address, and a file with the certificate to trust.
func grid(t *testing.T) (address, certificate string) {
	chrome := SharedChrome(t)
	socketPath := strings.Fields(string(Must(os.ReadFile(filepath.Join(chrome.Profile, "DevToolsActivePort")))(t)))[1]
	behind := Must(url.Parse(chrome.URL + socketPath))(t)
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL, r.Out.Host = behind, behind.Host
	}, ErrorHandler: func(http.ResponseWriter, *http.Request, error) {}})
	t.Cleanup(proxy.Close)
	certificate = saved(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})))
	return strings.Replace(proxy.URL, "https", "wss", 1) + "/session?key=1", certificate
}

func TestRunThroughARemoteBrowser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is read on Linux only")
	}
	address, certificate := grid(t)
	game := Serve(t, demo.Files(), nil).URL + "/"
	cmd := prepare(t, "run", game, suiteFolder, "--browser-url", address, "--jobs", "2", "--shard", "1/2")
	cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+certificate)
	Equal(t, "scripts", verdicts(prints[script.Suite](t, launch(t, cmd), 0)), []string{"buy", "open"})
}

func TestInjectPrintsABundle(t *testing.T) {
	for _, variant := range []string{"full", "lite", "probe", "pixi"} {
		Equal(t, variant, strings.Contains(string(Must(prepare(t, "inject", "--variant", variant).Output())(t)), "__copse"), true)
	}
	fails(t, []string{"inject", "--variant", "tiny"}, 2, fault.Usage, "lite")
}

func TestARefusedRunLeavesNoOldReport(t *testing.T) {
	const green = `<testsuites failures="0"></testsuites>`
	junit := filepath.Join(t.TempDir(), "junit.xml")
	for _, c := range []struct{ word, before, after string }{{`[{"op":"typo"}]`, green, ""}, {"--typo", green, ""}, {"--typo", "{}", "{}"}} {
		Equal(t, "written", os.WriteFile(junit, []byte(c.before), 0o600), nil)
		refused := start(t, "run", "--demo", c.word, "--junit", junit)
		refused.next(t)
		refused.exits(t, 2)
		Equal(t, c.word, string(Must(os.ReadFile(junit))(t)), c.after)
	}
}
