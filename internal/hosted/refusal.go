package hosted

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"sayso/internal/config"
	"sayso/protocol"
)

const statusOverloaded = 529

// errServerFault is in the chain of a 5xx failure.
var errServerFault = errors.New("try again later, or use --provider local")

// refusal turns a reply other than 200 into an error that names the way out.
func (m *Model) refusal(r reply, key string) error {
	said := serverMessage(r.body)
	if key != "" {
		said = strings.ReplaceAll(said, key, "<key>")
	}
	says := func(phrase string) bool { return strings.Contains(strings.ToLower(said), phrase) }
	server, status := m.info.Endpoint, fmt.Sprintf("HTTP %d", r.status)
	if said != "" {
		status += ": " + oneLine(said)
	}
	switch code := r.status; {
	case code == http.StatusTooManyRequests:
		return retryable{protocol.Errorf(protocol.ErrOutage, "%s is rate limiting (%s); wait and try again, or lower JEV_CONCURRENCY", server, status),
			retryAfter(r.header), true}
	case code == http.StatusForbidden && isHTML(r.body):
		return protocol.Errorf(protocol.ErrBlocked, "the firewall in front of %s blocked the request (HTTP 403), which it does to "+
			"some shell commands and paths; ask about this text with --provider local", server)
	case code == http.StatusPaymentRequired, code == http.StatusForbidden && (says("credit") || says("billing")):
		return protocol.Errorf(protocol.ErrCredit, "the %s account has no credit (%s); add credit, or use --provider local", m.info.Provider, status)
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		return protocol.Errorf(protocol.ErrKey, "%s did not accept the key (%s); check %s, or run sayso login",
			server, status, config.VariablesOf(m.info.Provider).Key)
	case code == http.StatusRequestEntityTooLarge, says("max_tokens_exceeded"), says("too large"), says("context length"), says("context window"):
		return protocol.Errorf(protocol.ErrTooLarge, "the request is too large for %s (%s); send less text or fewer questions", server, status)
	case code == http.StatusInternalServerError, code >= http.StatusBadGateway && code <= http.StatusGatewayTimeout, code == statusOverloaded:
		return retryable{error: protocol.Errorf(protocol.ErrOutage, "%s failed (%s); %w", server, status, errServerFault), after: retryAfter(r.header)}
	case code >= 300 && code < 400:
		return protocol.Errorf(protocol.ErrSetup, "%s answered with a redirect (HTTP %d), which sayso never follows; set the final address as the base URL", server, code)
	case code == http.StatusNotFound, code == http.StatusMethodNotAllowed, code == http.StatusNotImplemented, says("unknown model"):
		return protocol.Errorf(protocol.ErrSetup, "%s does not serve the model %q (%s); check the base URL and --model", server, m.info.Name, status)
	case code == http.StatusBadRequest, code == http.StatusUnprocessableEntity:
		return protocol.Errorf(protocol.ErrInvalid, "%s rejected the request (%s); check the question against this server's limits", server, status)
	default:
		return protocol.Errorf(protocol.ErrOutage, "%s gave an unexpected reply (%s); check the URL, or try again later", server, status)
	}
}

// errorBody covers the shapes that the known servers give an error.
type errorBody struct {
	Detail    jsontext.Value `json:"detail"`
	Error     jsontext.Value `json:"error"`
	Errors    jsontext.Value `json:"errors"`
	Message   string         `json:"message"`
	Msg       string         `json:"msg"`
	ErrorType string         `json:"error_type"`
}

// serverMessage finds the server's own words in an error. It takes nothing
// else from JSON, because validation errors echo the request under "input".
func serverMessage(body jsontext.Value) string {
	var (
		text   string
		list   []jsontext.Value
		object errorBody
	)
	switch {
	case len(body) == 0 || isHTML(body):
		return ""
	case json.Unmarshal(body, &text) == nil:
		return unwrapped(text)
	case json.Unmarshal(body, &list) == nil && len(list) > 0:
		return serverMessage(list[0])
	case json.Unmarshal(body, &object) == nil:
		return cmp.Or(serverMessage(object.Detail), serverMessage(object.Error), unwrapped(object.Message), object.Msg,
			serverMessage(object.Errors), object.ErrorType)
	case body.Kind() == '{' || body.Kind() == '[':
		return ""
	default:
		return string(body)
	}
}

// unwrapped reads through a gateway's message that quotes the upstream error's JSON.
func unwrapped(message string) string {
	if start := strings.Index(message, `{"`); start >= 0 {
		return cmp.Or(serverMessage([]byte(message[start:])), message[:start])
	}
	return message
}

// oneLine makes a server's text fit to print.
func oneLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.200s", strings.Join(words, " "))
}
