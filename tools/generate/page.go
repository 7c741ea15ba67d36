package main

import (
	"maps"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"
)

func init() { builders = append(builders, buildPage) }

// pageOptions are for code that runs in the user's page. Its exports are on a variable named bundle.
func pageOptions() api.BuildOptions {
	return api.BuildOptions{
		Format:            api.FormatIIFE,
		GlobalName:        "bundle",
		Target:            api.ES2022,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		Define:            map[string]string{"BUNDLED": `"auto"`},
		TsconfigRaw:       `{"compilerOptions":{"useDefineForClassFields":false,"alwaysStrict":true}}`,
	}
}

func buildPage(root string) (outputs, error) {
	options := pageOptions()
	options.EntryPoints, options.Outdir = []string{"bridge/page/entries/fps.ts"}, "bridge/bundles"
	files, err := bundleForPage(root, options)
	if err != nil {
		return nil, err
	}
	for _, engine := range []string{"cocos", "pixi", "auto"} {
		agent := pageOptions()
		agent.EntryPoints, agent.Outfile = []string{"bridge/page/entries/agent.ts"}, "bridge/bundles/agent/"+engine+".js"
		agent.Define["BUNDLED"] = strconv.Quote(engine)
		built, err := bundleForPage(root, agent)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, built)
	}
	options.EntryPoints, options.Outdir, options.GlobalName = nil, "bridge/bundles/console", ""
	for _, variant := range []string{"full", "lite", "probe", "pixi"} {
		options.EntryPoints = append(options.EntryPoints, "bridge/page/console/"+variant+".ts")
	}
	console, err := bundleForPage(root, options)
	maps.Copy(files, console)
	return files, err
}
