// Package installed knows where agents keep skills on this machine.
package installed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Agent is a program that loads skills from folders.
type Agent struct {
	// Name is as typed after --agent.
	Name, Title string
	// Project folders are relative to a project, and Home folders to the user's home. They use
	// forward slashes, and the first of each is the one to install into.
	Project, Home []string
}

// Most agents read the shared folder beside their own, and some read Claude Code's and Codex's.
const (
	shared = ".agents/skills"
	claude = ".claude/skills"
	codex  = ".codex/skills"
)

// Agents lists the known agents.
var Agents = []Agent{
	{"claude-code", "Claude Code", []string{claude}, []string{claude}},
	{"codex", "Codex", []string{shared, codex}, []string{shared, codex}},
	{"openclaw", "OpenClaw", []string{"skills", shared}, []string{".openclaw/skills", ".openclaw/workspace/skills", shared}},
	{"copilot", "Copilot", []string{".github/skills", shared, claude}, []string{".copilot/skills", shared, claude}},
	{"gemini", "Gemini CLI", []string{".gemini/skills", shared}, []string{".gemini/skills", shared}},
	{"cursor", "Cursor", []string{".cursor/skills", shared, claude, codex}, []string{".cursor/skills", shared, claude, codex}},
	{"opencode", "OpenCode", []string{".opencode/skills", shared}, []string{".config/opencode/skills", shared}},
	{"amp", "Amp", []string{shared}, []string{".config/agents/skills"}},
	{"antigravity", "Antigravity", []string{shared}, []string{".gemini/antigravity/skills"}},
	{"goose", "Goose", []string{".goose/skills"}, []string{".config/goose/skills"}},
	{"kiro", "Kiro", []string{".kiro/skills"}, []string{".kiro/skills"}},
}

// movedBy gives the variable that puts a folder of the user's home elsewhere.
var movedBy = map[string]string{
	".claude":   "CLAUDE_CONFIG_DIR",
	".codex":    "CODEX_HOME",
	".openclaw": "OPENCLAW_STATE_DIR",
	".config":   "XDG_CONFIG_HOME",
}

// InHome returns the absolute path of one of an Agent's Home folders.
func InHome(folder string) (string, error) {
	top, rest, _ := strings.Cut(folder, "/")
	if moved := strings.TrimSpace(os.Getenv(movedBy[top])); moved != "" {
		return filepath.Abs(filepath.Join(moved, filepath.FromSlash(rest)))
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, filepath.FromSlash(folder)), err
}

// Folders lists the agents' skill folders that exist: the working folder's, as relative
// paths, and then the user's.
func Folders() []string {
	var candidates, folders, seen []string
	for _, agent := range Agents {
		for _, folder := range agent.Project {
			candidates = append(candidates, filepath.FromSlash(folder))
		}
	}
	for _, folder := range append(candidates, homeFolders()...) {
		absolute, err := filepath.Abs(folder)
		if err == nil && isDir(folder) && !slices.Contains(seen, absolute) {
			seen, folders = append(seen, absolute), append(folders, folder)
		}
	}
	return folders
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// homeFolders includes the usual place of a folder that a variable has moved: the agent may also run without it.
func homeFolders() (folders []string) {
	home, homeErr := os.UserHomeDir()
	for _, agent := range Agents {
		for _, folder := range agent.Home {
			if path, err := InHome(folder); err == nil {
				folders = append(folders, path)
			}
			if homeErr == nil {
				folders = append(folders, filepath.Join(home, filepath.FromSlash(folder)))
			}
		}
	}
	return folders
}

// AgentsOf lists the names of the agents that load skills from a folder, given by its absolute path. It need not exist.
func AgentsOf(folder string) []string {
	return agentsWith(folder, func(folders []string) []string { return folders })
}

// OwnersOf is AgentsOf for only the agents that forge installs into the folder for.
func OwnersOf(folder string) []string {
	return agentsWith(folder, func(folders []string) []string { return folders[:1] })
}

func agentsWith(folder string, among func(folders []string) []string) (names []string) {
	for _, agent := range Agents {
		inProject := func(own string) bool {
			absolute, err := filepath.Abs(filepath.FromSlash(own))
			return err == nil && absolute == folder
		}
		inHome := func(own string) bool {
			absolute, err := InHome(own)
			return err == nil && absolute == folder
		}
		if slices.ContainsFunc(among(agent.Project), inProject) || slices.ContainsFunc(among(agent.Home), inHome) {
			names = append(names, agent.Name)
		}
	}
	return names
}

// IsGlobal reports whether an absolute path is in one of the user's own skill folders.
func IsGlobal(path string) bool {
	return slices.ContainsFunc(homeFolders(), func(folder string) bool {
		return strings.HasPrefix(path+string(filepath.Separator), folder+string(filepath.Separator))
	})
}

// IsFolder reports whether an absolute path is one of Folders.
func IsFolder(path string) bool {
	return slices.ContainsFunc(Folders(), func(folder string) bool {
		absolute, err := filepath.Abs(folder)
		return err == nil && absolute == path
	})
}
