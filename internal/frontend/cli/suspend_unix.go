//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/sys/unix"
)

// handleJobControl lets the games go before Ctrl-Z or the terminal stops this process.
func (a *App) handleJobControl() (stop func()) {
	if !isStoppable() {
		return func() {}
	}
	stops, continues := make(chan os.Signal, 1), make(chan os.Signal, 1)
	// The terminal sends the last two to a whole background job, as when the pager that we write to wants input.
	signal.Notify(stops, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU)
	signal.Notify(continues, unix.SIGCONT)
	go func() {
		for received := range stops {
			if received != unix.SIGTSTP && isInForeground() {
				continue // it was sent before fg
			}
			take(continues)
			a.whileSuspended(func() {
				if !take(continues) {
					// Once Go has caught SIGTSTP, it cannot give it its default action back.
					_ = unix.Kill(os.Getpid(), unix.SIGSTOP) // a process may always signal itself
					<-continues
				}
				take(stops)
			})
		}
	}()
	return func() {
		signal.Stop(stops)
		signal.Stop(continues)
		close(stops)
	}
}

// take removes a signal that is waiting, and reports whether there was one.
func take(signals <-chan os.Signal) bool {
	select {
	case <-signals:
		return true
	default:
		return false
	}
}

// isStoppable reports whether SIGTSTP would stop this process. It does not where no shell could continue it:
// in the session leader's group, as under `ssh -t`, or where it is ignored, as within $(…).
func isStoppable() bool {
	group, _ := unix.Getpgid(0) // neither can fail for the process itself
	session, _ := unix.Getsid(0)
	// signal.Ignored does not know of an ignored SIGTSTP that was inherited.
	status, _ := os.ReadFile("/proc/self/status") // only Linux tells
	_, mask, _ := strings.Cut(string(status), "SigIgn:")
	var ignored uint64
	_, _ = fmt.Sscanf(mask, "%x", &ignored)
	return group != session && ignored&(1<<(unix.SIGTSTP-1)) == 0
}

func isInForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	group, _ := unix.Getpgid(0)
	return err == nil && foreground == group
}
