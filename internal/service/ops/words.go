package ops

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/script"
)

// Args are an operation's arguments on their way to JSON.
type Args map[string]any

// JSON encodes them.
func (a Args) JSON() json.RawMessage { return jsonx.Must(a) }

// numberMark hides a negative number from the flag parser. No command line can hold a NUL.
const numberMark = "\x00"

// GuardNumbers keeps words such as -5 and -3,40 from being read as flags.
func GuardNumbers(words []string) []string {
	guarded := make([]string, len(words))
	for i, word := range words {
		guarded[i] = word
		if len(word) > 1 && word[0] == '-' && strings.ContainsRune("0123456789.", rune(word[1])) {
			guarded[i] = numberMark + word
		}
	}
	return guarded
}

// Unguard undoes GuardNumbers for one word.
func Unguard(word string) string { return strings.TrimPrefix(word, numberMark) }

// fromWord reads one word as the parameter's type, or as an element of it.
func (p Param) fromWord(word string) (any, error) {
	word, kind := Unguard(word), p.Type
	if p.IsList() && p.Complete != "json" {
		kind = kind.Elem()
	}
	switch {
	case p.isStepList():
		s, err := ReadScript(word)
		return s.Steps, err
	case p.Type == scriptType:
		return ReadScript(word)
	case p.Complete == "json":
		return jsonArgument(word)
	case kind == rawType && json.Valid([]byte(word)):
		return json.RawMessage(word), nil
	case kind == durationType:
		return word, new(Duration).UnmarshalJSON([]byte(word))
	case kind.Kind() == reflect.Bool:
		return strconv.ParseBool(word)
	case kind.Kind() == reflect.Int:
		return strconv.Atoi(word)
	case kind.Kind() == reflect.Float64:
		var number float64
		return &number, jsonx.Unmarshal([]byte(word), &number)
	case p.IsPath && (filepath.Base(word) != word || p.Name != "chrome"):
		return filepath.Abs(word)
	}
	return word, nil
}

// inlineName stands for the file in a message about JSON that was given in place.
const inlineName = "(inline)"

// isInline reports whether a word is JSON, and not the name of a file.
func isInline(word string) bool {
	_, missing := os.Stat(word)
	return missing != nil && strings.IndexAny(strings.TrimSpace(word), "{[") == 0
}

// jsonArgument is JSON given in place, or the name of a file that holds it.
func jsonArgument(word string) (json.RawMessage, error) {
	if json.Valid([]byte(word)) || isInline(word) {
		return script.ReadJSON(inlineName, []byte(word))
	}
	content, err := os.ReadFile(word)
	if err != nil {
		return nil, fault.New(fault.Usage, "%v; give JSON, or the name of a file that holds it", err)
	}
	return script.ReadJSON(word, content)
}

func (p Param) set(args Args, word string) error {
	value, err := p.fromWord(word)
	switch {
	case fault.Is(err, fault.Usage, fault.BadScript):
		return err
	case err != nil && p.IsList():
		return fault.New(fault.Usage, "%q is not %s", Unguard(word), kindOf(p.Type.Elem()))
	case err != nil:
		return fault.New(fault.Usage, "%q is not %s", Unguard(word), kindOf(p.Type))
	case p.IsList() && p.Complete != "json":
		list, _ := args[p.Name].([]any)
		value = append(list, value)
	}
	args[p.Name] = value
	return nil
}

type flagValue struct {
	Param
	args Args
}

func (f flagValue) Set(word string) error { return f.set(f.args, word) }
func (f flagValue) String() string        { return "" }

func (f flagValue) Type() string {
	switch {
	case f.Enum != nil:
		return strings.Join(f.Enum, "|")
	case f.Param.Type == durationType:
		return "TIME"
	case f.IsPath:
		return "PATH"
	case f.Param.Type.Kind() == reflect.Bool:
		return "bool"
	case f.Param.Type.Kind() == reflect.Int:
		return "N"
	}
	return "TEXT"
}

