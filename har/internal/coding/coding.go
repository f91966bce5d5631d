// Package coding undoes the Content-Encoding of a body.
package coding

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// MaxBody is the size in bytes of the largest body that is held in memory.
const MaxBody = 32 << 20

// ErrTooLarge reports a body over MaxBody.
var ErrTooLarge = fmt.Errorf("the body is larger than the limit of %d MB", MaxBody>>20)

// ReadAll reads a body of at most MaxBody bytes.
func ReadAll(r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, MaxBody+1))
	if len(body) > MaxBody {
		return nil, ErrTooLarge
	}
	return body, err
}

// Decode undoes the codings that a Content-Encoding header lists. Beside an error, it returns
// what could be decoded of a body that was cut short.
func Decode(body []byte, contentEncoding string) ([]byte, error) {
	for _, name := range slices.Backward(strings.Split(contentEncoding, ",")) {
		if len(body) == 0 {
			break
		}
		var err error
		if body, err = decodeOne(body, strings.ToLower(strings.TrimSpace(name))); err != nil {
			return body, err
		}
	}
	return body, nil
}

func decodeOne(body []byte, name string) ([]byte, error) {
	switch name {
	case "", "identity":
		return body, nil
	case "gzip", "x-gzip":
		reader, err := gzip.NewReader(bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		return ReadAll(reader)
	case "deflate":
		// Servers send it both with and without the zlib wrapper.
		if reader, err := zlib.NewReader(bytes.NewReader(body)); err == nil {
			return ReadAll(reader)
		}
		return ReadAll(flate.NewReader(bytes.NewReader(body)))
	case "br":
		return ReadAll(brotli.NewReader(bytes.NewReader(body)))
	case "zstd":
		reader, err := zstd.NewReader(bytes.NewReader(body), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxBody))
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		return ReadAll(reader)
	}
	return nil, fmt.Errorf("unknown content encoding %q", name)
}
