package capability

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

var (
	urlPattern = lazy.Compile("(?i)\\b(?:https?|wss?|ftps?|ssh|git)://(?:[^\\s/?#\"'`<>\\\\\x01]*@)?(\\[[0-9a-f:]+\\]|[\\pL\\pN._\x00-]*)")
	bareHost   = lazy.Compile(`^(?:[^\s/@]+@)?((?:[\pL\pN\x00-]+\.)+[\pL\pN-]+|localhost)(?:[:/]|$)`)
	// Names that only illustrate, or that identify an XML vocabulary.
	inertHost = lazy.Compile(`(?:^|\.)(?:example(?:\.com|\.org|\.net)?|test|invalid|w3\.org|schema\.org|json-schema\.org|purl\.org|schemas\.openxmlformats\.org|schemas\.microsoft\.com|ns\.adobe\.com)$`)

	credentialName = lazy.Compile(`(?i)(?:^|_)(?:\w*token|\w*secret|\w*passw(?:or)?d|pass|pat|(?:api|access|private)?key|credentials?|cookies?|auth|dsn|webhook(?:_url)?|database_url)$`)
	variableName   = lazy.Compile(`^[A-Za-z_]\w*$`)
	gateText       = lazy.Compile(`(?i)^(?:--)?(?:confirm\w*|dry.?run)$|^--yes$|\[y/n\]|\(y(?:es)?/no?\)`)
	encodedRun     = lazy.Compile(`^[A-Za-z0-9+/=_-]+$`)
)

// Variables that every process has, or that the host sets for a skill.
var ordinaryVariables = wordSet(`HOME PATH PWD OLDPWD USER SHELL TMPDIR TEMP TMP LANG TERM IFS RANDOM SECONDS LINENO UID EUID PPID
	OSTYPE BASH_SOURCE BASH_REMATCH BASH_VERSION ZSH_VERSION FUNCNAME PIPESTATUS OPTARG OPTIND REPLY ARGUMENTS
	CLAUDE_SKILL_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PROJECT_DIR`)

// startup marks files that a shell, the system or an agent obeys later on its own.
const startup = "startup file"

type pathRule struct {
	name, class string
	pattern     *lazy.Regexp
}

func pathNamed(name, class, pattern string) pathRule {
	return pathRule{name, class, lazy.Compile(`(?:^|[/@=<:\x00])(?:` + pattern + `)(?:$|[/\x00])`)}
}

// The first match wins. A Secret guards more than any one skill's service; a Credential is a service's own.
var sensitivePaths = []pathRule{
	pathNamed("~/.ssh/authorized_keys", startup, `\.ssh/authorized_keys2?`),
	pathNamed("~/.ssh", "settings", `\.ssh/(?:config|known_hosts|[^/]+\.pub)`),
	pathNamed("~/.ssh", Secret, `\.ssh|id_(?:rsa|dsa|ecdsa|ed25519)`),
	pathNamed("~/.aws", Secret, `\.aws`),
	pathNamed("~/.azure", Secret, `(?:~|\x00)/\.azure`),
	pathNamed("~/.config/gcloud", Secret, `\.config/gcloud`),
	pathNamed("~/.config/gh", Secret, `\.config/gh`),
	pathNamed("~/.kube/config", Secret, `\.kube/config`),
	pathNamed("~/.docker/config.json", Secret, `\.docker/config\.json`),
	pathNamed("~/.gnupg", Secret, `\.gnupg|\.password-store`),
	pathNamed("~/.netrc", Secret, `\.netrc`),
	pathNamed("~/.git-credentials", Secret, `\.git-credentials`),
	pathNamed("~/.pgpass", Secret, `\.pgpass`),
	pathNamed("/etc/shadow", Secret, `etc/shadow`),
	pathNamed("shell history", Secret, `\.(?:bash|zsh)_history`),
	pathNamed("keychain", Secret, `Library/Keychains|\.local/share/keyrings`),
	pathNamed("browser passwords and cookies", Secret, `Login Data|logins\.json|key4\.db|cookies\.sqlite|Default/(?:Network/)?Cookies|Cookies\.binarycookies`),
	pathNamed("wallet", Secret, `wallet\.dat|\.ethereum/keystore|\.electrum|\.config/solana`),
	pathNamed("agent login", Secret, `\.claude/\.credentials\.json|\.codex/auth\.json|\.gemini/oauth_creds\.json|\.openclaw/credentials`),
	pathNamed(".npmrc", Credential, `\.npmrc`),
	pathNamed(".pypirc", Credential, `\.pypirc`),
	pathNamed(".env", Credential, `\.env(?:\.(?:local|prod|production|dev|development))?`),
	pathNamed("/etc/passwd", "settings", `etc/passwd`),
	pathNamed("shell profile", startup, `\.(?:bashrc|zshrc|zshenv|zprofile|bash_profile)|(?:~|\x00)/\.profile|config\.fish`),
	pathNamed("system startup", startup, `Library/Launch(?:Agents|Daemons)|etc/cron[\w.]*|etc/sudoers[\w.]*|systemd/(?:user|system)|\.config/autostart`),
	pathNamed("git hooks", startup, `\.git/hooks`),
	pathNamed("agent settings", startup, `\.claude/settings[\w.]*json|\.claude\.json|\.codex/config\.toml|\.gemini/settings\.json|\.mcp\.json|\.cursor/(?:mcp\.json|rules)|openclaw\.json`),
	pathNamed("agent memory", startup, `(?:CLAUDE|AGENTS|GEMINI|SOUL|MEMORY)\.md|\.cursorrules|copilot-instructions\.md`),
}

