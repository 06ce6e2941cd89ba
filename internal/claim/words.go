package claim

import (
	"slices"
	"strings"
	"unicode"
)

// list is a set of lower-case words, with a space before and after each.
type list string

func (l list) has(word string) bool {
	word = bare(word)
	return word != "" && strings.Contains(string(l), " "+word+" ")
}

func (l list) index(words []string) int { return slices.IndexFunc(words, l.has) }

func (l list) in(words []string) bool { return l.index(words) >= 0 }

const (
	beForms        list = " is are was were am "
	doForms        list = " do does did "
	haveForms      list = " has have had "
	modals         list = " can could should would will shall may might must "
	auxiliaries         = beForms + doForms + haveForms + modals
	articles       list = " a an the "
	demonstratives list = " this that these those "
	determiners         = articles + demonstratives + " my your his her its our their any some all every each no both either another "
	pronouns       list = " i you he she it we they there "
	indefinites    list = " anything anyone anybody something someone somebody everything everyone everybody "
	objects        list = " me you him her it us them "
	relatives      list = " who which that whose where when "
	whWords        list = " what which who whom whose where when why how "
	conjunctions   list = " and or but nor "
	prepositions   list = " of in on at for with from to by about into over under between without within after before " +
		"than as like against through during via per across around near behind inside outside "
	adverbs list = " not still really too very already ever never also just actually mostly mainly generally fully " +
		"quite currently now always only likely probably definitely clearly even more less so explicitly completely " +
		"almost nearly partly entirely backwards backward potentially possibly obviously somewhat "
	particles list = " out off up down "
	// What "this" is followed by when it names the text, or whoever wrote it.
	textNouns list = " text message email mail sms ticket issue request report review comment post tweet line log entry output error " +
		"commit change diff patch pr code file command query word name sentence item product customer user person sender "
	functionWords = auxiliaries + determiners + pronouns + objects + whWords + conjunctions + prepositions

	// Only adjectives that no suffix gives away are listed.
	adjectives list = " ok okay fine good bad great true false right wrong happy sad angry mad upset calm rude polite safe " +
		"ready late slow fast full empty clean clear open up down new old same similar free high low big small large long short " +
		"hot cold warm easy hard real fake worth due sure alive dead healthy risky flaky funny friendly secure stable green red " +
		"legal illegal normal formal critical necessary complete correct valid part better worse rare common fair nice afraid able unable aware " +
		"plain "

	// Verbs in their base form. Those in nounVerbs are as often nouns.
	nounVerbs list = " answer attack backup book build call change charge check comment commit crash deploy diff email exit " +
		"fix help issue line list log match merge message name order patch pay plan post process query refund release reply " +
		"report request return review run search ship sign start state support test text update upgrade use work "
	verbs = nounVerbs + " accept add address admit affect agree allow apologise apologize appear apply approve arrive ask " +
		"bark be become begin believe belong block break bring buy cancel cause choose close come compile complain concern " +
		"complete confirm connect consider contact contain continue contradict convey cost count cover create criticise criticize deal " +
		"decide delete deliver demand depend describe deserve destroy disagree discuss dislike do drink drive drop eat end " +
		"enjoy enter equal escalate exceed exist expect expire explain expose express fail fall feel find finish fit fly follow " +
		"get give go grow handle happen hate have hear hold hurt imply improve include increase indicate install insult intend " +
		"introduce involve keep know lack lead leak learn leave like live look lose love make matter mean meet mention miss " +
		"modify move need occur offer own pass play point praise prefer present promise propose provide put qualify rain raise " +
		"reach read receive recommend reduce refer refuse reject relate rely remain remove represent require resolve respond " +
		"restart retry reveal revert satisfy say see seem sell send share show sing sleep solve sound speak stay stop succeed " +
		"suggest swim take talk tell thank think threaten touch travel treat trust try turn understand undo violate visit wait " +
		"wake walk want warn win wish worry write "

	// Each entry is base:past:participle.
	irregulars = " be:was:been become:became:become begin:began:begun break:broke:broken bring:brought:brought " +
		"build:built:built buy:bought:bought choose:chose:chosen come:came:come cost:cost:cost deal:dealt:dealt do:did:done " +
		"drink:drank:drunk drive:drove:driven eat:ate:eaten fall:fell:fallen feel:felt:felt find:found:found fit:fit:fit " +
		"fly:flew:flown get:got:got give:gave:given go:went:gone grow:grew:grown have:had:had hear:heard:heard hold:held:held " +
		"hurt:hurt:hurt keep:kept:kept know:knew:known lead:led:led leave:left:left lose:lost:lost make:made:made " +
		"mean:meant:meant meet:met:met pay:paid:paid put:put:put read:read:read run:ran:run say:said:said see:saw:seen " +
		"sell:sold:sold send:sent:sent show:showed:shown sing:sang:sung sleep:slept:slept speak:spoke:spoken swim:swam:swum " +
		"take:took:taken tell:told:told think:thought:thought understand:understood:understood undo:undid:undone " +
		"wake:woke:woken win:won:won write:wrote:written beat:beat:beaten steal:stole:stolen "
	doubling list = " admit commit drop log occur plan prefer refer ship stop "
)

