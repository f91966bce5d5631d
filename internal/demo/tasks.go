package demo

// Tasks lists the reading tasks, with answers for the original data.
func Tasks() []Task { return original.tasks() }

// Tasks lists the reading tasks, with answers for the data that the site has now.
func (s *Site) Tasks() []Task { return s.current().data.tasks() }

// noMatch finds nothing, and breaks any script that takes an argument for code.
const noMatch = `men's "best" ${x} \ 東京`

func (e edition) tasks() []Task {
	datesAsShown := func(query string) []row {
		posts := e.searchPosts(query)
		for _, post := range posts {
			post["date"] = post.Shown("date")
		}
		return posts
	}
	return []Task{
		Task{
			ID: "shop-search", Goal: "Search the shop's products by name.", Path: "/shop", Source: "api",
			Steps: []string{`type "Search products" "lantern"`, "press Enter"}, Params: []Pair{{"query", "lantern"}},
		}.Answered("sku name maker origin price", e.search, "compass", "Brass & Oak", "北斗 Rope", "e", noMatch),
		Task{
			ID: "shop-product", Goal: "Get one product by its SKU.", Path: "/shop/products/TT-1014", Source: "api",
			Params: []Pair{{"sku", "TT-1014"}},
		}.Answered("name maker price stock description", productBySKU, "TT-1021", "TT-1035", "TT-1210"),
		Task{
			ID: "shop-stores", Goal: "List the stores in a region.", Path: "/stores?region=north", Source: "embedded",
			Params: []Pair{{"region", "north"}},
		}.Answered("name town manager phone", e.storesIn, "south", "islands", "inland"),
		Task{
			ID: "journal-list", Goal: "Search the journal's articles by title.", Path: "/journal", Source: "dom",
			Steps: []string{`type "Search the journal" "knots"`, "press Enter"}, Params: []Pair{{"query", "knots"}},
		}.Answered("title author topic date", datesAsShown, "tides", "beginner's", "part", noMatch),
		articleTask(),
	}
}

func articleTask() Task {
	example := post(3)
	task := Task{
		ID: "journal-article", Goal: "Get an article's title and its text as Markdown.", Source: "dom",
		Path:   "/journal/" + example.Text("slug"),
		Params: []Pair{{"slug", example.Text("slug")}},
		Fields: []Pair{{"title", example.Text("title")}, {"body", example.Text("lead")}},
	}
	for _, other := range []row{post(7), post(32)} {
		task.Runs = append(task.Runs, Run{
			Args: map[string]string{"slug": other.Text("slug")},
			Contains: map[string][]string{
				"title": {other.Text("title")},
				"body":  {other.Text("lead"), "Before you start", other.Text("advice"), "Stay in harbour", other.Text("code"), other.Text("ending")},
			},
			Lacks: map[string][]string{"body": {"Most read", "Our stores", "Everything here is made up", example.Text("lead")}},
		})
	}
	return task
}
