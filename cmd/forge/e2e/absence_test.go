package e2e

import (
	"strings"
	"testing"

	"skillforge/internal/demo"
)

func notices(lines ...string) string { return "<ul><li>" + strings.Join(lines, "<li>") + "</ul>" }

// talks lists a linked title for each line, and what follows its bar.
func talks(lines ...string) string {
	for i, line := range lines {
		lines[i] = `<a class=talk href=/talk><b>` + strings.Replace(line, "|", "</b></a>", 1)
	}
	return notices(lines...)
}

func TestANullFromACutIsBelievedOnlyOnceTheAuthorHasShownOne(t *testing.T) {
	t.Parallel()
	a, made := forgeOnPages(t, "List the talks.", map[string]string{
		"north": talks("Tides| - Ana Lind", "Knots| – Ben Roe", "Buoys| - Cy Holt", "Charts| / Di Marsh", "Gales| - Ed Voss"),
		"south": talks("Sails| - Flo Reed", "Lunch|, free", "Oars| - Gus Penn"),
	}, demo.Pair{Name: "talk", Value: "Tides"}, demo.Pair{Name: "speaker", Value: "Ana Lind"})
	if made.Verdict != "unsure" || len(made.Questions) != 1 || !strings.Contains(made.Questions[0].Command, "Charts") {
		t.Fatalf("want one question, about the row that is written otherwise: %+v", made)
	}
	wantColumn(t, a.Want("uncertain", "quay", "--q=north"), "speaker", "Ana Lind, Ben Roe, Cy Holt, <nil>, Ed Voss")
	a.Want("uncertain", "quay", "--q=south")

	a.Forge(0, "teach", "quay", "--yes", "--param", "q=south", "--field", "talk=Lunch", "--absent", "speaker")
	wantColumn(t, a.Want("completed", "quay", "--q=south"), "speaker", "Flo Reed, <nil>, Gus Penn")
}

func TestANullBesideTheSitesOwnWordIsBelieved(t *testing.T) {
	t.Parallel()
	a, _ := forgeOnPages(t, "List the talks.", map[string]string{
		"north": talks("Tides| Seats: 40", "Knots| Seats: 25", "Buoys| Outdoors", "Gales| Seats: 60"),
	}, demo.Pair{Name: "talk", Value: "Tides"}, demo.Pair{Name: "seats", Value: "40"})
	wantColumn(t, a.Want("completed", "quay", "--q=north"), "seats", "40, 25, <nil>, 60")
}

func TestASentenceAmongDatesIsDoubtedThoughTheExamplesPageHasOne(t *testing.T) {
	t.Parallel()
	const runOn = "2024-02-11 The quay is closed while the harbour is dredged, so land at the old slip"
	a, _ := forgeOnPages(t, "List the notices.", map[string]string{
		"north": notices("2024-05-03<br>Buoy painted", "2024-04-20<br>Crane mended", "2024-03-09<br>Dues raised", runOn, "2024-01-30<br>Ice gone"),
	}, demo.Pair{Name: "date", Value: "2024-05-03"}, demo.Pair{Name: "notice", Value: "Buoy painted"})
	if result := a.Run("quay", "--q=north"); strings.Contains(column(result, "date"), "dredged") {
		t.Errorf("a sentence passes for a date: %+v", result)
	}
}
