package tui

import "github.com/charmbracelet/lipgloss"

// theme never says anything by colour alone.
type theme struct {
	badge, strong, chosen, accent, key, muted, rule, good, warn, bad, cursor lipgloss.Style
}

var look = newTheme(true)

// newTheme takes middle tones, which read on black and on white, so the terminal is never asked for its background.
func newTheme(hasColour bool) theme {
	base := lipgloss.NewStyle()
	tone := func(of256, of16 string) lipgloss.Style {
		if !hasColour {
			return base
		}
		return base.Foreground(lipgloss.CompleteColor{TrueColor: of256, ANSI256: of256, ANSI: of16})
	}
	accent := tone("99", "5")
	return theme{
		badge: accent.Bold(true).Reverse(true), strong: base.Bold(true), chosen: accent.Bold(true), accent: accent, key: base,
		muted: tone("243", "8"), rule: tone("244", "8").Faint(true), good: tone("29", "2"), warn: tone("166", "3"), bad: tone("161", "1"),
		cursor: base.Reverse(true),
	}
}
