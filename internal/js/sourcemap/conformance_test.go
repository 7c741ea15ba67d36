package sourcemap

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

type specAction struct {
	ActionType                     string
	GeneratedLine, GeneratedColumn int
	OriginalSource, MappedName     string
	OriginalLine                   *int
	OriginalColumn                 int
	IntermediateMaps, Present      []string
}

func TestTC39Suite(t *testing.T) {
	folder := os.Getenv("COPSE_SOURCE_MAP_TESTS")
	if folder == "" {
		t.Skip("set COPSE_SOURCE_MAP_TESTS to a checkout of tc39/source-map-tests")
	}
	var suite struct {
		Tests []struct {
			Name, SourceMapFile string
			SourceMapIsValid    bool
			TestActions         []specAction
		}
	}
	err := json.Unmarshal(readFile(t, folder, "source-map-spec-tests.json"), &suite)
	if err != nil || len(suite.Tests) == 0 {
		t.Fatalf("read %d tests: %v", len(suite.Tests), err)
	}
	resources := filepath.Join(folder, "resources")
	for _, test := range suite.Tests {
		t.Run(test.Name, func(t *testing.T) {
			m, err := Parse(readFile(t, resources, test.SourceMapFile))
			if (err == nil) != test.SourceMapIsValid {
				t.Fatalf("valid is %v, but the error is %v", test.SourceMapIsValid, err)
			}
			for _, action := range test.TestActions {
				switch action.ActionType {
				case "checkMapping", "checkMappingTransitive":
					checkSpecMapping(t, m, action, resources)
				case "checkIgnoreList":
					for _, source := range m.Sources {
						if source.Ignored != slices.Contains(action.Present, source.URL) {
							t.Errorf("got %+v, want only %v ignored", source, action.Present)
						}
					}
				default:
					t.Errorf("unknown action %q", action.ActionType)
				}
			}
		})
	}
}

func checkSpecMapping(t *testing.T, m *Map, want specAction, resources string) {
	got, ok := m.Original(Position{want.GeneratedLine, want.GeneratedColumn})
	for _, file := range want.IntermediateMaps {
		if ok {
			m = mustParse(t, string(readFile(t, resources, file)))
			got, ok = m.Original(got.Original)
		}
	}
	if ok != (want.OriginalLine != nil) {
		t.Fatalf("mapped is %v for %+v", ok, want)
	}
	if ok && (got.Original != Position{*want.OriginalLine, want.OriginalColumn} ||
		m.Sources[got.Source].URL != want.OriginalSource || got.Name != want.MappedName) {
		t.Errorf("got %+v, want line %d of %+v", got, *want.OriginalLine, want)
	}
}

func readFile(t *testing.T, folder, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
