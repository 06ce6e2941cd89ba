package redact

import (
	"encoding/json/v2"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/protocol"
)

// publicCases returns the states of the public labelled cases, and the everyday commands.
func publicCases(t testing.TB) (states, commands []protocol.Content) {
	const dir = "../../../shared/data"
	everyday, err := os.ReadFile(filepath.Join(dir, "commands-everyday.txt"))
	if err != nil {
		t.Skip("the public cases are not in ../shared/data")
	}
	for line := range strings.Lines(string(everyday)) {
		commands = append(commands, protocol.Text(line))
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var c struct {
				State   protocol.Content `json:"state"`
				Command string           `json:"command"`
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			if c.State.IsZero() {
				commands = append(commands, protocol.Text(c.Command))
			} else {
				states = append(states, c.State)
			}
		}
	}
	return states, commands
}

var show = flag.Bool("show", false, "print what is replaced in the public cases")

// Any change counts here, the right ones too, so this bounds the wrong ones from above.
func TestFewPublicCasesChange(t *testing.T) {
	states, commands := publicCases(t)
	states, changed := append(states, commands...), 0
	for _, state := range states {
		row := new(Redactor).newRow()
		if row.content(state) != state {
			changed++
		}
		for value, name := range row.byValue {
			if i := strings.Index(state.String(), value); *show {
				t.Logf("%s %.70q after %q", name, value, state.String()[max(i-30, 0):i])
			}
		}
	}
	t.Logf("%d of %d cases changed", changed, len(states))
	if changed*100 > len(states) {
		t.Error("that is more than 1%")
	}
}

func BenchmarkText(b *testing.B) {
	for name, wantCommands := range map[string]bool{"prose": false, "commands": true} {
		b.Run(name, func(b *testing.B) {
			states, commands := publicCases(b)
			if wantCommands {
				states = commands
			}
			var text strings.Builder
			for _, state := range states {
				if !state.IsJSON() {
					text.WriteString(state.String() + "\n")
				}
			}
			benchmarkText(b, text.String())
		})
	}
	b.Run("log", func(b *testing.B) {
		benchmarkText(b, strings.Repeat("2024-01-05T10:30:00.123Z INFO http request method=GET path=/api/v1/orders/8841 status=200 took=12ms\n", 10_000))
	})
}

// BenchmarkHostile repeats what starts each detector. The rate must not fall as the text grows.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{"a", "1", "1 ", "1.", "a:", "a@", "@", `\`, "%25", "://", "://a:", "key=", "key: ", `key="`, `key:"a `, "password=$", "password ", "password '",
		"<key>", "sk-", "eyJ", "-----BEGIN PRIVATE KEY-----", "-p ", "-u a:", "--key ", "Cookie:a=", "cookie:", "DE11 ", "arn:aws", "value=", "secret: |\n", "secret: a ",
		"authorization:", "authorization: digest $", "<a-", "\x1b[1", "key=a,", "a@b.co ", "a_key','", "token:a=", "<key>a</key>", "key: a:", "cookie: a=b; ", "token:a(", "-u 1:", "mysql -p$", "a,pw\n", "$6$", " secret:\n", "1Q~", "bearer ", "auth(", "auth(,'", "pw:\n", "a:5432:a:", "echo |sudo -S ", "net user ", "&a", "projects/",
		"(pw) values (", "(a)values('a',", "(a)values(1),", `pw","`, `name="pw">`, "a:1@a:1 ", "login:a/", "1111  ", "pw: &a "} {
		for name, size := range map[string]int{"64k": 1 << 16, "512k": 1 << 19} {
			b.Run(unit+"/"+name, func(b *testing.B) { benchmarkText(b, strings.Repeat(unit, size/len(unit))) })
		}
	}
}

func benchmarkText(b *testing.B, text string) {
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		new(Redactor).Text(text)
	}
}
