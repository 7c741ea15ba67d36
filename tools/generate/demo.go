package main

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const demoWeb = "internal/demo/web/"

// demoPage takes a title and the script that starts a scene.
const demoPage = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<link rel="icon" href="data:,">
<style>
body { margin: 0; background: #161b2b; }
#GameCanvas { position: fixed; width: 100vw; height: 100vh; outline: none; }
</style>
</head>
<body>
<canvas id="GameCanvas" tabindex="0"></canvas>
<script src="cocos-js/cc.js"></script>
%s
</body>
</html>
`

func init() { builders = append(builders, buildDemo) }

// buildDemo lays the demo out like a Cocos Creator web build.
func buildDemo(root string) (outputs, error) {
	files, err := bundle(root, api.BuildOptions{
		EntryPoints:       []string{"demo/standin/index.ts"},
		Outfile:           demoWeb + "cocos-js/cc.js",
		Format:            api.FormatIIFE,
		Target:            api.ES2022,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
	})
	if err != nil {
		return nil, err
	}
	game, err := buildDemoGame(root)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, game)
	files[demoWeb+"index.html"] = fmt.Appendf(nil, demoPage, "The Copse Market",
		`<script src="assets/main/index.js"></script>`)
	files[demoWeb+"blank.html"] = fmt.Appendf(nil, demoPage, "Blank scene",
		`<script>System.import('cc').then((cc) => cc.director.runSceneImmediate(new cc.Scene('Blank')));</script>`)
	return files, nil
}

func buildDemoGame(root string) (outputs, error) {
	const script = demoWeb + "assets/main/index.js"
	// MinifySyntax stays off: it would inline the locals that the demo is there to show.
	files, err := bundle(root, api.BuildOptions{
		EntryPoints:       []string{"demo/game/assets/scripts/Main.ts"},
		Outfile:           script,
		External:          []string{"cc"},
		Format:            api.FormatESModule,
		Target:            api.ES2022,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		Sourcemap:         api.SourceMapLinked,
		Banner:            map[string]string{"js": `System.import("cc").then(function($engine){"use strict";`},
		Footer:            map[string]string{"js": "});"},
	})
	if err != nil {
		return nil, err
	}
	files[script] = engineImport.ReplaceAllFunc(files[script], func(statement []byte) []byte {
		return []byte(importToConst.Replace(string(statement)))
	})
	// As in a Creator project, the game's folder is the root.
	files[script+".map"] = bytes.ReplaceAll(files[script+".map"], []byte("../../../../../demo/game/"), []byte("../../"))
	return files, nil
}

// esbuild cannot write SystemJS modules, so imports of "cc" are rewritten to read
// the banner's parameter. Each replacement keeps its length, and so the map holds.
var (
	engineImport  = regexp.MustCompile(`import\{[^}]*\}from"cc"`)
	importToConst = strings.NewReplacer("import{", "const {", " as ", ":   ", `from"cc"`, "=$engine")
)
