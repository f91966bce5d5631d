//go:build !linux && !darwin

package forge

import "errors"

func exchangeAtomically(_, _ string) error { return errors.ErrUnsupported }
