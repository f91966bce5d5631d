package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"skillforge/har"
)

func getThroughProxy(t *testing.T, proxyAddress, address string) string {
	t.Helper()
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: proxyAddress})}}
	response, err := client.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestReplayServesUntilInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	output, stdout := io.Pipe()
	var stderr strings.Builder
	code := make(chan int, 1)
	go func() {
		defer stdout.Close()
		code <- run(ctx, []string{"replay", "--json", "../../testdata/har/quirks.har"}, nil, stdout, &stderr)
	}()
	var printed struct{ Address, URL string }
	if err := json.NewDecoder(output).Decode(&printed); err != nil {
		t.Fatal(err, stderr.String())
	}
	getThroughProxy(t, printed.Address, "http://shop.example/gone")
	interrupt()
	if <-code != 0 || printed.URL != "https://shop.example/" || !strings.Contains(stderr.String(), "miss: GET http://shop.example/gone: not in the recording") {
		t.Errorf("printed %+v and %s", printed, &stderr)
	}
}

func TestReplayOfMissingFileIsWrongUsage(t *testing.T) {
	var stderr strings.Builder
	if code := run(t.Context(), []string{"replay", "absent.har"}, nil, io.Discard, &stderr); code != 2 {
		t.Errorf("exit %d: %s", code, &stderr)
	}
}

func TestRecordThroughProxyReturnsTheLogWhenInterrupted(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ahoy") }))
	defer site.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	output, stderr := io.Pipe()
	cmd := &cobra.Command{}
	cmd.SetContext(ctx)
	cmd.SetErr(stderr)
	logs := make(chan *har.Log, 1)
	go func() {
		log, err := recordThroughProxy(cmd, "", t.TempDir())
		stderr.CloseWithError(err)
		logs <- log
	}()
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	output.Close()
	getThroughProxy(t, strings.TrimSuffix(strings.Fields(line)[2], "."), site.URL)
	interrupt()
	if log := <-logs; len(log.Entries) != 1 || string(log.Entries[0].Response.Body) != "ahoy" || log.Entries[0].Response.Error != "" {
		t.Errorf("recorded %+v", log.Entries)
	}
}
