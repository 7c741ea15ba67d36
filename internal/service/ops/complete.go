package ops

import (
	"context"
	"slices"
	"strconv"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/debugger"
)

// Complete lists the words that a parameter's value could go on to, from the live game.
// One that ends in / or : or . wants more typed after it. client may be nil.
func Complete(ctx context.Context, client Client, param Param, typed string) (words []string) {
	switch {
	case param.Enum != nil:
		words = slices.Clone(param.Enum)
	case client == nil:
	case param.Complete == "node", param.Complete == "member":
		words = completeSelector(ctx, Queries{client}, typed, param.Complete == "member")
	case param.Complete == "file":
		files, _ := Do[bridge.List[copse.SourceFile]](ctx, Queries{client}, "sources", nil) // a failure completes nothing
		for _, file := range files.Items {
			if !file.Skipped {
				words = append(words, file.Name(), file.File)
			}
		}
	case param.Complete == "breakpoint":
		list, _ := Do[bridge.List[debugger.Breakpoint]](ctx, Queries{client}, "breakpoints", nil)
		for _, b := range list.Items {
			words = append(words, strconv.Itoa(b.ID))
		}
	}
	return slices.Compact(slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) }))
}

// lastUnescaped is the index of the last of the characters that is syntax, or -1.
func lastUnescaped(text, characters string) int {
	last := -1
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.IndexByte(characters, text[i]) >= 0 {
			last = i
		}
	}
	return last
}

const maxCompletions = 2000

func completeSelector(ctx context.Context, client Client, typed string, wantsMember bool) (words []string) {
	colon := lastUnescaped(typed, ":")
	if colon >= 0 {
		words = completeMember(ctx, client, typed[:colon+lastUnescaped(typed[colon:], ":.")])
	} else {
		words = completePath(ctx, client, typed, wantsMember)
	}
	// Modules take the debugger, so they are asked only about what the scene does not have.
	isInScene := slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, typed) })
	if isInScene || !wantsMember || typed == "" || colon < 0 && strings.Contains(typed, "/") {
		return words
	}
	if dot := lastUnescaped(typed, "."); dot > colon {
		if colon >= 0 {
			return words
		}
		return completeMember(ctx, client, typed[:dot])
	}
	found, _ := Do[bridge.List[bridge.Member]](ctx, client, "search", Args{"query": typed, "limit": maxCompletions})
	for _, each := range found.Items {
		switch each.Kind {
		case "class":
			words = append(words, each.Sel+".")
		case "function", "variable":
			words = append(words, each.Sel)
		}
	}
	return words
}

func completeMember(ctx context.Context, client Client, owner string) (words []string) {
	members, _ := Do[bridge.List[bridge.Member]](ctx, client, "members", Args{"sel": owner})
	for _, member := range members.Items {
		// The owner is kept as it was typed, which may be shorter than its ref.
		word := owner + strings.TrimPrefix(member.Sel, members.Ref)
		if member.Kind == "component" {
			word += "."
		}
		words = append(words, word)
	}
	return words
}

func completePath(ctx context.Context, client Client, typed string, wantsMember bool) (words []string) {
	slash := lastUnescaped(typed, "/")
	children, _ := Do[bridge.List[bridge.Node]](ctx, client, "children", Args{"ref": typed[:max(slash, 0)], "limit": maxCompletions})
	for _, child := range children.Items {
		word := typed[:slash+1] + child.Ref[lastUnescaped(child.Ref, "/")+1:]
		if wantsMember {
			words = append(words, word+":")
		} else {
			words = append(words, word)
		}
		if child.Children > 0 {
			words = append(words, word+"/")
		}
	}
	return words
}
