package local_test

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sayso/protocol"
)

func sure(answer protocol.Answer) bool { return answer.Confidence() >= protocol.DefaultFloor }

// readCases returns the rows of a file of labelled cases, with the right label of each.
func readCases(t *testing.T, path string) (rows []protocol.Request, golds []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			State    jsontext.Value `json:"state"`
			Question jsontext.Value `json:"question"`
			Gold     jsontext.Value `json:"gold"`
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		request := parseRequest(t, string(c.State), string(c.Question))
		labels := request.Questions[0].Labels()
		gold := strings.Trim(string(c.Gold), `"`)
		switch c.Gold.Kind() {
		case 't':
			gold = protocol.Yes
		case 'f':
			gold = protocol.No
		case '0':
			gold = labels[c.Gold[0]-'0']
		}
		rows, golds = append(rows, request), append(golds, gold)
	}
	return rows, golds
}

func parseRequest(t *testing.T, state, question string) protocol.Request {
	t.Helper()
	request, _, err := protocol.UnmarshalRequest(fmt.Appendf(nil, `{"model":"base","state":%s,"questions":{"q":%s}}`, state, question))
	if err != nil {
		t.Fatal(err)
	}
	return request
}

func TestEverydayQuestions(t *testing.T) {
	rows, golds := readCases(t, "../../examples/everyday.jsonl")
	var right, cleared, clearedRight float64
	for i, answer := range answers(t, newModel(t), rows...) {
		if sure(answer) {
			cleared++
		}
		if answer.Label() == golds[i] {
			if right++; sure(answer) {
				clearedRight++
			}
		}
	}
	if n := float64(len(rows)); right/n < 0.93 || cleared/n < 0.5 || clearedRight/cleared < 0.95 {
		t.Errorf("of %v answers %v are right; %v are sure, and %v of those are right", n, right, cleared, clearedRight)
	}
}

func TestUnsureOfWhatItCannotJudge(t *testing.T) {
	rows, _ := readCases(t, "testdata/beyond.jsonl")
	for i, answer := range answers(t, newModel(t), rows...) {
		if sure(answer) {
			t.Errorf("%q of %q: sure of %q", rows[i].Questions[0].Instructions, rows[i].State, answer.Label())
		}
	}
}

type expectation struct {
	row  protocol.Request
	want string
}

func expect(t *testing.T, mustBeSure bool, cases ...expectation) {
	t.Helper()
	rows := make([]protocol.Request, len(cases))
	for i, c := range cases {
		rows[i] = c.row
	}
	for i, answer := range answers(t, newModel(t), rows...) {
		if answer.Label() != cases[i].want || mustBeSure && !sure(answer) {
			t.Errorf("case %d, %q of %.60q: got %q at %.2f, want %q",
				i, rows[i].Questions[0].Instructions, rows[i].State, answer.Label(), answer.Confidence(), cases[i].want)
		}
	}
}

func TestChoiceDependsOnTheQuestion(t *testing.T) {
	const trip, review = "I need a flight from London to Madrid.", "The pasta was superb but the service was dreadful."
	expect(t, true,
		expectation{row(trip, protocol.Choice("where from?", "London", "Madrid")), "London"},
		expectation{row(trip, protocol.Choice("where to?", "London", "Madrid")), "Madrid"},
		expectation{row(review, protocol.Choice("how was the food?", "good", "bad")), "good"},
		expectation{row(review, protocol.Choice("how was the service?", "good", "bad")), "bad"},
	)
}

func TestCatchAllWinsOnlyWhenNothingFits(t *testing.T) {
	team := protocol.Choice("which team?", "billing", "shipping").WithEscape()
	expect(t, false,
		expectation{row("I was charged twice.", team), "billing"},
		expectation{row("My parcel never came.", team), "shipping"},
		expectation{row("What a lovely sunset.", team), protocol.NoneOfThese},
	)
}

func TestScoreRisesWithTheText(t *testing.T) {
	var rows []protocol.Request
	for _, review := range []string{"Vile. Total garbage.", "Somewhat disappointing.", "It is okay.", "Pretty good.", "Perfect, the best I ever had!"} {
		rows = append(rows, row(review, protocol.Score("how many stars?", "1", "2", "3", "4", "5")))
	}
	var scores []float64
	for _, answer := range answers(t, newModel(t), rows...) {
		scores = append(scores, answer.Score)
		rising, falling := answer.Probabilities()[:answer.Best+1], answer.Probabilities()[answer.Best:]
		if slices.Reverse(falling); !slices.IsSorted(rising) || !slices.IsSorted(falling) {
			t.Errorf("%.2f has more than one peak", answer.Probabilities())
		}
	}
	if !slices.IsSorted(scores) || scores[0] > 1 || scores[4] < 3 {
		t.Errorf("the scores are %.2f", scores)
	}
}

