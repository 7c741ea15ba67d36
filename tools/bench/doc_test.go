// Package bench holds the benchmarks that docs/performance.md reports.
//
// Each takes its rivals in turn within one run, and reports medians: ms is the
// product's time, x-bare is how many times the bare protocol calls it takes,
// and x-faster is how many times faster than the peer or V8 it is.
package bench
