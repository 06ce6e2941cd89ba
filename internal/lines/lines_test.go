package lines

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func texts(t *testing.T, input string, separator byte) []string {
	t.Helper()
	text, _ := Decode(iotest.OneByteReader(strings.NewReader(input)))
	var all []string
	for line, err := range Split(text, separator) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, line.Text)
	}
	return all
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	want := []string{"a", "", "é"}
	for _, input := range []string{
		"a\n\né\n", "a\n\né", "a\r\n\r\né\r\n", "a\r\ré\r", "\uFEFFa\n\né\n",
		"\xFF\xFEa\x00\n\x00\n\x00\xE9\x00", "\xFE\xFF\x00a\x00\n\x00\n\x00\xE9",
	} {
		if got := texts(t, input, '\n'); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", input, got)
		}
	}
}

func TestNULSeparatesAndLineBreaksStay(t *testing.T) {
	if got, want := texts(t, "a\r\nb\r\x00c\x00", 0), []string{"a\r\nb\r", "c"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestALongLineIsNotHeld(t *testing.T) {
	long := strings.Repeat("x", 3*MaxBytes+5)
	var got []string
	for line, err := range Split(strings.NewReader(long+"\n"+long+"\nlast\n"), '\n') {
		if err != nil || len(line.Text) > MaxBytes {
			t.Fatalf("line %d holds %d bytes, error %v", line.Number, len(line.Text), err)
		}
		if line.Number == 1 {
			rest, _ := io.ReadAll(line.Rest)
			line.Text += string(rest)
		}
		got = append(got, line.Text)
	}
	if !slices.Equal(got, []string{long, long[:MaxBytes], "last"}) {
		t.Errorf("got %d lines, not the first whole, the second's start and the third", len(got))
	}
}

func TestCounterPassesEverythingOn(t *testing.T) {
	const count = maxAhead / 2
	input := strings.Repeat("abc\n", count)
	counter := NewCounter(strings.NewReader(input), '\n', 0)
	if _, err := counter.Read(nil); err != nil || counter.Lines() != 0 {
		t.Errorf("a long stream counts %d lines at its start, error %v", counter.Lines(), err)
	}
	if got, err := io.ReadAll(counter); err != nil || string(got) != input || counter.Lines() != count {
		t.Errorf("read %d bytes and counted %d lines, error %v", len(got), counter.Lines(), err)
	}
}

func FuzzSplitLosesNothing(f *testing.F) {
	f.Add("a\r\n\rb\n\nc")
	f.Fuzz(func(t *testing.T, input string) {
		if !strings.Contains(input, "\n") {
			input += "\n" // or returns alone would end its lines
		}
		var joined strings.Builder
		for line, err := range Split(iotest.HalfReader(strings.NewReader(input)), '\n') {
			if err != nil || line.Rest != nil {
				t.Skip()
			}
			joined.WriteString(line.Text + line.End)
		}
		if joined.String() != input {
			t.Errorf("%q came back as %q", input, joined.String())
		}
	})
}
