package mcpserver

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"math"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/protocol"
)

// usage is what a call consumed. Every result has it.
type usage struct {
	Calls        int      `json:"calls" jsonschema:"requests to the model; an answer from the cache takes none"`
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
	Cost         *dollars `json:"cost,omitzero" jsonschema:"in dollars; absent if the price is unknown"`
}

// dollars are not rounded as probabilities are.
type dollars float64

func usageOf(used protocol.Usage) usage {
	u := usage{Calls: used.Calls, InputTokens: used.InputTokens, OutputTokens: used.OutputTokens}
	if !used.CostUnknown {
		u.Cost = new(dollars(round(used.USD, 9)))
	}
	return u
}

func round(x float64, decimals int) float64 {
	return math.Round(x*math.Pow10(decimals)) / math.Pow10(decimals)
}

// success returns a result both as data and as text, since a client may show its model either.
func success(out any, used protocol.Usage) (*mcp.CallToolResult, error) {
	// A reader pays for every digit, and the fifth tells it nothing.
	short := json.MarshalToFunc(func(enc *jsontext.Encoder, x float64) error { return enc.WriteToken(jsontext.Float(round(x, 4))) })
	members, err := json.Marshal(out, json.WithMarshalers(short), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	whole, err := json.Marshal(struct {
		Usage   usage          `json:"usage"`
		Members jsontext.Value `json:",embed"`
	}{usageOf(used), members})
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{StructuredContent: jsontext.Value(whole), Content: []mcp.Content{&mcp.TextContent{Text: string(whole)}}}, nil
}

func failure(message string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: message}}}
}

// halfDone is a failure followed by what was finished.
func halfDone(message string, out any, used protocol.Usage) (*mcp.CallToolResult, error) {
	finished, err := success(out, used)
	if err != nil {
		return nil, err
	}
	result := failure(message)
	result.Content = append(result.Content, finished.Content...)
	return result, nil
}
