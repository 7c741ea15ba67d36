package setup

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
)

// Machine is what setup needs to know of the computer.
type Machine struct {
	// OS is a value of GOOS.
	OS            string
	Home, Project string
	// Binary is the absolute path of copse-debug.
	Binary   string
	Getenv   func(string) string
	LookPath func(string) (string, error)
}

// ThisMachine takes the working directory for the project.
func ThisMachine() (Machine, error) {
	home, homeErr := os.UserHomeDir()
	project, projectErr := os.Getwd()
	binary, binaryErr := os.Executable()
	if err := cmp.Or(homeErr, projectErr, binaryErr); err != nil {
		return Machine{}, fault.New(fault.Failed, "cannot tell where the clients' files are: %v", err)
	}
	// A package manager's link outlives the versioned folder that it points into.
	if link, err := exec.LookPath(serverName); err == nil && filepath.IsAbs(link) && isSameFile(link, binary) {
		binary = link
	}
	return Machine{runtime.GOOS, home, project, binary, os.Getenv, exec.LookPath}, nil
}

func (m Machine) inHome(names ...string) string {
	return filepath.Join(m.Home, filepath.Join(names...))
}

// folder is the one that a variable names. A relative one is ignored, as the XDG specification asks.
func (m Machine) folder(variable, otherwise string) string {
	if value := m.Getenv(variable); filepath.IsAbs(value) {
		return value
	}
	return otherwise
}

func (m Machine) xdgConfig() string { return m.folder("XDG_CONFIG_HOME", m.inHome(".config")) }
func (m Machine) appData() string   { return m.folder("APPDATA", m.inHome("AppData", "Roaming")) }
func (m Machine) localAppData() string {
	return m.folder("LOCALAPPDATA", m.inHome("AppData", "Local"))
}

func (m Machine) hasProgram(name string) bool {
	_, err := m.LookPath(name)
	return err == nil
}

// isBinaryTemporary is true under go run.
func (m Machine) isBinaryTemporary() bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(m.Binary), "/"), func(name string) bool {
		return strings.TrimRight(name, "0123456789") == "go-build"
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
