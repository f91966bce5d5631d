package capability

// This file says what using a service's client does, though the request itself is made inside a package.

import (
	"cmp"
	"slices"
	"strings"
)

// service is where a client goes by default, and the variable in which it looks for its key.
type service struct{ host, key string }

var (
	openAI    = service{"api.openai.com", "OPENAI_API_KEY"}
	anthropic = service{"api.anthropic.com", "ANTHROPIC_API_KEY"}
	gemini    = service{"generativelanguage.googleapis.com", "GEMINI_API_KEY"}
	providers = map[string]service{"OpenAI": openAI, "Anthropic": anthropic, "GenerativeAI": gemini}
	// services holds the widely used clients. Any other is known for one by the key or the address that it is given.
	services = map[string]service{
		"openai": openAI, "anthropic": anthropic, "@anthropic-ai/sdk": anthropic,
		"google.genai": gemini, "google.generativeai": gemini, "@google/genai": gemini, "@google/generative-ai": gemini,
		"googleapiclient": {host: "*.googleapis.com"}, "googleapis": {host: "*.googleapis.com"}, "boto3": {host: "*.amazonaws.com"},
		"stripe": {host: "api.stripe.com"}, "slack_sdk": {host: "slack.com"}, "@slack/web-api": {host: "slack.com"},
		"huggingface_hub": {host: "huggingface.co"}, "@octokit/rest": {host: "api.github.com"},
		"@notionhq/client": {host: "api.notion.com"}, "yfinance": {host: "*.finance.yahoo.com"}, "dashscope": {host: "dashscope.aliyuncs.com"},
		"replicate": {"api.replicate.com", "REPLICATE_API_TOKEN"}, "elevenlabs": {host: "api.elevenlabs.io"},
	}
)

// remotePackages exist to reach another machine, and need no key to do so.
var remotePackages = wordSet(`yt_dlp youtube_transcript_api feedparser edge_tts gtts akshare tushare pandas_datareader arxiv ollama litellm ccxt ddgs
	duckduckgo_search telethon nodemailer imap imap-simple imapflow pg psycopg psycopg2 pymysql mysql2 redis pymongo mongodb`)

// everydayMethods belong to texts, lists and tables, whichever package made them.
var everydayMethods = wordSet(`slice map filter forEach trim strip split join items keys values get append push replace toString then catch`)

// localPackages hold keys and have methods such as post and delete, yet request nothing: they answer requests, or keep the keys.
var localPackages = wordSet(`fastapi flask starlette express fastify hono koa keyring keytar`)

// IsModelProvider reports whether a host is a widely used model's, where no skill's author can read what arrives.
func IsModelProvider(host string) bool {
	return host == openAI.host || host == anthropic.host || host == gemini.host
}

// serviceClient is what a program does with one package from outside the standard library.
type serviceClient struct {
	service
	name string
	// calls names the functions that are called, and results has the dotted name of each call.
	calls, results []string
	// keyed is the dotted name of what was made with a key. Its methods are requests.
	keyed string
	// hosts are those that the code points it at.
	hosts []string
	// hasKey is set when the code gives it a key by that name, and holdsSecret when any argument is one.
	// isCalled is set when it is used as only a client is, and isUsed when a call does more than make one.
	hasKey, holdsSecret, isCalled, isUsed bool
	requests                              []serviceRequest
	// at is the first call that shows it to be a client, or 0.
	at int
}

type serviceRequest struct {
	method string
	sent   taint
	at     int
}

// clientOf returns the package that a dotted name leads into, or nil. Those that speak plain HTTP are read call by call.
func (e *evaluator) clientOf(ref string) *serviceClient {
	name := e.packageBehind(ref)
	if name == "" || networkModule.MatchString(ref) || processModule.MatchString(ref) {
		return nil
	}
	if e.clients[name] == nil {
		e.clients[name] = &serviceClient{service: services[name], name: name, isCalled: remotePackages[name]}
	}
	return e.clients[name]
}

func (e *evaluator) packageBehind(ref string) string {
	for end := len(ref); end > 0; end = strings.LastIndexAny(ref[:end], "./") {
		if _, isKnown := services[ref[:end]]; isKnown || e.packages[ref[:end]] {
			return ref[:end]
		}
	}
	return ""
}

var (
	keyOptions       = strings.Fields("api_key apiKey token access_token accessToken auth_token credentials credential")
	addressOptions   = strings.Fields("base_url baseURL baseUrl endpoint endpoint_url api_base host url")
	clientName       = names(`(?:Client|_client|API|Api|SDK|Provider|Connection)$`)
	connectingMethod = names(`^(?:log_?[iI]n|connect|download|fetch|from_pretrained|load_dataset)`)
	sendingMethod    = names(`(?i)^(?:create|generate|upload|put|send|post|stream|insert|attach|publish|transcribe|track|capture)`)
	deletingMethod   = names(`^(?:[dD]elete|destroy|purge|terminate)`)
)

