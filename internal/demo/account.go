package demo

import (
	"crypto/rand"
	"fmt"
	"net/http"

	"skillforge/internal/demo/sitekit"
)

// The one account, which the login page also shows.
const (
	Username = "maren"
	Password = "spring-tide-at-six"
)

const (
	sessionCookie = "tt_session"
	formCookie    = "tt_form"
	passCookie    = "tt_clearance"
	challengePath = "/challenge"
)

func order(n int) row {
	item := product(3 * n)
	return row{
		"number": fmt.Sprintf("ORD-%d", 52000+13*n),
		"placed": sitekit.Day(650 - n),
		"item":   item["name"],
		"status": sitekit.Pick(n, "Delivered", "On its way", "Delivered", "Returned"),
		"total":  item["price"],
	}
}

func (e edition) searchOrders(query string) []row {
	return sitekit.Search(e.rows(75, order), "item", query)
}

// formToken returns the token that forms carry, which is tied to a cookie.
func (v visit) formToken() string {
	secret := sitekit.Cookie(v.r, formCookie)
	if secret == "" {
		secret = rand.Text()
		sitekit.SetCookie(v.w, formCookie, secret)
	}
	return sitekit.Digest(secret) + sitekit.Digest("form"+secret)
}

// refusedForm answers a form that came without its token, and says whether it did.
func (v visit) refusedForm() bool {
	if v.arg("csrf_token") == v.formToken() {
		return false
	}
	v.answer(http.StatusForbidden, "stale-form", "This form has expired", nil)
	return true
}

func (v visit) loginPage() {
	hasFailed := v.r.Method == http.MethodPost
	v.page("login", "Sign in", row{"Token": v.formToken(), "Username": Username, "Password": Password, "Failed": hasFailed})
}

func (v visit) logIn() {
	if v.refusedForm() {
		return
	}
	if v.arg("username") != Username || v.arg("password") != Password {
		v.loginPage()
		return
	}
	sitekit.SetCookie(v.w, sessionCookie, v.site.logins.Start())
	v.redirect("/orders")
}

func (v visit) csrf() string { return v.site.logins.CSRF(sitekit.Cookie(v.r, sessionCookie)) }

func (v visit) ordersPage() {
	if v.csrf() == "" {
		v.redirect("/login")
		return
	}
	v.page("orders", "My orders", row{"CSRF": v.csrf(), "Username": Username})
}

func (v visit) ordersAPI() {
	header := "X-CSRF-Token"
	if v.design == renamedToken {
		header = "X-Request-Token"
	}
	switch v.csrf() {
	case "":
		sitekit.Fail(v.w, http.StatusUnauthorized, "sign in first")
	case v.r.Header.Get(header):
		v.list(v.data.searchOrders(v.arg("q")))
	default:
		sitekit.Fail(v.w, http.StatusForbidden, "bad CSRF token")
	}
}

func behindChallenge(handle func(visit)) func(visit) {
	return func(v visit) {
		if v.site.passes.CSRF(sitekit.Cookie(v.r, passCookie)) == "" {
			v.answer(http.StatusForbidden, "challenge", "Just a moment…", nil)
			return
		}
		handle(v)
	}
}

// passChallenge is called by the challenge page, which then reloads itself.
func (v visit) passChallenge() {
	sitekit.SetCookie(v.w, passCookie, v.site.passes.Start())
	v.json(row{"passed": true})
}
