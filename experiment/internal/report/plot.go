package report

import (
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"metatrain/internal/text"
)

// Plot is a line chart. We write its SVG ourselves because gonum/plot lays text out with fonts of
// its own, which have no Chinese and would add megabytes to the program.
type Plot struct {
	Name string // fit for a file, and unique in a report
	Note string // what a reader must know about it

	title, xLabel, yLabel string
	series                []series
	sizes                 bool // x is a few support sizes, on a log scale
	intervals             bool // the ranges are drawn as error bars, not as a band
}

type series struct {
	label  string
	colour int
	dash   int
	points []point
}

// point is a value with a range around it: an interval, or the extremes of the steps it averages.
type point struct{ x, y, low, high float64 }

// Okabe and Ito's colours, which colour-blind readers can tell apart.
var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"}

var dashes = []string{"none", "6 4", "1.5 3.5", "8 3 1.5 3"}

// The frame of a plot, in pixels. The legend goes below it, and adds to the height.
const (
	plotWidth  = 380
	plotLeft   = 62
	plotRight  = plotWidth - 14
	plotTop    = 32
	plotBottom = 216
	legendTop  = plotBottom + 56
	legendLine = 17
	legendRoom = 46 // in narrow characters
)

// SVG returns the plot as a file that needs nothing else.
func (p Plot) SVG() []byte {
	var c canvas
	x, y := p.axes()
	c.printf(`<title>%s</title><rect width="100%%" height="100%%" fill="#fff"/>`, label(p.title, math.MaxInt))
	c.printf(`<text x="%d" y="18" font-size="14" font-weight="bold">%s</text>`, plotLeft, label(p.title, 40))
	c.frame(x, y, p.xLabel, p.yLabel)
	for i, s := range p.series {
		aside := 0.0
		if n := float64(len(p.series)); p.intervals { // so that error bars stand side by side
			aside = (float64(i) - (n-1)/2) * min(6, 30/n)
		}
		c.series(s, func(v float64) float64 { return x.at(v) + aside }, y.at, p.intervals)
	}
	height := c.legend(p.series)
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#222">`+"\n%s</svg>\n", plotWidth, height, &c)
}

// Inline returns the plot for a page. All its text has been through label.
func (p Plot) Inline() template.HTML { return template.HTML(p.SVG()) }

// Download returns an address that holds the plot.
func (p Plot) Download() template.URL {
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(p.SVG()))
}

// label makes any text fit for XML and for about n narrow characters of room.
func label(s string, n int) string {
	s = strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(text.OneLine(s))
	if runes := []rune(s); uniseg.StringWidth(s) > n {
		keep := len(runes) * n / uniseg.StringWidth(s) / 2
		s = string(runes[:keep]) + "…" + string(runes[len(runes)-keep:])
	}
	return html.EscapeString(s)
}

var wordPattern = regexp.MustCompile(`[^ /=_-]*[ /=_-]|[^ /=_-]+`)

// words cuts a text wherever a line may end: after a space, or after a part of a path or a name.
func words(s string) []string { return wordPattern.FindAllString(s, -1) }

// wrap breaks a text between words, into lines for about n narrow characters of room.
func wrap(s string, n int) (lines []string) {
	for _, word := range words(s) {
		if last := len(lines) - 1; last >= 0 && uniseg.StringWidth(lines[last]+word) <= n {
			lines[last] += word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

type canvas struct{ strings.Builder }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) frame(x, y axis, xLabel, yLabel string) {
	for _, t := range y.ticks {
		c.printf(`<path d="M%d %.1fH%d" stroke="#e4e4e4"/>`, plotLeft, y.at(t), plotRight)
		c.printf(`<text x="%d" y="%.1f" text-anchor="end">%s</text>`, plotLeft-6, y.at(t)+4, tickLabel(t))
	}
	for _, t := range x.ticks {
		c.printf(`<path d="M%.1f %dv4" stroke="#777"/>`, x.at(t), plotBottom)
		c.printf(`<text x="%.1f" y="%d" text-anchor="middle">%s</text>`, x.at(t), plotBottom+17, tickLabel(t))
	}
	c.printf(`<path d="M%d %dH%d" stroke="#777"/>`, plotLeft, plotBottom, plotRight)
	c.printf(`<text x="%d" y="%d" text-anchor="middle">%s</text>`, (plotLeft+plotRight)/2, plotBottom+34, label(xLabel, 50))
	c.printf(`<text transform="translate(13 %d) rotate(-90)" text-anchor="middle">%s</text>`, (plotTop+plotBottom)/2, label(yLabel, 34))
}

func (s series) paint() string { return colours[s.colour%len(colours)] }

func (s series) stroke() string {
	return fmt.Sprintf(`fill="none" stroke="%s" stroke-width="1.8" stroke-linejoin="round" stroke-dasharray="%s"`,
		s.paint(), dashes[s.dash%len(dashes)])
}

func (c *canvas) series(s series, x, y func(float64) float64, errorBars bool) {
	const fewPoints = 30
	var line, highs, lows []string
	at := func(px, py float64) string { return fmt.Sprintf("%.1f,%.1f", x(px), y(py)) }
	for _, p := range s.points {
		line, highs, lows = append(line, at(p.x, p.y)), append(highs, at(p.x, p.high)), append(lows, at(p.x, p.low))
		if errorBars {
			c.printf(`<path d="M%sm-2 0h4m-2 0V%.1fm-2 0h4" fill="none" stroke="%s"/>`, at(p.x, p.low), y(p.high), s.paint())
		}
		if len(s.points) <= fewPoints {
			c.printf(`<circle cx="%.1f" cy="%.1f" r="2.6" fill="%s"><title>%.4g at %g</title></circle>`, x(p.x), y(p.y), s.paint(), p.y, p.x)
		}
	}
	if !errorBars && !slices.Equal(highs, lows) {
		slices.Reverse(lows)
		c.printf(`<polygon points="%s" fill="%s" fill-opacity="0.16"/>`, strings.Join(append(highs, lows...), " "), s.paint())
	}
	c.printf(`<polyline points="%s" %s/>`, strings.Join(line, " "), s.stroke())
}

// legend flows the labels of the series below the frame, and returns the height of the plot.
func (c *canvas) legend(all []series) int {
	const sample, gap, charWidth = 26, 12, 6
	x, y := plotLeft, legendTop
	for _, s := range all {
		if s.label == "" {
			continue
		}
		width := sample + charWidth*uniseg.StringWidth(s.label)
		if x > plotLeft && x+width > plotWidth {
			x, y = plotLeft, y+legendLine
		}
		c.printf(`<path d="M%d %dh%d" %s/>`, x, y-4, sample-4, s.stroke())
		for i, line := range wrap(s.label, legendRoom) {
			if i > 0 {
				y += legendLine - 3
			}
			c.printf(`<text x="%d" y="%d">%s</text>`, x+sample, y, label(line, legendRoom))
		}
		x += width + gap
	}
	return y + 8
}