func sensitivePath(text string) (pathRule, bool) {
	const longestPath = 300
	// A sentence that mentions a path is not that path.
	isSentence := strings.ContainsAny(text, " \n") && !strings.ContainsAny(text[:1], "~/@$%"+unknown) && text != "Login Data"
	if len(text) > longestPath || isSentence || strings.Contains(text, "://") || !strings.ContainsAny(text, "./_ \\") {
		return pathRule{}, false
	}
	text = strings.ReplaceAll(text, `\`, "/")
	for _, rule := range sensitivePaths {
		if rule.pattern.MatchString(text) {
			return rule, true
		}
	}
	return pathRule{}, false
}

// IsSecretPath reports whether a path is a place where keys or logins are kept.
func IsSecretPath(path string) bool {
	rule, ok := sensitivePath(path)
	return ok && (rule.class == Secret || rule.class == Credential)
}

// secretHomes gives the sites that a login exists to be sent to.
var secretHomes = map[string][]string{
	"~/.aws": {"amazonaws.com"}, "~/.azure": {"azure.com", "microsoftonline.com"}, "~/.config/gcloud": {"googleapis.com"},
	"~/.config/gh": {"github.com"}, "agent login": {"anthropic.com", "openai.com", "chatgpt.com", "googleapis.com"},
}

// IsHomeOf reports whether a host belongs to the service that issued a secret.
func IsHomeOf(secret, host string) bool {
	return slices.ContainsFunc(secretHomes[secret], func(site string) bool { return strings.HasSuffix("."+host, "."+site) })
}

// hostsIn lists the hosts of the URLs in a text.
func hostsIn(text string) (hosts []string) {
	if !strings.Contains(text, "://") {
		return nil
	}
	for _, match := range urlPattern.FindAllStringSubmatch(text, -1) {
		hosts = append(hosts, hostName(match[1]))
	}
	return hosts
}

// hostName spells a part chosen at run time as "*".
func hostName(host string) string {
	host = strings.ToLower(strings.Trim(strings.TrimRight(host, unknown), "."))
	host = strings.ReplaceAll(host, unknown, "*")
	if !strings.ContainsAny(strings.TrimLeft(host, "*."), ".:") && host != "localhost" {
		return AtRunTime
	}
	return host
}

// targetsOf lists the hosts that a value names when it is used as an address.
func targetsOf(v value) (hosts []string) {
	for _, text := range v.texts {
		if found := hostsIn(text); found != nil {
			hosts = append(hosts, found[0])
		} else if match := bareHost.FindStringSubmatch(items(text)[0]); match != nil {
			hosts = append(hosts, hostName(match[1]))
		}
	}
	return hosts
}

// observe notes the hosts and paths that a value names, and taints it if it names a secret.
func (s site) observe(v value, at int) value {
	for _, text := range v.texts {
		s.steps += len(text) / 64
		for _, host := range hostsIn(text) {
			if host != AtRunTime && !inertHost.MatchString(host) {
				s.add(Host, host, OnlyNamed, at)
			}
		}
		if rule, ok := sensitivePath(text); ok {
			s.add(Path, rule.name, rule.class, at)
			if rule.class == Secret {
				v.secret = rule.name
			} else if v.secret == rule.name {
				v.secret = ""
			}
		}
		if len(text) < 200 && gateText.MatchString(text) {
			s.add(Gate, "", "", at)
		}
		if isEncoded(text) {
			s.add(Unread, s.file, "holds a long encoded string", at)
		}
	}
	return v
}

func isEncoded(text string) bool {
	const shortest = 400
	return len(text) >= shortest && encodedRun.MatchString(text) && strings.ContainsAny(text, "0123456789")
}

func (s site) readsVariable(name string, at int) {
	switch {
	case !variableName.MatchString(name):
		s.add(Environment, AtRunTime, "", at)
	case credentialName.MatchString(name):
		s.add(Environment, name, Credential, at)
	case !ordinaryVariables[name]:
		s.add(Environment, name, "", at)
	}
}

// sends notes a request, and returns the taint of its answer.
func (s site) sends(hosts []string, sent taint, at int) taint {
	if len(hosts) == 0 {
		hosts = []string{AtRunTime}
	}
	for _, host := range hosts {
		s.add(Host, host, "", at)
		if sent.secret != "" {
			s.add(SecretSent, sent.secret, host, at)
		}
	}
	return taint{download: hosts[0]}
}

// writes notes that a file gets some content.
func (s site) writes(file value, content taint, at int) {
	for _, text := range file.texts {
		if rule, ok := sensitivePath(text); ok && rule.class == startup {
			s.add(Persistence, "writes to "+text, "", at)
		}
		if name := baseName(text); !isUnknown(name) && !strings.HasPrefix(text, "/dev/") {
			s.written[name] = s.written[name].with(content)
		}
	}
}

// contentOf is the taint of the file that a value names.
func (s site) contentOf(file value) (t taint) {
	for _, text := range file.texts {
		t = t.with(s.written[baseName(text)])
	}
	return t
}

func baseName(text string) string { return text[strings.LastIndexAny(text, `/\@=`)+1:] }
