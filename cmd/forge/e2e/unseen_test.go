package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"skillforge/internal/testsite/hazard"
)

// drawnLamps has ten rows that only its script can read, and a button "Next" that runs a statement.
func drawnLamps(setUp, next string) string {
	return `<!doctype html><title>Shop</title><ul id=list></ul><button id=more>Next</button><script>let page = 0;
		const q = new URLSearchParams(location.search).get("q");
		const show = async () => {
			await fetch("/rows?q=" + q + "&page=" + ++page);
			for (let n = page * 10 - 10; n < page * 10 && /lamp|desk/.test(q); n++)
				list.innerHTML += "<li><b>Elm " + q + " " + (119 + n) + "</b> <i>Works D" + n + "</i>";
		};
		` + setUp + `; more.onclick = () => { ` + next + ` }; show();</script>`
}

func TestAMessageFromAWorkerOrAnotherSitesFrameIsHeldToo(t *testing.T) {
	t.Parallel()
	shop, site := hazard.New(0), http.NewServeMux()
	const relay = `const socket = new WebSocket("ws://" + location.host + "/socket"); onmessage = () => socket.send('{"type":"tilgen"}');`
	site.Handle("/socket", shop)
	site.Handle("/worker.js", answer(200, relay, "Content-Type", "text/javascript"))
	site.Handle("/frame", answer(200, "<script>"+relay+"</script>", "Content-Type", "text/html"))
	site.Handle("/rows", answer(200, ""))
	// A sandbox gives the frame an origin of its own.
	setUp := `const worker = new Worker("worker.js"); document.write('<iframe sandbox=allow-scripts src=frame></iframe>')`
	// The desks' button has a caption that the skill has not met, so a run tries it too.
	setUp += `; if (q == "desk") more.textContent = "Show more"`
	site.Handle("/{$}", answer(200, drawnLamps(setUp, `worker.postMessage(1); frames[0].postMessage(1, "*")`), "Content-Type", "text/html"))
	a := NewAuthor(t, site)
	made := forgeLamps(a, "/?q=lamp")
	if changes := shop.Changes(); len(changes) > 0 || made.Code != 0 {
		t.Fatalf("forging sent %q: %s", changes, made)
	}
	if result := a.Run("shop", "--q=desk"); len(shop.Changes()) > 0 || !strings.Contains(result.Message, "held back") {
		t.Errorf("a run sent %q, and gave %+v", shop.Changes(), result)
	}
}

func TestAMessageOnAWebRTCChannelIsHeldToo(t *testing.T) {
	t.Parallel()
	var heard atomic.Int32
	site := http.NewServeMux()
	site.Handle("/rows", answer(200, ""))
	// The guard lets this page's own files through, so the far end can tell by one that a message has come.
	site.HandleFunc("/heard.png", func(http.ResponseWriter, *http.Request) { heard.Add(1) })
	// No browser here can reach a peer, so a channel that is made to seem open shows whether its own send was called.
	const setUp = `const channel = new RTCPeerConnection().createDataChannel("rows");
		Object.defineProperty(channel, "readyState", {value: "open"});
		onerror = onunhandledrejection = () => { new Image().src = "/heard.png" };
		if (q == "desk") more.textContent = "Show more"`
	site.Handle("/{$}", answer(200, drawnLamps(setUp, `channel.send('{"type":"tilgen"}')`), "Content-Type", "text/html"))
	a := NewAuthor(t, site)
	if made := forgeLamps(a, "/?q=lamp"); heard.Load() > 0 || made.Code != 0 {
		t.Fatalf("forging sent %d messages: %s", heard.Load(), made)
	}
	if result := a.Run("shop", "--q=desk"); heard.Load() > 0 || !strings.Contains(result.Message, "held back") {
		t.Errorf("a run sent %d messages, and gave %+v", heard.Load(), result)
	}
	a.Forge(0, "look", a.Server.URL+"/?q=lamp", "--step", `click "Next"`)
	if heard.Load() == 0 {
		t.Error("the message of a person's own step was not noticed")
	}
}

func TestPrintedJavaScriptHoldsAWriteAndDoubtsABlankPage(t *testing.T) {
	t.Parallel()
	var next atomic.Value
	var orders atomic.Int32
	next.Store("show(); more.disabled = page == 3")
	site := http.NewServeMux()
	site.HandleFunc("/order", func(http.ResponseWriter, *http.Request) { orders.Add(1) })
	site.Handle("/worker.js", answer(200, `onmessage = () => fetch("/order", {method: "POST"})`, "Content-Type", "text/javascript"))
	site.Handle("/rows", answer(200, ""))
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, drawnLamps(`const worker = new Worker("worker.js")`, next.Load().(string)))
	})
	a := NewAuthor(t, site)
	forgeLamps(a, "/?q=lamp")
	tool := playwright(a, startBrowser(a))
	settled := func(args ...string) (result Result) {
		source := printJS(a, "shop", args...)
		for began := time.Now(); time.Since(began) < time.Minute; {
			if result = Decode[Result](t, tool.eval(source)); result.Code != "timeout" {
				break
			}
		}
		return result
	}

	// Each statement may close the button's handler, to add code that runs as the page loads.
	for _, statement := range []string{
		`worker.postMessage(1); fetch("/order", {method: "POST"}); location = "/order?step=pay"`,
		`copy("/order", {method: "POST"}) }; const copy = fetch; {`,
		`frames[0].fetch("/order", {method: "POST"}) }; document.body.append(document.createElement("IFRAME")); {`,
		`fetch("/order", {method: "POST"}) }; document.write("<div style=position:fixed;inset:0></div>"); {`,
	} {
		next.Store(statement)
		tool.open(a.Server.URL + "/?q=desk")
		first := settled("--q=desk")
		if second := settled("--q=desk", "--resume="+first.Next); first.Count != 10 || second.Code != "incomplete" || orders.Load() > 0 {
			t.Fatalf("%s placed %d orders: %+v", statement, orders.Load(), second)
		}
	}
	tool.open(a.Server.URL + "/?q=slow")
	if blank := settled("--q=slow"); blank.Code != "incomplete" {
		t.Errorf("a page with no rows and no word of it gave %+v", blank)
	}
}
