package script

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/copse-debug/copse-debug/internal/base/plain"
)

type junitCounts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitSuite struct {
	junitCounts
	File  string      `xml:"file,attr,omitempty"`
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// seconds holds milliseconds, and writes them as seconds.
type seconds int64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)/1000), nil }

// JUnit is the suite as JUnit XML: a testsuite for each script, and a testcase for each step that ran.
func (s Suite) JUnit() ([]byte, error) {
	all := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: junitCounts{Name: "copse-debug"}}
	for i, report := range s.Items {
		suite := report.junit(plain.Line(cmp.Or(report.Name, fmt.Sprintf("script %d", i+1))))
		all.Suites = append(all.Suites, suite)
		all.Tests, all.Failures, all.Time = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Time+suite.Time
	}
	body, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(body) + "\n"), err
}

func (r Report) junit(name string) junitSuite {
	suite := junitSuite{junitCounts: junitCounts{Name: name}, File: r.File}
	add := func(title string, ms int64, failure string) {
		one := junitCase{Name: plain.Line(title), Class: name, Time: seconds(ms)}
		if failure != "" {
			message, _, _ := strings.Cut(failure, "\n")
			one.Failure = &junitFailure{plain.Line(shorten(message, 300)), plain.Text(failure)}
			suite.Failures++
		}
		suite.Cases, suite.Tests, suite.Time = append(suite.Cases, one), suite.Tests+1, suite.Time+one.Time
	}
	for i, step := range r.Steps {
		// The number keeps two like steps from being taken for one test.
		add(fmt.Sprintf("%d. %s", i+1, cmp.Or(step.Step.Note, step.Step.String())), step.MS, step.Failure())
	}
	if !r.Pass && suite.Failures == 0 {
		add("the script", 0, r.Failure())
	}
	return suite
}
