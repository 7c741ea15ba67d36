package cdpclient

import (
	"regexp"
	"strconv"

	"github.com/mafredri/cdp/protocol/runtime"
)

// StackLine matches one frame in the text of an Error's stack.
var StackLine = regexp.MustCompile(`(?m)\n\s+at (?:(.*) \()?(\S+):(\d+):(\d+)\)?$`)

// ParseStack reads the frames in the text of an Error's stack.
func ParseStack(text string) (stack []runtime.CallFrame) {
	for _, match := range StackLine.FindAllStringSubmatch(text, -1) {
		line, _ := strconv.Atoi(match[3]) // the pattern admits digits only
		col, _ := strconv.Atoi(match[4])
		stack = append(stack, runtime.CallFrame{FunctionName: match[1], URL: match[2], LineNumber: line - 1, ColumnNumber: col - 1})
	}
	return stack
}
