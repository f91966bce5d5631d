package profile

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"skillforge/internal/home"
)

func storeSample(t *testing.T, edit func([]byte) []byte) (path string, sample []byte) {
	t.Setenv("FORGE_HOME", t.TempDir())
	sample, err := os.ReadFile("../../testdata/formats/v1/profile.json")
	if err == nil {
		path, _ = Path("shop")
		err = home.WritePrivate(path, edit(sample))
	}
	if err != nil {
		t.Fatal(err)
	}
	return path, sample
}

func TestAVersion1ProfileOpensWhole(t *testing.T) {
	path, sample := storeSample(t, bytes.Clone)
	state, err := Load("shop")
	if err == nil {
		err = Save("shop", state)
	}
	if err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	var want, got any
	if json.Unmarshal(sample, &want) != nil || json.Unmarshal(saved, &got) != nil || !reflect.DeepEqual(want, got) {
		t.Errorf("opening and saving gave:\n%s", saved)
	}
}

func TestANewerProfileAsksForAnUpgrade(t *testing.T) {
	storeSample(t, func(sample []byte) []byte {
		return bytes.Replace(sample, []byte(`"version": 1`), []byte(`"version": 2`), 1)
	})
	if _, err := Load("shop"); err == nil || !strings.Contains(err.Error(), "upgrade forge") {
		t.Errorf("got %v", err)
	}
}
