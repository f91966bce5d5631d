package main

import (
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/forge/browser"
	"skillforge/forge/explore"
	"skillforge/forge/propose"
	"skillforge/internal/terminal"
)

// Without --all, a look shows this much.
const (
	mostLinks   = 60
	mostOptions = 8
	mostSources = 3
)

type lookOptions struct {
	visitFlags
	all, text, json bool
}

func newLookCommand() *cobra.Command {
	var o lookOptions
	cmd := &cobra.Command{
		Use:     "look URL",
		GroupID: groupExplore,
		Short:   "Print a page's controls, numbered, and its data sources",
		Long: `Print a page as short text: its address and title, its controls with the step that hits each,
and the data sources seen so far. A link's step is click "its name", unless another is shown.

Each run starts afresh, so repeat the earlier steps. A number stands for the element that the last
look listed: if the page has changed since, the step fails and nothing is clicked.

` + stepsHelp,
		Example: `  forge look https://shop.example/ --step 'type "Search" "lantern"' --step 'press Enter' --text`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runLook(cmd, &o, args[0]) },
	}
	o.register(cmd)
	o.registerProfile(cmd)
	cmd.Flags().BoolVar(&o.all, "all", false, "show every link with its named step, every option and every source")
	cmd.Flags().BoolVar(&o.text, "text", false, "also print the page's text, from which to take --field values")
	cmd.Flags().BoolVar(&o.json, "json", false, "print everything as JSON")
	return cmd
}

func runLook(cmd *cobra.Command, o *lookOptions, address string) error {
	visit, err := o.visit(cmd, address, false)
	if err != nil {
		return err
	}
	look, err := visit.Look(cmd.Context())
	if err != nil {
		return err
	}
	if !o.text {
		look.Text = ""
	}
	if o.json {
		return printJSON(cmd.OutOrStdout(), look)
	}
	var out strings.Builder
	for _, done := range look.Steps {
		printDone(&out, done)
	}
	fmt.Fprintf(&out, "%s\n%s\n", look.URL, terminal.Line(look.Title, 200))
	if look.Status >= 400 {
		fmt.Fprintln(&out, "HTTP", look.Status)
	}
	o.printElements(&out, look.Elements)
	o.printSources(&out, look)
	if o.text {
		fmt.Fprintf(&out, "\n%s\n", look.Text)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), terminal.Text(out.String()))
	return err
}

// printElements folds minor links, and those past the limit, into ranges.
func (o *lookOptions) printElements(w io.Writer, elements []browser.Element) {
	links := 0
	isFolded := func(e browser.Element) bool { return !o.all && e.Role == "link" && (e.Minor || links >= mostLinks) }
	for i := 0; i < len(elements); i++ {
		first := elements[i]
		for isFolded(first) && i+1 < len(elements) && isFolded(elements[i+1]) {
			i++
		}
		if last := elements[i].Number; last > first.Number {
			fmt.Fprintf(w, "[%d-%d] links (--all)\n", first.Number, last)
			continue
		}
		if first.Role == "link" {
			links++
		}
		fmt.Fprintln(w, o.lineOf(first))
	}
}

func (o *lookOptions) lineOf(e browser.Element) string {
	line := fmt.Sprintf("[%d] %s %q", e.Number, e.Role, terminal.Line(e.Name, 80))
	if e.Checked {
		line += " checked"
	}
	switch {
	case e.Step.Verb == "" && e.Role == "frame":
		return line
	case e.Role == "link" && e.Step.Target == e.Name:
		return line
	case e.Step.Verb == "" || (e.Role == "link" && !o.all):
		return fmt.Sprintf("%s: click %d", line, e.Number)
	case e.Step.Verb == "type":
		e.Step.Value = terminal.Line(e.Value, 80)
	}
	line += ": " + e.Step.String()
	others := 0
	for _, option := range e.Options {
		if option == e.Value {
			continue
		}
		if others++; others > mostOptions && !o.all {
			return fmt.Sprintf("%s +%d", line, len(e.Options)-1-mostOptions)
		}
		line += "|" + strconv.Quote(option)
	}
	return line
}

func (o *lookOptions) printSources(w io.Writer, look *explore.Look) {
	if o.all {
		printSources(w, look.Sources)
		return
	}
	for _, source := range look.Sources[:min(len(look.Sources), mostSources)] {
		fmt.Fprintln(w, sourceLine(source, look.URL))
	}
	if more := len(look.Sources) - mostSources; more > 0 {
		fmt.Fprintf(w, "%d more sources (--all)\n", more)
	}
}

func sourceLine(source propose.Source, page string) string {
	address := source.URL
	if parsed, err := url.Parse(page); err == nil {
		if path, isLocal := strings.CutPrefix(address, parsed.Scheme+"://"+parsed.Host+"/"); isLocal {
			address = "/" + path
		}
	}
	fields := terminal.Line(strings.Join(source.Fields, ","), 60)
	return fmt.Sprintf("%s %s: %d of %s", source.Source, terminal.Line(address, 80), source.Rows, fields)
}
