package ops

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/copse-debug/copse-debug/script"
)

//go:generate go test -run TestPublishedSchemaIsFresh -update-schema

type schema = jsonschema.Schema

var scriptType = reflect.TypeFor[script.Script]()

// isStepList reports whether the parameter takes a script's steps alone.
func (p Param) isStepList() bool { return p.Type == scriptType && p.Name == "steps" }

// Schema is the JSON Schema of the operation's input. Each call makes a new one.
func (op *Op) Schema() *jsonschema.Schema {
	input := objectSchema(append(slices.Clone(op.Params()), TimeoutParam))
	input.AdditionalProperties = nothing()
	return input
}

func nothing() *schema { return &schema{Not: &schema{}} }

func objectSchema(params []Param) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, param := range params {
		object.Properties[param.Name], object.PropertyOrder = param.schema(), append(object.PropertyOrder, param.Name)
		if param.Required() {
			object.Required = append(object.Required, param.Name)
		}
	}
	return object
}

func (p Param) schema() *schema {
	described := typeSchema(p.Type)
	if p.Type == scriptType {
		// The whole script schema would repeat every other operation's.
		step := &schema{Type: "object", Required: []string{"op"}, Properties: map[string]*schema{"op": {Type: "string"}}}
		described = &schema{Type: "array", Items: step}
		if !p.isStepList() {
			described = &schema{Type: "object", Required: []string{"steps"}, Properties: map[string]*schema{"name": {Type: "string"}, "steps": described}}
		}
	}
	described.Description, described.Enum = p.Help, enumOf(p.Enum...)
	return described
}

func enumOf(words ...string) (values []any) {
	for _, word := range words {
		values = append(values, word)
	}
	return values
}

func typeSchema(t reflect.Type) *schema {
	switch {
	case t == durationType, t == spanType:
		return &schema{Types: []string{"string", "number"}}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return &schema{} // only its own code knows what it takes
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeSchema(t.Elem())
	case reflect.String:
		return &schema{Type: "string"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return &schema{Type: "integer"}
	case reflect.Float64:
		return &schema{Type: "number"}
	case reflect.Slice:
		return &schema{Type: "array", Items: typeSchema(t.Elem())}
	case reflect.Struct:
		return objectSchema(paramsOf(t))
	case reflect.Map:
		return &schema{Type: "object"}
	default:
		return &schema{}
	}
}

// ScriptSchema is the JSON Schema of a script file.
func ScriptSchema() *jsonschema.Schema {
	step := &schema{Type: "object", Required: []string{"op"}, Ref: "#/$defs/rules", UnevaluatedProperties: nothing(), Properties: map[string]*schema{
		"op":       {Description: "the operation"},
		"note":     {Type: "string", Description: "what the step is for; reports show it"},
		"timeout":  TimeoutParam.schema(),
		envKey:     {Type: "array", Items: &schema{Type: "string"}, Description: "the environment variables that the step's fields refer to as ${NAME}"},
		"expect":   {Types: []string{"object", "array"}, Description: "a subset of the result; a list is matched against its items"},
		"observed": {Description: "what the step gave when it was recorded; ignored"},
	}}
	defs := map[string]*schema{"step": step, "rules": rulesSchema()}
	add := func(name string, fields *schema) {
		spellings := enumOf(slices.Compact([]string{name, camelCase(name), strings.ReplaceAll(name, "_", "-")})...)
		step.Properties["op"].Enum = append(step.Properties["op"].Enum, spellings...)
		step.AllOf = append(step.AllOf, stepRule(spellings, "#/$defs/op."+name, fields.Required))
		fields.Required, defs["op."+name] = nil, fields
	}
	add("sleep", &schema{Description: "Let the game run", Properties: map[string]*schema{"ms": {Type: "number", Minimum: new(0.0)}}})
	for _, op := range All() {
		if !op.IsStep() {
			continue
		}
		fields := objectSchema(op.Params())
		fields.Description = op.Summary
		for _, option := range slices.Sorted(maps.Keys(copseOptions[op.Name])) {
			if !op.takes(option) {
				fields.Properties[option] = &schema{Description: "an option of copse: see docs/scripts.md"}
			}
		}
		add(op.Name, fields)
	}
	return &schema{
		Schema: "https://json-schema.org/draft/2020-12/schema", Title: "A copse-debug script",
		Type: "object", Required: []string{"steps"}, Ref: "#/$defs/rules", UnevaluatedProperties: nothing(), Defs: defs,
		Properties: map[string]*schema{
			"$schema":        {Type: "string"},
			"name":           {Type: "string", Description: "the default is the file's name"},
			"note":           {Type: "string"},
			"seed":           {Type: "integer", Minimum: new(0.0), Description: "launch the game with this seed"},
			"continueOnFail": {Type: "boolean", Description: "run the steps after a failed one too"},
			"steps":          {Type: "array", MinItems: new(1), Items: &schema{Ref: "#/$defs/step"}},
			"ok":             {Type: "boolean", Description: "written by dump_script; ignored"},
			"truncated":      {Type: "boolean", Description: "written by dump_script; ignored"},
		},
	}
}

// stepRule lets each of an operation's fields stand on the step or in its opts.
func stepRule(spellings []any, fields string, required []string) *schema {
	options := &schema{Type: "object", Ref: fields, Properties: map[string]*schema{TimeoutKey: typeSchema(durationType)}, UnevaluatedProperties: nothing()}
	then := &schema{Ref: fields, Properties: map[string]*schema{"opts": options}}
	for _, name := range required {
		inOptions := &schema{Required: []string{"opts"}, Properties: map[string]*schema{"opts": {Required: []string{name}}}}
		then.AllOf = append(then.AllOf, &schema{AnyOf: []*schema{{Required: []string{name}}, inOptions}})
	}
	return &schema{If: &schema{Required: []string{"op"}, Properties: map[string]*schema{"op": {Enum: spellings}}}, Then: then}
}

func rulesSchema() *schema {
	return &schema{Properties: map[string]*schema{
		"capture":      {Type: "boolean", Description: "report the result of a passing step"},
		"allowErrors":  {Type: "boolean", Description: "pass whatever the game throws or logs"},
		"ignoreErrors": {Types: []string{"string", "array"}, Items: &schema{Type: "string"}, Description: "regular expressions for errors that do not count"},
		"errorGate":    {Enum: enumOf("all", "uncaught", "off"), Description: "which errors count"},
	}}
}

func camelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}
