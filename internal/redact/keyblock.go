package redact

import "strings"

// keyBlock handles a private key whose header ends the run text[start:end], and returns the key's end, or 0.
func (s *scanner) keyBlock(start, end int) int {
	run := s.text[start:end]
	switch {
	case strings.HasPrefix(run, "PuTTY-User-Key-File-"):
		return s.puttyKey(start)
	case !strings.HasSuffix(run, "--BEGIN") && (run != "----" || !strings.HasPrefix(s.text[end:], " BEGIN")):
		return 0
	}
	titleEnd := skip(s.text[:min(end+lookBack, len(s.text))], end, alnum|blank)
	if title := s.text[end:titleEnd]; !strings.Contains(title, "PRIVATE KEY") && !strings.Contains(title, "Static key") && !strings.Contains(title, "SECRET KEY") {
		return 0
	}
	start = skipBack(s.text, start+len(strings.TrimSuffix(run, "BEGIN")), dash)
	body := skip(s.text, titleEnd, dash)
	end = s.keyEnd(body)
	s.add(start, end, PrivateKey)
	return end
}

// keyEnd returns the end of the footer or, for a key that was cut short, of the last of its base64.
func (s *scanner) keyEnd(body int) int {
	const longestGap = 160 // headers such as DEK-Info, or a log's prefix on each line
	last := body
	for i := body; i < len(s.text) && i-last < longestGap; {
		end := skip(s.text, i, alnum|base64Sign)
		switch word := s.text[i:end]; {
		case word == "END" && is(s.at(i-2), dash):
			return skip(s.text, skip(s.text[:min(end+lookBack, len(s.text))], end, alnum|blank), dash)
		case len(word) >= 20, word != "" && i-last <= 2 && last > body && (s.at(end) == '=' || end == len(s.text) || looksRandom(word)):
			last = s.padded(end)
		}
		i = max(end, i+1)
	}
	return last
}

func (s *scanner) puttyKey(start int) int {
	end := len(s.text)
	if i := strings.Index(s.text[start:], "Private-MAC:"); i >= 0 {
		end = skip(s.text, skip(s.text, start+i+len("Private-MAC:"), blank), hex)
	}
	s.add(start, end, PrivateKey)
	return end
}
