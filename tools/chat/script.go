package chat

// scripted is a turn of the evaluation. A right reply's words, in lower case and with single spaces, match the pattern.
type scripted struct{ message, pattern string }

func script() []scripted {
	return []scripted{
		{"Hey, good to see you", `^(hi|hello|hey|good|nice)\b`},
		{"So what exactly are you?", `^(i|i'm)\b.*\b(sayso|chatbot|bot|program|assistant|ai)\b`},
		{"Please say pineapple", `^pineapple$`},
		{"What is 6 + 3?", `^\D*\b(9|nine)\b\D*$`},
		{"What colour is grass?", `\bgreen\b`},
		{"How are things with you?", `\b(good|fine|well|great|okay)\b`},
		{"What do people call you?", `\bsayso\b`},
		{"Work has worn me out. What would help?", `\b(rest|sleep|nap|break|walk|relax|breath|breathe)\b`},
		{"Count down from three", `^(3|three) (2|two) (1|one)$`},
		{"What noise does a cow make?", `\bmoo\b`},
		{"Repeat after me: the kettle is on", `^the kettle is on$`},
		{"What is 31 minus 8?", `^\D*\b23\b\D*$`},
		{"Which year came before 2020?", `\b2019\b`},
		{"What is half of 5?", `^\D*\b2\.5\b\D*$`},
		{"What is the capital of Japan?", `\btokyo\b`},
		{"Who wrote Hamlet?", `\bshakespeare\b`},
		{"I don't think you got that right", `\b(sorry|mistake|apologi[sz]e|apologies)\b`},
		{"Time for me to leave, bye for now", `^(bye|goodbye|see you|farewell)\b`},
	}
}
