package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net/http"

	"github.com/google/martian/v3"
	"github.com/google/martian/v3/header"
)

// relay takes a response's connection over from martian, which would hold a stream back in its buffer,
// could not carry a WebSocket, and would leave a client waiting for the rest of a broken body.
// The price is one connection for each request.
func relay(response *http.Response) error {
	request := response.Request
	if request.Method == http.MethodConnect {
		return nil
	}
	conn, client, err := martian.NewContext(request).Session().Hijack()
	if err != nil {
		return err
	}
	defer conn.Close()

	site, upgraded := response.Body.(io.Writer)
	if !upgraded {
		site = io.Discard
	}
	// Reading on is also the only way to notice that the client has left a silent stream.
	if upgraded || request.ContentLength == 0 && isEventStream(response.Header.Get("Content-Type")) {
		done := make(chan struct{})
		go func(body io.Closer) {
			defer close(done)
			_, _ = io.Copy(site, client.Reader)
			body.Close()
		}(response.Body)
		defer func() {
			conn.Close()
			<-done
		}()
	}

	out := flushing{client.Writer}
	if upgraded {
		fmt.Fprint(client, "HTTP/1.1 101 Switching Protocols\r\n")
		_ = response.Header.Write(client)
		fmt.Fprint(out, "\r\n")
		_, err := io.Copy(out, response.Body)
		return err
	}
	// This modifier cannot fail.
	_ = header.NewHopByHopModifier().ModifyResponse(response)
	response.ProtoMajor, response.ProtoMinor, response.Close = request.ProtoMajor, request.ProtoMinor, true
	if response.ContentLength < 0 {
		// With chunks, the client can tell a broken body from a whole one.
		response.TransferEncoding = []string{"chunked"}
	}
	return response.Write(out)
}

// flushing sends every write at once.
type flushing struct{ buffer *bufio.Writer }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	if err != nil {
		return n, err
	}
	return n, f.buffer.Flush()
}
