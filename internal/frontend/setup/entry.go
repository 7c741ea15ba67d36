package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const subcommand = "mcp"

var errUnsafeEdit = errors.New("setup cannot edit this layout without changing something else")

// shape is how a client writes down its servers.
type shape struct {
	key string
	// nestedKey holds the servers in a newer layout, which is followed only where a file has it already.
	nestedKey string
	// transport is the entry's "type", for clients that have one.
	transport        string
	hasArgsInCommand bool
}

// wantedEntry is the server's entry in one client's file.
type wantedEntry struct {
	shape
	program string
	// replacesProgram is false where a path that is there already is the team's choice.
	replacesProgram bool
}

type editedText struct {
	text, program string
	action        Action
	notes         []string
}

// maxEdits is more than any entry needs.
const maxEdits = 8

// addTo makes one edit at a time and parses again, so that offsets are never stale and the outcome is known to parse.
func (w wantedEntry) addTo(original string, format syntax) (editedText, error) {
	if err := checkEncoding(original); err != nil {
		return editedText{}, err
	}
	text, action := original, None
	for range maxEdits {
		root, err := format.parse(text)
		if err != nil && text != original {
			break
		}
		if err != nil {
			return editedText{}, err
		}
		next, err := w.nextEdit(text, root, format)
		if err != nil {
			return editedText{}, err
		}
		entry := w.find(root)
		if next == text {
			return w.describe(text, action, entry), format.checkRest(original, text, w.key)
		}
		if action == None {
			action = map[bool]Action{true: Update, false: Add}[entry != nil]
		}
		text = next
	}
	return editedText{}, errUnsafeEdit
}

func (w wantedEntry) path(root *node) []string {
	servers := root.get(w.key)
	// A server of the user's may itself have the nested key for its name.
	if nested := servers.get(w.nestedKey); w.nestedKey != "" && nested.is(objectKind) && !nested.get("type").is(stringKind) && servers.get(serverName) == nil {
		return []string{w.key, w.nestedKey, serverName}
	}
	return []string{w.key, serverName}
}

func (w wantedEntry) find(root *node) *node {
	for _, key := range w.path(root) {
		root = root.get(key)
	}
	return root
}

func (w wantedEntry) fields() (fields []field) {
	if w.transport != "" {
		fields = append(fields, field{"type", w.transport})
	}
	if w.hasArgsInCommand {
		return append(fields, field{"command", []string{w.program, subcommand}})
	}
	return append(fields, field{"command", w.program}, field{"args", []string{subcommand}})
}

// nextEdit returns the text unchanged when the entry is complete.
func (w wantedEntry) nextEdit(text string, root *node, format syntax) (string, error) {
	at, name, path := root, "the file", w.path(root)
	for depth := 0; ; depth++ {
		if !at.is(objectKind) && !at.is(nullKind) {
			return "", flawAt(text, at.start, name+" must hold keys and values")
		}
		if depth == len(path) {
			return w.completeEntry(text, at, format)
		}
		child := at.get(path[depth])
		if child == nil {
			fields := w.fields()
			for _, key := range slices.Backward(path[depth:]) {
				fields = []field{{key, fields}}
			}
			return format.addField(text, at, fields[0]), nil
		}
		at, name = child, inline(path[depth])
	}
}

func (w wantedEntry) completeEntry(text string, entry *node, format syntax) (string, error) {
	if w.isCustom(entry) {
		return text, nil
	}
	for _, wanted := range w.fields() {
		// An entry that works without "type" is left without.
		if entry.get(wanted.key) == nil && (wanted.key != "type" || entry.get("command") == nil) {
			return format.addField(text, entry, wanted), nil
		}
	}
	program, args, first := w.programOf(entry), entry.get("args"), 0
	if w.hasArgsInCommand {
		args, first = entry.get("command"), 1
	}
	switch {
	case !args.is(listKind):
		return "", flawAt(text, args.start, inline(args.key)+" must be a list")
	case !program.is(stringKind):
		return "", flawAt(text, entry.get("command").start, `"command" must name a program`)
	case w.replacesProgram && program.scalar != w.program && !strings.ContainsAny(program.scalar, "${"):
		return splice(text, program.start, program.end, inline(w.program)), nil
	case !slices.ContainsFunc(args.children, func(arg *node) bool { return arg.reads(subcommand) }):
		return format.insertWord(text, args, first, subcommand), nil
	}
	return text, nil
}

func (w wantedEntry) programOf(entry *node) *node {
	command := entry.get("command")
	if w.hasArgsInCommand && command.is(listKind) && len(command.children) > 0 {
		return command.children[0]
	}
	return command
}

// isCustom is true for an entry that goes through a URL, a YAML merge or a program such as wsl, whose arguments are not ours.
func (w wantedEntry) isCustom(entry *node) bool {
	if program := w.programOf(entry); program.is(stringKind) && program.scalar != w.program {
		name := strings.ToLower(program.scalar[strings.LastIndexAny(program.scalar, `/\`)+1:])
		if strings.TrimSuffix(name, ".exe") != serverName {
			return true
		}
	}
	return entry.get("url") != nil || entry.get("serverUrl") != nil || entry.get("<<") != nil
}

func (w wantedEntry) describe(text string, action Action, entry *node) editedText {
	edited := editedText{text: text, action: action}
	if program := w.programOf(entry); program != nil {
		edited.program = program.scalar
	}
	if w.isCustom(entry) {
		edited.notes = append(edited.notes, fmt.Sprintf("the entry %q starts the server in a way of your own, and is kept; remove it to have setup write one", serverName))
	}
	if entry.get("enabled").reads("false") || entry.get("disabled").reads("true") {
		edited.notes = append(edited.notes, "the entry is switched off in this file")
	}
	return edited
}
