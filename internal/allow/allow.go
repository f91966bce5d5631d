// Package allow enforces FORGE_ALLOW_HOSTS, a comma-separated list of the only hosts that may be reached.
package allow

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
)

const variable = "FORGE_ALLOW_HOSTS"

// Hosts returns the allowed names in lower case, without ports or brackets. It is nil when the
// variable is unset or blank, which allows every host.
func Hosts() []string {
	list := strings.TrimSpace(os.Getenv(variable))
	if list == "" {
		return nil
	}
	hosts := []string{}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if host, port, err := net.SplitHostPort(name); err == nil && !strings.Contains(port, "/") {
			name = host
		}
		if name = canonical(name); name != "" {
			hosts = append(hosts, name)
		}
	}
	return hosts
}

// Check returns an error if the URL's host is barred. A name allows any port, and no subdomain.
func Check(rawURL string) error {
	hosts := Hosts()
	if hosts == nil {
		return nil
	}
	address, err := url.Parse(rawURL)
	if err != nil || address.Hostname() == "" {
		// The URL stays out of the message, since it may hold a credential.
		return fmt.Errorf("%s is set, and this URL names no host to check against it", variable)
	}
	if host := canonical(address.Hostname()); !slices.Contains(hosts, host) {
		return fmt.Errorf("the host %q is not in %s (%s); add it there to allow it", host, variable, strings.Join(hosts, ","))
	}
	return nil
}

func canonical(host string) string {
	return strings.TrimSuffix(strings.ToLower(strings.Trim(host, "[]")), ".")
}
