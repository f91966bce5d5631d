package rules

import (
	"regexp"
	"strings"

	"skillforge/internal/skill"
)

var (
	leakedCredential = &Rule{
		ID: "hygiene/credential", Severity: Warning,
		Summary: "A file holds what looks like a real credential.",
		Why:     "A skill is copied, shared and sent to a model. Placeholders are fine, and reports show the value as stars.",
		Help:    "Revoke it, and read the new one from an environment variable.",
	}
	pixelCoordinates = &Rule{
		ID: "hygiene/pixel-coordinates", Severity: Warning,
		Summary: "A step clicks at a position on the screen.",
		Why:     "With another window size, font or banner, the click lands on something else.",
		Help:    "Name the target by its text, its label or a selector.",
	}
	narration = &Rule{
		ID: "hygiene/narration", Severity: Note,
		Summary: "The text tells the story of a past run.",
		Why:     "The agent needs what to do now. A story costs context, and its details go stale.",
		Help:    "Keep the lesson as an instruction, and drop the story.",
	}
	overBudget = &Rule{
		ID: "hygiene/size", Severity: Note,
		Summary: "SKILL.md is over the recommended size.",
		Why:     "The whole body enters the context each time the skill is used. The specification recommends under 500 lines and 5,000 tokens.",
		Help:    "Move reference material into files under references/, and link to them.",
	}
)

var hygieneRules = []*Rule{leakedCredential, pixelCoordinates, narration, overBudget, badSuppression, unusedSuppression}

// The specification's recommendations.
const (
	maxLines  = 500
	maxTokens = 5000
)

// textPattern is a regular expression that is tried only near one of its anchors, which is far
// quicker than running it over the whole text.
type textPattern struct {
	anchors []string
	// near must also hold, if set, for an anchor that is too common alone.
	near  func(line string) bool
	match func() *regexp.Regexp
}

// find yields the place of each match at or after an offset.
func (p textPattern) find(source string, from int) func(yield func(skill.Span) bool) {
	return func(yield func(skill.Span) bool) {
		seen := map[int]bool{}
		for _, anchor := range p.anchors {
			for at := range occurrences(source[from:], anchor) {
				line := around(source, from+at, 80)
				if p.near != nil && !p.near(source[line.Start:line.End]) {
					continue
				}
				match := p.match().FindStringIndex(source[line.Start:line.End])
				if match == nil || seen[line.Start+match[0]] {
					continue
				}
				seen[line.Start+match[0]] = true
				if !yield(skill.Span{Start: line.Start + match[0], End: line.Start + match[1]}) {
					return
				}
			}
		}
	}
}

func hasTwoDigits(line string) bool {
	for i := 1; i < len(line); i++ {
		if line[i]-'0' <= 9 && line[i-1]-'0' <= 9 {
			return true
		}
	}
	return false
}

var (
	clickAtPosition = textPattern{
		anchors: []string{"lick", "Tap ", "点击", "クリック", "클릭"},
		near:    hasTwoDigits,
		match: pattern(`(?i)(\b(click\w*|tap)|点击)([ _]?(at|on|xy|coordinates?|position|pixel|坐标)|[^.,;\d]{0,30} at( coordinates?| position)?)*[ :(\[{（]*(x ?[=:] ?)?\d{2,4}(px)?(, ?|，| )(y ?[=:] ?)?\d{2,4}\b[)\]）]?` +
			`|[(（]\d{2,4}, ?\d{2,4}[)）].{0,9}(クリック|클릭|点击)`),
	}
	pastRun = textPattern{
		anchors: []string{"I ", "We ", "When we ", "上次", "前回", "지난"},
		near: func(line string) bool {
			return containsAny(line, "tried", " ran", "found", "noticed", "discovered", " run", "session", "上次", "前回", "지난") && !containsAny(line, `"`, "“", "「")
		},
		match: pattern(`\b(I|[Ww]e) (first |then )?(tried|ran|found|noticed|discovered)\b.{0,60}\b(but|failed|worked|yesterday|today|earlier|timed out|and got|last (week|time))\b` +
			`|\b(In|On|During) (my|our|the) (last|previous|first|latest) (run|session)\b,? (I|we)\b|\bWhen (I|we) (ran|tried)\b` +
			`|上次(运行|执行|测试)时，?我|前回(の実行|実行した).{0,20}(ました|だった)|지난\s?(실행|번).{0,20}(했|였)`),
	}
)

func (c *check) checkHygiene() {
	source, from := c.skill.Source, c.skill.Frontmatter.BodyStart
	for span := range clickAtPosition.find(source, from) {
		c.report(pixelCoordinates, span, "%s depends on the size of the window", c.cite(c.skill.Document, span))
	}
	for span := range pastRun.find(source, from) {
		c.report(narration, span, "%s tells of a past run", c.cite(c.skill.Document, span))
	}
	// Four bytes to a token is close for English, and for Chinese, Japanese and Korean too.
	if lines, tokens := strings.Count(source, "\n"), len(c.body())/4; lines > maxLines {
		c.report(overBudget, skill.Span{}, "the file has %d lines; the recommendation is under %d", lines, maxLines)
	} else if tokens > maxTokens {
		c.report(overBudget, skill.Span{}, "the body has about %d tokens; the recommendation is under %d", (tokens+99)/100*100, maxTokens)
	}
}
