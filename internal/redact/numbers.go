package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// numbers looks at each number in a run of letters, digits and joining signs.
func (s *scanner) numbers(start, end int) {
	for i := skipTo(s.text[:end], start, alnum); i < end; {
		next := skip(s.text, i, alnum)
		switch {
		case i < s.numbersFrom:
		case next-i == 8 && i+36 <= end && isUUID(s.text[i:i+36]):
			next = i + 36
		case !is(s.text[i], digit):
			if is(s.at(i+3), digit) {
				s.numbersFrom = s.iban(i)
			}
			if next-i > 15 && s.numbersFrom <= i {
				s.gluedCard(i, next)
			}
		case s.at(i-1) == '.' && is(s.at(i-2), digit): // a fraction, or part of a version
		default:
			if s.at(next) == '.' {
				s.numbersFrom = s.ipv4(i)
			}
			if s.numbersFrom <= i {
				s.numbersFrom = s.number(i, "")
			}
		}
		i = skipTo(s.text[:end], min(next, end), alnum)
	}
}

const (
	mostGroups = 7
	mostDigits = 19

	wideJoin = '\t' // several spaces, a tab, a line break or _, which join only a card's groups
)

// number is digits in groups, such as 4111 1111 1111 1111 or (415) 555-0132.
type number struct {
	groups int
	sizes  [mostGroups]int
	ends   [mostGroups]int
	joins  [mostGroups]byte // what stands before each group but the first
	count  int
	digits [mostDigits]byte
}

// number handles the longest sensitive number that starts at start, and returns its end, or 0.
// Cue is the kind that its column announces, if any.
func (s *scanner) number(start int, cue Kind) int {
	var n number
	s.readNumber(&n, start)
	if n.count < 3 {
		return 0
	}
	if n.shaped(4, 2, 2) && n.isDate() {
		return n.ends[2]
	}
	if cue == "" {
		cue = cueIn(s.before(start))
	}
	if n.count < 6 && cue != securityCode && s.at(start-1) != '-' {
		return 0
	}
	for ; n.groups > 0; n.groups, n.count = n.groups-1, n.count-n.sizes[n.groups-1] {
		end := n.ends[n.groups-1]
		if next := s.at(end); (is(next, letter) && next != 'x' && n.count < 11 || is(next, hex)) && !strings.HasPrefix(s.text[end:], "ext") ||
			(next == '.' || next == ':') && is(s.at(end+1), digit) && n.count < 13 {
			continue
		}
		if kind := s.kindOfNumber(&n, start, end, cue); kind != "" {
			if kind == Phone {
				start = s.phoneStart(start, end)
			}
			s.add(start, end, kind)
			return end
		}
	}
	return 0
}

func (s *scanner) readNumber(n *number, i int) {
	for join := byte(0); n.groups < mostGroups; n.groups++ {
		end := skip(s.text[:min(i+mostDigits+1, len(s.text))], i, digit)
		if end == i || n.count+end-i > mostDigits {
			return
		}
		n.count += copy(n.digits[n.count:], s.text[i:end])
		n.sizes[n.groups], n.ends[n.groups], n.joins[n.groups] = end-i, end, join
		size := end - i
		if join, i = s.join(end); join == 0 && size == 4 && n.sizes[0] == 4 {
			if next := skip(s.text[:min(end+3, len(s.text))], end, space|underscore); is(s.at(next), digit) {
				join, i = wideJoin, next
			}
		}
	}
}

// join returns what joins two groups of digits at i, and where the second would start.
func (s *scanner) join(i int) (join byte, next int) {
	switch c := s.at(i); {
	case (c == ' ' || c == '-' || c == '.' || c == '/') && is(s.at(i+1), digit):
		return c, i + 1
	case is(c, alnum|sign|newline) || is(s.at(i+1), letter):
		return 0, i
	}
	for _, long := range longJoins {
		if s.at(i) == long.text[0] && strings.HasPrefix(s.text[i:], long.text) {
			return long.join, i + len(long.text)
		}
	}
	return 0, i
}

var longJoins = []struct {
	text string
	join byte
}{
	{") ", ')'}, {")-", ')'}, {")", ')'}, {" (", '('}, {"-(", '('}, {"(", '('}, {" - ", '-'}, {" / ", '/'},
	{"\u00a0", ' '}, {"\u202f", ' '}, {"\u2009", ' '}, {"\u2011", '-'}, {"\u2013", '-'},
}

func (n *number) shaped(sizes ...int) bool {
	if len(sizes) != n.groups {
		return false
	}
	for i, size := range sizes {
		if n.sizes[i] != size {
			return false
		}
	}
	return true
}

// isDate reports whether the number starts with a date, in any order, or is a decimal fraction.
func (n *number) isDate() bool {
	if n.groups == 2 && n.joins[1] == '.' {
		return true
	}
	if n.groups < 3 || n.joins[1] != n.joins[2] || n.joins[1] == ' ' || n.sizes[1] > 2 {
		return false
	}
	return n.sizes[0] == 4 && n.sizes[2] <= 2 || n.sizes[0] <= 2 && (n.sizes[2] == 4 || n.groups > 3 && n.joins[3] != n.joins[2])
}

