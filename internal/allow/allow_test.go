package allow

import (
	"slices"
	"strings"
	"testing"
)

func TestUnsetAllowsEverything(t *testing.T) {
	t.Setenv(variable, "")
	if Hosts() != nil || Check("https://shop.example/") != nil {
		t.Error("a host was barred")
	}
}

func TestListWithoutNamesAllowsNothing(t *testing.T) {
	t.Setenv(variable, ",")
	if Hosts() == nil || Check("https://shop.example/") == nil {
		t.Error("a host was allowed")
	}
}

func TestCheck(t *testing.T) {
	t.Setenv(variable, " Shop.example, 127.0.0.1:80,,::1")
	if got := Hosts(); !slices.Equal(got, []string{"shop.example", "127.0.0.1", "::1"}) {
		t.Errorf("Hosts() = %q", got)
	}
	for address, allowed := range map[string]bool{
		"https://SHOP.example.:8443/a": true, "ws://127.0.0.1:9/": true, "http://[::1]:80/": true,
		"https://api.shop.example/": false, "https://shop.example@other.example/": false,
		"https://other.example/?shop.example": false, "file:///notes.txt": false, "shop.example": false,
	} {
		err := Check(address)
		if (err == nil) != allowed || err != nil && !strings.Contains(err.Error(), variable) {
			t.Errorf("Check(%q) = %v", address, err)
		}
	}
}
