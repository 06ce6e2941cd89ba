package plain

import "strings"

// Punctuation.
const (
	opening     set = " ( [ "
	closing     set = " ) ] "
	stops       set = " . ? ! "
	pauses      set = " , : ; - -- -> => "
	punctuation     = stops + pauses
)

// The closed classes of English, with their common misspellings.
const (
	abbreviations set = " vs v e.g i.e etc mr mrs ms dr st inc ltd jr u.s u.k a.m p.m approx "

	alternators set = " or vs vs. versus v. "
	versus      set = " vs vs. versus v. "

	beVerbs     set = " is are was were am isn't aren't wasn't weren't isnt arent 's 're 'm "
	haveVerbs   set = " has have had hasn't haven't 've "
	modals      set = " do does did don't doesn't didn't dont doesnt didnt should shall would will could can may might must shouldn't wouldn't won't couldn't can't cant cannot 'd 'll "
	auxiliaries     = beVerbs + haveVerbs + modals

	whWords  set = " which what who whom whose where when why how whats "
	pronouns set = " i we you he she they it u "
	objects  set = " it them him me us everything something this that "
	pointers set = " this that these those "

	indefinites set = " a an another "
	determiners     = indefinites + " the my our your his her their its some each every no "

	prepositions set = " in on at for with without by from to of about into onto over under during after before through via per as than like within across against near around between among behind toward towards inside outside until since "
	particles    set = " up down out off back away forward ahead over home "
	subordinates set = " if when because while so given unless whether where although though considering assuming based according but "

	degrees set = " very too more less most least not mostly really quite fairly somewhat slightly extremely just only still already actually fully partly partially mainly highly completely totally rather merely simply a-bit "
	fillers set = " so ok okay hey hi hmm well and but also then now please honestly quick overall anyway actually "
	periods set = " second seconds minute minutes hour hours day days week weeks month months year years "
	times   set = " now later today tomorrow tonight yesterday soon first instead here there again anymore next last immediately nowadays overall "
)

// The open classes, as far as questions need them.
const (
	// verbs are seldom nouns.
	verbs set = " accept add adopt allow apologize apologise apply approve ask assign avoid be become begin bring buy cancel choose close come continue cook create decline decrease delay delete deny deprecate disable discard do drive eat enable escalate extend fail find fix fly follow get give grow have hire hold ignore improve increase install invest keep kill learn lease leave let live lose lower make meet merge migrate move need notify open outsource pass pay pick postpone prefer proceed publish push put quit raise read rebase rebuild recommend reduce refactor reject remove rename renew rent reopen repair replace reply resign respond restart retry reuse revert rewrite roll run save say see seem sell send ship sit skip sleep spend split squash stay stop succeed suggest switch take talk tell throw try turn upgrade downgrade use wait walk want wear win write "
	// nounVerbs are verbs only where one is due.
	nounVerbs set = " answer block book build cache call change charge check cost crash deploy drink drop email end feel go handle launch look mean own patch play point refund release return review route scale ship sound start store study support test text travel update visit watch work "
	// intransitives need no object, so they share none with the verb after "or".
	intransitives set = " wait stay go quit leave walk drive fly stop continue proceed retry escalate sleep resign pass fail succeed cook revert rollback apologize respond reply "

	adjectives set = " angry annoyed bad big black blue bright broken brown busy calm cheap clean clear cold cool correct dark dead alive dirty down dry early easy empty even fake false fast fine firm flaky formal free fresh friendly full funny genuine good gray green grey happy hard heavy high honest hot large late legit light local long loud low mad major medium mild minor mixed moderate narrow neutral new nice odd off old open orange pink polite poor private public purple quick quiet ready real red remote rich right risky rude sad safe secure severe short simple sincere slow small soft sour strong sweet tall true unhappy unsafe up upset urgent vague valid invalid warm weak wet white wide wrong yellow young complex "

	comparatives set = " wiser smarter better worse best worst bigger smaller larger faster slower cheaper safer easier harder older newer younger higher lower longer shorter heavier lighter hotter colder warmer closer nearer farther further taller stronger weaker quicker simpler healthier riskier nicer clearer deeper sweeter preferable more less most least "

	// heads end a phrase whose alternatives stand before them: "a frontend or backend issue".
	heads set = " issue problem bug error question change review task ticket fault failure matter thing person customer user team one side message tone project job approach number animal language database "
	// subjects follow "this" as the thing asked about: "is this ticket billing or support".
	subjects = heads + " email text code commit comment file log line post article story tweet sentence word function test request report song movie book product item document pr diff patch alert mail "
)

