package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"skillforge/har"
)

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %.300q, want %q in it", got, want)
	}
}

func TestChromiumRecordsAndReplays(t *testing.T) {
	for scheme, start := range map[string]func(http.Handler) *httptest.Server{"http": httptest.NewServer, "https": httptest.NewTLSServer} {
		t.Run(scheme, func(t *testing.T) {
			site := startSite(t, start)
			recorder := startRecorder(t, site)
			contains(t, visit(t, recorder.Server, site.URL), "found 1,tick,hello")
			log := har.Redact(recorder.Stop())
			site.Close()
			for _, kind := range []string{"document", "fetch", "eventsource", "websocket"} {
				if !slices.ContainsFunc(log.Entries, func(entry *har.Entry) bool { return entry.Type == kind }) {
					t.Errorf("no %s was recorded", kind)
				}
			}

			server := must(Replay(log, ""))
			defer server.Close()
			contains(t, visit(t, server, site.URL), "found 1,tick,refused")
			if got, want := server.Misses(), "GET "+site.URL+"/socket: a WebSocket cannot be replayed"; !slices.Equal(got, []string{want}) {
				t.Errorf("misses: %q", got)
			}
		})
	}
}

func TestRecordDecodesBodies(t *testing.T) {
	site := startSite(t, func(handler http.Handler) *httptest.Server {
		site := httptest.NewUnstartedServer(handler)
		site.EnableHTTP2 = true
		site.StartTLS()
		return site
	})
	recorder := startRecorder(t, site)
	codings := []string{"gzip", "br", "zstd"}
	for _, coding := range codings {
		address := site.URL + "/search?coding=" + coding
		direct := clientOf(recorder.Server, recorder.transport.TLSClientConfig.Clone())
		direct.Transport.(*http.Transport).Proxy = nil
		direct.Transport.(*http.Transport).TLSClientConfig.NextProtos = nil
		want := textOf(direct.Post(address, "text/plain", strings.NewReader("q=東京")))
		contains(t, textOf(trusting(recorder).Post(address, "text/plain", strings.NewReader("q=東京"))), want)
	}
	contains(t, textOf(trusting(recorder).Head(site.URL)), "200")
	log := recorder.Stop()
	if len(log.Entries) != len(codings)+1 || len(recorder.Misses()) > 0 {
		t.Fatalf("%d entries, misses %q", len(log.Entries), recorder.Misses())
	}
	for _, entry := range log.Entries[:len(codings)] {
		if got := fmt.Sprintf("%s>%s>%s", entry.Request.Body, entry.Response.Body, entry.Response.Error); got != "q=東京>found 1>" {
			t.Errorf("%s: %q", entry.Request.URL, got)
		}
	}
}

func tunnel(t *testing.T, server *Server, host string) net.Conn {
	conn := must(net.Dial("tcp", server.Addr()))
	t.Cleanup(func() { conn.Close() })
	must(0, conn.SetDeadline(time.Now().Add(20*time.Second)))
	fmt.Fprintf(conn, "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n\r\n", host)
	must(http.ReadResponse(bufio.NewReader(conn), nil))
	return conn
}

func TestOpenStreamsFlowAndDoNotBlockStop(t *testing.T) {
	site := startSite(t, httptest.NewServer)
	recorder := startRecorder(t, site)
	events := must(trusting(recorder).Get(site.URL + "/events"))
	defer events.Body.Close()
	contains(t, must(bufio.NewReader(events.Body).ReadString('\n')), "data: tick")

	host := site.Listener.Addr().String()
	socket := must(websocket.NewClient(must(websocket.NewConfig("ws://"+host+"/socket", site.URL)), tunnel(t, recorder.Server, host)))
	fmt.Fprint(socket, " again\n")
	contains(t, must(bufio.NewReader(socket).ReadString('\n')), "hello again")

	log := recorder.Stop()
	contains(t, string(log.Entries[0].Response.Body), "data: tick")
	contains(t, log.Entries[0].Response.Error, "had not ended")
	contains(t, log.Entries[1].Response.Error, "not recorded")
}

