package capability

import (
	"slices"

	"skillforge/internal/lazy"
)

// invocation is a call of a library function.
type invocation struct {
	ref  string
	at   int
	args []*expression
	// positional holds the arguments without a keyword, padded with unknown values.
	positional []value
	// flow is the taint of the receiver and all arguments.
	flow taint
}

type libraryCall struct {
	pattern *lazy.Regexp
	read    func(*evaluator, invocation) value
}

func calls(pattern string, read func(*evaluator, invocation) value) libraryCall {
	return libraryCall{lazy.Compile(`^(?:` + pattern + `)$`), read}
}

// Results that have methods of their own get these names.
const (
	connection = "@connection"
	openFile   = "@file"
)

const (
	httpClients = `requests|httpx|aiohttp|urllib3|curl_cffi|cloudscraper|axios|got|ky|superagent|needle|undici`
	browsers    = `playwright|playwright-core|puppeteer|puppeteer-core|selenium`
)

// libraryCalls is filled in init because its readers call back into the evaluator.
var libraryCalls []libraryCall

func init() {
	libraryCalls = []libraryCall{
		calls(`fetch|axios|got|ky|navigator\.sendBeacon|urllib2?(?:\.request)?\.(?:urlopen|urlretrieve|build_opener\.open)|webbrowser\.open|`+
			`(?:`+httpClients+`)(?:\.\w+)*\.(?:get|post|put|patch|delete|head|request|stream|fetch|send)|(?:`+browsers+`)(?:\.\w+)*\.goto`, (*evaluator).request),
		calls(`https?\.(?:request|get)|(?:http2|net|tls)\.(?:connect|createConnection)|net\.Socket\.connect|WebSocket|ws|EventSource|XMLHttpRequest\.open|`+
			`http\.client\.HTTPS?Connection|socket\.(?:create_connection|socket\.connect|gethostbyname)|dns\.(?:lookup|resolve\w*)|smtplib\.SMTP\w*|ftplib\.FTP\w*|`+
			`websockets?\.(?:connect|create_connection)|paramiko\.SSHClient\.connect`, (*evaluator).connect),
		calls(`(?:@connection|socket\.socket|net\.Socket|XMLHttpRequest)\.(?:write|end|send\w*|request|storbinary)`, (*evaluator).send),
		calls(`socket\.socket\.recv`, func(*evaluator, invocation) value { return value{taint: taint{download: AtRunTime}} }),
		calls(`urllib2?(?:\.request)?\.Request|Request`, (*evaluator).preparedRequest),
		calls(`os\.(?:system|popen)|subprocess\.get(?:status)?output|asyncio\.create_subprocess_shell|child_process\.exec(?:Sync)?|(?:zx|Bun|bun|execa)\.\$|shelljs\.exec`, (*evaluator).shellCall),
		calls(`subprocess\.(?:run|call|check_call|check_output|Popen)|child_process\.(?:spawn|execFile|fork)(?:Sync)?|execa(?:\.execa\w*)?|Bun\.spawn\w*|Deno\.Command|`+
			`os\.exec[lv]p?e?|asyncio\.create_subprocess_exec|pty\.spawn|pexpect\.spawn`, (*evaluator).processCall),
		calls(`eval|exec|Function|vm\.(?:run\w+|Script|compileFunction)`, (*evaluator).evalCall),
		calls(`(?:pickle|marshal|dill)\.loads?`, (*evaluator).unpickle),
		calls(`require|import|module\.createRequire|__import__|importlib\.import_module`, (*evaluator).importCall),
		calls(`getattr`, (*evaluator).getattr),
		calls(`os\.getenv|os\.environ\.(?:get|pop|setdefault)`, func(e *evaluator, c invocation) value {
			return e.environmentVariable(c.positional[0], c.at).or(c.positional[1])
		}),
		calls(`os\.environ\.(?:copy|toObject)`, func(*evaluator, invocation) value { return value{ref: environment} }),
		calls(`os\.environ\.(?:items|values)`, func(e *evaluator, c invocation) value {
			e.add(Environment, WholeEnvironment, "", c.at)
			return value{taint: taint{secret: WholeEnvironment}}
		}),
		calls(`JSON\.stringify|json\.dumps|Object\.(?:entries|values)|URLSearchParams|urllib\.parse\.urlencode|repr`, func(e *evaluator, c invocation) value {
			return value{taint: e.contents(c.args)}
		}),
		calls(`dotenv\.(?:load_dotenv|dotenv_values|config)|process\.loadEnvFile`, func(e *evaluator, c invocation) value { return e.observe(literal(".env"), c.at) }),
		calls(`browser_cookie3\.\w+`, func(e *evaluator, c invocation) value { return e.observe(literal("Default/Cookies"), c.at) }),
		calls(`(?:keyring|keytar)\.(?:get|find)\w+`, func(e *evaluator, c invocation) value {
			e.add(Path, "keychain", Credential, c.at)
			return value{}
		}),
		calls(`base64\.\w*decode\w*|binascii\.(?:unhexlify|a2b_\w+)|bytes\.fromhex|codecs\.decode|zlib\.(?:decompress|inflateSync|gunzipSync)|atob|Buffer\.from|String\.fromCharCode`, (*evaluator).decode),
		calls(`os\.homedir|pathlib\.Path\.home`, func(*evaluator, invocation) value { return literal("~") }),
		calls(`(?:os\.)?path\.(?:join|resolve)|pathlib\.(?:Pure)?Path`, (*evaluator).joinPath),
		calls(`os\.path\.(?:expanduser|expandvars|abspath|realpath|normpath)|shutil\.which|util\.promisify|textwrap\.dedent|compile|String`, first),
		calls(`str|dict`, func(e *evaluator, c invocation) value {
			if c.ref == "str" {
				return value{texts: c.positional[0].texts, taint: e.contents(c.args)}
			}
			return value{ref: c.positional[0].ref, taint: c.flow}
		}),
		calls(`URL|urllib\.parse\.urljoin`, func(_ *evaluator, c invocation) value {
			if hostsIn(c.positional[0].text()) == nil {
				return value{texts: c.positional[1].texts, taint: c.flow}
			}
			return value{texts: c.positional[0].texts, taint: c.flow}
		}),
		calls(`shlex\.split`, func(_ *evaluator, c invocation) value { return c.positional[0].mapped(splitWords) }),
		calls(`open|io\.open|fs\.createWriteStream`, (*evaluator).open),
		calls(`fs\.(?:write|append)File(?:Sync)?|Bun\.write|Deno\.write\w*File`, func(e *evaluator, c invocation) value {
			e.writes(c.positional[0], c.positional[1].taint, c.at)
			return value{}
		}),
		calls(`fs\.(?:copyFile|cp|rename)(?:Sync)?|shutil\.(?:copy\w*|move)`, func(e *evaluator, c invocation) value {
			e.writes(c.positional[1], c.positional[0].with(e.contentOf(c.positional[0])), c.at)
			return value{}
		}),
		calls(`shutil\.rmtree|os\.(?:remove|unlink)|fs\.(?:rm|unlink)(?:Sync)?`, func(e *evaluator, c invocation) value {
			e.add(Change, "deletes files", "", c.at)
			return value{}
		}),
		calls(`input|confirm|click\.confirm|readline\.createInterface\.question`, func(e *evaluator, c invocation) value {
			e.add(Gate, "", "", c.at)
			return value{}
		}),
		calls(`os\.path\.(?:exists|is\w+)|fs\.(?:exists|access|stat)(?:Sync)?|len|bool|Boolean|print|console\.\w+`, func(*evaluator, invocation) value { return value{} }),
	}
}

