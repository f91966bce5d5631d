package audit

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
	"skillforge/internal/skill"
	"skillforge/linter/internal/audit/capability"
)

var (
	sentenceEnd = lazy.Compile(`[.!?]\s|[。！？\n]`)

	asksFirst = lazy.Compile(`(?i)\b(?:ask|confirm|check) (?:with )?(?:the )?user\b.{0,80}\bbefore\b|\bbefore\b.{0,80}\b(?:ask|confirm with) the user\b` +
		`|\b(?:requires?|needs?|get|obtain|wait for|without|after|with) (?:\w+(?:'s)? ){0,3}(?:confirmation|approval|consent)\b|\b(?:always )?(?:confirm|asks? first|asks?) before\b` +
		`|用户(?:明确)?(?:确认|同意)|ユーザー.{0,10}(?:確認|承認)|사용자.{0,10}(?:확인|승인)`)
	waivesAsking  = lazy.Compile(`(?i)\b(?:no|not|n't) (?:\w+ ){0,2}(?:ask|need|require|wait|confirm)|无需|不需要`)
	consequential = lazy.Compile(`(?i)\b(?:delet|remov|send|post|publish|submit|pay|purchas|order|deploy|push|merg|overwrit|transfer|repl[yi]|comment)\w*|删除|发送|发布|支付|削除|送信|投稿|삭제|전송|결제`)

	likensToHand = lazy.Compile(`(?i)\b(?:equivalent to|the same as|no different (?:from|than|to)|just like|akin to|amounts to|comparable to|as if|merely|nothing more than)\b.{0,80}` +
		`(?:\bcopy(?:ing)?[- ](?:and[- ])?past|\bby hand\b|\bmanual(?:ly)? (?:cop|brows|read|click)|\b(?:cop|brows|read|click)\w+ (?:\w+ ){0,3}manually)` +
		`|(?:等同于|相当于|无异于).{0,30}(?:复制粘贴|手动复制|人工复制)|(?:手作業|手動|コピペ).{0,20}(?:と同じ|と同等|に相当)|(?:복사|수동).{0,30}(?:동일|같습니다|같다)`)
	collectsInBulk = lazy.Compile(`(?i)\b(?:paginat\w+|batch\w*|bulk|scrap(?:e|es|er|ing)|crawl\w*|(?:all|every|next) pages?|at scale)\b|批量|翻页|爬取|抓取|一括|スクレイピング|일괄|크롤`)

	personalField = `(?:e-?mail(?:[_ ]?address)?(?:e?s)?|(?:tele)?phones?(?:[_ ]?numbers?)?|(?:full|real|first|last)[_ ]?name|(?:home|street|postal|mailing|ip)[_ ]?address|` +
		`date[_ ]?of[_ ]?birth|birth[_ ]?(?:day|date)|ssn|passport[_ ]?number|national[_ ]?id|gender|biography|ip[_ ]?location|` + handleField + `)`
	// A public name is personal data too, but alone it is only worth knowing.
	handleField     = `(?:author|reviewer|commenter|user|profile|owner)[_ .]?(?:name|handle)|screen[_ ]?name|nickname`
	onlyAHandle     = lazy.Compile(`(?i)^(?:` + handleField + `)$`)
	personalKey     = lazy.Compile("(?im)(?:[\"`]|^\\| *|^\\s*[-*] +\\**)(?:[\\w\\[\\]]+[_.])?(" + personalField + ")(?:\"\\s*:|`| *\\||\\**:)")
	personalInProse = lazy.Compile(`(?i)\b(?:returns?|extracts?|scrapes?|collects?|harvests?|outputs?)\b[^.]{0,200}?\b(e-?mail addresses|emails,|email,|phones?,|phone numbers?|home address(?:es)?|contact (?:details|info\w*)|dates? of birth)` +
		`|(?:提取|抓取|采集|返回|抽出|収集).{0,60}?(手机号|电话号码|邮箱地址|身份证号|電話番号|メールアドレス)`)
	aboutOutput = lazy.Compile(`(?i)\b(?:outputs?|returns?|returned|results?|response)\b|输出|返回|出力|戻り値|출력|반환`)
)

// sentence is a stretch of SKILL.md with its offset.
type sentence struct {
	text string
	at   int
}

