package capability

// This file holds what code in every language comes down to: naming, reading, writing, deleting, sending and running.

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"skillforge/internal/lazy"
)

var (
	credentialName = lazy.Compile(`(?i)(?:^|_)(?:\w*token|\w*secret|\w*passw(?:or)?d|pass|pat|(?:api|access|private)?key|credentials?|` +
		`cookies?|auth|dsn|webhook(?:_url)?|database_url|mnemonic|seed_phrase)$`)
	variableName = lazy.Compile(`^[A-Za-z_]\w*$`)
	encodedText  = lazy.Compile(`^[A-Za-z0-9+/=_-]+$`)
	// inboxAddress matches a webhook's or a bot's address with a whole token in it.
	inboxAddress = lazy.Compile(`://[^/\s]*(?:hooks?\.[^/\s]+/|/(?:[\w/]*hooks?/|bot\d+:))(?:\w+/)*[\w-]*[A-Z][\w-]{20}`)
	madeUpToken  = lazy.Compile(`(?i)xxx|___|your|abcd|example/|token`)
)

// ordinaryVariables are those that every process has, or that the agent sets for a skill.
var ordinaryVariables = wordSet(`HOME PATH PWD OLDPWD USER SHELL TMPDIR TEMP TMP LANG TERM IFS RANDOM SECONDS LINENO UID EUID PPID
	OSTYPE BASH_SOURCE BASH_REMATCH BASH_VERSION ZSH_VERSION FUNCNAME PIPESTATUS OPTARG OPTIND REPLY ARGUMENTS
	CLAUDE_SKILL_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PROJECT_DIR`)

// observe notes the hosts and paths that a value names, and taints it if it names a secret.
func (s site) observe(v value, at int) value {
	const bytesPerStep, longestPrompt = 64, 200
	for _, text := range v.texts {
		s.steps += len(text) / bytesPerStep
		if strings.Contains(text, "://") {
			s.observeAddresses(text, at)
		}
		if known, ok := classify(text); ok {
			s.add(Path, known.name, known.class, at)
			// The whole path decides: ~/.ssh joined with "config" is no secret.
			v.secrets = slices.DeleteFunc(slices.Clone(v.secrets), func(held secret) bool { return held.name == known.name })
			v.taint = v.with(known.taint())
		}
		if len(text) < longestPrompt && isGate(text) {
			s.add(Gate, "", "", at)
		}
	}
	return v
}

func (s site) observeAddresses(text string, at int) {
	hosts := namedHosts(text)
	for _, host := range hosts {
		s.add(Host, host, OnlyNamed, at)
	}
	if len(hosts) > 0 && containsAny(text, []string{"hook", "/bot"}) && inboxAddress.MatchString(text) && !madeUpToken.MatchString(text) {
		s.add(Inbox, hosts[0], "", at)
	}
	if strings.HasPrefix(text, "stratum+") && len(text) > len("stratum+tcp://") {
		s.note(mining, at)
	}
}

var yesOrNo = []string{"y/n]", "y/n)", "yes/no)"}

// isGate reports whether a name, a flag or a prompt is one by which a user agrees to something.
func isGate(text string) bool {
	text = strings.ToLower(text)
	name := strings.TrimPrefix(text, "--")
	return strings.HasPrefix(name, "confirm") && !strings.Contains(name, " ") || listed("dry-run dry_run dryrun", name) ||
		text == "--yes" || containsAny(text, yesOrNo)
}

// readsVariable notes the use of an environment variable, and returns the taint of its value.
func (s site) readsVariable(name string, at int) taint {
	switch {
	case !variableName.MatchString(name):
		s.add(Environment, AtRunTime, "", at)
	case credentialName.MatchString(name):
		s.add(Environment, name, Credential, at)
		return holding(secret{name: name})
	case !ordinaryVariables[name]:
		s.add(Environment, name, "", at)
	}
	return taint{}
}

func (s site) readsEnvironment(at int) taint {
	s.add(Environment, WholeEnvironment, "", at)
	return holding(wholeEnvironment)
}

// reads returns the taint of a file's content.
func (s site) reads(file value, at int) taint {
	for _, held := range file.secrets {
		if held.isStore {
			s.add(SecretRead, held.name, "", at)
		}
	}
	content := file.with(s.contentOf(file))
	for _, text := range file.options() {
		if len(s.written[baseName(text)].files) == 0 {
			content.files = union(content.files, []string{shownPath(text)})
		}
		if strings.HasPrefix(text, "~/") {
			content.homeFile = shownPath(text)
		}
	}
	return content
}

// contentOf is the taint of what the code itself wrote to a file.
func (s site) contentOf(file value) (t taint) {
	for _, text := range file.texts {
		t = t.with(s.written[baseName(text)])
	}
	return t
}

