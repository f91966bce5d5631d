package capability

// This file says what calls of libraries do to files.

import (
	"slices"
	"strings"

	"skillforge/internal/lazy"
)

func (e *evaluator) joinPath(c invocation) value {
	joined := c.arg(0)
	for _, part := range c.positional[min(1, len(c.positional)):] {
		joined = joined.then(literal("/")).then(part)
	}
	return e.observe(joined, c.at)
}

var (
	fileMode    = lazy.Compile(`^[rwax][bt+]{0,2}$`)
	writingMode = lazy.Compile(`^(?:[wax][bt+x]{0,2}|r[bt]?\+|[wax][:|]\w*)$`)
)

func (e *evaluator) open(c invocation) value {
	return e.opened(c.arg(0), c.arg(1).or(e.option(c.args, "mode")), c)
}

func (e *evaluator) opened(file, mode value, c invocation) value {
	if slices.ContainsFunc(mode.texts, writingMode.MatchString) || c.method == "createWriteStream" {
		for _, text := range file.options() {
			e.add(Write, shownPath(text), "", c.at)
		}
		return value{texts: file.texts, ref: openFile}
	}
	return value{taint: e.reads(file, c.at)}
}

func (e *evaluator) readFile(c invocation) value { return value{taint: e.reads(c.arg(0), c.at)} }

// openDatabase reads a SQLite file, which is written too if the program has a statement that changes one.
func (e *evaluator) openDatabase(c invocation) value {
	changesIt := func(call *expression) bool {
		return len(call.operands) > 1 && call.operands[1].op == opText && changingSQL.MatchString(call.operands[1].text)
	}
	if c.arg(0).text() != ":memory:" && e.spend(0) && slices.ContainsFunc(e.calls, changesIt) {
		e.writes(c.arg(0), value{}, c.at)
	}
	return e.readFile(c)
}

func (e *evaluator) writeFile(c invocation) value {
	e.writesArgument(c.arg(0), c, 1)
	return value{}
}

// writesArgument notes that a call writes one of its arguments to a file.
func (e *evaluator) writesArgument(file value, c invocation, i int) {
	content := c.arg(i)
	if known, _ := classify(file.text()); known.name == AgentSettings && content.texts == nil && i < len(c.args) {
		content.texts = e.nestedTexts(c.args[i])
	}
	e.writes(file, content, c.at)
}

// nestedTexts returns the strings inside an expression, such as those of an object that is written as JSON.
func (e *evaluator) nestedTexts(outer *expression) (texts []string) {
	const mostLookedAt = 200
	pending := []*expression{outer}
	for lookedAt := 0; len(pending) > 0 && lookedAt < mostLookedAt; lookedAt++ {
		x := pending[0]
		if x.op == opText {
			texts = union(texts, []string{x.text})
		}
		pending = append(append(pending[1:], x.operands...), e.bindings[x.text]...)
	}
	return texts
}

func (e *evaluator) copyFile(c invocation) value {
	e.writes(c.arg(1), value{taint: e.reads(c.arg(0), c.at)}, c.at)
	return value{}
}

func (e *evaluator) makeArchive(c invocation) value {
	content := e.reads(c.arg(2).or(e.option(c.args, "root_dir")), c.at)
	archive := c.arg(0).then(literal(".")).then(c.arg(1))
	e.writes(archive, value{taint: content}, c.at)
	return value{texts: archive.texts, taint: content}
}

func (e *evaluator) deleteFile(c invocation) value {
	isRecursive := c.method == "rmtree" || strings.HasPrefix(c.ref, "rimraf") || e.option(c.args, "recursive").ref == "true"
	e.deletes(c.arg(0), isRecursive, c.at)
	return value{}
}

// saver matches the functions with which libraries write to the path that they are given first.
var saver = lazy.Compile(`^(?:to_(?:csv|excel|parquet|pickle|file)|toFile|[sS]ave(?:fig|z|txt|As|_as|_\w*file|_pretrained)|imwrite|` +
	`write_?(?:[fF]ile|image|html|pdf|videofile|audiofile)|extractall|Canvas|SimpleDocTemplate|ExcelWriter|\w*FileHandler)$`)

// savesToOption are those that take the path as an option, if they write at all.
var savesToOption = wordSet("screenshot pdf storageState storage_state")

// fileMethod covers the methods that are known by name, whatever they are called on.
func (e *evaluator) fileMethod(c invocation) (value, bool) {
	switch name := c.method; {
	case name == "read_text" || name == "read_bytes":
		return value{taint: e.reads(c.receiver, c.at)}, true
	case name == "open" && e.language == python && (len(c.positional) == 0 || fileMode.MatchString(c.arg(0).text())):
		return e.opened(c.receiver, c.arg(0).or(e.option(c.args, "mode")), c), true
	case name == "write_text" || name == "write_bytes":
		e.writesArgument(c.receiver, c, 0)
	case c.receiver.ref == openFile && archiveName.MatchString(c.receiver.text()) && (name == "write" || name == "add"):
		content := c.arg(0).taint
		if content.download == "" {
			content = e.reads(c.arg(0), c.at)
		}
		e.writes(c.receiver, value{taint: content}, c.at)
	case c.receiver.ref == openFile && strings.HasPrefix(name, "write"):
		e.writesArgument(c.receiver, c, 0)
	case c.arg(1).ref == openFile && (name == "dump" || name == "copyfileobj"):
		e.writesArgument(c.arg(1), c, 0)
	case c.ref == "print":
		if file := e.option(c.args, "file"); file.ref == openFile {
			e.writesArgument(file, c, 0)
		}
	case name == "pipe" && c.arg(0).ref == openFile:
		e.writes(c.arg(0), value{taint: c.receiver.taint}, c.at)
	case name == "pipe" && c.arg(0).ref == connection:
		e.sends([]string{c.arg(0).download}, c.receiver.taint, c.at)
	case len(c.positional) > 0 && (saver.MatchString(name) || e.language == python && listed("save export", name)):
		e.writes(c.arg(0).or(e.option(c.args, "fileName")), value{}, c.at)
	case savesToOption[name] && e.fields(c.args, "path") != nil:
		e.writes(e.option(c.args, "path"), value{}, c.at)
	case name == "NamedTemporaryFile" || name == "mkstemp":
		e.writes(literal(temporaryFile), value{}, c.at)
	case e.language == python && name == "touch":
		e.writes(c.receiver, value{}, c.at)
	case e.language == python && name == "rename" && len(c.positional) == 1 && len(c.args) == 1:
		e.writes(c.arg(0), value{taint: e.reads(c.receiver, c.at)}, c.at)
	case (name == "unlink" || name == "rmdir") && len(c.positional) == 0:
		e.deletes(c.receiver, false, c.at)
	case name == "exists" || name == "is_file" || name == "is_dir":
	default:
		return value{}, false
	}
	return value{}, true
}
