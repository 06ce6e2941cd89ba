package lines

import (
	"bufio"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns r as UTF-8 without a byte-order mark, and the encoding that writes it back as it was.
func Decode(r io.Reader) (io.Reader, encoding.Encoding) {
	in := bufio.NewReader(r)
	// Looking at one byte first keeps a short first line from waiting for a second.
	if first, _ := in.Peek(1); len(first) == 0 || first[0] < 0xEF {
		return in, encoding.Nop
	}
	original := encoding.Nop
	switch start, _ := in.Peek(3); {
	case strings.HasPrefix(string(start), "\xFF\xFE"):
		original = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(string(start), "\xFE\xFF"):
		original = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case string(start) == "\uFEFF":
		original = unicode.UTF8BOM
	}
	return transform.NewReader(in, unicode.BOMOverride(transform.Nop)), original
}
