package hosted

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"sayso/internal/config"
	"sayso/protocol"
)

// wireReply is a 200 reply, with the fields that some servers add.
type wireReply struct {
	Model    string           `json:"model"`
	Answers  protocol.Answers `json:"answers"`
	Usage    jsontext.Value   `json:"usage"`
	Metadata struct {
		Gateway struct {
			Cost jsontext.Value `json:"cost"` // Vercel's, a number in a string
		} `json:"gateway"`
	} `json:"provider_metadata"`
}

// readResponse decodes a 200 reply. estimate stands in for a token count that the server left out.
func (m *Model) readResponse(body []byte, estimate int) (protocol.Response, error) {
	var wire wireReply
	switch err := json.Unmarshal(body, &wire); {
	case isHTML(body):
		return protocol.Response{}, protocol.Errorf(protocol.ErrBadAnswer,
			"%s answered with an HTML page, not JSON; check the URL, and whether a proxy or sign-in page is in the way", m.info.Endpoint)
	case err != nil && !jsontext.Value(body).IsValid():
		return protocol.Response{}, protocol.Errorf(protocol.ErrBadAnswer,
			"%s answered with something that is not valid JSON; check that it is a System One server", m.info.Endpoint)
	case err != nil || wire.Answers == nil:
		return protocol.Response{}, protocol.Errorf(protocol.ErrBadAnswer,
			`the reply from %s has no "answers" object; check that it is a System One server`, m.info.Endpoint)
	}

	// Usage that cannot be read is unknown, and the answers stand.
	usage := protocol.Usage{CostUnknown: true}
	var cut struct {
		Truncated jsontext.Value `json:"truncated"`
	}
	_, _ = json.Unmarshal(wire.Usage, &usage), json.Unmarshal(wire.Usage, &cut)
	if truncated := string(cut.Truncated); truncated != "" && truncated != "false" && truncated != "null" && truncated != "0" {
		return protocol.Response{}, protocol.Errorf(protocol.ErrTooLarge,
			"%s truncated the state to fit its window, so its answer is not about all of it; send less text, or use another model", m.info.Endpoint)
	}
	var cost float64
	if json.Unmarshal(bytes.Trim(wire.Metadata.Gateway.Cost, `"`), &cost) == nil && wire.Metadata.Gateway.Cost.Kind() != 'n' && config.IsDollars(cost) {
		usage.USD, usage.CostUnknown = cost, false
	}
	usage.Calls, usage.InputTokens = 1, cmp.Or(usage.InputTokens, estimate)
	return protocol.Response{Model: cmp.Or(oneLine(wire.Model), m.info.Name), Answers: wire.Answers, Usage: m.priced(usage)}, nil
}

func isHTML(body []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) }