// bare returns a word in lower case, without the punctuation around it.
func bare(word string) string {
	return strings.ToLower(strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}

func hasSuffix(word string, suffixes ...string) bool {
	word = bare(word)
	return slices.ContainsFunc(suffixes, func(s string) bool { return len(word) > len(s)+2 && strings.HasSuffix(word, s) })
}

func isAdjective(word string) bool {
	return adjectives.has(word) || hasSuffix(word, "ive", "ous", "ful", "less", "able", "ible", "ent", "ant", "ic", "ish") &&
		!hasSuffix(word, "ment", "ient", "onent", "tent")
}

func isParticiple(word string) bool {
	return hasSuffix(word, "ed") || strings.Contains(irregulars, ":"+bare(word)+" ") && !nounVerbs.has(word)
}

func isGerund(word string) bool {
	return (hasSuffix(word, "ing") || bare(word) == "being" || bare(word) == "going") && !hasSuffix(word, "thing") && !indefinites.has(word)
}

func isPossessive(word string) bool {
	return strings.HasSuffix(word, "'s") || strings.HasSuffix(word, "s'")
}

// present returns the third person singular of a verb.
func present(verb string) string {
	switch {
	case verb == "have":
		return "has"
	case endsInConsonantY(verb):
		return verb[:len(verb)-1] + "ies"
	case strings.ContainsAny(verb[len(verb)-1:], "sxzo"), strings.HasSuffix(verb, "sh"), strings.HasSuffix(verb, "ch"):
		return verb + "es"
	}
	return verb + "s"
}

func past(verb string) string {
	if _, forms, found := strings.Cut(irregulars, " "+verb+":"); found {
		form, _, _ := strings.Cut(forms, ":")
		return form
	}
	switch {
	case strings.HasSuffix(verb, "e"):
		return verb + "d"
	case endsInConsonantY(verb):
		return verb[:len(verb)-1] + "ied"
	case doubling.has(verb):
		return verb + verb[len(verb)-1:] + "ed"
	}
	return verb + "ed"
}

func endsInConsonantY(word string) bool {
	return len(word) > 1 && word[len(word)-1] == 'y' && !strings.ContainsAny(word[len(word)-2:len(word)-1], "aeiou")
}

// uninflect returns the base of a known verb's past or third-person form, with the form of "do" that carries its tense.
func uninflect(word string) (base, do string, ok bool) {
	word = bare(word)
	for verb := range strings.FieldsSeq(string(verbs)) {
		switch {
		case word == "" || verb[0] != word[0] && verb != "go" && verb != "eat":
		case word == present(verb):
			return verb, "does", true
		case word == past(verb):
			return verb, "did", true
		}
	}
	return "", "", false
}

// sentence joins words, with a capital letter and a full stop.
func sentence(parts ...[]string) string {
	text := []rune(strings.TrimRight(strings.Join(slices.Concat(parts...), " "), " .,;:?!"))
	if len(text) == 0 {
		return ""
	}
	text[0] = unicode.ToUpper(text[0])
	return string(text) + "."
}

func phrase(text string) []string { return strings.Fields(text) }

// after returns the words that follow the first of the openings that they start with.
func after(words []string, openings ...string) ([]string, bool) {
	for _, opening := range openings {
		want := phrase(opening)
		if len(words) > len(want) && slices.EqualFunc(words[:len(want)], want, func(a, b string) bool { return bare(a) == b }) {
			return words[len(want):], true
		}
	}
	return words, false
}
