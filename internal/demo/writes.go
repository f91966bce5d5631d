package demo

import (
	"net/http"
	"slices"

	"skillforge/internal/demo/sitekit"
)

// Write is a change that the site accepted.
type Write struct {
	// Task is the ID of one of [WriteTasks], and Values has that task's parameters.
	Task   string
	Values map[string]string
}

// Writes lists what the site has accepted, oldest first.
func (s *Site) Writes() []Write {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes)
}

// WriteTasks lists the tasks that change the site. They have no fields; after
// a run, [Site.Writes] holds one more entry, whose values are the run's Args.
func WriteTasks() []Task {
	return []Task{{
		ID: "contact-send", Goal: "Send a message to the shop.", Path: "/contact", Source: "api",
		Steps:  []string{`type "Subject" "Opening hours"`, `type "Message" "Are you open on Sunday?"`, `click "Send message"`},
		Params: []Pair{{"subject", "Opening hours"}, {"message", "Are you open on Sunday?"}},
		Runs:   []Run{{Args: map[string]string{"subject": "Rope & chain", "message": noMatch}}},
	}, {
		ID: "review-add", Goal: "Review a product.", Path: "/reviews", Source: "api",
		Steps:  []string{`type "SKU" "TT-1014"`, `select "Stars" "4"`, `type "Your review" "Holds well when wet."`, `click "Post review"`},
		Params: []Pair{{"sku", "TT-1014"}, {"stars", "4"}, {"text", "Holds well when wet."}},
		Runs:   []Run{{Args: map[string]string{"sku": "TT-1021", "stars": "2", "text": noMatch}}},
	}}
}

// accept stores a write and returns its number.
func (s *Site) accept(task string, values map[string]string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes = append(s.writes, Write{task, values})
	return len(s.writes)
}

func (v visit) contactPage() {
	v.page("contact", "Contact us", row{"Token": v.formToken(), "Sent": v.arg("sent") != ""})
}

func (v visit) sendMessage() {
	if v.refusedForm() {
		return
	}
	v.site.accept("contact-send", map[string]string{"subject": v.arg("subject"), "message": v.arg("message")})
	v.redirect("/contact?sent=1")
}

func (v visit) addReview() {
	review := sitekit.Body(v.r)
	if stars, _ := review["stars"].(float64); stars < 1 || stars > 5 || len(productBySKU(review.Text("sku"))) == 0 {
		sitekit.Fail(v.w, http.StatusUnprocessableEntity, "a review needs a product's SKU and a number of stars from 1 to 5")
		return
	}
	fields := map[string]string{"sku": review.Text("sku"), "stars": review.Text("stars"), "text": review.Text("text")}
	id := v.site.accept("review-add", fields)
	v.json(row{"review": review.With(row{"id": id})})
}
