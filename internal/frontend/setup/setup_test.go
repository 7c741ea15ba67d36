package setup_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/frontend/setup"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

const binary = "/opt/copse-debug"

// machine has an empty home with the project in it. Variables name folders in the home.
func machine(t *testing.T, system string, variables map[string]string, programs ...string) setup.Machine {
	home := t.TempDir()
	return setup.Machine{
		OS: system, Home: home, Project: filepath.Join(home, "game"), Binary: binary,
		Getenv: func(name string) string {
			if variables[name] == "" {
				return ""
			}
			return filepath.Join(home, variables[name])
		},
		LookPath: func(name string) (string, error) {
			if !slices.Contains(programs, name) {
				return "", exec.ErrNotFound
			}
			return name, nil
		},
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func load(t *testing.T, path string) string { return string(Must(os.ReadFile(path))(t)) }

func plan(t *testing.T, m setup.Machine, client string) []setup.Item {
	return m.Plan(Must(setup.Named([]string{client}))(t))
}

func configure(t *testing.T, m setup.Machine, client string) setup.Item {
	return m.Apply(plan(t, m, client)[0])
}

func TestEachClientOnEachSystem(t *testing.T) {
	const (
		plain = `{"mcpServers":{"copse-debug":{"command":"/opt/copse-debug","args":["mcp"]}}}`
		yaml  = `mcp_servers:copse-debug:command:"/opt/copse-debug"args:["mcp"]`
	)
	everywhere := func(path string) [3]string { return [3]string{path, path, path} }
	for _, test := range []struct {
		client string
		files  [3]string
		want   string
	}{
		{"claude-code", everywhere("game/.mcp.json"), `{"mcpServers":{"copse-debug":{"type":"stdio","command":"copse-debug","args":["mcp"]}}}`},
		{"claude-desktop", [3]string{".config/Claude/claude_desktop_config.json", "Library/Application Support/Claude/claude_desktop_config.json", "AppData/Roaming/Claude/claude_desktop_config.json"}, plain},
		{"cursor", everywhere(".cursor/mcp.json"), `{"mcpServers":{"copse-debug":{"type":"stdio","command":"/opt/copse-debug","args":["mcp"]}}}`},
		{"windsurf", everywhere(".codeium/windsurf/mcp_config.json"), plain},
		{"opencode", everywhere(".config/opencode/opencode.json"), `{"mcp":{"copse-debug":{"type":"local","command":["/opt/copse-debug","mcp"]}}}`},
		{"antigravity", everywhere(".gemini/config/mcp_config.json"), plain},
		{"hermes", [3]string{".hermes/config.yaml", ".hermes/config.yaml", "AppData/Local/hermes/config.yaml"}, yaml},
	} {
		for i, system := range []string{"linux", "darwin", "windows"} {
			t.Run(test.client+"/"+system, func(t *testing.T) {
				m := machine(t, system, nil)
				planned := plan(t, m, test.client)
				Equal(t, "detected in an empty home", len(m.Detect()), 0)
				Equal(t, "made by a plan", len(Must(os.ReadDir(m.Home))(t)), 0)
				Equal(t, "written", m.Apply(planned[0]).Written, true)
				Equal(t, "content", strings.Join(strings.Fields(load(t, filepath.Join(m.Home, test.files[i]))), ""), test.want)
				Equal(t, "detected", m.Detect()[0].Name, test.client)
				Equal(t, "second run", configure(t, m, test.client).Action, setup.None)
			})
		}
	}
}

func TestFilesInOtherPlaces(t *testing.T) {
	const packaged = "local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json"
	variables := map[string]string{"XDG_CONFIG_HOME": "xdg", "APPDATA": "roaming", "LOCALAPPDATA": "local", "HERMES_HOME": "profile"}
	for _, test := range []struct {
		client, system string
		saved          map[string]string
		want           []string
	}{
		{"claude-desktop", "linux", nil, []string{"xdg/Claude/claude_desktop_config.json"}},
		{"claude-desktop", "windows", map[string]string{packaged: ""}, []string{"roaming/Claude/claude_desktop_config.json", packaged}},
		{"hermes", "windows", nil, []string{"profile/config.yaml"}},
		{"windsurf", "darwin", map[string]string{"xdg/devin/mcp_config.json": ""}, []string{".codeium/windsurf/mcp_config.json", "xdg/devin/mcp_config.json"}},
		{"windsurf", "windows", map[string]string{"roaming/devin/mcp_config.json": ""}, []string{".codeium/windsurf/mcp_config.json", "roaming/devin/mcp_config.json"}},
		{"antigravity", "linux", map[string]string{".gemini/antigravity/mcp_config.json": ""}, []string{".gemini/config/mcp_config.json", ".gemini/antigravity/mcp_config.json"}},
		{"opencode", "windows", map[string]string{"xdg/opencode/opencode.jsonc": ""}, []string{"xdg/opencode/opencode.jsonc"}},
		{"opencode", "linux", map[string]string{"xdg/opencode/opencode.jsonc": "", "xdg/opencode/opencode.json": `{"mcp":{"copse-debug":{}}}`}, []string{"xdg/opencode/opencode.json"}},
	} {
		m := machine(t, test.system, variables)
		for path, text := range test.saved {
			save(t, filepath.Join(m.Home, path), text)
		}
		var got []string
		for _, item := range plan(t, m, test.client) {
			got = append(got, filepath.ToSlash(Must(filepath.Rel(m.Home, item.File))(t)))
		}
		Equal(t, test.client+" on "+test.system, got, test.want)
	}
}

func TestDetectsByFolderOrProgram(t *testing.T) {
	m := machine(t, "linux", nil, "claude", "agy")
	save(t, filepath.Join(m.Home, ".cursor", "argv.json"), "{}")
	var names []string
	for _, client := range m.Detect() {
		names = append(names, client.Name)
	}
	Equal(t, "clients", names, []string{"claude-code", "cursor", "antigravity"})
}

func TestNamed(t *testing.T) {
	Equal(t, "clients", len(Must(setup.Named([]string{"cursor", "Cursor", "Claude Code"}))(t)), 2)
	Refused(t, Err(setup.Named([]string{"claude"})), fault.Usage, `"claude"`, "claude-code", "claude-desktop")
}

func TestProjectFileSaysWhenPathLacksTheBinary(t *testing.T) {
	Equal(t, "notes with it", len(plan(t, machine(t, "linux", nil, "copse-debug"), "claude-code")[0].Notes), 0)
	Equal(t, "note without", strings.Contains(plan(t, machine(t, "linux", nil), "claude-code")[0].Notes[0], "not on your PATH"), true)
}

func TestBinaryOfGoRunIsNotWrittenDown(t *testing.T) {
	m := machine(t, "linux", nil)
	m.Binary = "/tmp/go-build123/b001/exe/copse-debug"
	Equal(t, "cursor", configure(t, m, "cursor").Action, setup.Refuse)
	Equal(t, "claude-code", configure(t, m, "claude-code").Action, setup.Add)
}

func TestKeepsWhatWasSavedAfterThePlan(t *testing.T) {
	m := machine(t, "linux", nil)
	planned := plan(t, m, "cursor")[0]
	save(t, planned.File, `{"late": 1}`)
	m.Apply(planned)
	Equal(t, "kept", strings.HasPrefix(load(t, planned.File), `{"late": 1, "mcpServers"`), true)
}

func TestModesAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes, and links need a privilege")
	}
	m := machine(t, "linux", nil)
	modeOf := func(path string) fs.FileMode { return Must(os.Stat(path))(t).Mode() }
	Equal(t, "a new user file", modeOf(configure(t, m, "windsurf").File), 0o600)
	Equal(t, "a new project file", modeOf(configure(t, m, "claude-code").File), 0o644)

	link, target := plan(t, m, "cursor")[0].File, filepath.Join(m.Home, "dotfiles", "cursor.json")
	must(t, os.MkdirAll(filepath.Dir(link), 0o755))
	must(t, os.Symlink("../dotfiles/cursor.json", link))
	configure(t, m, "cursor")
	Equal(t, "a dangling link's target", strings.Contains(load(t, target), binary), true)

	save(t, target, "{}")
	must(t, os.Chmod(target, 0o440))
	Equal(t, "a read-only file", configure(t, m, "cursor").Action, setup.Refuse)
	must(t, os.Chmod(target, 0o640))
	Equal(t, "written", configure(t, m, "cursor").Written, true)
	Equal(t, "mode", modeOf(target), 0o640)
	Equal(t, "link", Must(os.Readlink(link))(t), "../dotfiles/cursor.json")
	Equal(t, "files beside it", len(Must(os.ReadDir(filepath.Dir(target)))(t)), 1)

	written := Must(os.Stat(target))(t)
	configure(t, m, "cursor")
	Equal(t, "the same file after a second run", os.SameFile(written, Must(os.Stat(target))(t)), true)

	must(t, os.MkdirAll(plan(t, m, "hermes")[0].File, 0o755))
	Equal(t, "a folder in the file's place", configure(t, m, "hermes").Reason, fault.Failed)
}