func TestSilentSiteDoesNotBlockStop(t *testing.T) {
	asked := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	}))
	defer site.Close()
	recorder := startRecorder(t, site)
	client := trusting(recorder)
	go func() { textOf(client.Get(site.URL)) }()
	<-asked
	contains(t, recorder.Stop().Entries[0].Response.Error, "no response had come")
}

func TestWhatCannotBeKeptIsReported(t *testing.T) {
	site, untrusted := startSite(t, httptest.NewServer), startSite(t, httptest.NewTLSServer)
	recorder := startRecorder(t, site)
	client := trusting(recorder)
	contains(t, textOf(client.Get(site.URL+"/broken")), "unexpected EOF")
	if got := len(textOf(client.Get(site.URL + "/huge"))); got != len("200 ")+33<<20 {
		t.Errorf("the client got %d bytes", got)
	}
	contains(t, textOf(client.Get(untrusted.URL)), "502 forge: tls")
	log := recorder.Stop()
	for i, want := range []string{"had not ended", "larger than the limit", "certificate"} {
		contains(t, log.Entries[i].Response.Error, want)
		contains(t, strings.Join(recorder.Misses(), "\n"), want)
	}
}

func TestTunnelsThatCarryNothingAreClosedAndReported(t *testing.T) {
	defer func(usual time.Duration) { tunnelPatience = usual }(tunnelPatience)
	tunnelPatience = time.Second
	site, other := startSite(t, httptest.NewTLSServer), startSite(t, httptest.NewServer)
	recorder := startRecorder(t, site)
	contains(t, textOf(clientOf(recorder.Server, nil).Get(site.URL)), "certificate")
	must(io.ReadAll(tunnel(t, recorder.Server, other.Listener.Addr().String())))
	if log := recorder.Stop(); len(log.Entries) != 2 {
		t.Errorf("%d entries", len(log.Entries))
	}
	contains(t, strings.Join(recorder.Misses(), "\n"), "must trust "+recorder.CertificatePath())
	contains(t, strings.Join(recorder.Misses(), "\n"), "no other protocol")
}

func TestRecordHonoursAllowedHosts(t *testing.T) {
	recorder := startRecorder(t, nil)
	t.Setenv("FORGE_ALLOW_HOSTS", "shop.example")
	reached := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a barred site was reached") })
	for _, site := range []*httptest.Server{httptest.NewServer(reached), httptest.NewTLSServer(reached)} {
		contains(t, textOf(trusting(recorder).Get(site.URL+"/?api_key=abc")), `403 forge: the host "127.0.0.1" is not in FORGE_ALLOW_HOSTS`)
		site.Close()
	}
	contains(t, recorder.Misses()[0], "api_key=REDACTED")
	if log := recorder.Stop(); len(log.Entries) > 0 {
		t.Errorf("recorded %s", log.Entries[0].Request.URL)
	}
}

func TestProxyIsNotASite(t *testing.T) {
	recorder := startRecorder(t, nil)
	contains(t, textOf(http.Get("http://"+recorder.Addr())), "400 forge: this is a proxy")
	contains(t, textOf(trusting(recorder).Get("http://"+recorder.Addr())), "400 forge: this is a proxy")
}

func TestListensOnlyOnLoopback(t *testing.T) {
	for address, want := range map[string]string{"0.0.0.0:0": "only on loopback", "8080": "a host and a port"} {
		_, err := listen(address)
		contains(t, fmt.Sprint(err), want)
	}
}

func TestAuthorityIsKeptAndPrivate(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "ca")
	first := must(keptAuthority(folder))
	must(0, os.Chmod(filepath.Join(folder, keyFile), 0o644))
	if !must(keptAuthority(folder)).certificate.Equal(first.certificate) {
		t.Error("the authority changed")
	}
	for _, file := range must(os.ReadDir(folder)) {
		if mode := must(file.Info()).Mode(); mode != 0o600 {
			t.Errorf("%s has mode %v", file.Name(), mode)
		}
	}
	if strings.Contains(string(must(os.ReadFile(filepath.Join(folder, certificateFile)))), "PRIVATE") {
		t.Error("the file to hand out holds the key")
	}
	must(0, os.WriteFile(filepath.Join(folder, keyFile), []byte("damaged"), 0o600))
	_, err := keptAuthority(folder)
	contains(t, fmt.Sprint(err), "delete it")
}
