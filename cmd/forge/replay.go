package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillforge/har"
	"skillforge/har/proxy"
	"skillforge/internal/terminal"
)

type replayOptions struct {
	file   string
	listen string
	json   bool
}

func newReplayCommand() *cobra.Command {
	var options replayOptions
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Serve a recording to a browser, offline",
		Long: `Serve a HAR recording as a proxy, over http and https, until interrupted.

Nothing is sent to the site. A request that the recording cannot answer gets a
404, and is listed as a miss.`,
		Example: "  forge replay visit.har\n  forge replay visit.har --listen 127.0.0.1:8080",
		GroupID: groupExplore,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.file = args[0]
			return runReplay(cmd, options)
		},
	}
	cmd.Flags().StringVar(&options.listen, "listen", "", "loopback `address` to listen on (default: a free port)")
	cmd.Flags().BoolVar(&options.json, "json", false, "print the address and the browser flags as JSON")
	return cmd
}

func runReplay(cmd *cobra.Command, options replayOptions) error {
	log, warnings, err := har.ReadFile(options.file)
	if errors.Is(err, fs.ErrNotExist) {
		return usagef("%s does not exist", options.file)
	} else if err != nil {
		return err
	}
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", terminal.Text(warning))
	}
	if len(log.Entries) == 0 {
		return usagef("%s holds no requests to replay", options.file)
	}
	server, err := proxy.Replay(log, options.listen)
	if err != nil {
		return err
	}
	defer server.Close()

	start := firstPageURL(log)
	if options.json {
		err = printJSON(cmd.OutOrStdout(), map[string]any{
			"address": server.Addr(), "browser_flags": server.BrowserFlags(), "entries": len(log.Entries), "url": start,
		})
	} else {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Replaying %s on %s, offline. Open it with:\n\n%s\n\nPress Ctrl-C to stop.\n",
			terminal.Text(options.file), server.Addr(), chromiumCommand(server, start))
	}
	if err != nil {
		return err
	}
	showMisses(cmd, server, "miss:")
	<-cmd.Context().Done()
	return nil
}

// firstPageURL gives the web address at which a visit began, or "" if there is none.
func firstPageURL(log *har.Log) string {
	var documents, pages, others []string
	for _, page := range log.Pages {
		pages = append(pages, page.URL)
	}
	for _, entry := range log.Entries {
		switch {
		case entry.Request.Method != http.MethodGet:
		case entry.Type == "document" || strings.HasPrefix(entry.Response.MIMEType, "text/html"):
			documents = append(documents, entry.Request.URL)
		default:
			others = append(others, entry.Request.URL)
		}
	}
	for _, address := range slices.Concat(pages, documents, others) {
		if strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://") {
			return address
		}
	}
	return ""
}

// chromiumCommand is a shell command that opens address, if there is one, through the proxy.
func chromiumCommand(server *proxy.Server, address string) string {
	words := []string{`  chromium --user-data-dir="$(mktemp -d)"`}
	for _, word := range append(server.BrowserFlags(), address) {
		if word != "" {
			words = append(words, singleQuoted(word))
		}
	}
	return strings.Join(words, " \\\n    ")
}

func singleQuoted(word string) string {
	return "'" + strings.ReplaceAll(terminal.Text(word), "'", `'\''`) + "'"
}

func showMisses(cmd *cobra.Command, server *proxy.Server, label string) {
	server.OnMiss(func(miss string) { fmt.Fprintln(cmd.ErrOrStderr(), label, terminal.Line(miss, 400)) })
}
