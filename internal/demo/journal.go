package demo

import "skillforge/internal/demo/sitekit"

func (e edition) searchPosts(query string) []row {
	return sitekit.Project(sitekit.Search(e.posts(), "title", query), "slug", "title", "author", "topic", "date")
}

func postBySlug(slug string) []row { return sitekit.Where(everyPost(), "slug", slug) }

func (v visit) journalPage() {
	if v.design == htmlToAPI {
		v.page("journal-app", "Journal", nil)
		return
	}
	page := sitekit.Paginate(v.data.searchPosts(v.arg("q")), v.number("page"), pageSize)
	v.page("journal", "Journal", row{"Page": page, "Popular": v.data.posts()[:3]})
}

func (v visit) journalAPI() {
	if v.design != htmlToAPI {
		v.noSuchAPI()
		return
	}
	v.list(v.data.searchPosts(v.arg("q")))
}

func (v visit) articlePage() {
	found := postBySlug(v.r.PathValue("slug"))
	if len(found) == 0 {
		v.noSuchPage()
		return
	}
	v.page("article", found[0].Text("title"), row{"Post": found[0], "Popular": v.data.posts()[:3]})
}
