package demo

import "skillforge/internal/demo/sitekit"

func (e edition) searchPosts(query string) []row {
	return sitekit.Project(sitekit.Search(e.posts(), "title", query), "slug", "title", "author", "topic", "date")
}

func postBySlug(slug string) []row { return sitekit.Where(everyPost, "slug", slug) }

func (v visit) postsPage() sitekit.Page {
	return sitekit.Paginate(v.data.searchPosts(v.arg("q")), v.number("page"), pageSize)
}

func (v visit) journalPage() {
	if v.design == htmlToAPI {
		v.page("journal-app", "Journal", nil)
		return
	}
	v.page("journal", "Journal", row{"Page": v.postsPage(), "Popular": v.data.posts()[:3]})
}

func (v visit) journalAPI() {
	if v.design != htmlToAPI {
		v.noSuchAPI()
		return
	}
	page := v.postsPage()
	page.Rows = sitekit.Map(page.Rows, func(post row) row { return post.With(row{"date": post.Shown("date")}) })
	v.json(listing(page))
}

func (v visit) articlePage() {
	found := postBySlug(v.r.PathValue("slug"))
	if len(found) == 0 {
		v.noSuchPage()
		return
	}
	v.page("article", found[0].Text("title"), row{"Post": found[0], "Popular": v.data.posts()[:3]})
}
