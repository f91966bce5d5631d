package recipe

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"skillforge/internal/lazy"
)

const largestFile = 2 << 20

const heading = "# The recipe for this skill. After editing it, run: forge build\n"

// Load reads and checks the recipe in a file.
func Load(path string) (*Recipe, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if err != nil {
		return nil, err
	}
	if len(data) > largestFile {
		return nil, fmt.Errorf("%s: a recipe may be at most 2 MB", path)
	}
	return Parse(path, data)
}

// Parse reads and checks a recipe. Each fault is reported as name:line: cause.
func Parse(name string, data []byte) (*Recipe, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(data, &root); err != nil {
		return nil, syntaxError(name, err)
	}
	var head struct{ Version int }
	if err := root.Decode(&head); err != nil {
		return nil, syntaxError(name, err)
	}
	if head.Version > Version {
		return nil, fmt.Errorf(
			"%s: this recipe has version %d, and this forge knows version %d: upgrade forge",
			name,
			head.Version,
			Version,
		)
	}

	r := new(Recipe)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(r); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: the recipe is empty", name)
	} else if err != nil {
		return nil, syntaxError(name, err)
	}
	for _, action := range r.Actions {
		if action != nil {
			action.followFields()
		}
	}
	var faults []error
	for _, fault := range r.faults() {
		faults = append(faults, fmt.Errorf("%s:%d: %s", name, lineOf(&root, fault.place), fault))
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return r, nil
}

// Marshal writes the recipe as forge.yaml.
func (r *Recipe) Marshal() ([]byte, error) { return r.MarshalOver(nil) }

// MarshalOver writes the recipe with the comments of old, the file that it was read from, if there was one.
func (r *Recipe) MarshalOver(old []byte) ([]byte, error) {
	// The library writes a broken block for text that opens with white space. In flow style it quotes such text.
	var root yaml.Node
	if err := root.Encode(struct {
		Recipe *Recipe `yaml:"recipe,flow"`
	}{r}); err != nil {
		return nil, err
	}
	toBlockStyle(&root)
	document := &yaml.Node{Kind: yaml.DocumentNode, Content: root.Content[1:]}
	out := bytes.NewBufferString(heading)
	if old != nil {
		var before yaml.Node
		if err := yaml.Unmarshal(old, &before); err != nil {
			return nil, err
		}
		copyComments(&before, document)
		out.Reset()
	}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	return out.Bytes(), encoder.Close()
}

func toBlockStyle(node *yaml.Node) {
	isReadableBlock := strings.Contains(node.Value, "\n") && strings.TrimSpace(node.Value[:1]) != "" &&
		!strings.ContainsAny(node.Value, "\u2028\u2029")
	if node.Style != yaml.DoubleQuotedStyle || isReadableBlock {
		node.Style = 0
	}
	if strings.ContainsAny(node.Value, "\u2028\u2029") || node.Value == "<<" {
		node.Style, node.Tag = yaml.DoubleQuotedStyle, "!!str"
	}
	for _, child := range node.Content {
		toBlockStyle(child)
	}
}

var (
	yamlLine   = lazy.Compile(`^(?:yaml: )?(?:line (\d+): )?`)
	unknownKey = lazy.Compile(`field (\S+) not found in type .*`)
	wrongType  = lazy.Compile("cannot unmarshal !!(\\w+)( `.*`)? into .*")
)

func syntaxError(name string, err error) error {
	messages := []string{err.Error()}
	if typeError, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = typeError.Errors
	}
	for i, message := range messages {
		at := yamlLine.FindStringSubmatch(message)
		message = unknownKey.ReplaceAllString(message[len(at[0]):], `there is no key "$1" here`)
		message = wrongType.ReplaceAllString(message, "this value$2 has the wrong type ($1)")
		message = strings.Replace(message, "found character that cannot start any token",
			"this line starts with a tab, a backtick or @: indent with spaces, and put such text in quotes", 1)
		messages[i] = strings.TrimSuffix(name+":"+at[1], ":") + ": " + message
	}
	return errors.New(strings.Join(messages, "\n"))
}

// lineOf finds a place such as actions[0].name, or the nearest thing around it that the file has.
func lineOf(node *yaml.Node, place string) int {
	if len(node.Content) == 0 {
		return 1
	}
	node = node.Content[0]
	line := node.Line
	for name := range strings.FieldsFuncSeq(place, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		var next *yaml.Node
		if index, err := strconv.Atoi(name); err == nil && node.Kind == yaml.SequenceNode && index < len(node.Content) {
			next, line = node.Content[index], node.Content[index].Line
		}
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			if node.Content[i].Value == name {
				next, line = node.Content[i+1], node.Content[i].Line
			}
		}
		if next == nil {
			break
		}
		node = next
	}
	return line
}
