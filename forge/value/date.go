package value

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"skillforge/internal/lazy"
)

// moment is one way to read a formatted date, which covers a span of time.
type moment struct {
	start time.Time
	span  time.Duration
}

const day = 24 * time.Hour

var (
	dateLayouts = []string{
		"2006-01-02", "2006/1/2", "2006.1.2", "1/2/2006", "2/1/2006", "2.1.2006", "2-1-2006", "1/2/06", "2/1/06", "2.1.06",
		"2006年1月2日", "2006년 1월 2일", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
	}
	clockLayouts = map[string]time.Duration{
		"": day, " 15:04": time.Minute, " 15:04:05": time.Second, " 3:04 PM": time.Minute, " 3:04:05 PM": time.Second,
	}
	machineLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T15:04Z07:00",
		time.DateTime, time.DateOnly, time.RFC1123, time.RFC1123Z,
	}
	dateFillers  = lazy.Compile(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|,|\bat\b|(?:UTC|GMT|Z)$|(\d)(?:st|nd|rd|th)\b|(\d\.) `)
	relativeTime = lazy.Compile(`^(?:about )?(\d+|an?) (second|minute|hour|day|week|month|year)s? ago$`)
	relativeDays = strings.NewReplacer(
		"yesterday", "1 day ago",
		"today", "0 days ago",
		"last week", "1 week ago",
		"last month", "1 month ago",
	)
	// Seconds count as minutes, since some pass between the page's clock and the recording's.
	timeUnits = map[string]time.Duration{
		"second": time.Minute, "minute": time.Minute, "hour": time.Hour, "day": day, "week": 7 * day,
		"month": 731 * time.Hour, "year": 8766 * time.Hour,
	}
)

func momentsIn(text string, seen time.Time) (moments []moment) {
	if parts := relativeTime.FindStringSubmatch(relativeDays.Replace(Fold(text))); parts != nil {
		count, err := strconv.Atoi(parts[1])
		if err != nil {
			count = 1
		}
		// Sites round up or down, so the span reaches one unit to either side.
		unit := timeUnits[parts[2]]
		return []moment{{seen.Add(-time.Duration(count+1) * unit), 2 * unit}}
	}
	if !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	if moments = momentsOfWords(text, seen); moments != nil {
		return moments
	}
	return momentsInAnyMonth(Fold(text), seen)
}

func momentsOfWords(text string, seen time.Time) (moments []moment) {
	text = strings.Join(strings.Fields(dateFillers.ReplaceAllString(norm.NFKC.String(text), "$1$2")), " ")
	text = strings.NewReplacer(" am", " AM", " pm", " PM", "Sept ", "Sep ").Replace(text)
	for _, date := range dateLayouts {
		for clock, span := range clockLayouts {
			for _, zone := range []*time.Location{time.UTC, seen.Location()} {
				if start, err := time.ParseInLocation(date+clock, text, zone); err == nil {
					moments = append(moments, moment{start, span})
				}
			}
		}
	}
	return moments
}

var foreignDate = lazy.Compile(`^(?:\pL+\.?,? )?(\d\d?)(?:\.|er)? (?:de )?\pL{3,}\.?,? (?:de )?(\d{4})(?: г\.| r\.)?$`)

// momentsInAnyMonth reads a date such as "27 novembre 2026" by its day and year alone, for want of every language's months.
func momentsInAnyMonth(folded string, seen time.Time) (moments []moment) {
	if parts := foreignDate.FindStringSubmatch(folded); parts != nil {
		for month := 1; month <= months; month++ {
			moments = append(moments, momentsOfWords(parts[2]+"/"+strconv.Itoa(month)+"/"+parts[1], seen)...)
		}
	}
	return moments
}

var isoDate = lazy.Compile(`^\d{4}-\d\d(?:-\d\d(?:T.*)?)?$`)

// IsISODate reports whether a text is a month, a day or a time in ISO 8601.
func IsISODate(text string) bool { return isoDate.MatchString(text) }

func (e *Example) fitsMoment(text string) bool {
	return len(e.moments) > 0 && slices.ContainsFunc(Instants(text), func(at time.Time) bool {
		return slices.ContainsFunc(e.moments, func(m moment) bool { return !at.Before(m.start) && at.Before(m.start.Add(m.span)) })
	})
}

// A number of seconds since 1970 is taken for a time from 1973 to 2128, so that its size tells its unit.
const (
	earliestEpoch = 1e8
	latestEpoch   = 5e9
)

// Instants reads a machine's timestamp. One with a zone is also read as its wall clock shows it.
func Instants(text string) []time.Time {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		for _, unit := range []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond} {
			if seconds := number * unit.Seconds(); seconds > earliestEpoch && seconds < latestEpoch {
				return []time.Time{time.Unix(0, int64(number*float64(unit))).Round(time.Millisecond)}
			}
		}
		return nil
	}
	for _, layout := range machineLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			_, offset := at.Zone()
			return []time.Time{at, at.Add(time.Duration(offset) * time.Second)}
		}
	}
	return nil
}
