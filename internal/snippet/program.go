package snippet

import (
	"fmt"
	"strconv"
	"strings"

	"sayso"
	"sayso/protocol"
)

const program = `package main

import (
	"context"
	"fmt"
	"log"

	"sayso"
)

func main() {
	client := sayso.New(%s)
	defer client.Close()

	response, err := client.Do(context.Background(), sayso.Request{
		State: sayso.Text(%q),
		Questions: []sayso.Question{
%s		},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, answer := range response.Answers {
		fmt.Println(answer.ID, answer.Label(), answer.Confidence())
	}
}
`

// Go returns a program that asks the same of the same model.
func Go(request protocol.Request, options sayso.Options) string {
	var questions strings.Builder
	for _, question := range request.Questions {
		questions.WriteString("\t\t\t" + goQuestion(question) + ",\n")
	}
	return fmt.Sprintf(program, goOptions(options), request.State.String(), questions.String())
}

func goOptions(options sayso.Options) string {
	var fields []string
	for _, field := range [...]struct{ name, value string }{{"Provider", options.Provider}, {"Model", options.Model}, {"Tape", options.Tape}} {
		if field.value != "" {
			fields = append(fields, fmt.Sprintf("%s: %q", field.name, field.value))
		}
	}
	if fields == nil {
		return "nil"
	}
	return "&sayso.Options{" + strings.Join(fields, ", ") + "}"
}

func goQuestion(question protocol.Question) string {
	text := question.Instructions.String()
	var calls []string
	switch question.Type {
	case protocol.TypeChoice:
		calls = append(calls, fmt.Sprintf("sayso.Choice(%q)", text))
		for _, option := range question.Options {
			calls = append(calls, fmt.Sprintf("WithOption(%q, %q)", option.Name, option.Description.String()))
		}
	case protocol.TypeScore:
		arguments := []string{strconv.Quote(text)}
		for _, level := range question.Labels() {
			arguments = append(arguments, strconv.Quote(level))
		}
		calls = append(calls, "sayso.Score("+strings.Join(arguments, ", ")+")")
	default:
		calls = append(calls, fmt.Sprintf("sayso.Noul(%q)", text))
		if !question.True.IsZero() || !question.False.IsZero() {
			calls = append(calls, fmt.Sprintf("WithCriteria(%q, %q)", question.True.String(), question.False.String()))
		}
	}
	if question.ID != protocol.DefaultID {
		calls = append(calls, fmt.Sprintf("WithID(%q)", question.ID))
	}
	return strings.Join(calls, ".\n\t\t\t\t")
}
