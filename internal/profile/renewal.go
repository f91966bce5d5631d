package profile

// A login that the site renews while its profile cannot be written, as in an agent's sandbox, waits in a private
// temporary folder. Skills keep it in the same place.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"skillforge/internal/home"
)

type renewal struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// renewalPath has the time of the profile's last change, so that a new login makes a renewal void.
// It is empty if there is no such profile, or the folder is not private.
func renewalPath(name string) string {
	path, _ := Path(name) // A bad name has no file.
	saved, err := os.Stat(path)
	if err != nil {
		return ""
	}
	user := "state"
	if os.Getuid() >= 0 {
		user = strconv.Itoa(os.Getuid())
	}
	folder := filepath.Join(os.TempDir(), "forge-"+user)
	if found, err := os.Lstat(folder); err == nil && !isPrivate(found) {
		return ""
	}
	return filepath.Join(folder, "renewed", name, fmt.Sprintf("%d.json", saved.ModTime().UnixMilli()))
}

func (s *State) takeWaitingRenewal() {
	var waiting renewal
	if data, err := os.ReadFile(renewalPath(s.Name)); err == nil && json.Unmarshal(data, &waiting) == nil {
		s.Cookies, s.Origins = waiting.Cookies, waiting.Origins
	}
}

func dropRenewal(path string) {
	_ = os.Remove(path) // There is seldom one, and one that stays is void.
}

// Renew saves a profile whose cookies or storage the site has changed.
func Renew(name string, state *State) error {
	err := Save(name, state)
	if path := renewalPath(name); err != nil && path != "" {
		data, _ := json.Marshal(renewal{state.Cookies, state.Origins}) // They were read from JSON.
		return home.WritePrivate(path, data)
	}
	return err
}
