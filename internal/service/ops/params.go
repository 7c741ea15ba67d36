package ops

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Param is one field of an operation's input. It is read from the field's tags.
type Param struct {
	// Name is the key in JSON.
	Name string
	// Arg is set for a positional argument: SEL is required, [I] optional, and ARG… takes the rest.
	Arg  string
	Help string
	Enum []string
	// Complete says what a shell or prompt can offer: node, member, file, breakpoint or expression.
	Complete string
	// IsPath marks a path on disk, which is made absolute before it goes to another process.
	IsPath bool
	Type   reflect.Type
}

// Required reports whether the parameter must be given.
func (p Param) Required() bool { return p.Arg != "" && !strings.HasPrefix(p.Arg, "[") }

// Flag is the parameter's name on a command line.
func (p Param) Flag() string { return splitWords(p.Name, '-') }

var rawType = reflect.TypeFor[json.RawMessage]()

// IsList reports whether the parameter takes several words.
func (p Param) IsList() bool { return p.Type.Kind() == reflect.Slice && p.Type != rawType }

func paramsOf(input reflect.Type) (params []Param) {
	for _, field := range reflect.VisibleFields(input) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || name == "" || name == "-" || name == TimeoutKey {
			continue
		}
		param := Param{Name: name, Arg: field.Tag.Get("arg"), Help: field.Tag.Get("help"), Complete: field.Tag.Get("complete"), IsPath: field.Tag.Get("path") != "", Type: field.Type}
		if enum := field.Tag.Get("enum"); enum != "" {
			param.Enum = strings.Split(enum, ",")
		}
		if param.Type.Kind() == reflect.Pointer {
			param.Type = param.Type.Elem()
		}
		params = append(params, param)
	}
	return params
}

// TimeoutKey is the one argument that every operation takes.
const TimeoutKey = "timeout"

func decode[In any](op *Op, args json.RawMessage) (in In, err error) {
	var given map[string]json.RawMessage
	if len(args) == 0 {
		args = []byte("{}")
	}
	if jsonx.Unmarshal(args, &given) != nil {
		return in, fault.New(fault.Usage, "the arguments of %s must be a JSON object", op.Name)
	}
	if _, err := timeoutOf(args); err != nil {
		return in, err
	}
	delete(given, TimeoutKey)
	var names []string
	for _, param := range op.Params() {
		if err := param.check(op, given[param.Name]); err != nil {
			return in, err
		}
		names = append(names, param.Name)
		delete(given, param.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		return in, fault.New(fault.Usage, "%s takes no %q", op.Name, key).Suggest(fault.Nearest(key, names)...)
	}
	if err := jsonx.Unmarshal(args, &in); err != nil {
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			return in, refusal
		}
		if wrong, ok := errors.AsType[*jsonv2.SemanticError](err); ok {
			return in, fault.New(fault.Usage, "%s of %s must be %s", strings.TrimPrefix(string(wrong.JSONPointer), "/"), op.Name, kindOf(wrong.GoType))
		}
		return in, fault.New(fault.Usage, "%s: %v", op.Name, err)
	}
	switch checked := any(in).(type) {
	case breakInput:
		err = checkBreak(checked)
	case checker:
		err = checked.check()
	}
	return in, err
}

func (p Param) check(op *Op, value json.RawMessage) error {
	isMissing := value == nil || p.Type != rawType && string(value) == "null"
	var word string
	switch {
	case isMissing && p.Required():
		return fault.New(fault.Usage, "%s needs %s: %s", op.Name, p.Name, op.Usage())
	case !isMissing && p.Enum != nil && (jsonx.Unmarshal(value, &word) != nil || !slices.Contains(p.Enum, word)):
		return fault.New(fault.Usage, "%s of %s is %s, which is not one of %s", p.Name, op.Name, value, strings.Join(p.Enum, ", "))
	}
	return nil
}

func kindOf(t reflect.Type) string {
	switch t {
	case durationType:
		return "milliseconds, or a time such as 5s"
	case nil:
		return "of another type"
	}
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}

// Duration is a number of milliseconds, or a string such as "5s".
type Duration time.Duration

var durationType = reflect.TypeFor[Duration]()

// UnmarshalJSON implements json.Unmarshaler.
func (d *Duration) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "ms"
	}
	parsed, err := time.ParseDuration(text)
	*d = Duration(parsed)
	if parsed < 0 {
		return errors.New("it is negative")
	}
	return err
}

// MarshalJSON implements json.Marshaler.
func (d Duration) MarshalJSON() ([]byte, error) { return jsonx.Marshal(time.Duration(d).String()) }

// timeoutOf is the time that the arguments allow: nil for the default, and 0 for no limit.
func timeoutOf(args json.RawMessage) (*Duration, error) {
	var given struct {
		Timeout *Duration `json:"timeout"`
	}
	if len(args) > 0 && jsonx.Unmarshal(args, &given) != nil {
		return nil, fault.New(fault.Usage, "timeout must be %s, and 0 is no limit", kindOf(durationType))
	}
	return given.Timeout, nil
}

// Std is the duration as the standard library has it.
func (d Duration) Std() time.Duration { return time.Duration(d) }
