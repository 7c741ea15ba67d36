package ops

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/redact"
	"github.com/copse-debug/copse-debug/script"
)

// envKey lists the variables that a step's fields refer to as ${NAME}. On the way to another process each is NAME=value.
const envKey = "env"

// numberSuffix makes "${NAME:number}" stand for a number, and not a string.
const numberSuffix = ":number"

// WithEnvironment adds the values of the variables that an operation's arguments name,
// for a client whose operations run in a process with another environment.
func WithEnvironment(args json.RawMessage) json.RawMessage {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	switch {
	case !strings.Contains(string(args), `"textEnv"`) && !strings.Contains(string(args), `"`+envKey+`"`):
		return args
	case jsonx.Unmarshal(args, &list) == nil:
		for i := range list {
			list[i] = WithEnvironment(list[i])
		}
		return jsonx.Must(list)
	case jsonx.Unmarshal(args, &object) != nil:
		return args
	}
	for _, key := range []string{"script", "steps", "opts"} {
		if inner, ok := object[key]; ok {
			object[key] = WithEnvironment(inner)
		}
	}
	if value, isSet := os.LookupEnv(jsonx.String(object["textEnv"])); isSet {
		object["text"] = jsonx.Must(value)
	}
	if entries := entriesOf(object[envKey]); len(entries) > 0 {
		for i, entry := range entries {
			if name, value, isSet := lookUpEntry(entry); isSet {
				entries[i] = name + "=" + value
			}
		}
		object[envKey] = jsonx.Must(entries)
	}
	return jsonx.Must(object)
}

// withoutEnvironment takes out of a step what WithEnvironment has put in.
func withoutEnvironment(step script.Step) script.Step {
	hasTextEnv := step.Text("textEnv") != ""
	step.Args, step.Opts = maps.Clone(step.Args), maps.Clone(step.Opts)
	for _, fields := range []script.Args{step.Args, step.Opts} {
		if hasTextEnv {
			delete(fields, "text")
		}
		if entries, present := fields[envKey]; present {
			fields[envKey] = namesOf(entriesOf(jsonx.Must(entries)))
		}
	}
	return step
}

// entriesOf is nil for anything but a list of strings.
func entriesOf(value json.RawMessage) (entries []string) {
	if jsonx.Unmarshal(value, &entries) != nil {
		return nil
	}
	return entries
}

func namesOf(entries []string) (names []string) {
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry, "=")
		names = append(names, name)
	}
	return names
}

func lookUpEntry(entry string) (name, value string, isSet bool) {
	name, value, isSet = strings.Cut(entry, "=")
	if !isSet {
		value, isSet = os.LookupEnv(name)
	}
	return name, value, isSet
}

func unsetVariable(name string) error {
	return fault.New(fault.Usage, "the environment variable %s is not set", name)
}

// cutEnv separates a step's variables from the arguments of its operation.
func cutEnv(args json.RawMessage) (rest json.RawMessage, entries []string, err error) {
	var given map[string]json.RawMessage
	if jsonx.Unmarshal(args, &given) != nil || given[envKey] == nil {
		return args, nil, nil //nolint:nilerr // the operation refuses what is no object
	}
	entries = entriesOf(given[envKey])
	if entries == nil || slices.Contains(namesOf(entries), "") {
		return nil, nil, fault.New(fault.Usage, `env must be a list of the names of environment variables, such as ["COPSE_TOKEN"]`)
	}
	delete(given, envKey)
	return jsonx.Must(given), entries, nil
}

// expandEnv puts each variable's value where a step refers to it, and has it masked from then on.
func expandEnv(args json.RawMessage, secrets *redact.Secrets) (json.RawMessage, error) {
	args, entries, err := cutEnv(args)
	if len(entries) == 0 {
		return args, err
	}
	var replacements []string
	for _, entry := range entries {
		name, value, isSet := lookUpEntry(entry)
		if !isSet {
			return nil, unsetVariable(name)
		}
		secrets.Add(value)
		quoted, asNumber := jsonx.Quote(value), `"${`+name+numberSuffix+`}"`
		if strings.Contains(string(args), asNumber) && (value == "null" || jsonx.Unmarshal([]byte(value), new(float64)) != nil) {
			return nil, fault.New(fault.Usage, "the environment variable %s must hold a number", name)
		}
		replacements = append(replacements, asNumber, value, "${"+name+"}", quoted[1:len(quoted)-1])
	}
	return json.RawMessage(strings.NewReplacer(replacements...).Replace(string(args))), nil
}

// variables are those that a recording refers to, with the value that each had.
type variables map[string]string

// nameFor gives one value one variable. A new one is named after what the value stood under.
func (v variables) nameFor(credential redact.Credential) string {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		if v[name] == credential.Text {
			return name
		}
	}
	words := regexp.MustCompile(`%..|[^\w-]`).Split(credential.Name, -1)
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	last := cmp.Or(words[max(len(words)-1, 0):]...)
	base := "COPSE_" + strings.ToUpper(splitWords(strings.ReplaceAll(cmp.Or(last, "password"), "-", "_"), '_'))
	name := base
	for n := 2; v.has(name); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	v[name] = credential.Text
	return name
}

func (v variables) has(name string) bool {
	_, has := v[name]
	return has
}

// note keeps the variables that a step names itself.
func (v variables) note(step script.Step) {
	entries := entriesOf(jsonx.Must(step.Arguments()[envKey]))
	if name, text := step.Text("textEnv"), step.Text("text"); name != "" {
		entries = append(entries, name+"="+cmp.Or(text, os.Getenv(name)))
	}
	for _, entry := range entries {
		name, value, _ := lookUpEntry(entry)
		v[name] = value
	}
}

// conceal makes a step take from the environment whatever a report of it would mask.
func (v variables) conceal(step script.Step, secrets *redact.Secrets) script.Step {
	var names []string
	concealed := secrets.Replace(jsonx.Must(script.Step{Op: step.Op, Args: step.Arguments()}), func(credential redact.Credential) string {
		name := v.nameFor(credential)
		names = append(names, name)
		if credential.IsNumber {
			name += numberSuffix
		}
		return "${" + name + "}"
	})
	if len(names) == 0 {
		return step
	}
	var given map[string]json.RawMessage
	_ = jsonx.Unmarshal(concealed, &given) // it was a step a moment ago
	delete(given, "op")
	given[envKey] = jsonx.Must(slices.Compact(slices.Sorted(slices.Values(append(names, entriesOf(given[envKey])...)))))
	out := stepOf(step.Op, jsonx.Must(given))
	out.Observed = step.Observed
	return out
}
