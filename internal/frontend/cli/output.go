package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// output prints results to standard output, and notices to standard error.
type output struct {
	stdout, stderr io.Writer
	json, verbose  bool
	folder         string

	mu  sync.Mutex
	log *os.File
}

func (o *output) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.json, "json", false, "print JSON on a terminal too")
	flags.BoolVar(&o.verbose, "verbose", false, "log each protocol message to standard error")
	flags.StringVarP(&o.folder, "output", "o", "", "append this run's log to `FOLDER`/<command>.log")
}

func (o *output) isTerminal() bool {
	file, ok := o.stdout.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (o *output) isText() bool { return !o.json && o.isTerminal() }

func (o *output) open(command string) (err error) {
	if o.folder == "" {
		return nil
	}
	err = os.MkdirAll(o.folder, 0o755)
	if err == nil {
		o.log, err = os.OpenFile(filepath.Join(o.folder, command+".log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	}
	if err != nil {
		return fault.New(fault.Usage, "-o: %v", err)
	}
	_, err = fmt.Fprintf(o.log, "# %s %s\n", command, time.Now().Format(time.RFC3339))
	return err
}

func (o *output) close() {
	if o.log != nil {
		_ = o.log.Close() // it is not buffered
	}
}

func (o *output) logger() *slog.Logger {
	if !o.verbose {
		return nil
	}
	to := o.stderr
	if o.log != nil {
		to = io.MultiWriter(to, o.log)
	}
	return slog.New(slog.NewTextHandler(to, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

// write ignores errors: a closed pipe also raises SIGPIPE, which ends the run.
func (o *output) write(to io.Writer, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, _ = io.WriteString(to, text)
	if o.log != nil {
		_, _ = o.log.WriteString(text)
	}
}

func (o *output) result(op *ops.Op, result json.RawMessage, source copse.Listing) {
	switch {
	case !o.isText():
		o.write(o.stdout, plain.Text(string(result))+"\n")
	case ops.FailureOf(result) != nil:
		o.write(o.stderr, ops.Text(op, result))
	default:
		o.write(o.stdout, ops.TextWithSource(op, result, source))
	}
}

func (o *output) notice(text string) { o.write(o.stderr, plain.Line(text)+"\n") }