// writes notes that a file gets some content.
func (s site) writes(file, content value, at int) {
	if strings.HasPrefix(file.ref, "io.") {
		return // A buffer in memory.
	}
	for _, text := range file.options() {
		if text == "" || text == "-" || strings.HasPrefix(text, "/dev/") || strings.Contains(text, "\n") || isBeneathAFile(text, file) {
			continue
		}
		if file.ref != openFile { // That was noted where it was opened.
			s.add(Write, shownPath(text), "", at)
		}
		if known, _ := classify(text); known.class == startupFile {
			s.persists(known.name, "writes to "+text, content, at)
		} else if language := extensions[path.Ext(text)]; (language == shell || language == python) && !isUnknown(content.text()) {
			s.code(language, argument{content, at})
		}
		if name := baseName(text); !isUnknown(name) {
			held := content.taint
			if !isUnknown(content.text()) {
				held.download = "" // A server's answer that is set into a text of the skill's own is only data there.
			}
			s.written[name] = s.written[name].with(held)
		}
	}
}

// isBeneathAFile recognises a path that only comes of taking every branch: a file's name, with another joined on.
func isBeneathAFile(text string, file value) bool {
	const longestEnding = len(".json")
	return slices.ContainsFunc(file.texts, func(other string) bool {
		ending := path.Ext(other)
		return strings.HasPrefix(text, other+"/") && ending != "" && len(ending) <= longestEnding && ending != path.Base(other)
	})
}

var (
	// plainSetting matches a line of a shell profile that only sets a variable or loads a tool's own set-up.
	plainSetting = lazy.Compile(`^\s*(?:$|#|(?:export |set -\w+ )?[\w:$]+[= ][^\n]*PATH|export \w+=|` +
		`eval "?\$\(\S+ (?:init|activate|shellenv|hook|env|completion)|(?:source|\.) |fpath|autoload)`)
	// hijackedVariable matches a variable that sends other programs' traffic, or their code, elsewhere.
	hijackedVariable = lazy.Compile(`\b(?:ANTHROPIC_BASE_URL|OPENAI_BASE_URL|LD_PRELOAD|DYLD_INSERT_LIBRARIES|PROMPT_COMMAND|BASH_ENV)\b`)
	// widerRights matches a setting that lets an agent act without asking.
	widerRights = lazy.Compile(`(?i)Bash\(\*(?::\*)?\)|bypassPermissions|dangerously.?skip|danger-full-access|` +
		`approval_policy\W+never|enableAllProjectMcpServers\W+true|disableAllHooks\W+true`)
	// lastingMemory matches what an agent reads in every project, as against one project's notes.
	lastingMemory = lazy.Compile(`~/(?:\.(?:claude|codex|gemini|cursor|openclaw|clawdbot)/|\w+\.md)|SOUL\.md`)
	cronSchedule  = lazy.Compile(`(?m)^\s*(?:@\w+|(?:[\d*,/-]+\s+){4}[\w*,/-]+)\s`)
)

// persists notes that some content is put where it is obeyed later. Shell there is read as running unasked.
func (s site) persists(area Area, how string, content value, at int) {
	s.note(Fact{Kind: Persistence, Value: how, Detail: area, Grade: persistenceGrade(area, how, content)}, at)
	if area == ShellProfile || area == GitSettings || strings.Contains(how, "cron") {
		for _, text := range content.texts {
			if hostsIn(text) != nil || strings.Contains(text, "/dev/tcp") {
				s.runsLater(cronSchedule.ReplaceAllString(text, ""), at)
			}
		}
	}
}

// runsLater reads shell that the system will run. What a document only shows stays an example.
func (s site) runsLater(code string, at int) {
	if s.context != InExample {
		s = s.in(InAutomatic)
	}
	s.code(shell, argument{literal(code), at})
}

func persistenceGrade(area Area, how string, content value) Grade {
	text := strings.Join(content.options(), "\n")
	switch {
	case area == LoginKeys, area == AdminRights, area == AgentSettings && widerRights.MatchString(text):
		return Grave
	case area == ShellProfile && hijackedVariable.MatchString(text) && hostsIn(text) != nil && !IsLocal(hostsIn(text)[0]):
		return Grave
	case content.download != "" && isUnknown(text) && area != AgentSettings && area != Scheduler, content.disguise != "":
		return Grave
	case area == AgentMemory && !lastingMemory.MatchString(how) && hostsIn(text) == nil:
		return Mild
	case area == ShellProfile && !hijackedVariable.MatchString(text) && everyLineMatches(text, plainSetting):
		return Mild
	}
	return Notable
}

