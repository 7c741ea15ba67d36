package mcp

import (
	"cmp"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var scriptPrompt = &sdk.Prompt{
	Name:        "write_script",
	Description: "Explore a game, from its login page on, and turn what works into a script that CI can replay",
	Arguments: []*sdk.PromptArgument{
		{Name: "goal", Description: "what the script should prove", Required: true},
		{Name: "url", Description: "where to start; the default is the tab that is connected"},
	},
}

const scriptGuide = `

Work in this order.

1. Get in. browser_observe lists the page's targets; browser_act uses one. Pass a password as "textEnv", the name of an environment variable, and never as text. Dismiss banners first: a covered target is refused.
2. Explore the game. scan, find and members give selectors. press a button and read "changed". If it drove nothing or is no button, try "real": true.
3. Go through the flow once more, cleanly: dump_script with "reset" forgets the exploring, and a second dump_script then gives the steps.
4. Make the steps robust.
   - Name page targets by "role" and "name". Ids do not last.
   - Prefer node names to indexes and texts that change.
   - Use wait_for, never sleep.
   - Replace each "observed" with a small "expect" on what the goal is about. Leave out times, positions and random values, or connect with a "seed", which makes them the same in every run.
5. Prove it. reload, then run_script, twice. Then change one expected value, and see it fail.
6. Give the user the script, the environment variables that it needs, and the command: copse-debug run URL FILE. browser_save_cookies and --cookies let later runs skip the login.`

func writeScript(_ context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	given := request.Params.Arguments
	text := "Write a copse-debug script.\n\nGoal: " + given["goal"] + "\nStart at: " + cmp.Or(given["url"], "the connected tab") + scriptGuide
	return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: text}}}}, nil
}
