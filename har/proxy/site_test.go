package proxy

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/net/websocket"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startSite serves a page that searches, reads an event stream and opens a WebSocket.
func startSite(t *testing.T, start func(http.Handler) *httptest.Server) *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, "../../testdata/har/proxy-page.html")
	})
	mux.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		coding := r.URL.Query().Get("coding")
		var packed io.WriteCloser
		switch coding {
		case "br":
			packed = brotli.NewWriter(w)
		case "zstd":
			packed = must(zstd.NewWriter(w))
		default:
			coding, packed = "gzip", gzip.NewWriter(w)
		}
		w.Header().Set("Content-Encoding", coding)
		fmt.Fprint(packed, "found ", strings.Count(string(must(io.ReadAll(r.Body))), "東京"))
		packed.Close()
	})
	mux.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: tick\n\n")
		must(0, http.NewResponseController(w).Flush())
		<-r.Context().Done()
	})
	mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "half")
	})
	mux.HandleFunc("/huge", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 33<<20)) })
	mux.Handle("/socket", websocket.Handler(func(socket *websocket.Conn) {
		fmt.Fprint(socket, "hello")
		_, _ = io.Copy(socket, socket)
	}))
	site := start(mux)
	t.Cleanup(site.Close)
	return site
}

// startRecorder can reach only loopback, whatever the browser asks for.
func startRecorder(t *testing.T, site *httptest.Server) *Recorder {
	t.Setenv("FORGE_ALLOW_HOSTS", "127.0.0.1")
	recorder := must(Record("", t.TempDir()))
	t.Cleanup(func() { recorder.Stop() })
	if site != nil && site.TLS != nil {
		recorder.transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		recorder.transport.TLSClientConfig.RootCAs.AddCert(site.Certificate())
	}
	return recorder
}

func clientOf(server *Server, config *tls.Config) *http.Client {
	return &http.Client{
		Timeout:       20 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: server.Addr()}), TLSClientConfig: config, DisableCompression: true,
		},
	}
}

func trusting(recorder *Recorder) *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(recorder.CertificatePath())))
	return clientOf(recorder.Server, &tls.Config{RootCAs: roots})
}

func textOf(response *http.Response, err error) string {
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

func findBrowser(t *testing.T) string {
	for _, name := range []string{
		os.Getenv("FORGE_BROWSER"), "chromium", "chromium-browser", "google-chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("this test needs Chromium: run `make test`, or set FORGE_BROWSER")
	return ""
}

// visit opens address in Chromium through the proxy, and returns the result that the page logs.
func visit(t *testing.T, server *Server, address string) string {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// The browser's helpers can still be writing when it has exited, which t.TempDir would count as a failure.
	profile := must(os.MkdirTemp("", "forge-proxy-test"))
	defer os.RemoveAll(profile)
	flags := append(server.BrowserFlags(), "--user-data-dir="+profile, "--headless", "--remote-debugging-port=0", "--enable-logging=stderr",
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	browser := exec.CommandContext(ctx, findBrowser(t), append(flags, address)...)
	browser.Cancel = func() error { return browser.Process.Signal(os.Interrupt) }
	browser.WaitDelay = 5 * time.Second
	lines := bufio.NewScanner(must(browser.StderrPipe()))
	must(0, browser.Start())
	defer func() {
		cancel()
		_ = browser.Wait()
	}()
	result := regexp.MustCompile(`RESULT (.*) END`)
	for lines.Scan() {
		if match := result.FindStringSubmatch(lines.Text()); match != nil {
			return match[1]
		}
	}
	t.Fatalf("the page gave no result; misses: %q", server.Misses())
	return ""
}
