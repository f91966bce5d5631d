package linter

import (
	"os"
	"testing"
)

// BenchmarkLint is for profiling, on the folder that FORGE_BENCH_SKILLS names or else on the test
// skills. scripts/bench/lint.sh makes the comparison with other tools.
func BenchmarkLint(b *testing.B) {
	folder := os.Getenv("FORGE_BENCH_SKILLS")
	if folder == "" {
		folder = "../testdata/lint"
	}
	for b.Loop() {
		if _, err := Lint(b.Context(), []string{folder}, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