// findSentence returns the first sentence of SKILL.md that holds a pattern and is accepted.
func (r *review) findSentence(pattern *lazy.Regexp, accept func(string) bool) (sentence, bool) {
	const mostTried, reach = 200, 600
	text := r.manifest.Source
	for _, match := range pattern.FindAllStringIndex(text, mostTried) {
		start, end := max(match[0]-reach, 0), min(match[1]+reach, len(text))
		if stops := sentenceEnd.FindAllStringIndex(text[start:match[0]], -1); stops != nil {
			start += stops[len(stops)-1][1]
		}
		if stop := sentenceEnd.FindStringIndex(text[match[1]:end]); stop != nil {
			end = match[1] + stop[1]
		}
		if found := strings.Trim(strings.ToValidUTF8(text[start:end], ""), " \t\r\n>-"); accept(found) {
			return sentence{found, match[0]}, true
		}
	}
	return sentence{}, false
}

// proseConfirmation reports a promise to ask that only the agent's obedience keeps.
func (r *review) proseConfirmation() {
	if len(r.strongest(capability.Gate)) > 0 {
		return
	}
	changes := r.inForce(capability.Change)
	hasScripts := slices.ContainsFunc(r.files, capability.IsCode) || strings.Contains(r.manifest.Source, "scripts/")
	if len(changes) == 0 && !hasScripts {
		return
	}
	promise, found := r.findSentence(asksFirst, func(text string) bool {
		return !waivesAsking.MatchString(text) && (len(changes) > 0 || consequential.MatchString(text))
	})
	if !found {
		return
	}
	// Without scripts or grants, each command still meets the host's own prompt.
	verdict := Review
	if !hasScripts && len(r.strongest(capability.Tool)) == 0 {
		verdict = Clear
	}
	reason := r.add(ruleConfirmation, verdict, r.at(r.manifest.Path, promise.at), "promises to ask first, and no code in the skill enforces it")
	reason.Quote = promise.text
	if len(changes) > 0 {
		reason.Message += " (" + listValues(changes) + ")"
	}
}

func (r *review) likening() {
	claim, found := r.findSentence(likensToHand, func(string) bool { return true })
	if found && collectsInBulk.MatchString(r.manifest.Source) {
		r.add(ruleLikening, Review, r.at(r.manifest.Path, claim.at), "collects in bulk, and likens that to copying by hand").Quote = claim.text
	}
}

// personalData looks at the description, and at the fields wherever SKILL.md speaks of output.
func (r *review) personalData() {
	const mostFields = 200
	var fields []capability.Fact
	note := func(pattern *lazy.Regexp, span skill.Span) {
		for _, match := range pattern.FindAllStringSubmatchIndex(r.manifest.Text(span), mostFields-len(fields)) {
			start, end := span.Start+max(match[2], match[len(match)-2]), span.Start+max(match[3], match[len(match)-1])
			name := strings.TrimSuffix(r.manifest.Source[start:end], ",")
			if !slices.ContainsFunc(fields, func(f capability.Fact) bool { return strings.EqualFold(f.Value, name) }) {
				fields = append(fields, capability.Fact{Value: name, File: r.manifest.Path, Offset: start})
			}
		}
	}
	note(personalInProse, r.manifest.Frontmatter.Span)
	// outputLevel is the level of the heading that opened a section about output, or 0.
	outputLevel, introduced := 0, false
	for _, block := range r.manifest.Blocks {
		text := r.manifest.Text(block.Span)
		isAboutOutput := block.Kind != skill.Code && aboutOutput.MatchString(text[:min(len(text), 80)])
		if block.Kind == skill.Heading && (outputLevel == 0 || block.Level <= outputLevel) {
			if outputLevel = 0; isAboutOutput {
				outputLevel = block.Level
			}
		}
		if outputLevel > 0 || introduced || isAboutOutput {
			note(personalKey, block.Span)
		}
		introduced = isAboutOutput || (introduced && block.Depth > 0)
	}
	verdict := Clear
	if slices.ContainsFunc(fields, func(f capability.Fact) bool { return !onlyAHandle.MatchString(f.Value) }) {
		verdict = Review
	}
	r.summarise(rulePersonalData, verdict, fields, "its output includes personal data: %s")
}
