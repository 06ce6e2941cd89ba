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
	if s.at(colon) == '%' && s.commandIs(i, "smbclient", "rpcclient") || s.at(colon) == ',' && s.commandIs(i, "lftp") {
		s.addValue(colon+1, skipTo(s.text, colon+1, space|quote), password)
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
		flag == 'P' && s.commandIs(start, "sqlcmd", "zip", "unzip", "ipmitool", "bcp", "mosquitto_pub", "mosquitto_sub"), //nolint:misspell // the programs' names
		(flag == 'k' || flag == 'K') && s.commandIs(start, "openssl"):
		s.nextWord(end, password)
	}
}

// pipedPassword handles chpasswd and sudo -S, which read a password from the command before them.
func (s *scanner) pipedPassword(start, end int) {
	if s.text[start:end] == "chpasswd" || strings.HasPrefix(s.text[end:], " -S") {
		s.echoed(start)
	}
}

// echoed handles the word that echo pipes into the command at i.
func (s *scanner) echoed(i int) {
	from := max(i-2*lookBack, 0)
	echo := strings.LastIndex(s.text[from:i], "echo ")
	if echo < 0 {
		return
	}
	start := from + echo + len("echo ")
	if s.at(start) == '-' {
		start = skip(s.text[:i], skipTo(s.text[:i], start, blank), blank)
	}
	value, command, piped := strings.Cut(s.text[start:i], "|")
	if piped && !strings.ContainsAny(command, "|;&\n") && !s.quotedValue(start, password) {
		s.addValue(start, start+len(strings.TrimRight(value, " ")), password)
	}
}

// positionalPassword handles "net user NAME PASSWORD" and "htpasswd -b FILE NAME PASSWORD", given the program.
func (s *scanner) positionalPassword(start, end int) {
	if s.at(end) != ' ' {
		return
	}
	line := s.text[:min(end+2*lookBack, len(s.text))]
	i := skipTo(line, min(end+1, len(line)), space)
	var before int // arguments between the first and the password
	switch program, first := s.text[start:end], line[end+1:i]; {
	case program == "net" && first == "user":
		before = 1
	case program == "htpasswd" && strings.HasPrefix(first, "-") && strings.Contains(first, "b"):
		if before = 2; strings.Contains(first, "n") { // prints, and so takes no file
			before = 1
		}
	default:
		return
	}
	for range before {
		i = skipTo(line, skip(line, i, blank), space)
	}
	s.nextWord(i, password)
}

// oracleLogin handles name/password@database, given the @.
func (s *scanner) oracleLogin(atSign int) {
	start := atSign
	for start > max(atSign-lookBack, 0) && !is(s.text[start-1], space) {
		start--
	}
	slash := strings.IndexByte(s.text[start:atSign], '/')
	if slash > 0 && (strings.Contains(s.text[start:start+slash], "oracle:") || s.commandIs(start, "sqlplus", "expdp", "impdp", "rman", "sqlldr")) {
		s.addValue(start+slash+1, atSign, password)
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
