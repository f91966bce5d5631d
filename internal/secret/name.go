// Package secret recognises credentials, by the name that carries them and by their recorded value.
package secret

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// A name is judged by how it ends: "reset_password" holds a password, "password_policy" does not.
	credentialEndings = []string{
		"authorization", "authentication", "cookie", "password", "passwd", "passphrase", "passcode",
		"secret", "token", "signature", "credential", "credentials", "session", "sessid", "sessionid",
		"nonce", "jwt", "sectok", "samlresponse", "clientassertion", "codeverifier", "authcode", "authorizationcode",
		"apikey", "appkey", "applicationkey", "accesskey", "authkey", "secretkey", "privatekey", "sessionkey",
		"sesskey", "signingkey", "subscriptionkey", "licensekey", "masterkey", "formkey", "functionskey",
		"oscsid", "zenid", "cardnumber", "ccnumber", "cccsc", "onetimecode",
	}
	// These are too short to be trusted inside a longer word ("bypass", "oauth", "config").
	credentialWords = []string{"auth", "bearer", "hmac", "otp", "totp", "pass", "pw", "pwd", "sess", "sid", "sig", "cvv", "cvc"}
	// These leave the meaning of what comes before them as it is.
	trailingWords = []string{"id", "value", "hash", "confirm", "confirmation", "again", "repeat", "header", "string", "v"}
	pagingWords   = []string{
		"page", "paging", "pagination", "next", "prev", "previous", "continuation", "continue", "cursor",
		"scroll", "resume", "resumption", "skip", "offset", "after", "before", "start", "starting", "more", "delta", "sync",
	}
	// These make a token a credential even beside a paging word, as in "page_access_token".
	accessWords = []string{"access", "auth", "session", "refresh", "api", "security"}
)

// SensitiveName reports whether a header, cookie, query, form or JSON name carries a credential.
func SensitiveName(name string) bool {
	words := splitWords(name)
	joined := strings.Join(words, "")
	// WordPress names a nonce after what it is for, as in "_wpnonce_add-tag".
	isNonce := slices.ContainsFunc(words, func(word string) bool { return word == "nonce" || word == "wpnonce" })
	if isNonce || strings.Contains(joined, "csrf") || strings.Contains(joined, "xsrf") {
		return true
	}
	for len(words) > 1 && slices.Contains(trailingWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return false
	}
	joined = strings.Join(words, "")
	if strings.HasSuffix(joined, "token") {
		return !isPagingToken(words)
	}
	return slices.Contains(credentialWords, words[len(words)-1]) ||
		slices.ContainsFunc(credentialEndings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
}

func isPagingToken(words []string) bool {
	paging := false
	for _, word := range words {
		word = strings.TrimSuffix(word, "token")
		if slices.Contains(accessWords, word) {
			return false
		}
		paging = paging || slices.Contains(pagingWords, word) || strings.HasSuffix(word, "page")
	}
	return paging
}

// splitWords gives the lower-case words of a name in any convention, without its digits.
func splitWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