// serviceCall notes what a call gives to a package: a key, an address, or something to send.
func (e *evaluator) serviceCall(c invocation) {
	client := e.clientOf(c.ref)
	if client == nil {
		return
	}
	sent, isMade := e.contents(c.args), clientName.MatchString(c.method)
	// A method of what a call returns may be a plain text's, unless that is a service's client.
	isOfResult := slices.ContainsFunc(client.results, func(result string) bool { return strings.HasPrefix(c.ref, result+".") })
	isOfClient := client.isCalled && slices.Contains(client.results, strings.TrimSuffix(c.ref, "."+c.method))
	if isEveryday := c.isMethod && everydayMethods[c.method]; !isEveryday && (!isOfResult || isOfClient) {
		client.calls = including(client.calls, c.method)
	}
	client.isUsed = client.isUsed || !isMade && client.isCalled || connectingMethod.MatchString(c.method)
	client.results = including(client.results, c.ref)
	if isAddress(c.arg(0).text()) {
		e.givesAddress(c.arg(0), client.name, c.at)
	}
	hasKey := e.option(c.args, keyOptions...).secrets != nil || isMade && sent.secrets != nil
	isKeySet := client.host != "" && e.fields(c.args, keyOptions...) != nil
	client.hasKey = client.hasKey || hasKey || isKeySet
	client.holdsSecret = client.holdsSecret || sent.secrets != nil
	// Databases connect to files, and pipelines connect their steps.
	staysHere := c.method == "connect" && (isFile(c.arg(0)) || !isUnknown(c.arg(0).text())) && !isAddress(c.arg(0).text())
	isServer := strings.HasSuffix(c.method, "API") && e.fields(c.args, keyOptions...) == nil && len(c.positional) == 0
	client.isCalled = client.isCalled || hasKey || isMade && !isServer || connectingMethod.MatchString(c.method) && !staysHere
	// Frameworks name their wrappers for the model's provider, as in ChatOpenAI.
	for name, provider := range providers {
		if client.host == "" && strings.Contains(c.method, name) && !strings.Contains(c.method, "Azure") {
			client.service = provider
		}
	}
	isGivenAddress := hostsIn(c.arg(0).text()) != nil && (isMade || sent.holdsMuch())
	if isGivenAddress {
		client.hosts, client.isCalled = union(client.hosts, targetsOf(c.arg(0))), true
	} else if hasKey || isMade || client.host != "" && !sendingMethod.MatchString(c.method) {
		client.hosts = union(client.hosts, targetsOf(e.option(c.args, addressOptions...)))
	}
	if client.at == 0 && (client.isCalled || client.host != "") {
		client.at = c.at
	}
	if hasKey && client.keyed == "" {
		client.keyed = c.ref
	}
	isRequest := c.ref == client.keyed+"."+c.method && len(c.args) > 0
	if !isMade && (isGivenAddress || isRequest || sendingMethod.MatchString(c.method) || deletingMethod.MatchString(c.method)) {
		if isUpload := strings.Contains(strings.ToLower(c.method), "upload"); isUpload && sent.files == nil && isFile(c.arg(0)) {
			sent = sent.with(e.reads(c.arg(0), c.at))
		}
		client.requests = append(client.requests, serviceRequest{c.method, sent.withoutSingleKeys(), c.at})
	}
}

// noteClient lists where a package connects to, and what it is given to send. All calls have been read by then.
func (e *evaluator) noteClient(client *serviceClient, at int) {
	hosts, at := client.hosts, cmp.Or(client.at, at)
	switch {
	case hosts != nil:
	case client.host != "":
		hosts = []string{client.host}
	case localPackages[client.name]:
		return
	case client.isCalled && client.isUsed, client.hasKey, client.holdsSecret && client.requests != nil:
		e.add(Host, AtRunTime, "by the package "+client.name, at)
	default:
		return // To make a client is no request.
	}
	if hosts != nil {
		e.sends(hosts, taint{}, at)
	}
	// A package that forge does not know, or that only wraps a model, creates and generates much that it never sends.
	isSurelySent := services[client.name].host != "" || client.hosts != nil || client.hasKey
	for _, request := range client.requests {
		e.handsOver(orUnknown(hosts), request.sent, request.at)
		if deletingMethod.MatchString(request.method) {
			e.noteChange(Delete, client.name+" "+request.method, request.at)
		} else if len(request.sent.files)+len(request.sent.secrets) == 0 && isSurelySent && !e.inDocument() {
			e.uploads("the arguments of a call of "+client.name, orUnknown(hosts)[0], request.at)
		}
	}
	if client.key != "" && !client.hasKey {
		e.readsVariable(client.key, at)
	}
}
