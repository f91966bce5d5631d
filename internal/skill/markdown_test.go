package skill

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const sampleBody = "# Title\n\nSee [one](a.md), ![two](<b c.png>) and `[not](a link)`.\nSecond line.\n\n" +
	"- item `x`\n  - nested\n\n  more\n1. first\n2. second\n   ```sh\n   ls\n   ```\n\n> quoted\n\n" +
	"```Bash extra\n# not a heading\n\n[no](link)\n```\n| a | b |\n|---|---|\n\nUnder\n---\n<!-- a\n\n# b -->\n\n[label]: hidden (words)\n"

func TestMarkdownStructure(t *testing.T) {
	parsed := Parse(FileName, "---\nname: a\n---\n"+sampleBody)
	var got []string
	for _, block := range parsed.Blocks {
		got = append(got, []string{"P", "H", "C", "X"}[block.Kind]+strings.Repeat(">", block.Depth)+block.Language+" "+strings.Fields(parsed.Text(block.Span))[0])
	}
	want := []string{"H Title", "P See", "P> item", "P>> nested", "P> more", "P> first", "P> second", "C>sh ls", "P quoted", "Cbash #", "P |", "H Under", "X <!--", "P [label]:"}
	if !slices.Equal(got, want) {
		t.Errorf("blocks are\n%q, want\n%q", got, want)
	}
	if len(parsed.Links) != 2 || parsed.Text(parsed.Links[0].Span) != "a.md" || parsed.Links[1].Destination != "b c.png" {
		t.Errorf("links are %+v", parsed.Links)
	}
	if len(parsed.CodeSpans) != 2 || parsed.Text(parsed.CodeSpans[0]) != "[not](a link)" {
		t.Errorf("code spans are %+v", parsed.CodeSpans)
	}
}

func TestBlankLinesReserveLittleMemory(t *testing.T) {
	const lines = 1 << 20
	if room := cap(Parse(FileName, strings.Repeat("\n", lines)).Blocks); room > lines/50 {
		t.Errorf("%d blank lines reserve room for %d blocks", lines, room)
	}
}

// FuzzShortcut builds documents from kinds of line, since random bytes seldom make a list or a fence.
func FuzzShortcut(f *testing.F) {
	lines := []string{
		"", "", "text", "**bold** x", "| a |", "# head", "## head #", "- item", "* item", "1. one", "2. two", "10. ten", "-", "  - deep", "  more", "   more",
		"    code", "```", "```sh x", "````", "  ```", "   ```", " ```", "~~~", "---", "===", "> quote", "> ```", "<div>", "<!--", "-->", "  <!--", "\ttab", "- ```", "text\r", " ",
		"   - deep", "    - deeper", " - near", "  * deep", "   1. deep", " more", "      more", "  ---", "--- ", "  # head",
	}
	for seed := range 300 {
		picks := make([]byte, 12)
		for i := range picks {
			picks[i] = byte((seed*seed*(i+3) + seed*7 + i*i*seed/3) % 251)
		}
		f.Add(picks)
	}
	f.Fuzz(func(t *testing.T, picks []byte) {
		source := ""
		for _, pick := range picks {
			source += lines[int(pick)%len(lines)] + "\n"
		}
		quick, full := &Document{Source: source}, &Document{Source: source, Blocks: []Block{}}
		quick.parseMarkdown(0)
		(&markdownReader{Document: full}).parse(Span{0, len(source)})
		if !reflect.DeepEqual(quick.Blocks, full.Blocks) {
			t.Errorf("%q\nshortcut %+v\ngoldmark %+v", source, quick.Blocks, full.Blocks)
		}
	})
}
