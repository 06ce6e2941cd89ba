package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// ending says whether a word ends its sentence.
type ending int

const (
	goesOn ending = iota
	ends
	endsBeforeCapital // `"Really?" he said`, "and then... nothing"
	endsBeforeOpener  // "the U.S. Senate" against "in the U.S. We"
	endsBeforeWord    // "No. 5" against "No. Never."
)

const (
	closers   = `"'”’»)]*_`
	openers   = `"'“‘«([*_`
	wideStops = "。！？" // these need no space after them

	titles    = " dr mr mrs ms mx prof rev fr sen gov capt lt sgt hon mt vs cf e.g i.e approx incl viz "
	shortened = " etc inc ltd co corp jr sr st ave rd dept est al ph.d jan feb apr jun jul aug sep sept oct nov dec ft oz lb lbs "
	numbering = " no nos fig vol ch p pp ext ver "
	starters  = " a an the i we you he she it they this that these those there our my your his her its their " +
		"and but so then now if when what why how in on at for by with as all each every most no not "
)

func listed(list, word string) bool {
	return word != "" && strings.Contains(list, " "+strings.ToLower(word)+" ")
}

func endingOf(word string) ending {
	unclosed := strings.TrimRight(word, closers)
	stem := strings.TrimLeft(strings.TrimSuffix(unclosed, "."), openers)
	last, _ := utf8.DecodeLastRuneInString(unclosed)
	switch {
	case strings.ContainsRune(wideStops, last), (last == '!' || last == '?') && unclosed == word:
		return ends
	case last == '!', last == '?', last == '…', strings.HasSuffix(unclosed, ".."):
		return endsBeforeCapital
	case last != '.', listed(titles, stem):
		return goesOn
	case listed(numbering, stem) && stem != "P":
		return endsBeforeWord
	case listed(shortened, stem), isInitials(stem):
		return endsBeforeOpener
	default:
		return ends
	}
}

// isInitials matches "J", "U.S" and "p.m".
func isInitials(stem string) bool {
	for part := range strings.SplitSeq(stem, ".") {
		if letter, size := utf8.DecodeRuneInString(part); size != len(part) || !unicode.IsLetter(letter) {
			return false
		}
	}
	return true
}

// before settles an ending now that the next word is known.
func (e ending) before(next string) bool {
	next = strings.TrimLeft(next, openers)
	first, _ := utf8.DecodeRuneInString(next)
	switch e {
	case endsBeforeCapital:
		return unicode.IsUpper(first) || unicode.IsDigit(first)
	case endsBeforeOpener:
		if end := strings.IndexAny(next, ",'’"); end >= 0 {
			next = next[:end]
		}
		return unicode.IsUpper(first) && listed(starters, next)
	case endsBeforeWord:
		return !unicode.IsDigit(first)
	default:
		return e == ends
	}
}

// Ends reports whether a sentence ends between two words.
func Ends(word, next string) bool { return endingOf(word).before(next) }
