// Package snippet writes a request as something to paste elsewhere: a sayso command, a call to curl, or a Go program.
package snippet

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"strings"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/render"
	"sayso/protocol"
)

// serveEndpoint is where sayso serve answers unless told otherwise.
const serveEndpoint = "http://127.0.0.1:8417/v1/systemone"

const nextLine = " \\\n  "

// Command returns a command for a POSIX shell that asks the same of the same model.
func Command(request protocol.Request, options sayso.Options) (string, error) {
	flags := modelFlags(options)
	question := request.Questions[0]
	if len(request.Questions) == 1 && question.True.IsZero() && question.False.IsZero() {
		text, state := question.Instructions.String(), request.State.String()
		command := fmt.Sprintf("sayso %s %s%s", question.Type, quote(text), flags) + entries(question) + nextLine + "--state " + quote(state)
		// JSON can escape what an argument cannot hold, or what a terminal would act on when it is pasted.
		if !strings.HasPrefix(text, "-") && render.Block(command) == command && !strings.Contains(command, "\t") &&
			(question.Type != protocol.TypeChoice || !strings.Contains(strings.Join(question.Labels(), ""), "=")) {
			return command, nil
		}
	}
	body, err := json.Marshal(struct {
		State     string             `json:"state"`
		Questions protocol.Questions `json:"questions"`
	}{request.State.String(), request.Questions})
	if err != nil {
		return "", err
	}
	return withBody("sayso ask -"+flags, body)
}

func modelFlags(options sayso.Options) string {
	var flags strings.Builder
	for _, flag := range [...]struct{ name, value string }{{"provider", options.Provider}, {"model", options.Model}, {"tape", options.Tape}} {
		if flag.value != "" {
			flags.WriteString(" --" + flag.name + " " + quote(flag.value))
		}
	}
	return flags.String()
}

func entries(question protocol.Question) string {
	var flags strings.Builder
	for _, option := range question.Options {
		entry := option.Name
		if !option.Description.IsZero() {
			entry += "=" + option.Description.String()
		}
		flags.WriteString(nextLine + "--option " + quote(entry))
	}
	for _, level := range question.Levels {
		flags.WriteString(nextLine + "--option " + quote(level.String()))
	}
	return flags.String()
}

// Curl returns a call to the client's server, with the body as redaction leaves it and the key's
// variable in place of the key. For a model in this process it calls sayso serve.
func Curl(request protocol.Request, client *sayso.Client) (string, error) {
	info, err := client.Info()
	if err != nil {
		return "", err
	}
	const sendJSON = nextLine + "-H 'Content-Type: application/json' --data-binary @-"
	if !info.Remote() {
		body, err := protocol.MarshalRequest(request, "jev-latest")
		if err != nil {
			return "", err
		}
		return withBody("# needs sayso serve to be running\ncurl "+serveEndpoint+sendJSON, body)
	}
	var body []byte
	if _, err := client.DryRunOne(request, func(sent []byte) { body = sent }); err != nil {
		return "", err
	}
	authorize := fmt.Sprintf(`-H "Authorization: Bearer $%s"`, config.VariablesOf(info.Provider).Key)
	return withBody("curl "+quote(info.Endpoint)+nextLine+authorize+sendJSON, body)
}

// withBody gives a command JSON on its stdin. No line of JSON can be the bare word that ends it.
func withBody(command string, body jsontext.Value) (string, error) {
	if err := body.Indent(jsontext.WithIndent("  ")); err != nil {
		return "", err
	}
	return command + " <<'JSON'\n" + render.JSON(body) + "\nJSON", nil
}

// quote uses single quotes alone: inside double ones, an interactive shell expands "!".
func quote(word string) string {
	if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-./:") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
