package hosted

import (
	"fmt"
	"net/url"
	"strings"

	"sayso/internal/config"
	"sayso/protocol"
)

// jevPrice is the list price in dollars a million input tokens, as of November 2026. Output is free.
const jevPrice = 0.042

// preset is what is known about a provider.
type preset struct {
	baseURL string
	model   string
	jev     bool // it serves Jev, so Jev's price, limits and packing apply and a key is needed

	bothCriteria bool // a noul's criteria need both sides
}

func presetOf(provider string) preset {
	switch provider {
	case config.TypeSafe:
		return preset{baseURL: "https://api.typesafe.ai", model: "jev-latest", jev: true}
	case config.Vercel:
		return preset{baseURL: "https://ai-gateway.vercel.sh/typesafe", model: "typesafe-ai/jev", jev: true}
	case config.OpenRouter:
		return preset{baseURL: "https://openrouter.ai/api", model: "~typesafe/jev-latest", jev: true, bothCriteria: true}
	default:
		return preset{model: "jev-latest"}
	}
}

// endpointOf accepts a base URL with or without /v1, or the full path.
func endpointOf(base string) (*url.URL, error) {
	if base == "" {
		return nil, protocol.Errorf(protocol.ErrSetup, "the custom provider has no address; set JEV_BASE_URL, such as http://localhost:11434")
	}
	endpoint, err := url.Parse(base)
	if err != nil || !isWebAddress(endpoint) {
		// The text is left out: it may hold a password.
		return nil, protocol.Errorf(protocol.ErrSetup, "the base URL is not an http or https address; write it like http://localhost:11434")
	}
	path := strings.TrimRight(endpoint.Path, "/")
	if !strings.HasSuffix(path, "/systemone") && !strings.HasSuffix(path, "/alpha/decisions") {
		path = strings.TrimSuffix(path, "/v1") + "/v1/systemone"
	}
	endpoint.Path, endpoint.RawPath, endpoint.Fragment = path, "", ""
	return endpoint, nil
}

func isWebAddress(address *url.URL) bool {
	return address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// shown leaves out the parts of a URL that may hold a credential.
func shown(endpoint *url.URL) string {
	return (&url.URL{Scheme: endpoint.Scheme, Host: endpoint.Host, Path: endpoint.Path}).String()
}

// isPinned reports whether a model's name holds a full version, such as jev-1.14.0.
func isPinned(name string) bool {
	var major, minor, patch int
	_, err := fmt.Sscanf(name[strings.LastIndexByte(name, '-')+1:], "%d.%d.%d", &major, &minor, &patch)
	return err == nil
}
