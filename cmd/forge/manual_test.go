package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"skillforge/forge/recipe"
)

const manualIndex = "../../docs/README.md"

// manualPage is what a page has that can go stale. The commands that it runs are followed by a test in e2e.
type manualPage struct {
	anchors, links, code []string
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func readManualPage(t *testing.T, path string) (page manualPage) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			title := notInAnchor.ReplaceAll(bytes.ToLower(node.Lines().Value(source)), nil)
			page.anchors = append(page.anchors, strings.ReplaceAll(string(title), " ", "-"))
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			joined := strings.ReplaceAll(string(node.Lines().Value(source)), "\\\n", " ")
			page.code = append(page.code, strings.Split(joined, "\n")...)
		case *ast.CodeSpan:
			page.code = append(page.code, string(source[node.FirstChild().(*ast.Text).Segment.Start:node.LastChild().(*ast.Text).Segment.Stop]))
		}
		return ast.WalkContinue, nil
	})
	return page
}

func readManual(t *testing.T) map[string]manualPage {
	pages := map[string]manualPage{}
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../docs/*/*.md"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			pages[filepath.ToSlash(path)] = readManualPage(t, path)
		}
	}
	return pages
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := readManual(t)
	indexed := []string{manualIndex}
	for path, page := range pages {
		for _, link := range page.links {
			if strings.HasPrefix(link, "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(path), file))
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(pages[target].anchors, anchor) {
				t.Errorf("%s links to %s, which does not exist", path, link)
			}
			if path == manualIndex {
				indexed = append(indexed, target)
			}
		}
	}
	for path := range pages {
		if strings.Contains(path, "/docs/") && !slices.Contains(indexed, path) {
			t.Errorf("%s does not list %s", manualIndex, path)
		}
	}
}

func TestTheManualsSampleRecipeAndConfigurationOpen(t *testing.T) {
	sample := func(page string) []byte {
		text, _ := os.ReadFile("../../docs/" + page)
		return regexp.MustCompile("(?s)```yaml\n(version: .*?)```").FindSubmatch(text)[1]
	}
	if _, err := recipe.Parse(recipe.FileName, sample("recipe.md")); err != nil {
		t.Error(err)
	}
	configuration := sample("lint.md")
	enterReviewProject(t)
	if err := os.WriteFile(".forge.yaml", configuration, 0o644); err != nil {
		t.Fatal(err)
	}
	expectReviewRun(t, strings.Fields("lint --write-baseline .forge-baseline.json"), 0, "Checked 1 skill")
}

var (
	forgeCommandLine = regexp.MustCompile(`^(?:\$ )?(?:\w+=\S* )*forge ([a-z][^|>#&]*)`)
	quotedWord       = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	longFlag         = regexp.MustCompile(` --([a-z-]+)`)
)

func TestTheManualNamesOnlyCommandsAndFlagsThatExist(t *testing.T) {
	root := newRootCommand()
	root.InitDefaultCompletionCmd()
	for path, page := range readManual(t) {
		for _, code := range page.code {
			line := forgeCommandLine.FindStringSubmatch(quotedWord.ReplaceAllString(code, "TEXT"))
			if line == nil {
				continue
			}
			command, _, err := root.Find(strings.Fields(line[1]))
			if err != nil {
				t.Errorf("%s shows `%s`: %v", path, code, err)
				continue
			}
			command.InitDefaultHelpFlag()
			for _, flag := range longFlag.FindAllStringSubmatch(line[1], -1) {
				if command.Flags().Lookup(flag[1]) == nil {
					t.Errorf("%s shows `%s`, but %s has no --%s", path, code, command.CommandPath(), flag[1])
				}
			}
		}
	}
	for _, command := range root.Commands() {
		if !slices.Contains(readManualPage(t, manualIndex).code, command.Name()) {
			t.Errorf("%s has no page for forge %s", manualIndex, command.Name())
		}
	}
}
