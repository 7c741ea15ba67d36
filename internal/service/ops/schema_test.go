package ops_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

var updateSchema = flag.Bool("update-schema", false, "write docs/script.schema.json")

func schemaPath() string { return filepath.Join(Root(), "docs", "script.schema.json") }

func TestPublishedSchemaIsFresh(t *testing.T) {
	fresh := append(Must(json.MarshalIndent(ops.ScriptSchema(), "", "  "))(t), '\n')
	if *updateSchema {
		if err := os.WriteFile(schemaPath(), fresh, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(Must(os.ReadFile(schemaPath()))(t), fresh) {
		t.Error("docs/script.schema.json is stale; run go generate ./internal/service/ops")
	}
}

func validate(t *testing.T, schema *jsonschema.Schema, text string, valid bool) {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	if err := Must(schema.Resolve(nil))(t).Validate(value); (err == nil) != valid {
		t.Errorf("%s: valid should be %t, and the error is %v", text, valid, err)
	}
}

func TestPublishedSchemaAgreesWithTheRunner(t *testing.T) {
	published := &jsonschema.Schema{}
	if err := json.Unmarshal(Must(os.ReadFile(schemaPath()))(t), published); err != nil {
		t.Fatal(err)
	}
	samples := map[string]bool{
		`{"ignoreErrors":"a","steps":[{"op":"debugStep","opts":{"kind":"over"},"timeout":500,"errorGate":"off"}]}`: true,

		`{"steps":[{"op":"pres","ref":"A"}]}`:                        false,
		`{"steps":[{"op":"press"}]}`:                                 false,
		`{"steps":[{"op":"press","ref":"A","expcet":{}}]}`:           false,
		`{"steps":[{"op":"press","ref":"A","opts":{"froce":true}}]}`: false,
		`{"steps":[{"op":"press","ref":"A","force":"yes"}]}`:         false,
		`{"steps":[{"op":"scan","ms":1}]}`:                           false,
		`{"steps":[{"op":"scan"}],"errorGate":"none"}`:               false,
		`{"steps":[{"op":"scan"}],"title":"a"}`:                      false,
	}
	for _, path := range Must(filepath.Glob(filepath.Join(Root(), "cmd/copse-debug/testdata/suite/*.json")))(t) {
		samples[string(Must(os.ReadFile(path))(t))] = true
	}
	for text, valid := range samples {
		validate(t, published, text, valid)
		Equal(t, text+" is read", Err(ops.ReadScript(text)) == nil, valid)
	}
}

func TestEveryExampleFitsItsOperationsSchema(t *testing.T) {
	for _, op := range ops.All() {
		if validate(t, op.Schema(), `{"nonsense":1}`, false); op.Example == "" {
			continue
		}
		if _, args, err := ops.ParseLine(op.Name + " " + op.Example); err == nil {
			validate(t, op.Schema(), string(args.JSON()), true)
		}
	}
}
