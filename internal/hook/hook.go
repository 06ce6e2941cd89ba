// Package hook speaks the contracts by which coding agents call the guard before a shell command,
// and puts that call into their settings.
package hook

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sayso/tools/guard"
)

// Host is a coding agent.
type Host string

// The hosts.
const (
	Claude Host = "claude"
	Codex  Host = "codex"
	Cursor Host = "cursor"
	Gemini Host = "gemini"
)

// Hosts returns every host.
func Hosts() []Host { return []Host{Claude, Codex, Cursor, Gemini} }

// ParseHost returns the host with this name.
func ParseHost(name string) (Host, error) {
	if !slices.Contains(Hosts(), Host(name)) {
		return "", fmt.Errorf("unknown host %q; use claude, codex, cursor or gemini", name)
	}
	return Host(name), nil
}

// payload has the fields that the guard uses, of every host's input.
type payload struct {
	Command jsontext.Value `json:"command"` // Cursor
	Cwd     jsontext.Value `json:"cwd"`
	Roots   jsontext.Value `json:"workspace_roots"`
	Tool    string         `json:"tool_name"`
	Input   jsontext.Value `json:"tool_input"`
}

type toolInput struct {
	Command jsontext.Value `json:"command"`
	Workdir jsontext.Value `json:"workdir"`  // Codex
	DirPath jsontext.Value `json:"dir_path"` // Gemini
}

// Read returns the command in a host's input. Its Command is empty if the call runs no shell command.
// It accepts every host's shape, since Cursor also calls the hooks that are set up for Claude Code.
func Read(data []byte) (guard.Input, error) {
	var (
		p     payload
		input toolInput
	)
	lenient := jsontext.AllowInvalidUTF8(true)
	if err := json.Unmarshal(withoutBOM(data), &p, lenient); err != nil {
		return guard.Input{}, fmt.Errorf("the hook's input is not a JSON object of the host's form (%w)", err)
	}
	if p.Input.Kind() == '{' {
		if err := json.Unmarshal(p.Input, &input, lenient); err != nil {
			return guard.Input{}, fmt.Errorf("the hook's tool_input is not valid (%w)", err)
		}
	}
	raw := input.Command
	if raw == nil {
		raw = p.Command
	}
	// The command of apply_patch is a patch, and that of an MCP tool is its own business.
	if !shellTool(p.Tool) && (raw == nil || p.Tool == "apply_patch" || strings.HasPrefix(p.Tool, "mcp_")) {
		return guard.Input{}, nil
	}
	command := commandText(raw)
	if strings.TrimSpace(command) == "" {
		return guard.Input{}, errors.New("the hook's input holds no command")
	}
	dir := cmp.Or(firstText(p.Cwd), firstText(p.Roots))
	if inner := cmp.Or(firstText(input.Workdir), firstText(input.DirPath)); filepath.IsAbs(inner) {
		dir = inner
	} else {
		dir = filepath.Join(dir, inner)
	}
	return guard.Input{Command: command, Dir: dir, PowerShell: p.Tool == "PowerShell"}, nil
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

func shellTool(name string) bool {
	name = strings.ToLower(name)
	return name == "" || name == "bash" || name == "exec_command" || strings.HasSuffix(name, "shell") || name == "run_shell_command"
}

// texts reads a string or a list of strings. Anything else is none.
func texts(raw jsontext.Value) []string {
	if raw.Kind() == '"' {
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}
	var list []string
	if json.Unmarshal(raw, &list, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	return list
}

func firstText(raw jsontext.Value) string { return cmp.Or(texts(raw)...) }

// commandText reads a script, or an argument list as Codex may give.
func commandText(raw jsontext.Value) string {
	words := texts(raw)
	if raw.Kind() == '[' {
		for i, word := range words {
			words[i] = quote(word)
		}
	}
	return strings.Join(words, " ")
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

type preToolUse struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

// reply has the fields of every host's output. A host may reject those of another.
type reply struct {
	PreToolUse   preToolUse `json:"hookSpecificOutput,omitzero"` // Claude Code and Codex
	Permission   string     `json:"permission,omitzero"`         // Cursor
	UserMessage  string     `json:"user_message,omitzero"`
	AgentMessage string     `json:"agent_message,omitzero"`
	Decision     string     `json:"decision,omitzero"` // Gemini
	Reason       string     `json:"reason,omitzero"`
}

// Reply returns what the host must read on stdout, with exit status 0.
//
// Only Claude Code can be trusted to ask. Given "ask", Codex runs the command, Cursor may, and Gemini
// drops a refusal of its own, so on those the guard denies and says how a person can go on.
func (h Host) Reply(result guard.Result) []byte {
	var r reply
	message := h.explain(result)
	switch allowed := result.Verdict == guard.Allow; {
	case allowed && h == Cursor: // which takes silence for a failure
		r.Permission = "allow"
	case allowed && h == Gemini:
	case allowed: // "allow" would skip the user's own prompt
		return nil
	case h == Cursor:
		r.Permission, r.UserMessage, r.AgentMessage = "deny", message, message
	case h == Gemini:
		r.Decision, r.Reason = "deny", message
	case h == Claude && result.Verdict == guard.Ask:
		r.PreToolUse = preToolUse{"PreToolUse", "ask", message}
	default:
		r.PreToolUse = preToolUse{"PreToolUse", "deny", message}
	}
	data, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return append(data, '\n')
}

// explain leaves the command out: the host shows it, and it may hold a secret.
func (h Host) explain(result guard.Result) string {
	var text strings.Builder
	text.WriteString("sayso guard:")
	for _, reason := range result.Reasons {
		fmt.Fprintf(&text, " [%s] %s. Safer: %s.", reason.Rule, reason.Why, reason.Safer)
	}
	if result.Verdict == guard.Ask && h != Claude {
		text.WriteString(" This needs a person's approval, which a hook cannot ask for here. Do not work around it:" +
			" ask the user to run the command, or to allow it in their guard.rules.")
	}
	return text.String()
}
