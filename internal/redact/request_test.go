package redact

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"sayso/internal/redact/redacttest"
	"sayso/protocol"
)

func mustJSON(t testing.TB, document string) protocol.Content {
	t.Helper()
	content, err := protocol.JSON([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func wire(t testing.TB, request protocol.Request) string {
	t.Helper()
	body, err := protocol.MarshalRequest(request, "")
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

// everywhere returns a request with the text in every place that is sent.
func everywhere(t testing.TB, text string) protocol.Request {
	text = protocol.Text(text).String()
	document, err := json.Marshal(map[string][]string{"key " + text: {text}, "key <email-1>": nil})
	if err != nil {
		t.Fatal(err)
	}
	return protocol.Request{State: mustJSON(t, string(document)), About: protocol.Text(text), Questions: []protocol.Question{
		protocol.Noul("is "+text).WithCriteria(text, text).WithID("id " + text),
		protocol.Choice(text, "- <secret-1>").WithOption("+ "+text, text),
		protocol.Score(text, "low", text).WithID("level"),
	}}
}

func TestNoSecretIsLeftAnywhere(t *testing.T) {
	for _, c := range redacttest.Secrets(2, 1000) {
		request := everywhere(t, c.Text)
		before := wire(t, request)
		redacted, kinds := new(Redactor).Request(request)
		if sent := wire(t, redacted); c.Leaked(sent) || len(kinds) == 0 {
			t.Errorf("%q was sent in %s", c.Secret, sent)
		}
		if wire(t, request) != before {
			t.Fatal("the input was modified")
		}
	}
}

func TestJSONKeepsItsShape(t *testing.T) {
	for _, c := range [][2]string{
		{`{"a@example.com":1,"b@example.com":2,"\u003cemail-1>":3}`, `{"<email-2>":1,"<email-3>":2,"\u003cemail-1>":3}`},
		{`{"n":4111111111111111,"big":12345678901234567890123,"t":1704450600}`, `{"n":"<card-1>","big":12345678901234567890123,"t":1704450600}`},
		{`{"password":"two words","pin":1234,"phone":"5550132","ok":true}`, `{"password":"<secret-1>","pin":"<secret-2>","phone":"<phone-1>","ok":true}`},
		{`[{"name":"DB_PASSWORD","value":"pear"},{"name":"FRUIT","value":"plum"}]`, `[{"name":"DB_PASSWORD","value":"<secret-1>"},{"name":"FRUIT","value":"plum"}]`},
		{`{"passwords":["pear","plum"],"secret":{"name":"fig"}}`, `{"passwords":["<secret-1>","<secret-2>"],"secret":{"name":"fig"}}`},
	} {
		redacted, _ := new(Redactor).Request(protocol.Request{State: mustJSON(t, c[0])})
		if redacted.State != mustJSON(t, c[1]) {
			t.Errorf("%s\n  got %s\n want %s", c[0], redacted.State, c[1])
		}
	}
}

func TestOptionsAndStateShareTheirPlaceholders(t *testing.T) {
	redacted, kinds := new(Redactor).Request(protocol.Request{
		State:     protocol.Text("eve@example.com wrote to bob@example.com from 10.0.0.1"),
		Questions: []protocol.Question{protocol.Choice("Who got it?", "ann@example.com", "bob@example.com")},
	})
	if got := redacted.Questions[0].Labels(); !slices.Equal(got, []string{"<email-1>", "<email-2>"}) {
		t.Errorf("options: %q", got)
	}
	if got := redacted.State.String(); got != "<email-3> wrote to <email-2> from <ip-1>" || !slices.Equal(kinds, []Kind{Email, IP}) {
		t.Errorf("state %q, kinds %q", got, kinds)
	}
}

func TestCleanRequestAllocatesNothing(t *testing.T) {
	request := everywhere(t, "The password reset of 2024-01-05 10:30 failed:\n\"token expired\" in v1.2.3, see https://example.com/a%20b")
	redactor := new(Redactor)
	if allocations := testing.AllocsPerRun(100, func() { redactor.Request(request) }); allocations > 0 && !raceDetector() {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzRequest(f *testing.F) {
	for _, c := range redacttest.Secrets(3, 100) {
		f.Add(c.Text)
	}
	redactor, err := New([]string{"n.u", `é\\`})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkHolds(t, redactor, text)
	})
}

// checkHolds checks what must be true of any text at all.
func checkHolds(t *testing.T, redactor *Redactor, text string) {
	defer func() {
		if t.Failed() {
			t.Fatalf("for %q", text)
		}
	}()
	if got := redactor.Text(text + " \n\nann@example.com"); strings.Contains(got, "ann@example.com") {
		t.Errorf("the text hid an address: %q", got)
	}
	request := everywhere(t, text)
	redacted, _ := redactor.Request(request)
	if !redacted.State.IsJSON() || !jsontext.Value(wire(t, redacted)).IsValid() {
		t.Errorf("no longer JSON: %s", redacted.State)
	}
	request.State, request.About, redacted.State, redacted.About = protocol.Content{}, protocol.Content{}, protocol.Content{}, protocol.Content{}
	if err := redacted.Validate(); err != nil && request.Validate() == nil {
		t.Error(err)
	}
}

// fragments start or end something in each detector.
var fragments = strings.Split(`password|key|token|secret|value|data|Cookie|Authorization|Bearer|Basic|digest|pin|phone|account|_id|aws_|is|kind: Secret|`+
	`:|: |=| = |=>|"|'|,|;|&|(|)|[|]|<|>|</|<![CDATA[|$|${|}|@|://|/|.|-|--|+|_|*|~|Q~|::|arn:aws|tcp|-u |-p|mysql |-----BEGIN |PRIVATE KEY|-----END|`+
	`\|\n|\u00|\ud83d|%|%40|%25|é|1|12|415|4111|0|10.0.0.1|2001|DE89|$6$|a|b.co|sk-|eyJ|Zx9Qw3Er7Ty1Ui5O| | |  |`+"\n|\n  |\r\n|\t|\x1b[0m|\xff", "|")

func jumble(random *rand.Rand, most int) string {
	var text strings.Builder
	for range 1 + random.IntN(most) {
		text.WriteString(fragments[random.IntN(len(fragments))])
	}
	return strings.ReplaceAll(text.String(), "**", "|")
}

var jumbles = flag.Int("jumbles", 5000, "how many texts TestJumbles tries")

// Byte by byte, a fuzzer is slow to reach the detectors' corners.
func TestJumbles(t *testing.T) {
	redactor, err := New([]string{"n.u", `é\\`})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range *jumbles {
		checkHolds(t, redactor, jumble(random, 10))
	}
}

// raceDetector reports whether sync.Pool is dropping items on purpose.
func raceDetector() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
