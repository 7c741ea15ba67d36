// Bundle builds the TypeScript on standard input with what it imports, and prints game.js and its map, with a NUL between them.
// It is a program of its own because the race detector makes esbuild ten times as slow.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/evanw/esbuild/pkg/api"
)

func main() {
	path := flag.String("path", "", "what the map calls the source")
	engine := flag.String("engine", "", "what stands for pixi.js")
	widgets := flag.String("widgets", "", "what stands for @pixi/ui")
	minify := flag.Bool("minify", false, "minify the script")
	flag.Parse()
	source, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	var aliases map[string]string
	if *engine != "" {
		aliases = map[string]string{"pixi.js": *engine, "@pixi/ui": *widgets}
	}
	result := api.Build(api.BuildOptions{
		Stdin:             &api.StdinOptions{Contents: string(source), Sourcefile: *path, ResolveDir: ".", Loader: api.LoaderTS},
		Outfile:           "dist/game.js",
		Alias:             aliases,
		Bundle:            true,
		Format:            api.FormatESModule,
		Target:            api.ES2022,
		Sourcemap:         api.SourceMapLinked,
		MinifyWhitespace:  *minify,
		MinifyIdentifiers: *minify,
		MinifySyntax:      *minify,
	})
	if len(result.Errors) > 0 {
		log.Fatal(result.Errors[0].Text)
	}
	sourceMap, script := result.OutputFiles[0], result.OutputFiles[1]
	fmt.Printf("%s\x00%s", script.Contents, sourceMap.Contents)
}
