package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"skillforge/internal/home"
)

const signedIn = `{"cookies": [{"name": "sid", "value": "old", "domain": "shop.example", "path": "/"}]}`

func putProfile(t *testing.T, content string) string {
	t.Helper()
	t.Setenv("FORGE_HOME", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	path, _ := Path("shop")
	if err := home.WritePrivate(path, []byte(content)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestARenewalThatASkillLeftWaitingIsTakenUp(t *testing.T) {
	saved, _ := os.Stat(putProfile(t, signedIn))
	waiting := filepath.Join(os.TempDir(), fmt.Sprintf("forge-%d/renewed/shop/%d.json", os.Getuid(), saved.ModTime().UnixMilli()))
	if err := home.WritePrivate(waiting, []byte(strings.Replace(signedIn, "old", "new", 1))); err != nil {
		t.Fatal(err)
	}
	state, err := Load("shop")
	if err != nil || state.Cookies[0].Value != "new" {
		t.Fatalf("got %+v, %v", state, err)
	}
	if err := Renew("shop", state); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(waiting); err == nil {
		t.Error("the login is still in the temporary folder")
	}
}

func TestAProfileIsReadHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(signedIn)
	for _, content := range []string{signedIn, "\ufeff" + signedIn, wide} {
		putProfile(t, content)
		if state, err := Load("shop"); err != nil || state.Cookies[0].Value != "old" || state.Cookies[0].Expires != -1 {
			t.Errorf("%q: got %+v, %v", content, state, err)
		}
	}
	for _, export := range []string{
		`[{"name": "sid", "value": "1"}]`, `{"sid": "1"}`, `{"cookies": [{"name": "sid", "value": "1"}]}`, "# Netscape HTTP Cookie File",
	} {
		putProfile(t, export)
		if _, err := Load("shop"); err == nil || !strings.Contains(err.Error(), "is not a profile") {
			t.Errorf("%s: got %v", export, err)
		}
	}
}
