package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"skillforge/har"
	"skillforge/har/proxy"
)

const proxyInstructions = `Recording on %[1]s. Point a client at it:

  curl --proxy http://%[1]s --noproxy '' --cacert %[2]s URL

%[3]s

In Firefox, use a new profile. Set the HTTP and HTTPS proxy to %[1]s, and
import %[2]s as an authority.

Press Ctrl-C to finish.
`

// recordThroughProxy records until the command is interrupted. The log is not yet redacted.
func recordThroughProxy(cmd *cobra.Command, listen, caDir string) (*har.Log, error) {
	recorder, err := proxy.Record(listen, caDir)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), proxyInstructions,
		recorder.Addr(), singleQuoted(recorder.CertificatePath()), chromiumCommand(recorder.Server, ""))
	showMisses(cmd, recorder.Server, "warning:")
	<-cmd.Context().Done()
	return recorder.Stop(), nil
}
