package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// A builder is a run of testdata/builder.mjs. It does one job at a time.
type builder struct {
	node    *exec.Cmd
	mu      sync.Mutex
	jobs    io.WriteCloser
	answers *json.Decoder
}

func startBuilder() (*builder, error) {
	node := exec.CommandContext(context.Background(), "node", filepath.Join(Root(), "internal/testkit/testdata/builder.mjs"))
	node.Stderr = os.Stderr
	jobs, err := node.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := node.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &builder{node: node, jobs: jobs, answers: json.NewDecoder(answers)}, node.Start()
}

// sharedBuilder serves all of a package's tests, since loading a compiler takes far longer than a build.
var sharedBuilder = sync.OnceValues(func() (*builder, error) {
	shared, err := startBuilder()
	if err == nil {
		atExit(shared.stop)
	}
	return shared, err
})

func (b *builder) stop() {
	_ = b.jobs.Close()
	_ = b.node.Wait()
}

func (b *builder) do(job string, args map[string]string, result any) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := json.NewEncoder(b.jobs).Encode(map[string]any{"job": job, "args": args}); err != nil {
		return err
	}
	answer := struct {
		Result any
		Error  string
	}{Result: result}
	if err := b.answers.Decode(&answer); err != nil {
		return err
	}
	if answer.Error != "" {
		return errors.New(answer.Error)
	}
	return nil
}
