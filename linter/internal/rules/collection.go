package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"skillforge/internal/skill"
)

var (
	duplicateName = &Rule{
		ID: "collection/duplicate-name", Severity: Warning,
		Summary: "Two skills have the same name.",
		Why:     "A host keeps one and drops the other. Copies for different hosts (.claude/ and .agents/) or languages (zh-CN/ and ja/) are not compared. Between two skills/ folders it is a note.",
		Help:    "Rename one of them, or remove the copy.",
	}
	similarDescription = &Rule{
		ID: "collection/similar-description", Severity: Warning,
		Summary: "Two skills have nearly the same description.",
		Why:     "The description is all that the agent has to choose between them.",
		Help:    "Say in each what sets it apart, or merge the skills.",
	}
	catalogBudget = &Rule{
		ID: "collection/catalog-budget", Severity: Warning,
		Summary: "The skills together are more than the target lists.",
		Why:     "Codex gives all descriptions about 8,000 characters, and OpenClaw gives 150 skills 18,000. Past that, triggers are cut or skills left out. It is checked only for those targets.",
		Help:    "Shorten the descriptions, or install fewer skills together.",
	}
)

var collectionRules = []*Rule{duplicateName, similarDescription, catalogBudget}

// Summary is the little that the collection/ rules need of a skill, so that the rest can be freed.
type Summary struct {
	name   string
	shelf  string
	words  []uint32
	sketch [similarityKeys]uint64
	size   int

	atName, atDescription Finding
	suppressions          []suppression
}

func (c *check) summarize() Summary {
	description := c.skill.Description()
	words := wordSet(description)
	return Summary{
		name:          strings.Clone(c.skill.Name()),
		shelf:         shelfOf(c.skill.Dir),
		words:         words,
		sketch:        sketchOf(words),
		size:          utf8.RuneCountInString(c.skill.Name()) + utf8.RuneCountInString(description),
		atName:        c.locate(c.skill.Document, c.keySpan("name")),
		atDescription: c.locate(c.skill.Document, c.keySpan("description")),
	}
}

var languageCodes = strings.Fields("ar de en es fr hi it ja ko nl pl pt ru th tr uk vi zh")

// shelfOf names the set of skills that are installed together: a path's folders that stand for a
// host or a language.
func shelfOf(folder string) string {
	var shelf []string
	for part := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(folder)), "/") {
		code, region, _ := strings.Cut(strings.ReplaceAll(part, "_", "-"), "-")
		if strings.Trim(part, ".") != "" && part[0] == '.' || slices.Contains(languageCodes, code) && len(region) <= len("Hans") {
			shelf = append(shelf, part)
		}
	}
	return strings.Join(shelf, "/")
}

func (s *Summary) report(findings []Finding, rule *Rule, at Finding, message string) []Finding {
	at.Rule, at.Severity, at.Help, at.Message = rule.ID, rule.Severity, rule.Help, message
	if slices.ContainsFunc(s.suppressions, func(silence suppression) bool { return silence.covers(at) }) {
		return findings
	}
	return append(findings, at)
}

// CheckCollection compares skills with each other. Of two that clash, the later is reported.
func CheckCollection(skills []Summary, target string) []Finding {
	var findings []Finding
	names, index := map[[2]string]*Summary{}, similarityIndex{}
	for i := range skills {
		current := &skills[i]
		if current.name == "" {
			continue
		}
		if first := names[[2]string{current.shelf, current.name}]; first != nil {
			count := len(findings)
			findings = current.report(findings, duplicateName, current.atName, "the name "+quote(current.name)+" is also that of "+first.atName.Path)
			if len(findings) > count && inOtherPackages(first.atName.Path, current.atName.Path) {
				findings[count].Severity = Note
			}
			continue
		}
		names[[2]string{current.shelf, current.name}] = current
		if twin := index.add(current); twin != nil {
			findings = current.report(findings, similarDescription, current.atDescription, "the description is nearly that of "+twin.atName.Path)
		}
	}
	if host, ok := skill.HostNamed(target); ok && host.CatalogCharacters > 0 {
		findings = append(findings, checkCatalog(skills, host)...)
	}
	return findings
}

// inOtherPackages reports whether two skills are under different folders named skills, as those of
// two plugins or repositories are.
func inOtherPackages(a, b string) bool {
	rootA, _, okA := strings.Cut("/"+filepath.ToSlash(a), "/skills/")
	rootB, _, okB := strings.Cut("/"+filepath.ToSlash(b), "/skills/")
	if okA && okB && rootA == rootB {
		return inOtherPackages(a[len(rootA)+len("skills/"):], b[len(rootB)+len("skills/"):])
	}
	return okA && okB
}

// checkCatalog reports the first skill on each shelf that no longer fits.
func checkCatalog(skills []Summary, host skill.Host) []Finding {
	type usage struct {
		skills, characters int
		reported           bool
	}
	var findings []Finding
	shelves := map[string]usage{}
	for i := range skills {
		current := &skills[i]
		used := shelves[current.shelf]
		used.skills++
		used.characters += current.size
		if !used.reported && (used.characters > host.CatalogCharacters || host.CatalogSkills > 0 && used.skills > host.CatalogSkills) {
			used.reported = true
			findings = current.report(findings, catalogBudget, current.atDescription,
				fmt.Sprintf("with this one, %d skills take %d characters, more than %s lists", used.skills, used.characters, host.Title))
		}
		shelves[current.shelf] = used
	}
	return findings
}
