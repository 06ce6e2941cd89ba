// Package render draws answers and figures for people, and makes users' text safe to print.
package render

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"sayso/protocol"
)

// Line returns text as one harmless line or tab-separated field: tabs, line
// breaks and other control characters become visible escapes such as \t.
func Line(text string) string { return escape(text, isUnsafe) }

// Block is like [Line] for text that may keep its line breaks and tabs.
func Block(text string) string {
	return escape(text, func(r rune) bool { return r != '\n' && r != '\t' && isUnsafe(r) })
}

// isUnsafe covers what moves the cursor, starts a terminal command, or reorders the text around it.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r >= '\u2028' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

func escape(text string, unsafe func(rune) bool) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	quoted := make([]byte, 0, 16)
	for _, r := range text {
		if unsafe(r) {
			quoted = strconv.AppendQuoteRuneToASCII(quoted[:0], r)
			out.Write(quoted[1 : len(quoted)-1])
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// JSON returns encoded JSON with the control characters that JSON lets through written as escapes.
func JSON(encoded []byte) string {
	text := string(encoded)
	raw := func(r rune) bool { return r >= ' ' && isUnsafe(r) }
	if !strings.ContainsFunc(text, raw) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if raw(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Fields returns an answer as a pipe gets it: the label, a tab and the confidence,
// or "error", a tab and the message.
func Fields(answer protocol.Answer) string {
	if answer.Err != nil {
		return "error\t" + Line(answer.Err.Error())
	}
	return fmt.Sprintf("%s\t%.2f", Line(answer.Label()), answer.Confidence())
}

// Count returns a number with its noun, such as "1 row" or "20,000 rows".
func Count(n int, noun string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

// Duration returns a time to the precision that a person cares for.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	default:
		return d.Round(time.Second).String()
	}
}

// Cost returns a usage's cost. An unknown cost is never shown as zero.
func Cost(usage protocol.Usage) string {
	dollars := fmt.Sprintf("$%.2f", usage.USD)
	if usage.USD > 0 && usage.USD < 0.1 {
		dollars = fmt.Sprintf("$%.6f", usage.USD)
	}
	switch {
	case usage.CostUnknown && usage.USD == 0:
		return "cost unknown"
	case usage.CostUnknown:
		return "at least " + dollars
	default:
		return dollars
	}
}

// Usage returns requests, tokens and cost on one line.
func Usage(usage protocol.Usage) string {
	return Count(usage.Calls, "request") + " · " + Count(usage.InputTokens+usage.OutputTokens, "token") + " · " + Cost(usage)
}
