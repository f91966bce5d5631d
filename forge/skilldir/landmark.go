package skilldir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillforge/forge/drift"
	"skillforge/forge/lab"
	"skillforge/forge/propose"
	"skillforge/forge/prove"
	"skillforge/forge/recipe"
	"skillforge/internal/secret"
)

const (
	// No action's name has a dot, so this is no action's fixture.
	landmarksPath    = "tests/fixtures/site.baseline.json"
	landmarksVersion = 1
)

// storedLandmarks is what a live test needs to know of the site beyond the fixtures, from which types, fill rates and patterns follow.
type storedLandmarks struct {
	Version int                 `json:"version"`
	Actions map[string]Landmark `json:"actions"`
}

// Landmark is an action's page as it was when the action was proved.
type Landmark struct {
	// Host is the one on which the page's address ended up.
	Host string         `json:"host,omitempty"`
	Site drift.Identity `json:"site"`
	// Idle names the parameters that did not change the records even then.
	Idle []string `json:"idle,omitempty"`
}

func readLandmarks(folder string) (map[string]Landmark, error) {
	path := filepath.Join(folder, landmarksPath)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var b storedLandmarks
	err = json.Unmarshal(data, &b)
	if b.Version > landmarksVersion {
		return nil, fmt.Errorf("%s has version %d, and this forge knows version %d: upgrade forge", path, b.Version, landmarksVersion)
	} else if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): restore it, or remove it to do without the site's fingerprint", path, err)
	}
	return b.Actions, nil
}

func (s *Skill) landmarksFile() ([]byte, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(storedLandmarks{Version: landmarksVersion, Actions: s.landmarks})
	return []byte(out.String()), err
}

// OpeningPage is the page that the visit's address led to, or nil if the recording lacks it.
func OpeningPage(recording *propose.Recording, visit recipe.Visit) *lab.Response {
	host, _ := recipe.HostOf(visit.URL)
	hasStarted := false
	for _, entry := range recording.Entries {
		own, _ := recipe.HostOf(recipe.Literal(entry.Request.URL))
		if hasStarted = hasStarted || own == host; hasStarted && propose.RoleOf(entry) == propose.RolePage {
			return lab.ResponseOf(entry)
		}
	}
	return nil
}

// KeepLandmark notes the page of a proved action from its recording, so it costs no request.
func (s *Skill) KeepLandmark(proof *prove.Proof, recording *propose.Recording, secrets *secret.Set) {
	var mark Landmark
	if page := OpeningPage(recording, proof.Action.Visit); page != nil {
		mark.Host, _ = recipe.HostOf(recipe.Literal(page.URL))
		mark.Site = drift.IdentityOf(s.secrets.Redact(secrets.Redact(page.Body)))
	}
	if proof.RealFixture != nil {
		// Behind a login these may name the person, or their records.
		mark.Site.Title, mark.Site.Footer = "", ""
	}
	mark.Idle = IdleParams(proof)
	if s.landmarks == nil {
		s.landmarks = map[string]Landmark{}
	}
	s.landmarks[proof.Action.Name] = mark
}

// Landmark is that of an action, or empty if the skill has none.
func (s *Skill) Landmark(action string) Landmark { return s.landmarks[action] }

// IdleParams names the parameters that proving found to change nothing.
func IdleParams(proof *prove.Proof) (names []string) {
	for _, param := range proof.Action.Params {
		saysSo := func(doubt string) bool { return strings.HasPrefix(doubt, "--"+param.Name+" did not change") }
		if param.Unused || slices.ContainsFunc(proof.Doubts, saysSo) {
			names = append(names, param.Name)
		}
	}
	return names
}
