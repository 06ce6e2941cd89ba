package redact

import (
	"net/netip"
	"strings"
)

// ipv4 handles an address at start, and returns its end, or 0.
func (s *scanner) ipv4(start int) int {
	var octets [4]int
	end := start
	for n := range octets {
		if n > 0 {
			if s.at(end) != '.' {
				return 0
			}
			end++
		}
		first := end
		for ; is(s.at(end), digit) && end-first < 3; end++ {
			octets[n] = octets[n]*10 + int(s.text[end]-'0')
		}
		if end == first || octets[n] > 255 {
			return 0
		}
	}
	address := netip.AddrFrom4([4]byte{byte(octets[0]), byte(octets[1]), byte(octets[2]), byte(octets[3])})
	// A fifth number makes it a version or an OID, unless it is a port as tcpdump writes them.
	fifth := 0
	if s.at(end) == '.' {
		fifth = skip(s.text[:min(end+8, len(s.text))], end+1, digit) - end - 1
	}
	if is(s.at(end), alnum) || fifth > 0 && octets[0] < 10 || s.isVersion(start, end, address) {
		return 0
	}
	s.add(start, end, IP)
	return end
}

// isVersion reports whether what surrounds four dotted numbers makes them a version.
func (s *scanner) isVersion(start, end int, address netip.Addr) bool {
	before := s.before(start)
	rest, word := lastWord(before)
	gap := before[len(rest)+len(word):]
	if oneOf(word, "is", "number") {
		_, word = lastWord(rest)
	}
	if oneOf(word, "version", "ver", "v", "versions", "section", "clause") && len(gap) <= 4 && !has(gap, digit) {
		return true
	}
	octets := address.As4()
	if address.IsPrivate() || address.IsLoopback() || address.IsUnspecified() || s.at(end) == ':' && is(s.at(end+1), digit) {
		return false
	}
	if gap == "/" && is(at(word, 0), upper) && octets[3] == 0 { // Chrome/120.0.0.0
		return true
	}
	if octets[0] > 30 || octets[1] > 30 || octets[0] == octets[1] && octets[2] == octets[3] { // 8.8.4.4
		return false
	}
	if gap == "==" || gap == ">=" || gap == "~=" || gap == "-" || gap == "_" || s.at(end) == '-' && is(s.at(skip(s.text, end+1, digit)), letter) {
		return true
	}
	// A lock file's line: "    rails (7.0.4.3)" or "      rack (>= 2.2.6.4)".
	if s.at(end) == ')' && (strings.HasSuffix(gap, "= ") || strings.HasSuffix(gap, "~> ") ||
		gap == " (" && (end+1 == len(s.text) || is(s.text[end+1], newline)) && all(strings.TrimLeft(rest[strings.LastIndexByte(rest, '\n')+1:], " +"), lower|dash|underscore)) {
		return true
	}
	for range 6 {
		switch before, word = lastWord(before); {
		case oneOf(word, "ip", "address", "host", "server", "dns", "on", "at", "client", "ping"):
			return false
		case oneOf(word, "version", "upgrade", "upgraded", "upgrading", "downgrade", "downgraded", "bump", "bumped", "bumps", "update", "updated",
			"release", "released", "build", "firmware", "installed", "driver", "kernel"):
			return true
		}
	}
	return false
}

// ipv6 handles an address whose first colon is at i, and returns its end, or 0.
func (s *scanner) ipv6(i int) int {
	const longest = len("ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255")
	start := skipBack(s.text, i, hex)
	// Times, slices such as a[1::2] and fingerprints do not start with a group of four.
	if i-start != 4 && !strings.HasPrefix(s.text[start:], "::ffff:") && !strings.HasPrefix(s.text[start:], "64:ff9b:") || is(s.at(start-1), wordChar) {
		return 0
	}
	end := i
	for end-start <= longest && (is(s.at(end), hex|dot) || s.at(end) == ':') {
		end++
	}
	if is(s.at(end), wordChar) {
		return 0
	}
	text := strings.TrimRight(s.text[start:end], ".")
	if !strings.HasSuffix(text, "::") {
		text = strings.TrimSuffix(text, ":")
	}
	colons := strings.Count(text, ":")
	if colons == 8 && !strings.Contains(text, "::") { // with a port
		text = text[:strings.LastIndexByte(text, ':')]
	}
	if colons < 7 && !strings.Contains(text, "::") || !has(text, digit) { // Face::add
		return 0
	}
	if _, err := netip.ParseAddr(text); err != nil {
		return 0
	}
	s.add(start, start+len(text), IP)
	return start + len(text)
}
