package sourcemap

import (
	"encoding/json"
	"testing"
)

type object = map[string]any

func marshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func mustParse(t testing.TB, data string) *Map {
	t.Helper()
	m, err := Parse([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func appendVLQ(text []byte, n int) []byte {
	value := n << 1
	if n < 0 {
		value = -n<<1 | 1
	}
	for ; value >= 32; value >>= 5 {
		text = append(text, base64Alphabet[value&31|32])
	}
	return append(text, base64Alphabet[value])
}

// encodeMappings takes, for each generated line, segments of 1, 4 or 5 absolute fields.
func encodeMappings(lines [][][]int) string {
	var text []byte
	var previous [5]int
	for i, line := range lines {
		if i > 0 {
			text = append(text, ';')
		}
		previous[0] = 0
		for j, fields := range line {
			if j > 0 {
				text = append(text, ',')
			}
			for k, field := range fields {
				text = appendVLQ(text, field-previous[k])
				previous[k] = field
			}
		}
	}
	return string(text)
}
