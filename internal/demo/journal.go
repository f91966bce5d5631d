package demo

import (
	"time"

	"skillforge/internal/demo/sitekit"
)

func (e edition) searchPosts(query string) []row {
	return sitekit.Project(sitekit.Search(e.posts(), "title", query), "slug", "title", "author", "topic", "date")
}

func postBySlug(slug string) []row { return sitekit.Where(everyPost(), "slug", slug) }

func (v visit) journalPage() {
	if v.design == htmlToAPI || v.design == machineDates {
		v.page("journal-app", "Journal", nil)
		return
	}
	number := v.number("page")
	if v.design == renamedPager {
		number = v.number("p")
	}
	page := sitekit.Paginate(v.data.searchPosts(v.arg("q")), number, pageSize)
	v.page("journal", "Journal", row{"Page": page, "Popular": v.data.posts()[:3]})
}

func (v visit) journalAPI() {
	if v.design != htmlToAPI && v.design != machineDates {
		v.noSuchAPI()
		return
	}
	posts := v.data.searchPosts(v.arg("q"))
	if v.design == machineDates {
		posts = sitekit.Map(posts, func(post row) row {
			day, _ := time.Parse("January 2, 2006", post.Text("date"))
			return post.With(row{"date": day.Format(time.DateOnly)})
		})
	}
	v.list(posts)
}

func (v visit) articlePage() {
	found := postBySlug(v.r.PathValue("slug"))
	if len(found) == 0 {
		v.noSuchPage()
		return
	}
	v.page("article", found[0].Text("title"), row{"Post": found[0], "Popular": v.data.posts()[:3]})
}