// Cues that "or" joins things of which any would do, so that the answer is yes or no.
const (
	anyWords set = " any anyone anybody anything anywhere ever either neither never without both none "
	// containing verbs ask whether something is present.
	containing set = " mention mentions mentioned mentioning contain contains contained containing include includes included involve involves involved reference references refer refers discuss discusses cite cites list lists name names touch touches touched affect affects affected modify modifies leak leaks leaked expose exposes exposed reveal reveals disclose discloses show shows express expresses threaten threatens violate violates promote promotes encourage compare compares cover covers lack lacks have has require requires support supports talk talks complain complains introduce introduces "
	reporting  set = " think say reckon believe feel suppose guess agree suggest recommend "
	// deciding verbs take one of their objects.
	deciding set = " want prefer choose pick need look sound seem feel read belong go come point mean "
	// harms overlap, so a pair of them asks for either.
	harms set = " abusive aggressive angry annoyed broken confusing corrupt corrupted damaged dangerous defective deprecated destructive disrespectful frustrated harassing harassment harmful hateful hostile illegal inappropriate incomplete insulting irreversible malicious misleading missing obscene offensive outdated racist risky rude sexist sexual suspicious threatening toxic unclear unethical unprofessional unsafe upset violent vulgar " +
		"abuse damage delete destroy errors fraud hate insults misinformation nudity overwrite profanity racism scam sexism slurs steal swearing threats typos violence warnings wipe "
	// openEnds after "or" leave the question a yes/no one.
	openEnds set = " not no what something so whatever otherwise similar nah more less fewer above below over under higher lower greater older newer later earlier longer better worse "
)

// Cues for the type of question.
const (
	ratingVerbs set = " rate score grade assess gauge estimate "
	// weighing verbs ask for a rating only of a quality: "evaluate the clarity".
	weighing    set = " rank evaluate judge measure "
	marks       set = " rating score grade "
	ratingNouns set = " severity priority urgency level degree rating score likelihood probability chance chances odds risk quality intensity complexity difficulty importance confidence "
	levelWords  set = " none low lowest medium mid med moderate high highest critical urgent minor major severe trivial blocker normal mild extreme poor fair good great excellent very p0 p1 p2 p3 p4 "
	choosing    set = " pick choose select classify categorize categorise label tag route decide assign sort compare guess identify determine "
	// listWords announce a list and are no part of it.
	listWords set = " options option choices choice levels level scale answers categories labels one pick choose select answer either from between among of with is are the possible e.g. "
)

func isAdjective(w word) bool {
	if adjectives.has(w) || harms.has(w) {
		return true
	}
	return !w.capital() && len(w.key) > 5 && hasSuffix(w.key, "ive", "ous", "ful", "less", "able", "ible", "ical", "nal", "ial", "ual", "tic", "ed", "ly", "ient", "anent", "ary")
}

func isGerund(w word) bool {
	return len(w.key) > 5 && strings.HasSuffix(w.key, "ing") && !set(" billing shipping marketing engineering morning evening string something anything nothing everything warning phishing pricing spring staging accounting meeting ").has(w)
}

func isAmount(w word) bool {
	return w.numeric() || set(" once twice one two three four five six seven eight nine ten ").has(w)
}

// isQuality reports whether a word names something that comes in degrees.
func isQuality(w word) bool {
	return ratingNouns.has(w) || len(w.key) > 6 && hasSuffix(w.key, "ness", "ility", "arity", "ality", "uracy", "evance")
}

func isPlainWord(w word) bool {
	return w.raw != "" && !(punctuation + opening + closing + alternators + auxiliaries + whWords + pronouns + pointers + determiners + prepositions + subordinates + " and them me us ").has(w)
}

// isFinite reports whether a word is a known verb in its -s form, or any in the past tense.
func isFinite(w word) bool {
	known := verbs + nounVerbs + containing
	return strings.HasSuffix(w.key, "s") && (known.has(word{key: strings.TrimSuffix(w.key, "s")}) || known.has(word{key: strings.TrimSuffix(w.key, "es")})) ||
		len(w.key) > 4 && hasSuffix(w.key, "ed") && !hasSuffix(w.key, "eed") ||
		set(" said went got made took broke wrote sent paid came gave lost won ran fell left ").has(w)
}

// isFixedPair reports whether "x and y" is the usual name of one thing.
func isFixedPair(p phrase) bool {
	return p.says("research and development", "science and technology", "trust and safety", "health and safety", "terms and conditions",
		"shipping and handling", "sales and marketing", "food and drink", "arts and culture", "fish and chips", "black and white",
		"rock and roll", "mergers and acquisitions", "profit and loss", "drag and drop", "bed and breakfast", "mac and cheese", "q and a")
}

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}
