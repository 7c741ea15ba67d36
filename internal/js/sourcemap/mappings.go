package sourcemap

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	base64Alphabet  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	continuationBit = 32
	separator       = 64
	notBase64       = 65
)

// digits gives each byte's base64 value, or separator, or notBase64.
var digits = func() (table [256]uint8) {
	for i := range table {
		table[i] = notBase64
	}
	for i := range len(base64Alphabet) {
		table[base64Alphabet[i]] = uint8(i)
	}
	table[','], table[';'] = separator, separator
	return table
}()

// mappingsDecoder turns one document's mappings into segments of the whole Map.
type mappingsDecoder struct {
	origin               Position
	sources              []int32 // index in the Map of each of the document's sources
	firstName, nameCount int
}

func (d *mappingsDecoder) appendSegments(segments []segment, text string) ([]segment, error) {
	separators := strings.Count(text, ",") + strings.Count(text, ";")
	segments = slices.Grow(segments, min(separators+1, len(text)-separators))

	var source, originalLine, originalCol, name int
	var deltas [5]int
	for at, line, firstCol := 0, d.origin.Line, d.origin.Col; at < len(text); at, line, firstCol = at+1, line+1, 0 {
		if text[at] == ';' {
			continue
		}
		lineStart, col, sorted := len(segments), firstCol, true
		for {
			count, end, err := readDeltas(text, at, &deltas)
			if err != nil {
				return nil, mappingsError(end, err)
			}
			col += deltas[0]
			sorted = sorted && deltas[0] >= 0
			if col < firstCol || col|line > math.MaxInt32 {
				return nil, mappingsError(at, errors.New("generated position is out of range"))
			}
			s := segment{line: int32(line), col: int32(col), source: none, name: none}
			if count >= 4 {
				source += deltas[1]
				originalLine += deltas[2]
				originalCol += deltas[3]
				if uint(source) >= uint(len(d.sources)) {
					return nil, mappingsError(at, fmt.Errorf("there is no source %d", source))
				}
				if uint(originalLine|originalCol) > math.MaxInt32 {
					return nil, mappingsError(at, errors.New("original position is out of range"))
				}
				s.source, s.originalLine, s.originalCol = d.sources[source], int32(originalLine), int32(originalCol)
			}
			if count == 5 {
				name += deltas[4]
				if uint(name) >= uint(d.nameCount) {
					return nil, mappingsError(at, fmt.Errorf("there is no name %d", name))
				}
				s.name = int32(d.firstName + name)
			}
			segments = append(segments, s)
			at = end
			if at == len(text) || text[at] == ';' {
				break
			}
			at++
		}
		if !sorted {
			slices.SortStableFunc(segments[lineStart:], func(a, b segment) int { return cmp.Compare(a.col, b.col) })
		}
	}
	return segments, nil
}

func mappingsError(at int, cause error) error {
	return fmt.Errorf("mappings at character %d: %w", at, cause)
}

// readDeltas reads the VLQ fields of the segment at text[at:], and returns
// their number and where it stopped.
func readDeltas(text string, at int, deltas *[5]int) (count, end int, err error) {
	var value uint64
	var shift uint
	for ; at < len(text); at++ {
		digit := digits[text[at]]
		if digit >= separator {
			if digit == notBase64 {
				return 0, at, fmt.Errorf("%q is not base64", text[at:at+1])
			}
			break
		}
		value |= uint64(digit&^continuationBit) << (shift & 63)
		if digit&continuationBit != 0 {
			// Any number of zero digits may follow; the cap keeps other digits in sight.
			shift = min(shift+5, 35)
			continue
		}
		if value > math.MaxUint32 {
			return 0, at, errors.New("number exceeds 32 bits")
		}
		if count == len(deltas) {
			return 0, at, errors.New("segment has more than 5 fields")
		}
		// The lowest bit is the sign. A branch on it would be mispredicted.
		sign := -int(value & 1)
		deltas[count] = (int(value>>1) ^ sign) - sign
		count++
		value, shift = 0, 0
	}
	if shift != 0 {
		return 0, at, errors.New("number is cut short")
	}
	if count != 1 && count < 4 {
		return 0, at, fmt.Errorf("segment has %d fields, not 1, 4 or 5", count)
	}
	return count, at, nil
}
