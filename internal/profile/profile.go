// Package profile stores logins in Playwright's storage-state format, under FORGE_HOME.
package profile

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skillforge/internal/home"
	"skillforge/internal/lazy"
	"skillforge/internal/secret"
)

const version = 1

// State is a browser's cookies and storage.
type State struct {
	// Name is that of the profile from which it was loaded.
	Name    string   `json:"-"`
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
	About   About    `json:"forge"`
}

// About is what forge adds to Playwright's format.
type About struct {
	Version     int    `json:"version"`
	Description string `json:"description,omitempty"`
	// URL is the page on which the login was made.
	URL       string `json:"url,omitempty"`
	UserAgent string `json:"userAgent,omitempty"`
	Basic     *Basic `json:"basic,omitempty"`
	Keys      []Key  `json:"keys,omitempty"`
}

// Cookie expires at a time in seconds, or with the session if that is -1.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
	// PartitionKey is the top-level site under which alone the cookie is sent.
	PartitionKey string `json:"partitionKey,omitempty"`
}

// UnmarshalJSON takes a cookie that names no expiry for one of the session.
func (c *Cookie) UnmarshalJSON(data []byte) error {
	type plain Cookie
	c.Expires = -1
	return json.Unmarshal(data, (*plain)(c))
}

// Origin is one origin's storage.
type Origin struct {
	Origin         string `json:"origin"`
	LocalStorage   []Item `json:"localStorage"`
	SessionStorage []Item `json:"sessionStorage,omitempty"`
}

// Item is one stored value.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

var namePattern = lazy.Compile(`^\w[\w.-]{0,99}$`)

// Path is where the profile of that name is kept.
func Path(name string) (string, error) {
	if !namePattern.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a profile: use letters, digits, dots, hyphens and underscores", name)
	}
	return home.Path("profiles", name+".json")
}

// Load reads a profile. The error wraps fs.ErrNotExist if there is none.
func Load(name string) (*State, error) {
	path, err := Path(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("profile %s: %w; make it with: forge profile login %[1]s URL", name, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var head struct {
		Forge struct{ Version int }
	}
	if json.Unmarshal(data, &head) == nil && head.Forge.Version > version {
		return nil, fmt.Errorf("%s has version %d, and this forge knows version %d: upgrade forge", path, head.Forge.Version, version)
	}
	state := &State{Name: name}
	if err := json.Unmarshal(data, state); err != nil {
		return nil, fmt.Errorf("%s is not a profile, which is Playwright's storage state in JSON: %w", path, err)
	} else if !state.isWhole() {
		return nil, fmt.Errorf(`%s is not a profile: it needs "cookies", each with a name, value, domain and path, `+
			"as Playwright saves them", path)
	}
	state.takeWaitingRenewal()
	return state, nil
}

// isWhole tells Playwright's storage state from another tool's export of cookies.
func (s *State) isWhole() bool {
	isKnown := s.Cookies != nil || s.Origins != nil || s.About.Version > 0
	return isKnown && !slices.ContainsFunc(s.Cookies, func(c Cookie) bool { return c.Domain == "" || c.Path == "" })
}

// Save writes a profile that only its owner can read.
func Save(name string, state *State) error {
	path, err := Path(name)
	if err != nil {
		return err
	}
	state.About.Version = version
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	waiting := renewalPath(name)
	if err := home.WritePrivate(path, append(data, '\n')); err != nil {
		return err
	}
	dropRenewal(waiting)
	return nil
}

// Remove deletes a profile.
func Remove(name string) error {
	path, err := Path(name)
	if err != nil {
		return err
	}
	waiting := renewalPath(name)
	if err := os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no profile %s", name)
	} else if err != nil {
		return err
	}
	dropRenewal(waiting)
	return nil
}

// Names lists the saved profiles in order.
func Names() ([]string, error) {
	folder, err := home.Path("profiles")
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, file := range files {
		if name, isProfile := strings.CutSuffix(file.Name(), ".json"); isProfile && namePattern.MatchString(name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// Secrets lists the values in the state that may be credentials.
func (s *State) Secrets() []string {
	if s == nil {
		return nil
	}
	var values []string
	if basic := s.About.Basic; basic != nil {
		values = append(values, basic.Password, base64.StdEncoding.EncodeToString([]byte(basic.Username+":"+basic.Password)))
	}
	for _, key := range s.About.Keys {
		values = append(values, key.Value)
	}
	for _, cookie := range s.Cookies {
		if cookie.HTTPOnly && len(cookie.Value) >= 16 || secret.SensitiveName(cookie.Name) || secret.Random(cookie.Value) {
			values = append(values, cookie.Value)
		}
	}
	for _, origin := range s.Origins {
		for _, items := range [][]Item{origin.LocalStorage, origin.SessionStorage} {
			for _, item := range items {
				var inner any
				if json.Unmarshal([]byte(item.Value), &inner) != nil {
					inner = item.Value
				}
				values = append(values, secretsIn(item.Name, inner)...)
			}
		}
	}
	return values
}

func secretsIn(name string, value any) (found []string) {
	switch value := value.(type) {
	case string:
		if secret.SensitiveName(name) {
			return []string{value}
		}
	case map[string]any:
		for key, member := range value {
			found = append(found, secretsIn(key, member)...)
		}
	}
	return found
}
