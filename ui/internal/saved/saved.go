// Package saved keeps each game's breakpoints and watches between runs, in a file for each game.
package saved

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/base/atomicfile"
)

const version = 1

// Game tells one game from another. It has nothing of the query, which may hold a token.
type Game struct {
	Origin string `json:"origin"`
	Path   string `json:"path"`
	Title  string `json:"title"`
}

// GameAt names the game of a tab.
func GameAt(address, title string, isLaunched bool) Game {
	parsed, err := url.Parse(address)
	if err != nil {
		return Game{}
	}
	// Chrome gives an untitled page its address as a title, query and all.
	if parsed.Host != "" && strings.Contains(title, parsed.Host) || parsed.RawQuery != "" && strings.Contains(title, "?") && strings.Contains(title, "=") {
		title = ""
	}
	// A folder or the demo is served on a new port each time.
	if isLaunched && parsed.Hostname() == "127.0.0.1" {
		parsed.Host = parsed.Hostname()
	}
	return Game{parsed.Scheme + "://" + parsed.Host, parsed.Path, title}
}

// SamePage ignores the title, which a game may change as it runs.
func (g Game) SamePage(other Game) bool { return g.Origin == other.Origin && g.Path == other.Path }

// State is what is remembered.
type State struct {
	Breakpoints []debugger.Spec `json:"breakpoints,omitempty"`
	Watches     []string        `json:"watches,omitempty"`
}

type content struct {
	Version int  `json:"version"`
	Game    Game `json:"game"`
	State
}

// File is one game's. The zero File saves nothing.
type File struct {
	path string
	game Game
}

func pathOf(game Game) (string, error) {
	folder := os.Getenv("COPSE_STATE_DIR")
	if folder == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", err
		}
		folder = filepath.Join(config, "copse-debug")
	}
	sum := sha256.Sum256([]byte(game.Origin + "\n" + game.Path + "\n" + game.Title))
	return filepath.Join(folder, "games", fmt.Sprintf("%x.json", sum[:8])), nil
}

// Open reads a game's state. An error is for the user to read: the File is usable all the same, and never overwrites what could not be read.
func Open(game Game) (File, State, error) {
	path, err := pathOf(game)
	if err != nil {
		return File{}, State{}, fmt.Errorf("breakpoints will not be remembered: %w", err)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{path, game}, State{}, nil
	} else if err != nil {
		return File{}, State{}, fmt.Errorf("breakpoints will not be remembered: %w", err)
	}
	// A later version's other fields may have any shape, and a field of the wrong shape does not keep the rest from being read.
	var stored content
	err = json.Unmarshal(data, &stored)
	if stored.Version > version {
		return File{}, State{}, fmt.Errorf("%s is from a later copse-debug, so it is left alone and nothing is remembered", path)
	}
	if err == nil && stored.Version == version {
		return File{path, game}, stored.State, nil
	}
	aside := fmt.Sprintf("%s.damaged-%d", path, time.Now().UnixNano())
	if err := os.Rename(path, aside); err != nil {
		return File{}, State{}, fmt.Errorf("the saved breakpoints are damaged, and nothing is remembered: %w", err)
	}
	return File{path, game}, State{}, fmt.Errorf("the saved breakpoints were damaged, and are set aside as %s", aside)
}

// Save replaces the file.
func (f File) Save(state State) error {
	if f.path == "" {
		return nil
	}
	data, err := json.MarshalIndent(content{version, f.game, state}, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(f.path), 0o700)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(f.path, append(data, '\n'), 0o600)
}
