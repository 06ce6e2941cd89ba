package statetext

import "testing"

func TestTextAsPeopleSaveIt(t *testing.T) {
	for _, saved := range []string{"a\né", "a\né\n\n", "\uFEFFa\r\né\r\n", "a\ré\r", "\xFF\xFEa\x00\r\x00\n\x00\xE9\x00"} {
		if got, err := Decode([]byte(saved)); got != "a\né" || err != nil {
			t.Errorf("%q gave %q, %v", saved, got, err)
		}
	}
}

func TestAReturnDoesNotSplitAScript(t *testing.T) {
	const script = "rm -rf build \r /"
	if got, err := DecodeScript([]byte(script)); got != script || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
