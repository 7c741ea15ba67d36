package share

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/windows"
)

// isPrivate relies on the temporary folder being in the user's profile, whose access list it inherits.
func isPrivate(fs.FileInfo) bool { return true }

func lockFolder() (unlock func(), err error) { return func() {}, nil }

// Detached starts a process that outlives the terminal.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
