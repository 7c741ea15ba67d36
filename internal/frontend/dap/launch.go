package dap

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// configuration is the arguments of launch or attach.
type configuration struct {
	Target
	root string
}

// readConfiguration ignores keys that it does not know, since editors add their own.
func readConfiguration(r *request) (c configuration, err error) {
	var own struct {
		Root       string `json:"root"`
		Cwd        string `json:"cwd"`
		AttachName string `json:"attachName"`
	}
	var given map[string]any
	if err := cmp.Or(r.decode(&own), r.decode(&given)); err != nil {
		return c, err
	}
	c.root, err = filepath.Abs(cmp.Or(own.Root, own.Cwd, "."))
	if err != nil {
		return c, err
	}
	if info, err := os.Stat(c.root); err != nil || !info.IsDir() {
		return c, fault.New(fault.Usage, "the root %s is not a folder; give the one that holds assets or src", c.root)
	}
	c.Target = Target{Args: ops.Args{}, AttachName: own.AttachName}
	connect, _ := ops.Find("connect") // it is in the table
	for _, param := range connect.Params() {
		value := given[param.Name]
		if number, ok := value.(float64); ok && param.Type.Kind() == reflect.String {
			value = fmt.Sprint(number) // Helix sends an answer such as 7456 as a number
		}
		// An empty answer to an editor's prompt must not count as a choice of game.
		if value == nil || value == "" || value == false {
			continue
		}
		if text, ok := value.(string); ok && (param.IsPath || param.Name == "url" && r.Command == "launch") {
			value = inRoot(c.root, text)
		}
		c.Args[param.Name] = value
	}
	if r.Command == "attach" && c.Args["url"] != nil {
		c.Args["attach"] = true
	}
	return c, connect.Check(c.Args.JSON())
}

// inRoot resolves a name that exists in the project. Any other may be a URL, or a program on the PATH.
func inRoot(root, name string) string {
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); err != nil || filepath.IsAbs(name) {
		return name
	}
	return path
}
