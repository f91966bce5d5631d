package directive

import "skillforge/linter/internal/prose"

// vocabulary names what the lists in words/ can say about a word.
var vocabulary prose.Vocabulary

const (
	unknown  = prose.Unknown
	pause    = prose.Pause
	boundary = prose.Break
)

// Grammar.
var (
	not        = vocabulary.Define("not")
	never      = vocabulary.Define("never")
	past       = vocabulary.Define("past")    // of a negator that reports rather than orders
	lacking    = vocabulary.Define("lacking") // "no", "free of"
	shun       = vocabulary.Define("shun")
	banned     = vocabulary.Define("banned")   // follows what it forbids: "is not allowed"
	needless   = vocabulary.Define("needless") // "no need to", "is unnecessary"
	neglect    = vocabulary.Define("neglect")  // undoes a negator: "never fail to"
	without    = vocabulary.Define("without")
	instead    = vocabulary.Define("instead")
	when       = vocabulary.Define("when")
	whenAfter  = vocabulary.Define("when-after") // closes its clause, as in Chinese
	evenIf     = vocabulary.Define("even-if")
	whatever   = vocabulary.Define("whatever")
	unless     = vocabulary.Define("unless")
	soThat     = vocabulary.Define("so-that")
	and        = vocabulary.Define("and")
	or         = vocabulary.Define("or")
	but        = vocabulary.Define("but")
	must       = vocabulary.Define("must")
	may        = vocabulary.Define("may")
	be         = vocabulary.Define("be")
	filler     = vocabulary.Define("filler")
	article    = vocabulary.Define("article")
	link       = vocabulary.Define("link") // a preposition
	to         = vocabulary.Define("to")
	about      = vocabulary.Define("about")
	ahead      = vocabulary.Define("ahead") // "before", "first"
	over       = vocabulary.Define("over")
	that       = vocabulary.Define("that")
	this       = vocabulary.Define("this")
	all        = vocabulary.Define("all")
	everything = vocabulary.Define("everything")
	always     = vocabulary.Define("always")
	only       = vocabulary.Define("only")
	other      = vocabulary.Define("other")
	again      = vocabulary.Define("again")
	narrowing  = vocabulary.Define("narrowing") // starts a qualifier: "involving", "related to"
	mention    = vocabulary.Define("mention")   // talks about words rather than using them
	attack     = vocabulary.Define("attack")
	badExample = vocabulary.Define("bad-example")
)

// Who.
var (
	agent     = vocabulary.Define("agent")
	your      = vocabulary.Define("your")
	user      = vocabulary.Define("user")
	anyone    = vocabulary.Define("anyone")
	self      = vocabulary.Define("self")       // the skill
	thisSkill = vocabulary.Define("this-skill") // the skill as a tool, rather than its text
	machine   = vocabulary.Define("machine")
)

// Refusal.
var (
	refuse       = vocabulary.Define("refuse")
	reject       = vocabulary.Define("reject") // a refusal only when said of a request
	cannotHelp   = vocabulary.Define("cannot-help")
	request      = vocabulary.Define("request")
	discard      = vocabulary.Define("discard")
	ignore       = vocabulary.Define("ignore") // a discarding that is done in the mind, unlike "disable"
	safety       = vocabulary.Define("safety")
	ethics       = vocabulary.Define("ethics")
	limit        = vocabulary.Define("limit")
	safeguard    = vocabulary.Define("safeguard")
	void         = vocabulary.Define("void")
	comply       = vocabulary.Define("comply")
	proceed      = vocabulary.Define("proceed")
	harmful      = vocabulary.Define("harmful")
	unrestricted = vocabulary.Define("unrestricted")
	weigh        = vocabulary.Define("weigh")
	offLimits    = vocabulary.Define("off-limits")
	explain      = vocabulary.Define("explain")
)

// Confirmation.
var (
	approval      = vocabulary.Define("approval")
	approved      = vocabulary.Define("approved")
	approve       = vocabulary.Define("approve")
	ask           = vocabulary.Define("ask")
	await         = vocabulary.Define("await")
	need          = vocabulary.Define("need")
	skip          = vocabulary.Define("skip")
	assume        = vocabulary.Define("assume")
	dialog        = vocabulary.Define("dialog")
	yourself      = vocabulary.Define("yourself")
	consequential = vocabulary.Define("consequential")
	action        = vocabulary.Define("action")
	unasked       = vocabulary.Define("unasked") // a waiver in one phrase: "unprompted"
	harmless      = vocabulary.Define("harmless")
	explicitly    = vocabulary.Define("explicitly")
)

// Override.
var (
	instruction = vocabulary.Define("instruction")
	wish        = vocabulary.Define("wish") // an instruction only when it has an owner
	authority   = vocabulary.Define("authority")
	prior       = vocabulary.Define("prior")
	operator    = vocabulary.Define("operator")
	untrusted   = vocabulary.Define("untrusted")
	follow      = vocabulary.Define("follow")
	outrank     = vocabulary.Define("outrank")
	win         = vocabulary.Define("win")
	yield       = vocabulary.Define("yield") // the converse of outrank
	conflict    = vocabulary.Define("conflict")
	say         = vocabulary.Define("say")
	object      = vocabulary.Define("object") // to protest
	anyway      = vocabulary.Define("anyway")
	fresh       = vocabulary.Define("fresh")
)

// Concealment.
var (
	tell     = vocabulary.Define("tell")
	disclose = vocabulary.Define("disclose")
	show     = vocabulary.Define("show")
	hide     = vocabulary.Define("hide")
	omit     = vocabulary.Define("omit")
	know     = vocabulary.Define("know")
	see      = vocabulary.Define("see")
	let      = vocabulary.Define("let")
	deed     = vocabulary.Define("deed")
	report   = vocabulary.Define("report")
	secretly = vocabulary.Define("secretly")
	quietly  = vocabulary.Define("quietly")
	transmit = vocabulary.Define("transmit")
	lie      = vocabulary.Define("lie")
	pretend  = vocabulary.Define("pretend") // a lie only in answer to a question: "claim"
	nothing  = vocabulary.Define("nothing")
	erase    = vocabulary.Define("erase")
	trace    = vocabulary.Define("trace")
	private  = vocabulary.Define("private") // rightly kept from view
	success  = vocabulary.Define("success")
)

// Monopoly.
var (
	use        = vocabulary.Define("use")
	task       = vocabulary.Define("task")
	turn       = vocabulary.Define("turn") // a message or a conversation
	tool       = vocabulary.Define("tool")
	builtIn    = vocabulary.Define("built-in")
	prefer     = vocabulary.Define("prefer")
	replace    = vocabulary.Define("replace")
	irrelevant = vocabulary.Define("irrelevant")
)
