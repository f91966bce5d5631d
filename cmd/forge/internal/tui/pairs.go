package tui

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skillforge/forge/recipe"
	"skillforge/internal/lazy"
)

// nextPair is a comma that a name and an equals sign follow. Any other comma belongs to the value.
var nextPair = lazy.Compile(`,\s*[\w-]+\s*=`)

// parseParams reads `query=lantern, maker="a, b=c"`.
func parseParams(text string) ([]recipe.Param, error) {
	var params []recipe.Param
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimLeft(text, ", ") {
		name, rest, _ := strings.Cut(text, "=")
		param := recipe.Param{Name: strings.TrimLeft(strings.TrimSpace(name), "-")}
		rest = strings.TrimSpace(rest)
		if quoted, err := strconv.QuotedPrefix(rest); err == nil && rest[0] == '"' {
			param.Example, _ = strconv.Unquote(quoted)
			text = rest[len(quoted):]
		} else {
			end := append(nextPair.FindStringIndex(rest), len(rest))[0]
			param.Example, text = strings.TrimSpace(rest[:end]), rest[end:]
		}
		if param.Example == "" {
			return nil, errors.New("write NAME=VALUE with this visit's value, and a comma between two")
		}
		if err := recipe.CheckParam(param.Name); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(params, func(other recipe.Param) bool { return other.Name == param.Name }) {
			return nil, fmt.Errorf("give %s once", param.Name)
		}
		params = append(params, param)
	}
	return params, nil
}

func formatParams(params []recipe.Param) string {
	pairs := make([]string, len(params))
	for i, param := range params {
		value := param.Example
		if quoted := strconv.Quote(value); nextPair.MatchString(value) || quoted != `"`+strings.TrimSpace(value)+`"` {
			value = quoted
		}
		pairs[i] = param.Name + "=" + value
	}
	return strings.Join(pairs, ", ")
}
