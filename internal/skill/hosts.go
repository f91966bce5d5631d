package skill

// ValueType is what a frontmatter key may hold.
type ValueType int

// The types that the specification and the hosts document.
const (
	Text ValueType = iota
	TextOrList
	Boolean
	Mapping
)

// Key is a documented frontmatter key.
type Key struct {
	Name string
	Type ValueType
}

// SpecKeys are the keys of the Agent Skills specification.
var SpecKeys = []Key{
	{"name", Text}, {"description", Text}, {"license", Text},
	{"compatibility", Text}, {"metadata", Mapping}, {"allowed-tools", TextOrList},
}

// Host is a program that loads skills.
type Host struct {
	Name  string // as typed on the command line
	Title string
	// ProjectFolders are relative to a project and HomeFolders to the user's home folder. They use
	// forward slashes, and the first of each is the one to install into.
	ProjectFolders, HomeFolders []string
	// Keys are those that it documents beyond SpecKeys.
	Keys []Key
	// NestedMetadata says that it reads structured values under metadata.
	NestedMetadata bool
	// ListingCutoff is how many characters of description and when_to_use the agent sees; 0 is all.
	ListingCutoff int
	// CatalogCharacters and CatalogSkills bound the list of all installed skills; 0 is no bound.
	CatalogCharacters, CatalogSkills int
}

// Hosts lists the known hosts. One that takes uploads has no folders.
var Hosts = []Host{
	{
		Name: "claude-code", Title: "Claude Code",
		ProjectFolders: []string{".claude/skills"}, HomeFolders: []string{".claude/skills"},
		Keys: []Key{
			{"when_to_use", Text}, {"argument-hint", Text}, {"arguments", TextOrList},
			{"disable-model-invocation", Boolean}, {"user-invocable", Boolean},
			{"disallowed-tools", TextOrList}, {"model", Text}, {"effort", Text}, {"context", Text},
			{"agent", Text}, {"background", Boolean}, {"hooks", Mapping}, {"paths", TextOrList},
			{"shell", Text},
		},
		ListingCutoff: 1536,
	},
	{Name: "claude-upload", Title: "Claude upload"},
	{
		Name: "codex", Title: "Codex",
		ProjectFolders: []string{".agents/skills"}, HomeFolders: []string{".agents/skills"},
		CatalogCharacters: 8000,
	},
	{
		Name: "openclaw", Title: "OpenClaw",
		ProjectFolders: []string{"skills", ".agents/skills"},
		HomeFolders:    []string{".openclaw/skills", ".agents/skills"},
		Keys: []Key{
			{"homepage", Text}, {"user-invocable", Boolean}, {"disable-model-invocation", Boolean},
			{"command-dispatch", Text}, {"command-tool", Text}, {"command-arg-mode", Text},
		},
		NestedMetadata: true, CatalogCharacters: 18000, CatalogSkills: 150,
	},
	{
		Name: "copilot", Title: "Copilot",
		ProjectFolders: []string{".github/skills", ".agents/skills"},
		HomeFolders:    []string{".copilot/skills", ".agents/skills"},
		Keys:           []Key{{"argument-hint", Text}, {"user-invocable", Boolean}, {"disable-model-invocation", Boolean}},
	},
	{
		Name: "gemini", Title: "Gemini CLI",
		ProjectFolders: []string{".gemini/skills", ".agents/skills"},
		HomeFolders:    []string{".gemini/skills", ".agents/skills"},
	},
	{
		Name: "cursor", Title: "Cursor",
		ProjectFolders: []string{".cursor/skills"}, HomeFolders: []string{".cursor/skills"},
		Keys: []Key{{"disable-model-invocation", Boolean}},
	},
}

// HostNamed returns the host with that Name.
func HostNamed(name string) (Host, bool) {
	for _, host := range Hosts {
		if host.Name == name {
			return host, true
		}
	}
	return Host{}, false
}
