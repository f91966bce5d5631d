package phrasing

import "testing"

func TestTriggers(t *testing.T) {
	for text, want := range map[string]bool{
		"Tidies lists. Use when the user has a list.":         true,
		"Tidies lists. Keywords: list, tidy.":                 true,
		`Tidies lists. Triggers on "tidy up".`:                true,
		"Tidies lists. Invoke this skill before shopping.":    true,
		"整理清单。当用户要求整理清单时使用。":                                  true,
		"リストを整理する。買い物の前に使用します。":                               true,
		"목록을 정리한다. 장보기 목록이 있을 때 사용한다.":                        true,
		"Ordena listas. Usar cuando el usuario tenga una.":    true,
		"Tidies lists. Use this skill to merge two lists.":    true,
		`Tidies lists. "Tidy my list", "sort my list".`:       true,
		"清单整理。当清单过长后，合并重复项。":                                  true,
		"Tidies lists. Use for read-only review of a list.":   true,
		"Builds functions triggered by queue messages.":       false,
		"Writes stories from user requests.":                  false,
		"Tidies lists; runs on Linux.":                        false,
		"Tidies, sorts and merges lists if needed.":           false,
		"Explains when to use lists and tables.":              false,
		"Tidies lists. Do not use when the list is a recipe.": false,
		"Use a spreadsheet to tidy lists.":                    false,
		"适用于购物清单的整理规范。":                                       false,
		"表計算を使用してリストを整理する。":                                   false,
		"표를 사용해 목록을 정리한다.":                                    false,
	} {
		if got := new(Reader).Read(text).Trigger >= 0; got != want {
			t.Errorf("%s: trigger is %v, want %v", text, got, want)
		}
	}
}

func TestMissingOutputs(t *testing.T) {
	for text, want := range map[string]bool{
		"Scrapes berth listings from a marina's site.":             true,
		"Use when the user asks to look up a boat by name or id.":  true,
		"查询码头的泊位记录。":                                               true,
		"領収書の画像を読み取り構造化データを返す。":                                    true,
		"항구의 선석 목록을 조회한다.":                                         true,
		"Berth search via the port's open data.":                   true,
		"Use when the user asks for the cheapest marina nearby.":   true,
		"按名称和日期查询泊位信息。":                                            true,
		"선석을 이름이나 주소로 검색하고 요약한다.":                                  true,
		"Scrapes berths. Returns JSON with the fields a and b.":    false,
		"Fetch the main branch, rebase and push.":                  false,
		"선석 정보를 저장하고 조회합니다.":                                       false,
		"Scrapes berths, returning name, length and price.":        false,
		"List the open issues. Returns id for each record.":        false,
		"List the open issues. Returns foo and bar for each item.": false,
		"선석의 이름, 가격, 주소를 조회한다.":                                    false,
		"Search, create and edit notes.":                           false,
		"Query optimization patterns for Postgres.":                false,
		"Lists high and low water for a harbour.":                  false,
	} {
		said := new(Reader).Read(text)
		if got := said.ReturnsData && !said.NamesOutputs; got != want {
			t.Errorf("%s: missing outputs is %v, want %v", text, got, want)
		}
	}
}
