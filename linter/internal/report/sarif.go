// Package report writes findings in the formats that people and CI systems read.
package report

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"skillforge/linter/internal/rules"
)

type object = map[string]any

// SARIF writes a SARIF 2.1.0 log. It describes those of the known rules that the findings name.
func SARIF(w io.Writer, version string, known []rules.Rule, findings []rules.Finding) error {
	descriptors, results := []object{}, []object{}
	indexes := map[string]int{}
	for _, finding := range findings {
		if _, seen := indexes[finding.Rule]; !seen {
			indexes[finding.Rule] = len(descriptors)
			descriptors = append(descriptors, sarifRule(finding.Rule, known))
		}
		results = append(results, object{
			"ruleId":    finding.Rule,
			"ruleIndex": indexes[finding.Rule],
			"level":     finding.Severity,
			"message":   object{"text": sarifText(strings.TrimSpace(finding.Message + "\n" + finding.Help))},
			"locations": []object{{"physicalLocation": sarifLocation(finding)}},
		})
	}
	driver := object{"name": "forge", "rules": descriptors}
	if version != "" {
		driver["version"] = version
	}
	return JSON(w, object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{{"tool": object{"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}},
	})
}

// JSON writes an indented JSON document.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func sarifRule(id string, known []rules.Rule) object {
	descriptor := object{"id": id}
	for _, rule := range known {
		if rule.ID != id {
			continue
		}
		for key, text := range map[string]string{"shortDescription": rule.Summary, "fullDescription": rule.Why, "help": rule.Help} {
			if text != "" {
				descriptor[key] = object{"text": text}
			}
		}
		if rule.Severity != "" {
			descriptor["defaultConfiguration"] = object{"level": rule.Severity}
		}
	}
	return descriptor
}

// sarifText keeps a skill's words from becoming a link or a placeholder in a SARIF viewer.
func sarifText(text string) string {
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(text)
}

func sarifLocation(finding rules.Finding) object {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(finding.Path))}
	if filepath.IsAbs(finding.Path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	region := object{"startLine": max(finding.Line, 1), "startColumn": max(finding.Column, 1)}
	if finding.EndLine > 0 && finding.EndColumn > 0 {
		region["endLine"], region["endColumn"] = finding.EndLine, finding.EndColumn
	}
	return object{"artifactLocation": object{"uri": uri.String()}, "region": region}
}
