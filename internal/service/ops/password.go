package ops

import (
	"context"
	"encoding/json"
	"slices"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/selector"
)

// A passwordField is the member that holds an input's text, and the one that says that the text is a password.
type passwordField struct{ text, flag, isPassword string }

var passwordFields = []passwordField{
	{"string", "inputFlag", "0"}, // cc.EditBox
	{"value", "secure", "true"},  // Input of @pixi/ui
}

// learnPassword has a value masked if it is about to go into a password field. It comes first, since the field's handlers may log it.
// Its only error is that of waiting in vain: a wrong selector is for the assignment to report.
func learnPassword(ctx context.Context, s *copse.Session, in setArgs) error {
	owner, _ := selector.ParseMember(in.Sel) // it has been checked
	last := len(owner.Member) - 1
	at := slices.IndexFunc(passwordFields, func(field passwordField) bool { return last > 0 && field.text == owner.Member[last].Name })
	if at < 0 || owner.Member[last-1].Name == "Label" {
		return nil
	}
	owner.Member = owner.Member[:last]
	members, err := s.Members(ctx, owner.String(), true)
	if ctx.Err() != nil {
		return err
	}
	// Reading a member that is not there would wait for it while the game boots.
	read := func(name string) (value json.RawMessage) {
		if at := slices.IndexFunc(members.Items, func(member bridge.Member) bool { return member.Name == name }); at >= 0 {
			got, _ := s.Get(ctx, members.Items[at].Sel)
			value = got.Value
		}
		return value
	}
	if field := passwordFields[at]; string(read(field.flag)) != field.isPassword {
		return nil
	}
	password := []rune(jsonx.String(in.Value))
	if in.Value[0] != '"' {
		password = []rune(string(in.Value)) // a command line makes a number of a PIN
	}
	s.Secrets().Add(string(password))
	var maxLength int
	if jsonx.Unmarshal(read("maxLength"), &maxLength) == nil && maxLength > 0 && maxLength < len(password) {
		s.Secrets().Add(string(password[:maxLength]))
	}
	return nil
}
