package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// readFiles returns the text of files that are all of one commit, fetching the commit if it is not there yet.
func readFiles(repositories string, files []labelledFile) ([]string, error) {
	repository, commit := files[0].repository, files[0].commit
	folder := filepath.Join(repositories, strings.ReplaceAll(repository, "/", "+"))
	if err := fetch(folder, repository, commit); err != nil {
		return nil, fmt.Errorf("cannot fetch %s: %w", repository, err)
	}
	objects, err := objectsByPath(folder, commit)
	if err != nil {
		return nil, err
	}
	var names strings.Builder
	for _, file := range files {
		fmt.Fprintln(&names, objects[file.path])
	}
	git := exec.Command("git", "-C", folder, "cat-file", "--batch=%(objectsize)")
	git.Stdin, git.Stderr = strings.NewReader(names.String()), os.Stderr
	output, err := git.Output()
	if err != nil {
		return nil, err
	}
	blobs := bufio.NewReader(bytes.NewReader(output))
	texts := make([]string, len(files))
	for i, file := range files {
		var size int
		if _, err := fmt.Fscanln(blobs, &size); err != nil {
			return nil, fmt.Errorf("%s has no %s", repository, file.path)
		}
		blob := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(blobs, blob); err != nil {
			return nil, err
		}
		texts[i] = string(blob[:size])
	}
	return texts, nil
}

// objectsByPath lists a commit once. Asking git for each path instead would read a registry's huge top folder each time.
func objectsByPath(folder, commit string) (map[string]string, error) {
	listing, err := exec.Command("git", "-C", folder, "ls-tree", "-rz", commit).Output()
	objects := map[string]string{}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		objects[path] = about[strings.LastIndexByte(about, ' ')+1:]
	}
	return objects, err
}

func fetch(folder, repository, commit string) error {
	if exec.Command("git", "-C", folder, "cat-file", "-e", commit).Run() == nil {
		return nil
	}
	if err := exec.Command("git", "init", "--quiet", "--bare", folder).Run(); err != nil {
		return err
	}
	git := exec.Command("git", "-C", folder, "fetch", "--depth=1", "https://github.com/"+repository, commit)
	git.Stderr = os.Stderr
	return git.Run()
}
