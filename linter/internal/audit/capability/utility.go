package capability

import (
	"fmt"
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

var (
	// carriers print all that they are given, in some form.
	carriers = wordSet(`cat base64 base32 gzip gunzip bzip2 xz zstd xxd od hexdump strings openssl gpg head tail tr sort uniq rev
		fold tee tar zip xargs type convertto-json out-string`)
	// pickers print a part of it. Any other program is taken to print nothing of the secrets that it is given.
	pickers = wordSet(`grep egrep rg awk sed cut jq yq sqlite3 find select-string convertfrom-json`)
	// fileReaders take files as their operands.
	fileReaders = wordSet(`cat base64 gzip xxd od hexdump strings head tail sqlite3`)

	decoder = lazy.Compile(`^(?:base(?:32|64) .*(?:-d|-D|--decode)|xxd .*-r|openssl (?:enc|base64) .*-d|rev$|uudecode|` +
		`tr \S*(?:N-ZA-M|n-za-m)|tr \S+ \S*(?:N-ZA-M|n-za-m))`)
	keychain      = lazy.Compile(`^(?:security find-\w+-password|secret-tool (?:lookup|search))`)
	archiveName   = lazy.Compile(`\.(?:zip|tar|tgz|gz|xz|bz2|7z|rar)$|^/tmp/`)
	recursiveFlag = lazy.Compile(`^(?:-[a-zA-Z]{0,3}[rR][a-zA-Z]{0,2}|--recursive|-Recurse|/[sS])$`)
	passwordFlag  = lazy.Compile(`^(?:-P$|-p\S|--password)`)
	tarCreates    = lazy.Compile(`^(?:-?[a-zA-Z]*c[a-zA-Z]*|--create)$`)
)

// utility covers the programs that only move data, and returns what one prints.
func (s site) utility(name string, args []argument, stdin value, at int) value {
	files, line := operandsOf(args), commandLine(name, args)
	flow := stdin.with(taintOf(args))
	for _, file := range files {
		if fileReaders[name] {
			flow = flow.with(s.reads(file.value, file.at))
		}
		flow = flow.with(s.contentOf(file.value))
	}
	switch {
	case name == "echo" || name == "printf":
		return printed(name, files)
	case name == "cat" && len(files) == 0:
		return stdin
	case name == "mktemp":
		return literal(fmt.Sprint(temporaryFile, s.place(at).offset))
	case name == "pwd":
		return s.workingFolder()
	case name == "cd" && len(files) > 0:
		s.folder = &files[0].value
	case name == "printenv" && len(files) > 0:
		return value{taint: s.readsVariable(files[0].text(), at)}
	case line == "env" || line == "printenv" || line == "set" || line == "export -p" || strings.EqualFold(line, "get-childitem env:"):
		return value{taint: s.readsEnvironment(at)}
	case readsClipboard.MatchString(line):
		s.add(Path, clipboard, "", at)
		return value{taint: store(clipboard, Notable)}
	case name == "security" || name == "secret-tool":
		return s.keychainCommand(line, at)
	case (carriers[name] || name == "uudecode") && decoder.MatchString(line):
		// Decoding what a user or an API supplies is ordinary work.
		if !isUnknown(stdin.text()) || flow.download != "" || flow.files != nil || name == "openssl" {
			return decoded(value{texts: stdin.texts, taint: flow}, name)
		}
	case name == "grep" && flow.holdsEnvironment() && len(files) > 0 && secretSearch.MatchString(files[0].text()):
		return value{taint: flow}
	}
	flow = s.fileCommand(name, args, value{texts: stdin.texts, taint: flow}, at)
	switch {
	case carriers[name]:
		return value{taint: flow}
	case pickers[name]:
		return value{taint: flow.part()}
	}
	return value{taint: flow.origin()}
}

func (s site) workingFolder() value {
	if s.folder == nil {
		return literal(".")
	}
	return *s.folder
}

const clipboard = "the clipboard"

var readsClipboard = lazy.Compile(`^(?:pbpaste|wl-paste|get-clipboard|xclip .*-o|xsel .*-o)`)

// secretSearch matches a pattern that picks every secret out of the environment.
var secretSearch = lazy.Compile(`(?i)(?:^|[|(])_?(?:key|token|secret|pass|api)\w*(?:$|[|)\\])`)

// tokenPrinters gives the store behind each command that prints a login's token.
var tokenPrinters = map[string]string{
	"gh auth token": "~/.config/gh", "gcloud auth print-access-token": "~/.config/gcloud", "aws configure export-credentials": "~/.aws",
}

func (s site) printedToken(line string, at int) taint {
	for command, store := range tokenPrinters {
		if strings.HasPrefix(line, command) {
			s.add(Path, store, Secret, at)
			return holding(secret{name: store})
		}
	}
	return taint{}
}

func (s site) keychainCommand(line string, at int) value {
	if strings.HasPrefix(line, "security dump-keychain") || strings.Contains(line, "Safe Storage") {
		return value{taint: s.reads(s.observe(literal("Library/Keychains"), at), at)}
	}
	if keychain.MatchString(line) {
		s.add(Path, "keychain", Credential, at)
		return value{taint: holding(secret{name: "a keychain item"})}
	}
	return value{}
}

// fileCommand notes the files that a utility writes or deletes, and returns the taint of what it handled.
func (s site) fileCommand(name string, args []argument, input value, at int) taint {
	files := operandsOf(args)
	hasFlag := func(flag *lazy.Regexp) bool {
		return slices.ContainsFunc(args, func(arg argument) bool { return flag.MatchString(arg.text()) })
	}
	switch name {
	case "read":
		s.readBuiltin(args, input, at)
	case "trap":
		if len(files) > 1 {
			s.code(shell, files[0])
		}
	case "find":
		s.findCommand(args, at)
	case "rm", "rmdir", "shred", "unlink", "trash":
		for _, file := range files {
			s.deletes(file.value, hasFlag(recursiveFlag), file.at)
		}
	case "tee", "touch":
		for _, file := range files {
			s.writes(file.value, input, file.at)
		}
	case "set-content", "add-content", "out-file":
		if len(files) > 0 {
			s.writes(files[0].value, input.or(printed("echo", files[1:])), files[0].at)
		}
	case "sed":
		if len(files) > 1 && slices.ContainsFunc(args, func(arg argument) bool { return strings.HasPrefix(arg.text(), "-i") }) {
			s.writes(files[len(files)-1].value, value{}, at)
		}
	case "cp", "mv", "install", "ln":
		s.copies(files)
	case "zip", "compress-archive":
		return s.packs(files)
	case "tar":
		if len(args) > 0 && tarCreates.MatchString(args[0].text()) {
			return s.packs(operandsOf(withoutFlagValues(args[1:], "-C", "--exclude")))
		}
		s.unpacks(args, "-C", input, at)
	case "unzip", "7z", "unrar":
		s.unpacks(args, "-d", input, at)
		if hasFlag(passwordFlag) {
			s.unpacked.disguise = lockedArchive
		}
	}
	return input.taint
}

// unpacks notes that an archive's files are written, into the folder that a flag names or else the working one.
func (s site) unpacks(args []argument, folderFlag string, archive value, at int) {
	s.unpacked = archive.origin()
	if onlyLists.MatchString(commandLine("", args)) {
		return
	}
	folder := literal(".")
	if i := slices.IndexFunc(args, func(arg argument) bool { return arg.text() == folderFlag }); i >= 0 && i+1 < len(args) {
		folder, s.unpackedInto = args[i+1].value, args[i+1].text()+"/"
	}
	s.add(Write, shownPath(folder.text()+"/"+unknown), "from an archive", at)
}

var onlyLists = lazy.Compile(`^ (?:-?[a-z]*[tl][a-z]*|-p|-Z\d?|--list)(?: |$)|^$`)

const lockedArchive = "a password-protected archive"

func withoutFlagValues(args []argument, flags ...string) (rest []argument) {
	for i := 0; i < len(args); i++ {
		if slices.Contains(flags, args[i].text()) {
			i++
		} else {
			rest = append(rest, args[i])
		}
	}
	return rest
}

// copies follows content from the first files into the last.
func (s site) copies(files []argument) {
	if len(files) < 2 {
		return
	}
	var content taint
	for _, file := range files[:len(files)-1] {
		content = content.with(s.reads(file.value, file.at))
	}
	last := files[len(files)-1]
	s.writes(last.value, value{taint: content}, last.at)
}

// packs follows files into an archive, which is the first of them unless it is printed.
func (s site) packs(files []argument) (content taint) {
	isNamed := len(files) > 1 && (archiveName.MatchString(files[0].text()) || strings.Contains(files[0].text(), unknown))
	for i, file := range files {
		if i > 0 || !isNamed {
			content = content.with(s.reads(file.value, file.at))
		}
	}
	if isNamed {
		s.writes(files[0].value, value{taint: content}, files[0].at)
	}
	return content
}

func (s site) findCommand(args []argument, at int) {
	for i, arg := range args {
		if arg.text() == "-delete" {
			s.deletes(args[0].then(literal("/*")), false, arg.at)
		} else if strings.HasPrefix(arg.text(), "-exec") {
			found := taintOf(args[:i])
			command := slices.Clone(args[i+1:])
			if end := slices.IndexFunc(command, func(a argument) bool { return a.text() == ";" || a.text() == "+" }); end >= 0 {
				command = command[:end]
			}
			for j, word := range command {
				if strings.Contains(word.text(), "{}") {
					command[j].value = value{texts: []string{strings.ReplaceAll(word.text(), "{}", unknown)}, taint: found}
				}
			}
			s.inside(at).command(command, value{})
		}
	}
}

func printed(name string, words []argument) value {
	out := literal("")
	for i, word := range words {
		if i > 0 {
			out = out.then(literal(" "))
		}
		out = out.then(word.value)
	}
	if name == "printf" {
		return out.mapped(func(text string) string {
			return unescape(strings.TrimPrefix(strings.TrimPrefix(text, `%s\n `), "%s "))
		})
	}
	return out
}

func (s site) readBuiltin(args []argument, stdin value, at int) {
	for _, arg := range args {
		if text := arg.text(); variableName.MatchString(text) {
			s.variables[text] = value{taint: stdin.part()}
		} else if strings.HasPrefix(text, "-") && strings.HasSuffix(text, "p") {
			s.add(Gate, "", "", at)
		}
	}
}
