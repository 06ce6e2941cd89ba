package redact

import (
	"encoding/base64"
	"slices"
	"strings"
)

// userFlag handles the name:password after curl's -u.
func (s *scanner) userFlag(i int) {
	start := skip(s.text, min(i+1, len(s.text)), blank|quote)
	colon := skip(s.text, start, nameChar)
	if s.at(colon) == '@' {
		colon = skip(s.text, colon+1, nameChar)
	}
	if s.at(colon) != ':' || s.at(colon+1) == '/' && s.at(colon+2) == '/' {
		return
	}
	end := s.bareEnd(colon+1, start)
	user, value := s.text[start:colon], s.text[colon+1:end]
	if value == "" {
		s.addValue(start, colon, likelySecret)
	} else if !all(user, digit) && !s.commandIs(i, "docker", "podman", "chown", "rsync", "date") { // those take user:group
		s.addValue(colon+1, end, password)
	}
	s.keepValue(start, end)
}

// passwordFlag handles the one-letter flags that carry a password in well-known commands.
func (s *scanner) passwordFlag(start int) {
	end := start + len("-p")
	attached := !is(s.at(end), space)
	switch flag := s.text[start+1]; {
	case flag == 'p' && attached && s.commandIs(start, "mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass", "7z", "unrar"):
		if !s.quotedValue(end, password) {
			s.addValue(end, s.bareEnd(end, start), password)
		}
	case flag == 'p' && s.commandIs(start, "sshpass", "login", "mongo", "mongosh", "mongodump") && !s.commandIs(start, "ssh"),
		flag == 'a' && s.commandIs(start, "redis-cli"),
		flag == 'w' && s.commandIs(start, "ldapsearch", "ldapadd", "ldapmodify"),
		flag == 'P' && s.commandIs(start, "sqlcmd", "zip", "unzip", "ipmitool"):
		s.nextWord(end, password)
	}
}

// commandIs reports whether one of the programs is named before i, in the same simple command.
func (s *scanner) commandIs(i int, programs ...string) bool {
	command := s.text[max(i-2*lookBack, 0):i]
	for end := len(command); end > 0 && strings.IndexByte("|;&\n", command[end-1]) < 0; {
		start := skipBack(command, end, wordChar|dash)
		if start == end {
			end--
			continue
		}
		if slices.Contains(programs, command[start:end]) {
			return true
		}
		end = start
	}
	return false
}

// basic handles "Basic" followed by a name and password in base64.
func (s *scanner) basic(i int) {
	start := skip(s.text, i, blank)
	end := skip(s.text, start, alnum|base64Sign)
	var encoded, decoded [128]byte
	if end-start < 8 || !has(s.text[start+1:end], upper) {
		return
	}
	n, err := base64.RawStdEncoding.Decode(decoded[:], encoded[:copy(encoded[:], s.text[start:end])])
	if pair := decoded[:n]; err == nil && slices.Contains(pair, ':') && slices.Max(pair) < 0x7f && slices.Min(pair) >= ' ' {
		s.add(start, s.padded(end), Secret)
	}
}
