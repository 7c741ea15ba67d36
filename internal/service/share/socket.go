package share

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
)

// DefaultName is the shared attach that commands use unless told otherwise.
const DefaultName = "default"

// folder is where the sockets are. Only this user can enter it.
func folder() string {
	if runtime := os.Getenv("XDG_RUNTIME_DIR"); runtime != "" {
		return filepath.Join(runtime, "copse-debug")
	}
	return filepath.Join(os.TempDir(), fmt.Sprint("copse-debug-", os.Getuid()))
}

// maxSocketPath is what macOS allows; Linux allows a little more.
const maxSocketPath = 103

func socketPath(name string) (string, error) {
	isAllowed := func(r rune) bool {
		return r == '-' || r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
	}
	if name == "" || strings.TrimFunc(name, isAllowed) != "" {
		return "", fault.New(fault.Usage, "%q is no name for a shared attach; use letters, digits, - and _", name)
	}
	return filepath.Join(folder(), name+".sock"), nil
}

// checkFolder refuses a folder in which another user could have put a socket.
func checkFolder() error {
	info, err := os.Lstat(folder())
	if err == nil && (!info.IsDir() || !isPrivate(info)) {
		err = fault.New(fault.Failed, "%s is not a folder of yours alone; remove it, or set XDG_RUNTIME_DIR", folder())
	}
	return err
}

// Names lists the shared attaches that have a socket, which may be stale.
func Names() (names []string) {
	entries, _ := os.ReadDir(folder()) // no folder, no attaches
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".sock"); ok {
			names = append(names, name)
		}
	}
	return names
}

// ErrNotRunning says that there is no holder of that name.
var ErrNotRunning = fault.New(fault.NoBrowser, "no shared attach is running; start one with: copse-debug attach")

func dialSocket(ctx context.Context, name string) (net.Conn, error) {
	path, err := socketPath(name)
	if err == nil {
		err = checkFolder()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotRunning
	}
	if err != nil {
		return nil, err
	}
	conn, err := (&net.Dialer{}).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, ErrNotRunning // there is no socket, or only that of a holder that was killed
	}
	return conn, nil
}

// Listen claims a name, and replaces a stale socket.
func Listen(ctx context.Context, name string) (net.Listener, error) {
	path, err := socketPath(name)
	if err != nil {
		return nil, err
	}
	if len(path) > maxSocketPath {
		return nil, fault.New(fault.Usage, "the socket's path %s is too long; use a shorter name, or set XDG_RUNTIME_DIR", path)
	}
	if err := errors.Join(os.MkdirAll(folder(), 0o700), checkFolder()); err != nil {
		return nil, err
	}
	unlock, err := lockFolder()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if conn, err := dialSocket(ctx, name); err == nil {
		_ = conn.Close()
		return nil, fault.New(fault.Failed, "the shared attach %q has just been started by another command", name)
	}
	_ = os.Remove(path) // there may be none
	listener, err := (&net.ListenConfig{}).Listen(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(path, 0o600)
}
