package secret

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

var (
	// personalEndings are the names of what identifies a person or reaches one. "ip_address" and "emailAddress" end in one.
	personalEndings = []string{
		"email", "mail", "phone", "phonenumber", "mobile", "fax", "address", "addressline", "street", "postcode", "postalcode",
		"zipcode", "birthday", "birthdate", "dateofbirth", "bday", "passport", "passportnumber", "iban", "accountnumber", "taxid",
		"firstname", "lastname", "middlename", "fullname", "givenname", "familyname", "surname", "username", "nickname",
	}
	personalWords = []string{"tel", "zip", "dob", "ssn", "ip"}
	// personalForm matches an e-mail address, an international or North American telephone number, a social security number or an IBAN.
	personalForm = lazy.Compile(
		`[\w.+-]+(?:@|%40)[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}|\B\+\d{1,3}(?:[ -]?\(?\d{2,4}\)?){3,5}\b|\(\d{3}\) ?\d{3}-\d{4}\b|` +
			`\b\d{3}-\d{2,3}-\d{4}\b|\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b`,
	)
	// notPersonal matches a picture such as "logo@2x.png", and the public key in the address of an error tracker.
	notPersonal = lazy.Compile(`(?i)\.(?:png|jpe?g|gif|webp|avif|svg)$|^[\da-f]{32}@`)
)

// PersonalName reports whether a form's or JSON's name carries a value that identifies a person or reaches one.
func PersonalName(name string) bool {
	words := splitWords(name)
	if len(words) == 0 {
		return false
	}
	joined := strings.Join(words, "")
	return slices.Contains(personalWords, words[len(words)-1]) ||
		slices.ContainsFunc(personalEndings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
}

// InPersonalForms lists the values in a text whose form shows them to be personal.
func InPersonalForms(text string) []string {
	return slices.DeleteFunc(personalForm.FindAllString(text, -1), notPersonal.MatchString)
}