// AddFlag declares a parameter as a flag that stores into args.
func (p Param) AddFlag(flags *pflag.FlagSet, args Args) {
	if flag := flags.VarPF(flagValue{p, args}, p.Flag(), "", p.Help); p.Type.Kind() == reflect.Bool {
		flag.NoOptDefVal, flag.DefValue = "true", "false"
	}
}

// AddFlags declares the operation's flags, which store into args.
func (op *Op) AddFlags(flags *pflag.FlagSet, args Args) {
	for _, param := range op.Params() {
		if param.Arg == "" {
			param.AddFlag(flags, args)
		}
	}
}

// Positional are the parameters that are given by position.
func (op *Op) Positional() (params []Param) {
	for _, param := range op.Params() {
		if param.Arg != "" {
			params = append(params, param)
		}
	}
	return params
}

// SetPositional stores the words that are not flags. A last argument that is an expression takes all that remain.
func (op *Op) SetPositional(args Args, words []string) error {
	params := op.Positional()
	for i, param := range params {
		if len(words) == 0 {
			break
		}
		if param.Complete == "element" && !strings.HasPrefix(words[0], "@") && len(params) > 1 {
			continue // the element is named by --role and --name
		}
		take := words[:1]
		if i == len(params)-1 && param.IsList() && param.Complete != "json" {
			take = words
		} else if i == len(params)-1 && param.Complete == "expression" {
			words = []string{strings.ReplaceAll(strings.Join(words, " "), numberMark, "")}
			take = words
		}
		for _, word := range take {
			if err := param.set(args, word); fault.Is(err, fault.BadScript) {
				return err
			} else if err != nil {
				return fault.New(fault.Usage, "%s: %v", op.Usage(), err)
			}
		}
		words = words[len(take):]
	}
	if len(words) > 0 {
		return fault.New(fault.Usage, "%s does not take %q; put quotes round an argument that has spaces", op.Usage(), Unguard(words[0]))
	}
	return nil
}

// ParseLine reads a line typed at a prompt. Quotes group words, and a backslash is left for the selector to read.
func ParseLine(line string) (*Op, Args, error) {
	words, starts := SplitLine(line)
	if len(words) == 0 {
		return nil, nil, fault.New(fault.Usage, "type an operation, such as scan")
	}
	op, err := Find(words[0])
	if err != nil {
		return nil, nil, err
	}
	// An expression is taken as typed, with its quotes and minus signs.
	if params := op.Positional(); len(params) > 0 && params[len(params)-1].Complete == "expression" && len(words) > len(params) {
		words = append(words[:len(params)], numberMark+line[starts[len(params)]:])
	}
	args := Args{}
	flags := pflag.NewFlagSet(op.Name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	op.AddFlags(flags, args)
	TimeoutParam.AddFlag(flags, args)
	if err := flags.Parse(GuardNumbers(words[1:])); err != nil {
		return nil, nil, fault.New(fault.Usage, "%s: %v", op.Usage(), err)
	}
	return op, args, op.SetPositional(args, flags.Args())
}

// TimeoutParam describes TimeoutKey.
var TimeoutParam = Param{Name: TimeoutKey, Type: durationType, Help: "how long to wait, such as 5s; 0 is no limit (default 30s)"}

// SplitLine splits a prompt's line into words, and says at which byte each starts.
// A quote counts at the start of a word only, so that JSON and apostrophes pass through.
func SplitLine(line string) (words []string, starts []int) {
	for i := 0; i < len(line); {
		if line[i] == ' ' {
			i++
			continue
		}
		starts = append(starts, i)
		if quote := line[i]; quote == '"' || quote == '\'' {
			word, _, _ := strings.Cut(line[i+1:], string(quote))
			words, i = append(words, word), i+len(word)+2
			continue
		}
		end := i
		for ; end < len(line) && line[end] != ' '; end++ {
			if line[end] == '\\' && end+1 < len(line) {
				end++
			}
		}
		words, i = append(words, line[i:end]), end
	}
	return words, starts
}
