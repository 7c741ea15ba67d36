package cdpclient

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/notify"
)

// LaunchOptions configure a browser of our own.
type LaunchOptions struct {
	// Chrome is the executable. It defaults to FindChrome.
	Chrome string
	Headed bool
	// Profile is kept afterwards. Without it a temporary one is used.
	Profile string
	// Args are further switches. COPSE_CHROME_ARGS adds more, one on each line.
	Args []string
	Log  *slog.Logger
}

type process struct {
	cmd       *exec.Cmd
	exited    chan struct{}
	temporary string
}

const profilePrefix = "copse-debug-profile-"

// Launch starts a browser that ends with this process at the latest.
func Launch(ctx context.Context, options LaunchOptions) (_ *Browser, err error) {
	if options.Chrome == "" {
		options.Chrome, err = FindChrome()
		if err != nil {
			return nil, err
		}
	}
	running := &process{exited: make(chan struct{})}
	if options.Profile == "" {
		go sweepProfiles()
		running.temporary, err = os.MkdirTemp("", fmt.Sprintf("%s%d-", profilePrefix, os.Getpid()))
		if err != nil {
			return nil, err
		}
		options.Profile = running.temporary
	}
	output := lastOutput{notify.NewRing[string](3)}
	running.cmd = exec.Command(options.Chrome, options.switches()...) //nolint:noctx // it outlives ctx
	running.cmd.Stderr, running.cmd.WaitDelay = output, 100*time.Millisecond
	pipes, err := running.start()
	if err != nil {
		_ = os.RemoveAll(running.temporary)
		return nil, fault.New(fault.NoBrowser, "could not start %s: %v; name a Chrome with --chrome PATH", options.Chrome, err)
	}
	browser := &Browser{session: newConn(pipes, options.Log), process: running}
	if err := browser.session.Call(ctx, "Browser.getVersion", nil, nil); err != nil {
		browser.Close()
		if errors.Is(err, context.Canceled) {
			return nil, err
		}
		if fault.Is(err, fault.Timeout) {
			return nil, fault.New(fault.NoBrowser, "%s did not answer in time; allow more with --timeout, or name a Chrome with --chrome PATH", options.Chrome)
		}
		said, _ := output.Since(0)
		return nil, fault.New(fault.NoBrowser, "%s did not start (is its profile in use, or is there no display for --headed?): %s",
			options.Chrome, strings.TrimSpace(strings.Join(said, "")))
	}
	return browser, nil
}

func (o LaunchOptions) switches() []string {
	switches := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + o.Profile, "--no-startup-window",
		"--no-first-run", "--no-default-browser-check", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-breakpad", "--disable-quic",
		"--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding", "--disable-background-timer-throttling",
		// Each window would start a renderer for its address bar's pop-ups, even headless.
		"--disable-features=Translate,MediaRouter,OptimizationHints,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
		"--password-store=basic", "--use-mock-keychain", "--autoplay-policy=no-user-gesture-required",
		"--enable-unsafe-swiftshader",
	}
	if !o.Headed {
		switches = append(switches, "--headless", "--mute-audio", "--hide-scrollbars", "--use-angle=swiftshader")
	}
	if os.Geteuid() == 0 {
		switches = append(switches, "--no-sandbox") // Chrome does not start as root otherwise
	}
	extra := strings.FieldsFunc(os.Getenv("COPSE_CHROME_ARGS"), func(r rune) bool { return r == '\n' || r == '\r' })
	return append(append(switches, extra...), o.Args...)
}

func (p *process) start() (transport, error) {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, ourOut.Close())
	}
	defer theirOut.Close()
	pipes := pipe{ourIn, ourOut, bufio.NewReaderSize(ourIn, 64<<10)}
	err = passPipes(p.cmd, theirIn, theirOut)
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, pipes.Close())
	}
	go func() {
		_ = p.cmd.Wait() // an exit shows as a closed pipe
		close(p.exited)
	}()
	return pipes, nil
}

// stop lets a lasting profile be written out, and wastes no time on a temporary one.
func (p *process) stop() {
	if p.temporary == "" {
		select {
		case <-p.exited:
		case <-time.After(5 * time.Second):
		}
	}
	killTree(p.cmd.Process)
	<-p.exited
	// A dying helper process may still write a file into the folder.
	for try := 0; os.RemoveAll(p.temporary) != nil && try < 20; try++ {
		time.Sleep(10 * time.Millisecond)
	}
}

// sweepProfiles removes the temporary profiles of runs that were killed.
func sweepProfiles() {
	folders, _ := filepath.Glob(filepath.Join(os.TempDir(), profilePrefix+"*"))
	for _, folder := range folders {
		var owner int
		if _, err := fmt.Sscanf(filepath.Base(folder), profilePrefix+"%d-", &owner); err == nil && !isAlive(owner) {
			_ = os.RemoveAll(folder) // another user's is not ours to remove
		}
	}
}

// lastOutput keeps the end of what Chrome printed, to explain a failed start.
type lastOutput struct{ *notify.Ring[string] }

func (o lastOutput) Write(data []byte) (int, error) {
	o.Add(string(data[max(0, len(data)-400):]))
	return len(data), nil
}
