//go:build ignore

// Picture turns the output of tmux's capture-pane -e into an SVG. picture.sh runs it.
package main

import (
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	cellWidth, cellHeight, margin = 8, 17, 10
	background, foreground        = "#1e222a", "#d7dae0"
)

var palette = [8]string{background, "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", foreground}

type style struct {
	color                      string
	bold, dim, italic, reverse bool
}

func (s *style) apply(codes []string) {
	for i := 0; i < len(codes); i++ {
		switch code, _ := strconv.Atoi(codes[i]); {
		case code == 0:
			*s = style{color: foreground}
		case code == 1:
			s.bold = true
		case code == 2:
			s.dim = true
		case code == 3:
			s.italic = true
		case code == 7:
			s.reverse = true
		case code >= 30 && code <= 37:
			s.color = palette[code-30]
		case code == 38 && i+2 < len(codes):
			index, _ := strconv.Atoi(codes[i+2])
			s.color, i = palette[index%len(palette)], i+2
		case code == 39:
			s.color = foreground
		}
	}
}

// draw places each word by itself, so that columns line up in any font.
func (s style) draw(svg io.Writer, text string, column, row int) {
	y, attributes := margin+row*cellHeight, ""
	if s.reverse && text != "" {
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, margin+column*cellWidth, y, uniseg.StringWidth(text)*cellWidth, cellHeight, s.color)
		s.color = background
	}
	if s.bold {
		attributes += ` font-weight="bold"`
	}
	if s.dim {
		attributes += ` opacity=".6"`
	}
	if s.italic {
		attributes += ` font-style="italic"`
	}
	for word := range strings.SplitSeq(text, " ") {
		width := uniseg.StringWidth(word)
		if width > 0 {
			fmt.Fprintf(svg, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, margin+column*cellWidth, y+13, width*cellWidth, s.color, attributes, html.EscapeString(word))
		}
		column += width + 1
	}
}

func main() {
	screen, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	var body strings.Builder
	pieces := regexp.MustCompile("\x1b\\[([0-9;]*)m|[^\x1b]+")
	rows, columns, current := strings.Split(strings.TrimSuffix(string(screen), "\n"), "\n"), 0, style{color: foreground}
	for row, text := range rows {
		column := 0
		for _, piece := range pieces.FindAllStringSubmatch(text, -1) {
			if piece[0][0] == '\x1b' {
				current.apply(strings.Split(piece[1], ";"))
				continue
			}
			current.draw(&body, piece[0], column, row)
			column += uniseg.StringWidth(piece[0])
		}
		columns = max(columns, column)
		body.WriteByte('\n')
	}
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13.3">
<title>copse-debug, stopped at the demo's bug</title>
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
%s</svg>
`, columns*cellWidth+2*margin, len(rows)*cellHeight+2*margin, background, &body)
}
