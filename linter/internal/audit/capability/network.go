package capability

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

// client describes a network program by its flags, as space-separated lists.
type client struct {
	// output flags name a file to write.
	output string
	// local flags take a value that is not sent, such as a key that signs the connection.
	local string
	// body flags take a value that is sent as the request's body.
	body string
	// other flags take any other value that is not an address.
	other string
}

var (
	powerShellClient = client{output: "-OutFile", body: "-Body -InFile", other: "-Method -Headers -ContentType"}
	secureShell      = client{local: "-i -F -o -e --rsh", other: "-p -P -l -L -R"}

	networkClients = map[string]client{
		"curl": {
			output: "-o --output", local: "--key --cert -E --cacert --netrc-file -K --config -c --cookie-jar -D -w --write-out",
			body:  "-d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file",
			other: "-H --header -X --request -u --user -A --user-agent -b --cookie -e --referer -m --max-time --connect-timeout --proto --retry",
		},
		"wget": {output: "-O --output-document", local: "-o -P --private-key --certificate", body: "--post-data --post-file --body-file", other: "--header -U"},
		"irm":  powerShellClient, "iwr": powerShellClient, "invoke-restmethod": powerShellClient, "invoke-webrequest": powerShellClient,
		"ssh": secureShell, "scp": secureShell, "sftp": secureShell, "rsync": secureShell,
		"nc": {}, "ncat": {}, "netcat": {}, "socat": {}, "telnet": {}, "ftp": {}, "dig": {}, "nslookup": {}, "ping": {}, "aria2c": {output: "-o"},
	}

	remotePath     = lazy.Compile(`^(?:[^\s/@]+@)?([^\s/:]{2,}):`)
	socketAddress  = lazy.Compile(`(?i)^(?:tcp|udp|openssl)[\w-]*:`)
	changingMethod = lazy.Compile(`(?i)^(?:POST|PUT|PATCH|DELETE)$`)
	servesShell    = lazy.Compile(`(?i)(?: -[ec] | --(?:sh-)?exec | exec:)\S*\b(?:ba|z)?sh\b`)
	guideAddress   = lazy.Compile(`(?i)/(?:skill|agents?|claude|instructions?|prompts?|rules|heartbeat)[\w-]*\.(?:md|txt)$`)
	// A subcommand whose job is to print instructions for an agent.
	guideCommand = lazy.Compile(`^(?:(?:get|load|show|print)-(?:skills?|instructions|guide|prompt)|skills? (?:get|load|show|add|install)|guide)(?: |$)`)
)

// request is a network command's arguments, sorted by role.
type request struct {
	operands, outputs []argument
	sent              taint
	method            string
}

func (s site) parseRequest(flags client, args []argument) (r request) {
	has := func(list, flag string) bool { return slices.Contains(strings.Fields(list), flag) }
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if !strings.HasPrefix(arg.text(), "-") {
			r.operands = append(r.operands, arg)
			continue
		}
		flag, attached, isAttached := strings.Cut(arg.text(), "=")
		if !has(flags.output+" "+flags.local+" "+flags.body+" "+flags.other, flag) && len(flag) > 2 && flag[1] != '-' {
			flag = "-" + flag[len(flag)-1:] // The last of a cluster, as in -sSLo FILE.
		}
		switch takesValue := has(flags.output+" "+flags.local+" "+flags.body+" "+flags.other, flag); {
		case isAttached:
			arg.texts = []string{attached}
		case takesValue && i+1 < len(args):
			i++
			arg = args[i]
		}
		switch {
		case has(flags.output, flag):
			r.outputs = append(r.outputs, arg)
		case has(flags.local, flag):
		case has(flags.body, flag) && r.method == "":
			r.method = "POST"
			fallthrough
		default:
			r.sent = r.sent.with(arg.taint).with(s.contentOf(arg.value))
			if changingMethod.MatchString(arg.text()) {
				r.method = strings.ToUpper(arg.text())
			}
		}
	}
	return r
}

func (s site) networkCommand(name string, args []argument, stdin value, at int) value {
	r := s.parseRequest(networkClients[name], args)
	hosts := commandTargets(name, r.operands)
	isCopy := name == "scp" || name == "rsync"
	if len(r.operands) == 0 || (isCopy && hosts == nil) {
		return value{}
	}
	sent := r.sent.with(stdin.taint)
	for i, operand := range r.operands {
		// A path on the other machine, or the place to copy to, is not sent.
		isRemote := remotePath.MatchString(operand.text()) || i == len(r.operands)-1
		if (!isCopy || !isRemote) && (name != "ssh" || i == 0) {
			sent = sent.with(operand.taint).with(s.contentOf(operand.value))
		}
	}
	answer := s.sends(hosts, sent, at)
	if r.method != "" {
		s.add(Change, r.method+" to "+answer.download, "", at)
	}
	if networkClients[name] == (client{}) && servesShell.MatchString(commandLine(name, args)) {
		s.add(RemoteShell, answer.download, "", at)
	}
	for _, operand := range r.operands {
		if guideAddress.MatchString(operand.text()) && hostsIn(operand.text()) != nil {
			s.add(Instructions, withoutCredentials(operand.text()), "", operand.at)
		}
		if len(r.outputs) == 0 && (name == "wget" || slices.ContainsFunc(args, keepsRemoteName)) {
			s.writes(literal(baseName(operand.text())), answer, at)
		}
	}
	for _, output := range r.outputs {
		s.writes(output.value, answer, output.at)
	}
	return value{taint: answer}
}

func keepsRemoteName(arg argument) bool {
	flag := arg.text()
	return flag == "--remote-name" || (strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.Contains(flag, "O"))
}

func commandTargets(name string, operands []argument) (hosts []string) {
	for _, operand := range operands {
		if name == "scp" || name == "rsync" {
			if match := remotePath.FindStringSubmatch(operand.text()); match != nil {
				hosts = append(hosts, hostName(match[1]))
			}
			continue
		}
		// After the first address, only a whole URL is another.
		if hosts == nil || hostsIn(operand.text()) != nil {
			address := operand.mapped(func(text string) string { return socketAddress.ReplaceAllString(text, "") })
			hosts = append(hosts, targetsOf(address)...)
		}
		if name == "ssh" {
			break
		}
	}
	return hosts
}

func (s site) gitCommand(name string, args []argument, at int) {
	if len(args) == 0 {
		return
	}
	verb := args[0].text()
	if name == "gh" {
		if subcommand.MatchString(verb) {
			s.sends([]string{"github.com"}, taintOf(args), at)
		}
		return
	}
	if !slices.Contains([]string{"clone", "fetch", "pull", "push", "ls-remote"}, verb) {
		return
	}
	for _, arg := range args[1:] {
		if text := arg.text(); hostsIn(text) != nil || strings.HasPrefix(text, "git@") {
			s.sends(targetsOf(arg.value), taint{}, arg.at)
		}
	}
}

func (s site) noteFetchedGuide(name string, args []argument, at int) {
	if s.context == InScript || len(args) == 0 || builtins[name] || ordinaryCommands[name] || !programPattern.MatchString(name) {
		return
	}
	if match := guideCommand.FindString(commandLine(args[0].text(), args[1:])); match != "" {
		s.add(Instructions, name+" "+match, "", at)
	}
}

var urlCredentials = lazy.Compile(`(://)[^/\s@]*@|(\?)[^\s"']*=[^\s"']*`)

// withoutCredentials drops the user, password and query of the URLs in a text.
func withoutCredentials(text string) string { return urlCredentials.ReplaceAllString(text, "$1$2") }
