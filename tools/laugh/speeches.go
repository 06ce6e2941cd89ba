package laugh

import _ "embed"

var (
	//go:embed speeches/wedding.txt
	wedding string
	//go:embed speeches/stand-up.txt
	standUp string
	//go:embed speeches/retirement.txt
	retirement string
)

// Example is a speech to try the room with.
type Example struct {
	Title    string `json:"title"`
	Occasion string `json:"occasion"`
	Script   string `json:"script"`
}

// Examples returns a few short speeches, each with a dull line or two to find.
func Examples() []Example {
	return []Example{
		{"Wedding toast", "maid of honour's toast at a wedding reception", wedding},
		{"Stand-up set", "open-mic night at a comedy club", standUp},
		{"Retirement speech", "a colleague's retirement party", retirement},
	}
}
