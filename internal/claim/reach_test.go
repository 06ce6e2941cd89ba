package claim

import "testing"

func TestReach(t *testing.T) {
	for _, c := range []struct {
		question, text string
		covered        bool
	}{
		{"is the total correct?", "Subtotal 40, tax 8, total 52.", false},
		{"is the amount over $100?", "It came to $84.", false},
		{"is 17 * 3 = 51?", "anything", false},
		{"is this prime?", "91", false},
		{"was it paid on time?", "Due 2026-03-01, paid 2026-03-09.", false},
		{"is the pass still valid?", "Valid until 4 May. Today is 1 June.", false},
		{"can Lee enter?", "Guests need a badge unless escorted.", false},
		{"is shipping free?", "Free shipping on orders over $50. The cart holds $42.", false},
		{"Our policy allows refunds for a month. Should we refund?", "Bought last year.", false},
		{"did signups go up?", "We had 120 in May and 95 in June.", false},
		{"is latency under 500ms?", "latency p99=480ms", false},
		{"will I make it?", "The train leaves at 9:10 and I arrive at 9:40.", false},
		{"does she get a refund?", "Refunds are only for unopened items. She opened it.", false},

		{"did signups increase?", "Signups rose from 95 to 120.", true},
		{"did the tests pass?", "2 failed, 46 passed in 3.1s", true},
		{"is this a database problem?", "2026-03-01 12:00:01 ERROR port 5432 refused", true},
		{"is the server still down?", "2026-03-01 12:00:01 down\n2026-03-01 12:00:09 up", true},
		{"should we escalate this?", "Production is down.", true},
		{"is the delivery late?", "It never came.", true},
		{"is this urgent?", "We have over 200 users locked out.", true},
		{"is this the first complaint?", "I have never written before.", true},
	} {
		if got := NewReach(c.question, []string{"yes", "no"}).Covers(c.text); got != c.covered {
			t.Errorf("%q of %q: covered is %v", c.question, c.text, got)
		}
	}
}

func TestEnglish(t *testing.T) {
	for text, want := range map[string]bool{
		"My order has not arrived.":                        true,
		"ERROR dial tcp 10.0.0.1:5432: connection refused": true,
		"We met José at the café in Zürich.":               true,
		"apple":                                            true,
		"café":                                             true,
		"ls -la":                                           true,
		"du -sh /de /en":                                   true,
		"MIT License":                                      true,
		"van rental":                                       true,
		"die(1) if y == 0":                                 true,
		"Schlechte Ware, nie mehr!":                        false,
		"Muchas gracias":                                   false,
		"Mi pedido no ha llegado y quiero un reembolso.": false,
		"Der Drucker funktioniert seit gestern nicht.":   false,
		"Je suis très content de mon achat.":             false,
		"我的订单还没有到":                                       false,
		"Приложение падает.":                             false,
	} {
		if got := English(text); got != want {
			t.Errorf("English(%q) = %v", text, got)
		}
	}
}

func TestBareProse(t *testing.T) {
	for text, words := range map[string]int{
		"Dostawa szybka, polecam serdecznie.": 4,
		"The delivery was quick.":             0,
		"kubectl get pods --all-namespaces":   0,
		"apple":                               0,
		"sudo systemctl reload nginx":         0,
	} {
		if got := BareProse(text); len(got) != words {
			t.Errorf("BareProse(%q) = %q, want %d words", text, got, words)
		}
	}
}
