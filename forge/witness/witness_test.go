package witness

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"skillforge/internal/jsonv"
)

// recordsOf reads rows such as "Oar | 12", in which a dash is no value.
func recordsOf(fields string, rows ...string) (records []*jsonv.Value) {
	for _, row := range rows {
		record := jsonv.NewObject()
		for i, cell := range strings.Split(row, " | ") {
			v := jsonv.Str(cell)
			if cell == "-" {
				v = new(jsonv.Value)
			}
			record.Set(strings.Fields(fields)[i], v)
		}
		records = append(records, record)
	}
	return records
}

func faultsOf(page, field string, records []*jsonv.Value) (faults []Fault) {
	var values []*jsonv.Value
	for _, record := range records {
		values = append(values, record.Get(field))
	}
	for _, objection := range See(page, "").Place(records, 0, nil).Judge(field, values, time.Time{}) {
		faults = append(faults, objection.Fault)
	}
	return faults
}

func TestValuesAreHeldAgainstThePage(t *testing.T) {
	card := func(name, rest string) string { return "<li><h3>" + name + "</h3>" + rest }
	for name, c := range map[string]struct {
		second, read string
		want         Fault
	}{
		"right":                           {"<p>Bell & Sons</p><p>Leith</p>", "Bell & Sons | Leith", 0},
		"right, across elements":          {"<p><b>Bell</b> &amp; Sons</p><p>Leith</p>", "Bell & Sons | Leith", 0},
		"right, where the page cuts it":   {"<p>Bell and So…</p><p>Leith</p>", "Bell and Sons | Leith", 0},
		"really absent":                   {"<p>Leith</p>", "- | Leith", 0},
		"absent, with a dash in its spot": {"<p>—</p><p>Leith</p>", "- | Leith", 0},
		"beside a badge":                  {"<p>Bell <span>new</span></p><p>Leith</p>", "Bell | Leith", 0},
		"missed":                          {"<p>Bell</p><p>Leith</p>", "- | Leith", Missed},
		"cut":                             {"<p>Bell, Book & Co</p><p>Leith</p>", "Bell | Leith", Cut},
		"a neighbour's":                   {"<p>Leith</p>", "Leith | Leith", Borrowed},
		"not the page's":                  {"<p>Bell</p><p>Leith</p>", "bell-ltd | Leith", Differs},
	} {
		page := "<ul>" + card("Oar", "<p>Acme</p><p>Hull</p>") + card("Mast", c.second) + "</ul>"
		got := faultsOf(page, "maker", recordsOf("name maker place", "Oar | Acme | Hull", "Mast | "+c.read))
		if want := slices.DeleteFunc([]Fault{c.want}, func(f Fault) bool { return f == 0 }); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestADateBehindOtherWordsIsMissed(t *testing.T) {
	page := "<table><tr><td>Oar<td>Published 2026/01/02<tr><td>Mast<td>Last changed 2026/03/04<tr><td>Jib<td>Not yet</table>"
	got := faultsOf(page, "date", recordsOf("name date", "Oar | 2026/01/02", "Mast | -", "Jib | -"))
	if !slices.Equal(got, []Fault{Missed}) {
		t.Errorf("got %v", got)
	}
}

func TestRowsThatLookLikeTheRecords(t *testing.T) {
	row := func(name, price string) string { return "<li><b>" + name + "</b><i>" + price + "</i>" }
	list := func(class string, rows ...string) string {
		return "<ul class=" + class + ">" + strings.Join(rows, "") + "</ul>"
	}
	read := []string{row("Oar", "12"), row("Mast", "340")}
	for name, c := range map[string]struct {
		page string
		want []string
	}{
		"all are read":        {list("a", read...), nil},
		"one among them":      {list("a", read[0], row("Jib", "7"), read[1]), []string{"Jib 7"}},
		"in a second group":   {list("a", read...) + list("a", row("Jib", "7")), []string{"Jib 7"}},
		"in a side bar":       {list("a", read...) + list("side", row("Jib", "7")), nil},
		"a filler":            {list("a", read[0], "<li>Advertisement", row("Sale", "now on"), read[1]), nil},
		"a record seen twice": {list("a", read[0], read[1], read[0]), nil},
		"a hidden one":        {list("a", read[0], "<li hidden><b>Jib</b><i>7</i>", read[1]), nil},
	} {
		var got []string
		for _, stray := range See(c.page, "").Place(recordsOf("name price", "Oar | 12", "Mast | 340"), 0, nil).Strays() {
			got = append(got, stray.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestARowTypedByHandIsKnownByItsForms(t *testing.T) {
	const page = `<div><p><b>Mend the quay</b> <i>3 May 2024</i><p><b>Paint the buoy</b> <i>4 May 2024</i>
		<p>Dredge the canal, 11 June 2024<p>12 June 2024<p>Older notices are in the library since 2020</div>`
	strays := See(page, "").Place(recordsOf("name date", "Mend the quay | 3 May 2024", "Paint the buoy | 4 May 2024"), 0, nil).Strays()
	if len(strays) != 1 || strays[0].Text != "Dredge the canal, 11 June 2024" {
		t.Errorf("got %q", strays)
	}
}

func TestAListOfOneIsHeldAgainstTheOtherDates(t *testing.T) {
	const first = "<table><tr><td>Quay<td>3 May 2024<td>4 May 2024<td>5 May 2024<td>6 May 2024"
	for rest, want := range map[string]string{
		"": "",
		"<tr><td>Buoy<td>3 May 2024<tr><td>Pier<td>8 May 2024<tr><td>Dock<td>9 May 2024<tr><td>Slip<td>9 May 2024": "8 May 2024",
		"<tr><td>Buoy<td>7 May 2024<tr><td>Pier<td>8 May 2024<tr><td>Dock<td>9 May 2024":                           "7 May 2024",
	} {
		if got := See(first+rest, "").Place(recordsOf("name date", "Quay | 3 May 2024"), 0, nil).SecondRecord(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARecordThatThePageLeavesOut(t *testing.T) {
	const page = "<ul><li>Oar<li>Mast<li>Jib<li>Keel<li>A rope that is very…</ul>"
	for names, want := range map[string]string{
		"Oar,Mast,system,Jib,Keel":                   "system true",
		"Oar,Mast,Jib,Keel,on the next page":         "on the next page false",
		"Keel,Oar,sorted away,Mast,Jib":              "sorted away false",
		"Oar,Mast,A rope that is very long,Jib,Keel": " false",
		"Oar,one,Mast,two,Jib,three,Keel":            " false",
	} {
		withheld, isSure := See(page, "").Place(recordsOf("name", strings.Split(names, ",")...), 0, nil).Withheld()
		if got := fmt.Sprint(withheld.Get("name").Plain(), " ", isSure); got != want {
			t.Errorf("%s: got %q, want %q", names, got, want)
		}
	}
}

func TestRecordsWithEqualValuesArePlacedInOrder(t *testing.T) {
	const page = "<ul><li>Oar<br><b>ash</b><li>Mast<br><b>spruce and pine</b><li>Mast<br><b>fir</b><li>Jib<br><b>fir</b></ul>"
	if got := faultsOf(page, "wood", recordsOf("name wood", "Oar | ash", "Mast | spruce and pine", "Mast | fir", "Jib | fir")); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestANumberInATitleIsNoRecord(t *testing.T) {
	records := []*jsonv.Value{}
	for _, number := range []int{7, 8, 9} {
		record, _ := jsonv.Parse(fmt.Appendf(nil, `{"id":%d}`, number))
		records = append(records, record)
	}
	if got := See("<ul><li>#7<li>#8<li>The quay is closed for 9 days in May</ul>", "").Place(records, 0, nil).Placed(); got != 2 {
		t.Errorf("%d records are placed", got)
	}
}

func TestATotalIsFoundInAnyLanguage(t *testing.T) {
	for line, want := range map[string]int{
		"Showing 1–3 of 1,204": 1204, "Visar <b>1</b> - <b>3</b> av <b>45</b>": 45, "45件中 1〜3件": 45, "1 to 3 of 9": 9,
		"Page 1 2 3 4": 0, "Ships in 1-3 days": 0, "Showing 1–10 of 45": 0,
	} {
		page := See("<ul><li>Oar<li>Mast<li>Jib</ul><p>"+line, "")
		if got, _ := page.Place(recordsOf("name", "Oar", "Mast", "Jib"), 0, nil).StatedTotal(); got != want {
			t.Errorf("%q: got %d, want %d", line, got, want)
		}
	}
}

func TestATeaserCoversLittleOfItsArticle(t *testing.T) {
	paragraphs := []string{"The tide came in early.", "Nobody on the quay was ready for it.", "By noon the boats were gone."}
	page := See("<aside><p>"+paragraphs[0]+"</aside><main><p>"+strings.Join(paragraphs, "<p>")+"<p class=promo>Subscribe!</main>"+
		"<textarea>"+strings.Join(paragraphs, " ")+" Sent from the Quay Post.</textarea>", "")
	whole, _ := page.Coverage("The tide came in", "**"+strings.Join(paragraphs, "**\n\n"))
	teaser, _ := page.Coverage("The tide came in", paragraphs[0])
	if whole != 1 || teaser > 0.3 {
		t.Errorf("the article covers %v, and its teaser %v", whole, teaser)
	}
}