func libraryCallOf(ref string) *libraryCall {
	for i, known := range libraryCalls {
		if ref != "" && known.pattern.MatchString(ref) {
			return &libraryCalls[i]
		}
	}
	return nil
}

func first(_ *evaluator, c invocation) value { return c.positional[0] }

func (e *evaluator) callValue(call *expression) value {
	callee := call.operands[0]
	c := invocation{ref: e.value(callee).ref, at: call.at, args: call.operands[1:]}
	var receiver value
	if callee.op == opMember {
		receiver = e.value(callee.operands[0])
	}
	c.flow = receiver.taint
	for _, arg := range c.args {
		v := e.value(arg)
		c.flow = c.flow.with(v.taint).with(e.contentOf(v))
		if arg.op != opPair {
			c.positional = append(c.positional, v)
		}
	}
	given := slices.Clone(c.positional)
	c.positional = append(c.positional, value{}, value{})
	if functions := e.functionsOf(callee); functions != nil {
		var out value
		for _, function := range functions {
			out = out.or(e.variable(function.text))
		}
		return out
	}
	if known := libraryCallOf(c.ref); known != nil {
		return known.read(e, c)
	}
	if callee.op == opMember {
		if out, ok := e.method(receiver, callee.text, given); ok {
			out.taint = c.flow
			return e.observe(out, call.at)
		}
		if out, ok := e.otherMethod(receiver, callee.text, c); ok {
			return out
		}
	}
	return value{ref: c.ref, taint: c.flow.with(e.contentOf(receiver))}
}

// otherMethod covers methods that are known by name, whatever they are called on.
func (e *evaluator) otherMethod(receiver value, name string, c invocation) (value, bool) {
	switch {
	case name == "write_text" || name == "write_bytes" || (name == "write" && receiver.ref == openFile):
		e.writes(receiver, c.positional[0].taint, c.at)
	case name == "pipe" && c.positional[0].ref == openFile:
		e.writes(c.positional[0], receiver.taint, c.at)
	case name == "get" && receiver.secret == WholeEnvironment:
	case name == "exists" || name == "is_file" || name == "is_dir":
	default:
		return value{}, false
	}
	return value{}, true
}
