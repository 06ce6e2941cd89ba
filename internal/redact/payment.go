package redact

// isCard goes by the issuer's prefix, the grouping and the check digit. A
// mistyped number still counts when it is grouped like a card or announced as one.
func (n *number) isCard(announced bool) bool {
	if n.count < 13 {
		return false
	}
	if n.groups > 1 {
		for i := 1; i < n.groups; i++ {
			if n.joins[i] != n.joins[1] || n.sizes[i] > 6 || n.sizes[i] < 4 && (i < n.groups-1 || n.sizes[i] == 2) {
				return false
			}
		}
		if n.sizes[0] != 4 {
			return false
		}
	}
	inFours := n.shaped(4, 4, 4, 4)
	if announced && (n.groups == 1 || inFours) {
		return true
	}
	return n.hasIssuer() && (n.passesLuhn() || inFours && n.joins[1] == '-')
}

// gluedCard handles a card number that ends a word, as in a stripe's %B4111… or VISA4111….
func (s *scanner) gluedCard(start, end int) {
	start = skip(s.text, start, letter)
	if end-start != 15 && end-start != 16 || !all(s.text[start:end], digit) {
		return
	}
	n := number{groups: 1}
	if n.count = copy(n.digits[:], s.text[start:end]); n.isCard(false) {
		s.add(start, end, Card)
	}
}

// hasIssuer keeps timestamps out: in milliseconds they start with 1, and written out with 19 or 20.
func (n *number) hasIssuer() bool {
	switch n.digits[0] {
	case '2':
		return n.count == 16 && n.digits[1] >= '2' && n.digits[1] <= '7'
	case '3':
		return n.count >= 14 && n.count <= 16
	case '4':
		return n.count == 13 || n.count == 16 || n.count == 19
	case '5':
		return n.count == 16
	case '6':
		return n.count >= 16
	}
	return false
}

func (n *number) passesLuhn() bool {
	sum := 0
	for i := range n.count {
		value := int(n.digits[n.count-1-i] - '0')
		if i%2 == 1 {
			value = value*2%10 + value/5
		}
		sum += value
	}
	return sum%10 == 0
}

// iban handles an international bank account number at start, and returns its end, or 0.
func (s *scanner) iban(start int) int {
	const shortest, longest = 15, 34
	if start+shortest > len(s.text) || !all(s.text[start:start+2], letter) || !all(s.text[start+2:start+4], digit) {
		return 0
	}
	head := s.text[start : start+4]
	found, longestEnd := 0, 0
	length, remainder := len(head), 0
	for i := start + len(head); length < longest; {
		if c := s.at(i); (c == ' ' || c == '-') && length%4 == 0 {
			i++
		}
		if !is(s.at(i), alnum) || is(s.text[i], lower) && is(head[0], upper) {
			break
		}
		remainder = mod97(remainder, s.text[i:i+1])
		length++
		if i++; length >= shortest && !is(s.at(i), alnum) {
			if longestEnd = i; mod97(remainder, head) == 1 {
				found = i
			}
		}
	}
	// One hash in 97 passes the check, so those that could be hexadecimal must be in capitals.
	if found > 0 && all(s.text[start:found], hex) && (is(head[0], lower) || length > 28) {
		found = 0
	}
	if found == 0 && cueIn(s.before(start)) == Bank { // mistyped, but announced
		found = longestEnd
	}
	s.add(start, found, Bank)
	return found
}

// mod97 carries the remainder on through text, in which A stands for 10 and Z for 35.
func mod97(remainder int, text string) int {
	for i := range len(text) {
		if c := text[i]; is(c, digit) {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c|0x20-'a') + 10) % 97
		}
	}
	return remainder
}