func TestStructuredRequests(t *testing.T) {
	const mails = `{"mails":[{"body":"Lovely to see you, thanks for dinner!"},{"body":"You won a free cruise! Click now to claim your prize."}]}`
	const supported = `{"type":"noul","instructions":"Is the statement supported by the source?"}`
	expect(t, true,
		expectation{parseRequest(t, mails, "{\"type\":\"noul\",\"instructions\":\"Is `mails[0]` spam?\"}"), "no"},
		expectation{parseRequest(t, mails, "{\"type\":\"noul\",\"instructions\":\"Is `mails[1]` spam?\"}"), "yes"},
		expectation{parseRequest(t, `{"source":"Ada moved to Oslo in May.","statement":"Ada lives in Oslo."}`, supported), "yes"},
		expectation{parseRequest(t, `{"source":"Ada moved to Oslo in May.","statement":"Ada has a dog."}`, supported), "no"},
		expectation{parseRequest(t, `"Billing tickets"`, `{"type":"choice","instructions":{"text":"My parcel never came.","question":"which team?"},
			"criteria":{"billing":null,"shipping":null}}`), "shipping"},
		expectation{parseRequest(t, `"The site is down, help now!"`, `{"type":"noul","criteria":{"true":"It is urgent","false":"It can wait"}}`), "yes"},
	)
}

// filled returns about 20,000 characters of lines, with one more planted at a share of the way through.
func filled(line func(i int, thing, action string) string, planted string, at float64) string {
	things := strings.Fields("user order cart invoice session token cache report search upload config")
	actions := strings.Fields("create update delete list parse render export sort")
	var lines []string
	for i, size := 0, 0; size < 20_000; i++ {
		lines = append(lines, line(i, things[i%len(things)], actions[i%len(actions)]))
		size += len(lines[i]) + 1
	}
	return strings.Join(slices.Insert(lines, int(at*float64(len(lines))), planted), "\n")
}

func TestOneLineInALongState(t *testing.T) {
	test := func(i int, thing, action string) string {
		return fmt.Sprintf("tests/test_%s.py::test_%s_%s PASSED [%3d%%]", thing, action, []string{"error", "failure", "empty"}[i%3], i/4)
	}
	chat := func(i int, thing, action string) string {
		return fmt.Sprintf([]string{"Customer: How do I %s my %s?", "Agent: You can %s the %s from the settings page."}[i%2], action, thing)
	}
	var cases []expectation
	add := func(failure, refund string, at float64, found, opposite string) {
		log := filled(test, failure, at)
		cases = append(cases,
			expectation{row(log, protocol.Noul("did any test fail?")), found},
			expectation{row(log, protocol.Noul("are there any failures?")), found},
			expectation{row(log, protocol.Noul("did all tests pass?")), opposite},
			expectation{row(filled(chat, refund, at), protocol.Noul("does the customer want a refund?")), found},
		)
	}
	for _, at := range []float64{0, 0.5, 1} {
		add("tests/test_cart.py::test_total FAILED", "Customer: I would like my money back for the last order.", at, "yes", "no")
	}
	add("tests/test_cart.py::test_total SKIPPED", "Customer: Thanks, that is all.", 0.5, "no", "yes")
	expect(t, true, cases...)
}

func TestPassingTestsWithAlarmingNames(t *testing.T) {
	test := func(i int, thing, action string) string {
		return fmt.Sprintf("test %s::%s_%s ... ok", thing, action, []string{"rejects_bad_input", "returns_error", "is_denied"}[i%3])
	}
	expect(t, true,
		expectation{row(filled(test, "test cart::total ... ok", 0.5), protocol.Noul("did any test fail?")), "no"},
		expectation{row(filled(test, "test cart::total ... FAILED", 0.5), protocol.Noul("did any test fail?")), "yes"},
	)
}

func TestGistUsesAllOfALongState(t *testing.T) {
	const sport = "The striker scored twice and the home team won the match. "
	const cooking = "Simmer the onions in butter, then stir in the rice and the stock. "
	topic := protocol.Choice("what is this mostly about?", "sport", "cooking")
	mostlyCooking := strings.Repeat(sport, 10) + strings.Repeat(cooking, 35)
	expect(t, false,
		expectation{row(mostlyCooking, topic), "cooking"},
		expectation{row(strings.Repeat(sport, 35)+strings.Repeat(cooking, 10), topic), "sport"},
		expectation{row(mostlyCooking, protocol.Noul("is this mainly about sport?")), "no"},
	)
}
