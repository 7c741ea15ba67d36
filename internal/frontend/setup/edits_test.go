package setup_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/internal/frontend/setup"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

// An edit is a file with «text that setup adds» and ‹text that it removes›.
type edit struct{ name, client, marked string }

func (e edit) versions() (before, after string) {
	without := func(part string) string {
		return strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(regexp.MustCompile(part).ReplaceAllString(e.marked, ""))
	}
	return without("«[^»]*»"), without("‹[^›]*›")
}

const (
	inlineEntry = `"copse-debug": {"command": "/opt/copse-debug", "args": ["mcp"]}`
	jsonEntry   = `
    "copse-debug": {
      "command": "/opt/copse-debug",
      "args": ["mcp"]
    }`
	jsonServers = "\n  \"mcpServers\": {" + jsonEntry + "\n  }"
	yamlEntry   = `
  copse-debug:
    command: "/opt/copse-debug"
    args: ["mcp"]`
)

func edits() []edit {
	indented := func(text, step string) string { return strings.ReplaceAll(text, "  ", step) }
	return []edit{
		{"empty", "windsurf", "«{" + jsonServers + "\n}\n»"},
		{"only a comment", "windsurf", "// mine\n«{" + jsonServers + "\n}\n»"},
		{"no keys", "windsurf", "{«" + jsonServers + "\n»}"},
		{"other settings", "windsurf", "{\n  \"z\": 1.50,\n\n  \"a\": \"\\u00e9é<\"«," + jsonServers + "»\n}\n// end"},
		{"no servers", "windsurf", "{\n  \"mcpServers\": {«" + jsonEntry + "\n  »}\n}\n"},
		{"null servers", "windsurf", "{\n  \"mcpServers\": ‹null›«{" + jsonEntry + "\n  }»\n}\n"},
		{"comments", "windsurf", "{\n  \"mcpServers\": {\n    /* a */ \"a\": {}«,» // one, two\n    // \"b\": {}«" + jsonEntry + "»\n  }\n}\n"},
		{"trailing commas", "windsurf", "{\n  \"mcpServers\": {\n    \"a\": {},«" + jsonEntry + ",»\n  },\n}\n"},
		{"tabs", "windsurf", indented("{\n  \"a\": 1«,"+jsonServers+"»\n}\n", "\t")},
		{"four spaces", "windsurf", indented("{\n  \"a\": 1«,"+jsonServers+"»\n}\n", "    ")},
		{"one line", "windsurf", `{"mcpServers":{"a":{}«, ` + inlineEntry + `»}}`},
		{"a key twice", "windsurf", `{"mcpServers":{},"mcpServers":{"a":{}«, ` + inlineEntry + `»}}`},
		{"moved binary", "windsurf", `{"mcpServers":{"copse-debug":{"env":{"A":"1"},"command":‹"C:\\old\\copse-debug.exe"›«"/opt/copse-debug"»,"args":["--port","9223","mcp"]}}}`},
		{"no subcommand", "windsurf", "{\"mcpServers\":{\"copse-debug\":{\"command\":\"/opt/copse-debug\",\"args\":[\n  «\"mcp\",\n  »\"--no-debug\"\n]}}}"},
		{"only env", "cursor", `{"mcpServers":{"copse-debug":{"env":{}«, "type": "stdio", "command": "/opt/copse-debug", "args": ["mcp"]»}}}`},
		{"a variable", "cursor", `{"mcpServers":{"copse-debug":{"command":"${userHome}/go/bin/copse-debug","args":["mcp"]}}}`},
		{"a wrapper", "cursor", `{"mcpServers":{"copse-debug":{"command":"wsl","args":["sh","-c","copse-debug mcp"]}}}`},
		{"a URL", "windsurf", `{"mcpServers":{"copse-debug":{"serverUrl":"http://localhost:1"}}}`},
		{"the team's path", "claude-code", `{"mcpServers":{"copse-debug":{"command":"./bin/copse-debug","args":[«"mcp"»]}}}`},
		{"a command list", "opencode", `{"mcp":{"copse-debug":{"type":"local","command":[‹"copse-debug"›«"/opt/copse-debug", "mcp"»],"enabled":false}}}`},
		{"nested servers", "opencode", `{"mcp":{"servers":{"a":{}«, "copse-debug": {"type": "local", "command": ["/opt/copse-debug", "mcp"]}»}}}`},
		{"a server named servers", "opencode", `{"mcp":{"servers":{"type":"local"}«, "copse-debug": {"type": "local", "command": ["/opt/copse-debug", "mcp"]}»}}`},

		{"empty", "hermes", "«mcp_servers:" + yamlEntry + "\n»"},
		{"only comments", "hermes", "# mcp_servers:\n#   a: {}\n«mcp_servers:" + yamlEntry + "\n»"},
		{"only a marker", "hermes", "---\n«mcp_servers:" + yamlEntry + "\n»"},
		{"no keys", "hermes", "‹{}›\n«mcp_servers:" + yamlEntry + "\n»"},
		{"other settings", "hermes", "---\nmodel:   'é'   # mine\n\n\ntools:\n- web\nsoul: |\n  # kind\n\n# end«\nmcp_servers:" + yamlEntry + "\n»"},
		{"other servers", "hermes", "mcp_servers: # all«" + yamlEntry + "»\n  # files\n  fs:\n    command: npx\n\n# next\nmodel: a\n"},
		{"four spaces", "hermes", indented("a:\n  b: 1\n«mcp_servers:"+yamlEntry+"\n»", "    ")},
		{"nothing under the key", "hermes", "mcp_servers:«" + yamlEntry + "»\n# a: {}\nmodel: a\n"},
		{"the key ends the file", "hermes", "mcp_servers:«" + yamlEntry + "»"},
		{"null", "hermes", "mcp_servers:‹ null› # none«" + yamlEntry + "»\n"},
		{"braces", "hermes", "mcp_servers:‹ {}›«" + yamlEntry + "»\nmodel: a\n"},
		{"servers in braces", "hermes", "mcp_servers: {«" + inlineEntry + ", »a: {command: b}}\n"},
		{"moved binary", "hermes", "mcp_servers:\n  copse-debug:\n    command: ‹/my\n      tools/copse-debug›«\"/opt/copse-debug\"» # ours\n    args:\n    - mcp\n    - --no-debug\n    env: {A: '1'}\n"},
		{"quoted binary", "hermes", "mcp_servers: {é: {}, copse-debug: {command: ‹'/o''neil/copse-debug'›«\"/opt/copse-debug\"», args: [mcp]}}\n"},
		{"no subcommand", "hermes", "mcp_servers:\n  copse-debug:\n    command: /opt/copse-debug\n    args:\n      «- \"mcp\"\n      »- --no-debug\n"},
		{"no arguments", "hermes", "mcp_servers:\n  copse-debug:«\n    args: [\"mcp\"]»\n    command: /opt/copse-debug\n"},
	}
}