func (s *scanner) kindOfNumber(n *number, start, end int, cue Kind) Kind {
	switch {
	case n.isCard(cue == Card):
		return Card
	case slices.Contains(n.joins[:n.groups], wideJoin):
		return ""
	case cue == securityCode:
		return kindIf(n.groups == 1 && n.count <= 8, Secret)
	case n.groups == 4 && n.joins[3] == '-' && (strings.HasSuffix(s.text[:start], "ip-") || strings.HasSuffix(s.text[:start], "ec2-")): // EC2's host names
		return IP
	case n.count < 6 || n.isDate() && s.at(start-1) != '+':
		return ""
	case n.shaped(12) && (cue == Account || s.nearAWS(start, end)), n.shaped(4, 4, 4) && cue == Account:
		return Account
	case cue == Bank, cue == Account && n.count >= 8:
		return Bank
	case n.shaped(3, 2, 4) && n.joins[1] == '-' && n.joins[2] == '-' && !s.inLongerCode(start, end), n.count == 9 && cue == SSN:
		return SSN
	}
	return kindIf(s.isPhone(n, start, end, cue == Phone), Phone)
}

// nearAWS reports whether twelve digits stand where they would be an account's id.
func (s *scanner) nearAWS(start, end int) bool {
	if s.at(end) == '-' && s.at(end+3) == '-' && oneOf(s.text[end+1:end+3], "us", "eu", "ap", "sa", "ca") { // a bucket's name, with its region
		return true
	}
	around := s.text[max(start-lookBack, 0):min(end+lookBack/2, len(s.text))]
	return strings.Contains(around, "aws") || strings.Contains(around, "AWS") || strings.Contains(around, "IAM") || strings.Contains(around, ".dkr.ecr")
}

func kindIf(condition bool, kind Kind) Kind {
	if condition {
		return kind
	}
	return ""
}

// inLongerCode reports whether a dash ties the number to more letters or digits, as in INV-415-555-0132.
func (s *scanner) inLongerCode(start, end int) bool {
	return s.at(start-1) == '-' && is(s.at(start-2), alnum) || s.at(end) == '-' && is(s.at(end+1), digit)
}

// securityCode is the cue for a PIN or a card's check digits, which are replaced as secrets.
const securityCode Kind = "security code"

// cueIn returns the kind of number that the last few words of a text announce, if any.
func cueIn(before string) Kind {
	var buffer folded
	word, skipsName := "", false
	if at(before, len(before)-1) >= utf8.RuneSelf || at(before, len(before)-2) >= utf8.RuneSelf || at(before, len(before)-3) >= utf8.RuneSelf {
		for _, phone := range [...]string{"手机", "手机号", "电话", "電話", "電話番号", "전화", "елефон"} {
			if strings.HasSuffix(strings.TrimRight(before, ": "), phone) {
				return Phone
			}
		}
	}
	for distance := range 5 {
		if before, word = lastWord(before); word == "" {
			break
		}
		switch string(buffer.of(word)) {
		case "phone", "telephone", "tel", "mobile", "cell", "cellphone", "fax", "whatsapp", "call", "ring", "dial", "sms", "txt", "text", "contact", "reach", "msisdn", "ph", "mob", "telefon",
			"phones", "callback", "telefono", "fono", "telefone", "telefoon", "telefonnummer", "celular":
			return Phone
		case "app":
			return kindIf(hasSuffixFold(before, "whats"), Phone)
		case "c":
			return kindIf(hasSuffixFold(before, "a/"), Bank)
		case "number":
			if oneOf(finalWord(before), "my", "his", "her", "our", "home", "work") {
				return Phone
			}
		case "card", "visa", "mastercard", "amex", "cc", "pan":
			return Card
		case "routing", "aba", "iban", "bsb", "bank", "checking", "savings", "konto", "kontonummer":
			return Bank
		case "sort":
			return kindIf(distance == 1, Bank)
		case "account", "accounts", "acct", "acc", "aws", "owner", "projects", "principal":
			return Account
		case "ssn", "social":
			return SSN
		case "pin", "cvv", "cvc", "otp":
			return securityCode
		case "is", "was", "no", "nr", "num", "id", "ids", "numbers", "ending", "code", "me", "us", "him", "her", "them", "at", "on", "my", "our", "to", "security", "s", "now", "back", "the", "new", "free", "with":
			skipsName = skipsName || word == "at" || word == "on" // reach Ann at
		case "in":
			if !oneOf(finalWord(before), "ending") {
				return ""
			}
		default:
			if !is(word[0], upper) || !skipsName && finalWord(before) != "with" { // account with Acme
				return ""
			}
		}
	}
	return ""
}
