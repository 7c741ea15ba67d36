package sourcemap

import "github.com/go-json-experiment/json/jsontext"

// rawContent is a sourcesContent entry as quoted JSON, or empty for null.
// Most of a map is such text and little is ever shown, so unquoting waits.
type rawContent string

func (c *rawContent) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	switch value.Kind() {
	case '"':
		*c = rawContent(value)
	case 'n':
		*c = ""
	default:
		return errWrongType
	}
	return nil
}

// Content returns the text of a source, if the map embeds it.
func (m *Map) Content(source int) (string, bool) {
	if source < 0 || source >= len(m.contents) || m.contents[source] == "" {
		return "", false
	}
	// Parse checked the syntax. The error left is invalid Unicode, which
	// AppendUnquote replaces with U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, []byte(m.contents[source]))
	return string(text), true
}
