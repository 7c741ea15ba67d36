package frames

import (
	"errors"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/js/syntax"
)

// CheckExpression refuses what is not one JavaScript or TypeScript expression.
func CheckExpression(expression string) error {
	problem := "its brackets do not match"
	if strings.TrimSpace(expression) == "" {
		problem = "it is empty"
	} else if syntax.ParseExpression(expression).IsBalanced() {
		_, err := js.Parse(parse.NewInputString("(function(){return ("+syntax.EraseTypes(expression)+"\n)})"), js.Options{})
		if err == nil {
			return nil
		}
		if detail, ok := errors.AsType[*parse.Error](err); ok {
			problem = detail.Message
		}
	}
	return fault.New(fault.BadExpression, "%q is not a JavaScript expression: %s", expression, problem)
}
