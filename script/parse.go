package script

import (
	"maps"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// Parse reads a script, or a bare list of steps, in any form that ReadJSON takes.
// name is for messages. Whether its operations exist is for Validate to say.
func Parse(name string, data []byte) (Script, error) {
	d, err := readDocument(name, data)
	if err != nil {
		return Script{}, err
	}
	return d.script()
}

// UnmarshalJSON is Parse.
func (s *Script) UnmarshalJSON(data []byte) (err error) {
	*s, err = Parse("", data)
	return err
}

// UnmarshalJSON reads one step.
func (s *Step) UnmarshalJSON(data []byte) error {
	d, err := readDocument("", data)
	if err == nil {
		*s, err = d.step(d.root)
	}
	return err
}

// A field is where the value of a key goes, and what it must be.
type field struct {
	into any
	kind string
}

const (
	aString  = "a string"
	aBoolean = "true or false"
)

func (r *Rules) fields() map[string]field {
	return map[string]field{
		"capture":      {&r.Capture, aBoolean},
		"allowErrors":  {&r.AllowErrors, aBoolean},
		"ignoreErrors": {(*oneOrMore)(&r.IgnoreErrors), "a pattern, or a list of patterns"},
		"errorGate":    {&r.ErrorGate, aString},
	}
}

type oneOrMore []string

func (list *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return jsonx.Unmarshal(data, (*[]string)(list))
}

func (d *document) read(member hujson.ObjectMember, f field) error {
	if jsonx.Unmarshal(standard(member.Value), f.into) != nil {
		return d.at(member.Value).refuse("%s must be %s", keyOf(member), f.kind)
	}
	return nil
}

func (d *document) script() (s Script, err error) {
	object, isObject := d.root.Value.(*hujson.Object)
	if !isObject {
		s.Steps, err = d.steps(d.root)
		return s, err
	}
	fields, keys := s.fields(), places{}
	maps.Copy(fields, map[string]field{
		"name": {&s.Name, aString}, "continueOnFail": {&s.ContinueOnFail, aBoolean},
		"seed": {&s.Seed, "a whole number"}, "$schema": {new(string), aString}, "note": {new(string), aString},
		// The result of dump_script has these, and is a script as it stands.
		"ok": {new(bool), aBoolean}, "truncated": {new(bool), aBoolean},
	})
	for _, member := range object.Members {
		key := keyOf(member)
		keys[key] = d.at(member.Name)
		if f, known := fields[key]; known {
			err = d.read(member, f)
		} else if key == "steps" {
			s.Steps, err = d.steps(member.Value)
		} else {
			names := append(slices.Sorted(maps.Keys(fields)), "steps")
			err = keys[key].refuse(`a script has no %q; it looks like {"name":…,"steps":[…]}`, key).Suggest(fault.Nearest(key, names)...)
		}
		if err != nil {
			return Script{}, err
		}
	}
	return s, s.validate(keys)
}

func (d *document) steps(value hujson.Value) ([]Step, error) {
	list, isList := value.Value.(*hujson.Array)
	if !isList {
		return nil, d.at(value).refuse(`steps must be a list, as in {"steps":[{"op":"scan"}]}`)
	}
	steps := make([]Step, len(list.Elements))
	for i, element := range list.Elements {
		var err error
		if steps[i], err = d.step(element); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func (d *document) step(value hujson.Value) (s Step, err error) {
	object, isObject := value.Value.(*hujson.Object)
	if !isObject {
		return s, d.at(value).refuse(`a step must be an object, such as {"op":"scan"}`)
	}
	s.Args, s.places = Args{}, places{"": d.at(value)}
	fields := s.fields()
	fields["op"], fields["note"] = field{&s.Op, aString}, field{&s.Note, aString}
	for _, member := range object.Members {
		key := keyOf(member)
		s.places[key] = d.at(member.Name)
		switch f, known := fields[key]; {
		case known:
			err = d.read(member, f)
		case key == "expect":
			s.Expect = standard(member.Value)
		case key == "observed":
			s.Observed = standard(member.Value)
		case key == "opts":
			s.Opts, err = d.options(member.Value, s.places)
		default:
			s.Args[key] = standard(member.Value)
		}
		if err != nil {
			return Step{}, err
		}
	}
	return s, nil
}

func (d *document) options(value hujson.Value, keys places) (Args, error) {
	object, isObject := value.Value.(*hujson.Object)
	if value.Value.Kind() == 'n' {
		return nil, nil
	}
	if !isObject {
		return nil, d.at(value).refuse(`opts must be an object, such as {"force":true}`)
	}
	options := Args{}
	for _, member := range object.Members {
		options[keyOf(member)], keys[keyOf(member)] = standard(member.Value), d.at(member.Name)
	}
	return options, nil
}
