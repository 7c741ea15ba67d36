package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
)

// Client is a program that starts MCP servers.
type Client struct {
	// Name is what --client takes.
	Name, Title string

	locate func(Machine) location
	// programs on the PATH show that the client is installed.
	programs []string
	shape    shape
	// isCommitted says that the file is shared by a team, so it may hold no path of one machine.
	isCommitted bool
	// next is what makes the client read its file.
	next string
}

// location is where a client keeps its servers on one machine.
type location struct {
	file string
	// others are read in place of file by some builds of the client. They are edited too, but never created.
	others []string
	// traces are paths that show that the client is installed.
	traces []string
}

// Clients lists all that setup knows.
func Clients() []Client {
	return []Client{
		{Name: "claude-code", Title: "Claude Code", locate: claudeCode, programs: []string{"claude"}, isCommitted: true,
			shape: shape{key: "mcpServers", transport: "stdio"}, next: "start claude in this folder, and approve the server"},
		{Name: "claude-desktop", Title: "Claude Desktop", locate: claudeDesktop, programs: []string{"claude-desktop"},
			shape: shape{key: "mcpServers"}, next: "quit Claude Desktop and start it again"},
		{Name: "cursor", Title: "Cursor", locate: cursor, programs: []string{"cursor", "cursor-agent"},
			shape: shape{key: "mcpServers", transport: "stdio"}, next: "restart Cursor"},
		{Name: "windsurf", Title: "Windsurf", locate: windsurf, programs: []string{"windsurf"},
			shape: shape{key: "mcpServers"}, next: "restart Windsurf"},
		{Name: "opencode", Title: "OpenCode", locate: openCode, programs: []string{"opencode"},
			shape: shape{key: "mcp", nestedKey: "servers", transport: "local", hasArgsInCommand: true}, next: "restart OpenCode"},
		{Name: "antigravity", Title: "Antigravity", locate: antigravity, programs: []string{"antigravity", "agy"},
			shape: shape{key: "mcpServers"}, next: "restart Antigravity"},
		{Name: "hermes", Title: "Hermes", locate: hermes, programs: []string{"hermes"},
			shape: shape{key: "mcp_servers"}, next: "type /reload-mcp in Hermes"},
	}
}

// Names lists what --client takes.
func Names() (names []string) {
	for _, client := range Clients() {
		names = append(names, client.Name)
	}
	return names
}

// Named returns each of the clients once. "Claude Code" is as good as claude-code.
func Named(names []string) (clients []Client, err error) {
	for _, name := range names {
		isIt := func(client Client) bool {
			return strings.EqualFold(name, client.Name) || strings.EqualFold(name, client.Title)
		}
		at := slices.IndexFunc(Clients(), isIt)
		if at < 0 {
			return nil, fault.New(fault.Usage, "no client is named %q; --client takes one of these", name).Suggest(Names()...)
		}
		if !slices.ContainsFunc(clients, isIt) {
			clients = append(clients, Clients()[at])
		}
	}
	return clients, nil
}

// Detect lists the clients that are installed.
func (m Machine) Detect() []Client {
	return slices.DeleteFunc(Clients(), func(client Client) bool { return !m.has(client) })
}

func (m Machine) has(client Client) bool {
	at := client.locate(m)
	return exists(at.file) || slices.ContainsFunc(slices.Concat(at.others, at.traces), exists) || slices.ContainsFunc(client.programs, m.hasProgram)
}

func (m Machine) filesOf(client Client) []string {
	at := client.locate(m)
	files := []string{at.file}
	for _, other := range at.others {
		if exists(other) && !isSameFile(other, at.file) {
			files = append(files, other)
		}
	}
	return files
}

func fileIn(folder, name string) location {
	return location{file: filepath.Join(folder, name), traces: []string{folder}}
}

func claudeCode(m Machine) location {
	return location{
		file:   filepath.Join(m.Project, ".mcp.json"),
		traces: []string{m.folder("CLAUDE_CONFIG_DIR", m.inHome(".claude")), m.inHome(".claude.json"), filepath.Join(m.Project, ".claude")},
	}
}

func claudeDesktop(m Machine) location {
	const name = "claude_desktop_config.json"
	switch m.OS {
	case "darwin":
		return fileIn(m.inHome("Library", "Application Support", "Claude"), name)
	case "windows":
		at := fileIn(filepath.Join(m.appData(), "Claude"), name)
		// Windows gives an MSIX package a private copy of AppData, which hides the real file.
		packages := filepath.Join(m.localAppData(), "Packages")
		installed, _ := fs.Glob(os.DirFS(packages), "Claude_*") // only a bad pattern is an error
		for _, folder := range installed {
			at.traces = append(at.traces, filepath.Join(packages, folder))
			at.others = append(at.others, filepath.Join(packages, folder, "LocalCache", "Roaming", "Claude", name))
		}
		return at
	}
	return fileIn(filepath.Join(m.xdgConfig(), "Claude"), name)
}

func cursor(m Machine) location { return fileIn(m.inHome(".cursor"), "mcp.json") }

func windsurf(m Machine) location {
	at, settings := fileIn(m.inHome(".codeium", "windsurf"), "mcp_config.json"), m.xdgConfig()
	if m.OS == "windows" {
		settings = m.appData()
	}
	// Windsurf is also sold as Devin Desktop.
	at.others = []string{filepath.Join(settings, "devin", "mcp_config.json")}
	return at
}

// openCode merges both of its files, so a second entry would hide the user's settings in the first.
func openCode(m Machine) location {
	folder := filepath.Join(m.xdgConfig(), "opencode")
	withoutComments, withComments := fileIn(folder, "opencode.json"), fileIn(folder, "opencode.jsonc")
	if exists(withComments.file) && (namesServer(withComments.file) || !namesServer(withoutComments.file)) {
		return withComments
	}
	return withoutComments
}

func namesServer(path string) bool {
	file, err := readSettings(path)
	return err == nil && strings.Contains(file.text, `"`+serverName+`"`)
}

func antigravity(m Machine) location {
	at := fileIn(m.inHome(".gemini", "config"), "mcp_config.json")
	at.others = []string{m.inHome(".gemini", "antigravity", "mcp_config.json")}
	at.traces = append(at.traces, m.inHome(".gemini", "antigravity"), m.inHome(".gemini", "antigravity-cli"))
	return at
}

func hermes(m Machine) location {
	home := m.inHome(".hermes")
	if m.OS == "windows" {
		home = filepath.Join(m.localAppData(), "hermes")
	}
	return fileIn(m.folder("HERMES_HOME", home), "config.yaml")
}
