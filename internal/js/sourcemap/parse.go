package sourcemap

import (
	"errors"
	"fmt"
	"strings"
)

const (
	maxIndexNesting = 16
	// sourceRoot is copied for each source, so a small map could fill memory.
	maxSourceRootBytes = 64 << 20
)

// Parse reads a source map, flattening an index map. It keeps no reference to data.
func Parse(data []byte) (*Map, error) {
	b := builder{Map: &Map{}, sourceIndex: map[sourceKey]int32{}}
	doc, err := decodeDocument(data)
	if err == nil {
		err = b.add(doc, Position{}, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid source map: %w", err)
	}
	assignPaths(b.Sources, func(url string) string { return url })
	return b.Map, nil
}

// builder gathers documents into one Map.
type builder struct {
	*Map
	sourceIndex     map[sourceKey]int32
	sourceRootBytes int
}

type sourceKey struct {
	url     string
	content rawContent
}

// add appends a document whose generated code starts at origin.
func (b *builder) add(doc *document, origin Position, nesting int) error {
	switch {
	case doc.Version == nil:
		return errors.New("version is missing")
	case *doc.Version != 3:
		return fmt.Errorf("version is %v, not 3", *doc.Version)
	case doc.Sections != nil && doc.Mappings != nil:
		return errors.New("has both sections and mappings")
	case doc.Sections != nil:
		return b.addSections(doc.Sections, origin, nesting+1)
	case doc.Mappings == nil:
		return errors.New("mappings is missing")
	case doc.Sources == nil:
		return errors.New("sources is missing")
	}
	sources, err := b.addSources(doc)
	if err != nil {
		return err
	}
	decoder := mappingsDecoder{origin: origin, sources: sources, firstName: len(b.names), nameCount: len(doc.Names)}
	b.names = append(b.names, doc.Names...)
	b.segments, err = decoder.appendSegments(b.segments, *doc.Mappings)
	return err
}

// addSources returns the index in the Map of each of the document's sources.
func (b *builder) addSources(doc *document) ([]int32, error) {
	root := doc.SourceRoot
	if root != "" && !strings.HasSuffix(root, "/") {
		root += "/"
	}
	b.sourceRootBytes += len(root) * len(doc.Sources)
	if b.sourceRootBytes > maxSourceRootBytes {
		return nil, errors.New("sourceRoot is too long")
	}
	indexes := make([]int32, len(doc.Sources))
	for i, url := range doc.Sources {
		var key sourceKey
		if url != nil {
			key.url = root + *url
		}
		if i < len(doc.SourcesContent) {
			key.content = doc.SourcesContent[i]
		}
		index, seen := b.sourceIndex[key]
		if !seen || key.url == "" {
			index = int32(len(b.Sources))
			b.sourceIndex[key] = index
			b.Sources = append(b.Sources, Source{URL: key.url})
			b.contents = append(b.contents, key.content)
		}
		indexes[i] = index
	}

	field, ignored := "ignoreList", doc.IgnoreList
	if ignored == nil {
		field, ignored = "x_google_ignoreList", doc.GoogleIgnoreList
	}
	for i, source := range ignored {
		if source == nil || *source < 0 || *source >= len(indexes) {
			return nil, fmt.Errorf("%s/%d is not the index of a source", field, i)
		}
		b.Sources[indexes[*source]].Ignored = true
	}
	return indexes, nil
}
