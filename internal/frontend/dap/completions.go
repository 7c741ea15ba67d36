package dap

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// completionTimeout is short, since an answer that comes later is of no use.
const completionTimeout = 2 * time.Second

var (
	lastName = regexp.MustCompile(`[\pL\pN_]*$`)
	lastPath = regexp.MustCompile(`[\pL\pN_$.\[\]]*$`)
)

// completions offers each word from the last name on. Editors disagree on where
// an item's start counts from, but all replace the name before the cursor.
func (s *session) completions(ctx context.Context, args dap.CompletionsArguments) (dap.CompletionsResponseBody, error) {
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	lines := strings.Split(args.Text, "\n")
	units := utf16.Encode([]rune(lines[min(max(s.ourLine(args.Line), 1), len(lines))-1]))
	line := string(utf16.Decode(units[:min(max(s.ourColumn(args.Column)-1, 0), len(units))]))

	typed, words, isArgument := s.completeOperation(ctx, line)
	if !isArgument {
		typed = lastPath.FindString(line)
		if typed != strings.TrimSpace(line) {
			words = nil
		}
		words = append(words, s.completeExpression(ctx, args.FrameId, typed)...)
	}
	name := lastName.FindString(typed)
	body := dap.CompletionsResponseBody{Targets: []dap.CompletionItem{}}
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		if rest, fits := strings.CutPrefix(word, typed); fits && name+rest != "" {
			body.Targets = append(body.Targets, dap.CompletionItem{Label: plain.Line(name + rest), Length: len(utf16.Encode([]rune(name)))})
		}
	}
	return body, nil
}

// completeOperation lists operations for a first word, and what an operation takes for a later one.
func (s *session) completeOperation(ctx context.Context, line string) (typed string, words []string, isArgument bool) {
	before, _ := ops.SplitLine(line)
	if len(before) > 0 && !strings.HasSuffix(line, " ") {
		before, typed = before[:len(before)-1], before[len(before)-1]
	}
	if len(before) == 0 {
		for _, op := range ops.All() {
			words = append(words, op.Name)
		}
		return typed, words, false
	}
	op, err := ops.Find(before[0])
	if err != nil {
		return typed, nil, false
	}
	if strings.HasPrefix(typed, "-") {
		for _, param := range op.Params() {
			if param.Arg == "" {
				words = append(words, "--"+param.Flag())
			}
		}
		return typed, words, true
	}
	param, ok := paramAfter(op, before[1:])
	if !ok || param.Complete == "expression" {
		return typed, nil, false
	}
	return typed, ops.Complete(ctx, s.client, param, typed), true
}

// paramAfter is the parameter that the next word is for.
func paramAfter(op *ops.Op, words []string) (ops.Param, bool) {
	position := 0
	for i := 0; i < len(words); i++ {
		flag := slices.IndexFunc(op.Params(), func(p ops.Param) bool { return "--"+p.Flag() == words[i] })
		switch {
		case flag < 0:
			position++
		case op.Params()[flag].Type.String() == "bool":
		case i == len(words)-1:
			return op.Params()[flag], true
		default:
			i++
		}
	}
	params := op.Positional()
	if len(params) == 0 || position >= len(params) && !params[len(params)-1].IsList() {
		return ops.Param{}, false
	}
	return params[min(position, len(params)-1)], true
}

// completeExpression lists a frame's variables, or the members of what stands before the last dot. A failure completes nothing.
func (s *session) completeExpression(ctx context.Context, frameID int, typed string) (words []string) {
	_, frame, err := s.frame(frameID)
	if err != nil {
		return nil
	}
	var variables []frames.Variable
	prefix := typed[:strings.LastIndexByte(typed, '.')+1]
	if owner := strings.TrimSuffix(prefix, "."); prefix == "" {
		variables, _ = s.locals(ctx, frame, false)
	} else if memberPath.MatchString(owner) {
		if _, held, err := s.evalInFrame(ctx, frameID, owner); err == nil && held.Handle != "" {
			members, _ := ops.Do[frames.Expansion](ctx, s.client, "inspect", ops.Args{"handle": held.Handle, "limit": unpagedLimit})
			variables = members.Items
		}
	}
	for _, variable := range variables {
		if identifier.MatchString(variable.Name) {
			words = append(words, prefix+variable.Name)
		}
	}
	return words
}
