// Package setup adds the MCP server to the settings of the clients on a machine.
//
// A file is changed by splicing text into it, never by encoding it again, so every other byte stays.
package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/copse-debug/copse-debug/fault"
)

const serverName = "copse-debug"

// BadConfig is the reason for refusing a client's file.
const BadConfig fault.Reason = "bad-config"

// Action is what a file needs.
type Action string

// The actions.
const (
	Add    Action = "add"
	Update Action = "update"
	None   Action = "none"
	Refuse Action = "refuse"
)

// Item is the outcome for one file of one client.
type Item struct {
	Client   string `json:"client"`
	Title    string `json:"title"`
	Detected bool   `json:"detected"`
	File     string `json:"file"`
	Action   Action `json:"action"`
	Written  bool   `json:"written"`
	// Command is the program that the entry starts after the action.
	Command string `json:"command,omitempty"`
	// Notes say what is left for the user to do.
	Notes   []string     `json:"notes,omitempty"`
	Reason  fault.Reason `json:"reason,omitempty"`
	Message string       `json:"message,omitempty"`

	client Client
}

// IsPending reports whether Apply has something to write.
func (item Item) IsPending() bool {
	return !item.Written && (item.Action == Add || item.Action == Update)
}

// Plan says what each file of the clients needs, and writes nothing.
func (m Machine) Plan(clients []Client) (items []Item) {
	for _, client := range clients {
		for _, path := range m.filesOf(client) {
			item, _ := m.plan(client, path)
			items = append(items, item)
		}
	}
	return items
}

// Apply reads the file again, since its client may have saved it while the user was asked.
func (m Machine) Apply(planned Item) Item {
	item, file := m.plan(planned.client, planned.File)
	if !item.IsPending() {
		return item
	}
	newMode := fs.FileMode(0o600) // people put tokens in these files
	if item.client.isCommitted {
		newMode = 0o644
	}
	if err := file.write(newMode); err != nil {
		return item.refused(fault.Failed, "%s could not be written: %v", item.File, err)
	}
	item.Written, item.Notes = true, append(item.Notes, item.client.next)
	return item
}

func (m Machine) plan(client Client, path string) (Item, settings) {
	item := Item{Client: client.Name, Title: client.Title, Detected: m.has(client), File: path, client: client}
	want := wantedEntry{shape: client.shape, program: m.Binary, replacesProgram: true}
	if client.isCommitted {
		want.program, want.replacesProgram = serverName, false
	} else if m.isBinaryTemporary() {
		return item.refused(fault.Failed, "%s would name %s, which go run deletes; install copse-debug, and run that", path, m.Binary), settings{}
	}
	file, err := readSettings(path)
	if err != nil {
		return item.refused(fault.Failed, "%s could not be read: %v", path, err), file
	}
	edited, err := want.addTo(file.text, syntaxOf(path))
	if bad, ok := errors.AsType[*flaw](err); ok {
		return item.refused(BadConfig, "%s:%d:%d: %s. The file is as it was; fix it, and run setup again", path, bad.line, bad.column, bad.problem), file
	} else if err != nil {
		return item.refused(BadConfig, "%s: %v. The file is as it was; add %s to it by hand, with the command %q and the argument mcp", path, err, serverName, want.program), file
	}
	item.Action, item.Command, item.Notes, file.text = edited.action, edited.program, edited.notes, edited.text
	if item.IsPending() && file.isReadOnly() {
		return item.refused(fault.Failed, "%s is read-only; make it writable, and run setup again", path), file
	}
	if item.Command == serverName && !m.hasProgram(serverName) {
		item.Notes = append(item.Notes, fmt.Sprintf("%s is not on your PATH, and a file that is committed names no path: add %s to PATH", serverName, filepath.Dir(m.Binary)))
	}
	return item, file
}

func (item Item) refused(reason fault.Reason, format string, args ...any) Item {
	item.Action, item.Command, item.Notes = Refuse, "", nil
	item.Reason, item.Message = reason, fmt.Sprintf(format, args...)
	return item
}
