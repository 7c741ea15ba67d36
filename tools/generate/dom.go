package main

func init() { builders = append(builders, buildDOM) }

func buildDOM(root string) (outputs, error) {
	options := pageOptions()
	options.EntryPoints, options.Outfile = []string{"internal/dom/page/index.ts"}, "internal/dom/bundle.js"
	return bundleForPage(root, options)
}
