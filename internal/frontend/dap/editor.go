package dap

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/google/go-dap"
)

// editor is how an editor writes positions and paths. Ours count from 1.
type editor struct {
	lineShift, columnShift int
	usesURIs               bool
	// missesFirstStop is set for Helix. Version 25.07 makes a session the active one only after its first stop, which it then does not show.
	missesFirstStop bool
}

func (a *adapter) initialize(_ context.Context, r *request) (any, error) {
	args := dap.InitializeRequestArguments{LinesStartAt1: true, ColumnsStartAt1: true}
	if err := r.decode(&args); err != nil {
		return nil, err
	}
	e := editor{usesURIs: args.PathFormat == "uri", missesFirstStop: args.ClientID == "hx"}
	if !args.LinesStartAt1 {
		e.lineShift = 1
	}
	if !args.ColumnsStartAt1 {
		e.columnShift = 1
	}
	a.editor.Store(&e)
	return capabilities, nil
}

func (e editor) theirLine(line int) int     { return max(line-e.lineShift, 0) }
func (e editor) theirColumn(column int) int { return max(column-e.columnShift, 0) }
func (e editor) ourLine(line int) int       { return line + e.lineShift }
func (e editor) ourColumn(column int) int   { return column + e.columnShift }

func (e editor) theirPath(path string) string {
	if !e.usesURIs {
		return path
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func ourPath(path string) string {
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
		path = address.Path
		if onDrive := strings.TrimPrefix(path, "/"); filepath.VolumeName(onDrive) != "" {
			path = onDrive
		}
	}
	return filepath.Clean(path)
}
