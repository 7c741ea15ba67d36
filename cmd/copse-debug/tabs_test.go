package main_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/demo"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestALobbyAsksAQuestionAndOpensTheGameInAPopUp(t *testing.T) {
	game := Serve(t, demo.Files(), nil).URL + "/"
	lobby := Serve(t, nil, Files{"index.html": "start", "lobby.html": `<title>Lobby</title>
		<button onclick="document.title = prompt('Who?')">Sign in</button><a href="` + game + `" target="_blank">Play</a>`}).URL
	host, ctx := ops.NewHost(OwnChrome(t).Open(t, lobby+"/").Options()), Context(t)
	defer host.Close()
	try := func(line string) ([]byte, *fault.Error) {
		op, args, err := ops.ParseLine(line)
		Equal(t, line, err, nil)
		result := host.Invoke(ctx, op.Name, args.JSON())
		return result, ops.FailureOf(result)
	}
	do := func(line, want string) []byte {
		t.Helper()
		result, failure := try(line)
		if failure != nil || !strings.Contains(string(result), want) {
			t.Fatalf("%s gave %s, want %s", line, result, want)
		}
		return result
	}
	do("browser_navigate "+lobby+"/lobby.html", `"title":"Lobby"`)
	for _, line := range []string{"browser_act click --name 'Sign in'", "browser_observe"} {
		result, _ := try(line)
		Equal(t, line+" names the dialog", strings.Contains(string(result), `"reason":"dialog"`) && strings.Contains(string(result), "Who?"), true)
	}
	do("dialog accept Ann", "")
	do("eval document.title", `"Ann"`)

	do("browser_act click --name Play", "")
	type tab struct {
		N   int    `json:"n"`
		URL string `json:"url"`
	}
	var tabs struct {
		Items []tab `json:"items"`
	}
	popUp := -1
	for popUp < 0 {
		Equal(t, "listing", jsonx.Unmarshal(do("list_tabs", ""), &tabs), nil)
		popUp = slices.IndexFunc(tabs.Items, func(each tab) bool { return each.URL == game })
	}
	do("browser_use_page "+strconv.Itoa(tabs.Items[popUp].N), game)
	do("get "+gold, `"value":100`)
}
