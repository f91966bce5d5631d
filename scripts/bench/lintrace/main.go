//go:build linux || darwin

// Command lintrace times forge lint beside gh skill publish --dry-run, on renamed copies of the
// SKILL.md files in a folder.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"

	"skillforge/internal/skill"
)

const (
	wantedSkills = 2000
	// A run on one skill is over in milliseconds, so its median needs more rounds.
	roundsOnOne, roundsOnMany = 21, 7
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: lintrace FORGE FOLDER")
	}
	if err := race(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func race(forge, folder string) error {
	found, err := skill.Discover([]string{folder}, nil)
	if err != nil || len(found.Files) == 0 {
		return cmp.Or(err, fmt.Errorf("no skill in %s", folder))
	}
	root, err := os.MkdirTemp("", "lintrace")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	copies := (wantedSkills + len(found.Files) - 1) / len(found.Files)
	one, many := filepath.Join(root, "one"), filepath.Join(root, "many")
	if err := errors.Join(lay(one, []string{medianBySize(found.Files)}, 1), lay(many, found.Files, copies)); err != nil {
		return err
	}
	return errors.Join(
		compare(forge, one, 1, roundsOnOne, "5"),
		compare(forge, many, copies*len(found.Files), roundsOnMany, "0.6, in under 300 MB"),
	)
}

// compare prints what each tool takes for the skills in a folder.
func compare(forge, folder string, skills, rounds int, target string) error {
	costs, err := medians(rounds, []string{forge, "lint", "--no-config", folder}, []string{"gh", "skill", "publish", "--dry-run", folder})
	if err != nil {
		return err
	}
	for i, tool := range []string{"forge", "gh"} {
		fmt.Printf("%-5s %5d skills %7.1f ms, CPU %7.1f ms, %4d MB\n", tool, skills, costs[i].wall, costs[i].cpu, costs[i].megabytes)
	}
	fmt.Printf("forge is %.2f times as fast as gh (target: %s)\n\n", costs[1].wall/costs[0].wall, target)
	return nil
}

func medianBySize(files []string) string {
	size := func(file string) int64 {
		if info, err := os.Stat(file); err == nil {
			return info.Size()
		}
		return 0
	}
	return slices.SortedFunc(slices.Values(files), func(a, b string) int { return cmp.Compare(size(a), size(b)) })[len(files)/2]
}

// lay writes renamed copies of files under root/skills, where gh looks for them.
func lay(root string, files []string, copies int) error {
	nameLine := regexp.MustCompile(`(?m)^name:.*$`)
	for i, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		for n := range copies {
			name := fmt.Sprintf("skill-%d-%d", i, n)
			folder, renamed := filepath.Join(root, "skills", name), source
			if line := nameLine.Find(source); line != nil {
				renamed = bytes.Replace(source, line, []byte("name: "+name), 1)
			}
			file := filepath.Join(folder, skill.FileName)
			if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(file, renamed, 0o644)); err != nil {
				return err
			}
		}
	}
	return nil
}

type cost struct {
	wall, cpu float64 // milliseconds
	megabytes int64
}

// medians runs the commands in turn, round after round, so that other load falls on all alike.
func medians(rounds int, commands ...[]string) ([]cost, error) {
	samples := make([][]cost, len(commands))
	for range rounds {
		for i, command := range commands {
			sample, err := measure(command)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	costs := make([]cost, len(commands))
	for i, runs := range samples {
		slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
		costs[i] = runs[rounds/2]
	}
	return costs, nil
}

func measure(command []string) (cost, error) {
	run := exec.Command(command[0], command[1:]...)
	start := time.Now()
	err := run.Run()
	elapsed := time.Since(start)
	if err != nil && run.ProcessState.ExitCode() != 1 { // 1 means findings
		return cost{}, fmt.Errorf("%s: %w", command[0], err)
	}
	memory := run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" {
		memory >>= 10
	}
	return cost{elapsed.Seconds() * 1000, (run.ProcessState.UserTime() + run.ProcessState.SystemTime()).Seconds() * 1000, memory}, nil
}