func TestEditsChangeNothingElse(t *testing.T) {
	for _, test := range edits() {
		t.Run(test.client+"/"+test.name, func(t *testing.T) {
			before, after := test.versions()
			checkEdit(t, test.client, before, after)
			if strings.Contains(before, "\n") {
				asNotepadSaves := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
				checkEdit(t, test.client, asNotepadSaves(before), asNotepadSaves(after))
			}
		})
	}
}

func checkEdit(t *testing.T, client, before, after string) {
	t.Helper()
	m := machine(t, "linux", nil)
	save(t, plan(t, m, client)[0].File, before)
	item := configure(t, m, client)
	Equal(t, "message", item.Message, "")
	Equal(t, "written", item.Written, before != after)
	Equal(t, "file", load(t, item.File), after)
	Equal(t, "second run", configure(t, m, client).Action, setup.None)
}

func TestOddPathsSurvive(t *testing.T) {
	for _, client := range []string{"cursor", "opencode", "hermes"} {
		m := machine(t, "windows", nil)
		m.Binary = `C:\Users\Zoë O'Neil #1\new & "odd": 遊\copse-debug-2.exe`
		configure(t, m, client)
		again := configure(t, m, client)
		Equal(t, client, []string{string(again.Action), again.Command}, []string{"none", m.Binary})
	}
}

func TestRefusedFilesStayAsTheyWere(t *testing.T) {
	for _, test := range []struct{ client, text, want string }{
		{"cursor", "{\n  \"é\": 1 \"b\": 2\n}", ":2:10: invalid character"},
		{"cursor", "\ufeff{]", ":1:2: "},
		{"cursor", "{\r\n  \"a\": {", ":2:9: "},
		{"cursor", "{}\n<<<<<<< HEAD\n", ":2:1: "},
		{"cursor", "\xff\xfe{\x00}\x00", ":1:1: this is not UTF-8"},
		{"cursor", "[]", ":1:1: the file must hold keys"},
		{"cursor", "{\n \"mcpServers\": []}", `:2:16: "mcpServers" must hold keys`},
		{"cursor", `{"mcpServers":{"copse-debug":{"command":"copse-debug","args":"mcp"}}}`, `:1:62: "args" must be a list`},
		{"opencode", `{"mcp":{"copse-debug":{"command":[]}}}`, `:1:34: "command" must name a program`},
		{"hermes", "a: 1\nb: c: d\n", ":2:5: "},
		{"hermes", "a:\n\tb: 1\n", ":2:1: "},
		{"hermes", "a: 1\na: 2\n", ":2:1: "},
		{"hermes", "a: 1\n---\nb: 2\n", ":2:1: a second document"},
		{"hermes", "mcp_servers:\n  - a\n", `:2:3: "mcp_servers" must hold keys`},
		{"hermes", "mcp_servers: &all\n  a: {}\ncopy: *all\n", ": setup cannot edit this layout"},
		{"hermes", "base: &base\n  mcp_servers: {a: {}}\n<<: *base\n", ": setup cannot edit this layout"},
	} {
		m := machine(t, "linux", nil)
		save(t, plan(t, m, test.client)[0].File, test.text)
		item := configure(t, m, test.client)
		if item.Reason != setup.BadConfig || !strings.HasPrefix(item.Message, item.File+test.want) {
			t.Errorf("%q: got %s %q, want %q", test.text, item.Reason, item.Message, test.want)
		}
		Equal(t, "file", load(t, item.File), test.text)
	}
}

func FuzzAnyFileIsSettledOrLeftAlone(f *testing.F) {
	for _, test := range edits() {
		before, _ := test.versions()
		f.Add(before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := machine(t, "linux", nil)
		for _, client := range []string{"cursor", "opencode", "hermes"} {
			save(t, plan(t, m, client)[0].File, text)
			if item := configure(t, m, client); item.Written {
				Equal(t, "second run", configure(t, m, client).Action, setup.None)
			} else {
				Equal(t, "file", load(t, item.File), text)
			}
		}
	})
}