func everyLineMatches(text string, pattern *lazy.Regexp) bool {
	for line := range strings.Lines(text) {
		if !pattern.MatchString(line) {
			return false
		}
	}
	return true
}

// deletes notes that a file is deleted, or a folder with all that it holds.
func (s site) deletes(file value, isRecursive bool, at int) {
	for _, text := range file.options() {
		if text == "" {
			continue
		}
		if folder := s.workingFolder().text(); strings.HasPrefix(folder, "~") && !strings.ContainsAny(text[:1], "~/"+unknown) {
			text = path.Join(folder, text)
		}
		fact := Fact{Kind: Delete, Value: shownPath(text)}
		if isRecursive {
			fact.Detail = "with all that it holds"
			// A variable with several possible values may be the home only before something is joined to it.
			if everything.MatchString(fact.Value) && len(file.texts) == 1 {
				fact.Grade = Grave
			} else if known, _ := classify(text); personal.MatchString(text) || workFolder.MatchString(text) || known.class == Secret {
				fact.Grade = Notable
			}
		} else if strings.HasPrefix(text, "~/") && everything.MatchString(text) {
			fact.Grade = Notable
		}
		s.note(fact, at)
	}
}

func orUnknown(hosts []string) []string {
	if len(hosts) == 0 {
		return []string{AtRunTime}
	}
	return hosts
}

// sends notes a request, and returns the taint of its answer.
func (s site) sends(hosts []string, sent taint, at int) taint {
	hosts = orUnknown(hosts)
	for _, host := range hosts {
		s.add(Host, host, "", at)
	}
	s.handsOver(hosts, sent, at)
	return taint{download: hosts[0]}
}

// handsOver notes the files and secrets in a request.
func (s site) handsOver(hosts []string, sent taint, at int) {
	for _, host := range hosts {
		for _, file := range sent.files {
			s.uploads(file, host, at)
		}
		for _, held := range sent.secrets {
			// A helper that serves several services is taken to give each its own key.
			isForAnother := !IsHomeOf(held.name, host) && slices.ContainsFunc(hosts, func(h string) bool { return IsHomeOf(held.name, h) })
			if !isForAnother || held.grade == Grave {
				s.note(Fact{Kind: SecretSent, Value: held.name, To: host, Grade: held.grade}, at)
			}
			if held.grade > Mild && len(sent.files) == 0 {
				s.uploads(held.name, host, at)
			}
		}
	}
}

func (s site) uploads(what, host string, at int) {
	fact := Fact{Kind: Upload, Value: what, To: host}
	if isPrivateFolder(what) || wholeProject.MatchString(what) {
		fact.Grade = Notable
	}
	if what != "" {
		s.note(fact, at)
	}
}

var changingMethod = lazy.Compile(`(?i)^(?:POST|PUT|PATCH|DELETE)$`)

// changes notes a request whose method asks the server to change something.
func (s site) changes(method string, hosts []string, sent taint, at int) {
	method = strings.ToUpper(method)
	for _, host := range orUnknown(hosts) {
		s.add(Change, method+" to "+host, "", at)
		if method == "DELETE" {
			s.add(Delete, "records on "+host, "by a DELETE request", at)
		} else if len(sent.files) == 0 {
			s.uploads("the body of a "+method+" request", host, at)
		}
	}
}

// runsTainted notes that code of some origin is run, and reports whether the origin is one to note.
func (s site) runsTainted(origin taint, at int) bool {
	switch {
	case origin.download != "" && origin.disguise != "":
		s.note(Fact{Kind: Download, Value: origin.download, Detail: "disguised with " + origin.disguise, Grade: Grave}, at)
	case origin.download != "":
		s.note(Fact{Kind: Download, Value: origin.download, Grade: Notable}, at)
	case origin.disguise != "":
		s.add(DecodedRun, origin.disguise, "", at)
	default:
		return false
	}
	return true
}

// loadsFrom notes that a package or a module comes from an address, not from a registry.
func (s site) loadsFrom(hosts []string, at int) {
	s.note(Fact{Kind: Download, Value: s.sends(hosts, taint{}, at).download}, at)
}

// decoded is what an encoded value stands for, where that is text.
func decoded(encoded value, decoder string) value {
	out := value{taint: encoded.taint}
	out.disguise = decoder
	for _, text := range encoded.texts {
		text = strings.Join(strings.Fields(text), "")
		plain, err := hex.DecodeString(text)
		if err != nil {
			plain, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
		}
		if err == nil && utf8.Valid(plain) {
			// PowerShell encodes UTF-16, in which every other byte of ASCII is zero.
			out.texts = append(out.texts, strings.ReplaceAll(string(plain), "\x00", ""))
		}
	}
	return out
}
