// Package lessons reads the labelled examples with which a tool teaches the built-in model its questions.
// A table has a label, a tab and a text on each line.
package lessons

import (
	"strings"

	"sayso/protocol"
)

// Parse returns a table as the examples of a choice among its labels.
func Parse(table string) *protocol.Examples {
	return relabelled(table, func(label string) string { return label })
}

// YesNo returns a table as the examples of a noul that asks whether a text has one label.
func YesNo(table, yes string) *protocol.Examples {
	return relabelled(table, func(label string) string {
		if label == yes {
			return protocol.Yes
		}
		return protocol.No
	})
}

func relabelled(table string, answer func(label string) string) *protocol.Examples {
	var rows []protocol.Example
	for line := range strings.Lines(table) {
		label, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		rows = append(rows, protocol.Example{Text: text, Label: answer(label)})
	}
	return protocol.NewExamples(rows)
}
