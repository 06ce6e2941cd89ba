package repl

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sayso/internal/render"
)

// command is a line that starts with a slash.
type command struct {
	name, argument, summary string
	run                     func(s *session, argument string) step
}

func commands() []command {
	return []command{
		{"/set", "TEXT", "type the state in", (*session).set},
		{"/load", "FILE", "use a file as the state", (*session).load},
		{"/run", "CMD", "use a command's output", (*session).run},
		{"/state", "", "show the state", (*session).show},
		{"/clear", "", "drop the state", (*session).clear},
		{"/cost", "", "requests, tokens, cost", (*session).cost},
		{"/model", "NAME", "show or change the model", (*session).model},
		{"/help", "", "list commands and keys", (*session).help},
		{"/exit", "", "leave", func(*session, string) step { return step{exit: true} }},
	}
}

func commandsStarting(prefix string) []command {
	return slices.DeleteFunc(commands(), func(c command) bool { return !strings.HasPrefix(c.name, strings.ToLower(prefix)) })
}

// splitCommand returns the command that a line names, in full if only one starts so, and its argument.
// The name is empty for a question.
func splitCommand(line string) (name, argument string) {
	switch line {
	case "exit", "quit", "/quit":
		return "/exit", ""
	case "help", "?":
		return "/help", ""
	}
	if shell, found := strings.CutPrefix(line, "!"); found {
		return "/run", strings.TrimSpace(shell)
	}
	name = line
	if end := strings.IndexFunc(line, unicode.IsSpace); end >= 0 {
		name, argument = line[:end], strings.TrimSpace(line[end:])
	}
	if strings.LastIndexByte(name, '/') != 0 {
		return "", line // a question may start with a path
	}
	if matches := commandsStarting(name); len(matches) == 1 {
		name = matches[0].name
	}
	return name, argument
}

// enter takes a line that is not blank.
func (s *session) enter(line string) step {
	name, argument := splitCommand(line)
	switch matches := commandsStarting(name); {
	case name == "":
		return s.ask(line)
	case name == "/":
		return s.help("")
	case len(matches) != 1:
		return step{text: s.failure(fmt.Errorf("unknown command %s; /help lists them", name))}
	case matches[0].argument == "" && argument != "":
		return step{text: s.failure(fmt.Errorf("%s takes no argument; type it alone", name))}
	case matches[0].argument != "" && argument == "" && name != "/model":
		return step{text: s.failure(fmt.Errorf("missing argument; use %s %s", name, matches[0].argument))}
	default:
		return matches[0].run(s, argument)
	}
}

// holdsState reports whether a line carries text to judge, or is a mistyped command that might.
func holdsState(line string) bool {
	name, _ := splitCommand(line)
	return name == "/set" || name != "" && len(commandsStarting(name)) != 1
}

const usageColumns = 12

func (c command) row(style render.Style) string {
	return "  " + render.Pad(c.name+" "+c.argument, usageColumns) + " " + style.Dim(c.summary)
}

func (s *session) help(string) step {
	lines := []string{s.style.Bold("Ask in your own words")}
	for _, example := range []string{
		"is this a database problem?", "which team? billing, support, infra", "is it a bug or a feature?",
		"how urgent is this? low|medium|high", "is it spam?; how rude is it?",
	} {
		lines = append(lines, s.style.Wrap(example, 2))
	}
	lines = append(lines, s.style.Bold("Commands"))
	for _, c := range append(commands(),
		command{name: "!CMD", summary: "the same as /run CMD"},
		command{name: "@FILE", summary: "a file for one question"},
	) {
		lines = append(lines, c.row(s.style))
	}
	lines = append(lines, s.style.Bold("Keys"))
	for _, key := range []command{
		{name: "tab", summary: "complete a command, path"},
		{name: "up, down", summary: "earlier lines"},
		{name: `\ enter`, summary: "continue the line"},
		{name: "paste lines", summary: "they become the state"},
		{name: "ctrl-c", summary: "cancel; twice to leave"},
	} {
		lines = append(lines, key.row(s.style))
	}
	return step{text: strings.Join(lines, "\n")}
}
