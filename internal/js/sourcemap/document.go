package sourcemap

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// document is the JSON of a plain or an index map. Nil means absent or null.
type document struct {
	Version          *float64     `json:"version"`
	File             string       `json:"file"`
	SourceRoot       string       `json:"sourceRoot"`
	Sources          []*string    `json:"sources"`
	SourcesContent   []rawContent `json:"sourcesContent"`
	Names            []string     `json:"names"`
	Mappings         *string      `json:"mappings"`
	IgnoreList       []*int       `json:"ignoreList"`
	GoogleIgnoreList []*int       `json:"x_google_ignoreList"`
	Sections         []section    `json:"sections"`
}

type section struct {
	Offset struct {
		Line   *int32 `json:"line"`
		Column *int32 `json:"column"`
	} `json:"offset"`
	Map *document `json:"map"`
}

var errWrongType = errors.New("has the wrong type or is out of range")

func decodeDocument(data []byte) (*document, error) {
	var doc document
	err := json.Unmarshal(trimPreamble(data), &doc,
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err == nil {
		return &doc, nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("not JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	// The library's own message names Go types, which mean nothing to a user.
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.JSONPointer != "" {
		return nil, fmt.Errorf("%s %w", semantic.JSONPointer[1:], errWrongType)
	}
	return nil, errors.New("not a JSON object")
}

// trimPreamble drops a byte order mark, and the line that servers put first to
// keep a map from running as a script.
func trimPreamble(data []byte) []byte {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	rest, guarded := bytes.CutPrefix(data, []byte(")]}'"))
	if !guarded || bytes.HasPrefix(rest, []byte("{")) {
		return rest
	}
	if end := bytes.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[end:]
	}
	return rest
}
