package config

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

// The providers.
const (
	Local      = "local"
	TypeSafe   = "typesafe"
	Vercel     = "vercel"
	OpenRouter = "openrouter"
	Custom     = "custom"
	Replay     = "replay"
)

// Transcriber stands for a transcription server named by its URL. It answers no questions.
const Transcriber = "transcriber"

// Providers returns the names that a user may give.
func Providers() []string { return []string{Local, TypeSafe, Vercel, OpenRouter, Custom, Replay} }

// Variables names the environment variables that set up one hosted provider. Any may be empty.
type Variables struct{ Key, BaseURL, Model string }

// VariablesOf returns the variables of a provider. A key is read for its own provider only.
func VariablesOf(provider string) Variables {
	switch provider {
	case TypeSafe:
		return Variables{"TYPESAFE_API_KEY", "TYPESAFE_BASE_URL", "TYPESAFE_DEFAULT_MODEL"}
	case Vercel:
		return Variables{Key: "AI_GATEWAY_API_KEY"}
	case OpenRouter:
		return Variables{Key: "OPENROUTER_API_KEY"}
	case Custom:
		return Variables{"JEV_API_KEY", "JEV_BASE_URL", "JEV_MODEL"}
	case Transcriber:
		return Variables{"SAYSO_TRANSCRIBER_KEY", "SAYSO_TRANSCRIBER", "SAYSO_TRANSCRIBER_MODEL"}
	default:
		return Variables{}
	}
}

// WithoutKeys returns the environment less every variable that holds one of sayso's keys, for a child process.
func WithoutKeys(environ []string) []string {
	keys := []string{"SAYSO_SERVE_KEY", VariablesOf(Transcriber).Key}
	for _, provider := range Providers() {
		if key := VariablesOf(provider).Key; key != "" {
			keys = append(keys, key)
		}
	}
	return slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(keys, strings.ToUpper(name))
	})
}

// Target is the model to ask. An empty Model or BaseURL means the provider's default.
type Target struct{ Provider, Model, BaseURL string }

// Resolve fills in what the caller left open, from the environment and then the user's file.
func (c Config) Resolve(given Target) (Target, error) {
	var saved struct {
		Provider string `json:"provider"`
		Model    string `json:"model"`
		BaseURL  string `json:"base_url"`
	}
	if err := c.User.Decode(&saved); err != nil {
		return Target{}, err
	}
	provider, err := chooseProvider(given, saved.Provider)
	if err != nil {
		return Target{}, err
	}
	if !slices.Contains(Providers(), provider) {
		return Target{}, fmt.Errorf("unknown provider %q; use one of: %s", provider, strings.Join(Providers(), ", "))
	}
	if provider != cmp.Or(saved.Provider, Local) {
		saved.Model, saved.BaseURL = "", "" // they belong to the saved provider
	}
	variables := VariablesOf(provider)
	return Target{
		Provider: provider,
		Model:    cmp.Or(given.Model, Getenv(variables.Model), saved.Model),
		BaseURL:  cmp.Or(given.BaseURL, Getenv(variables.BaseURL), saved.BaseURL),
	}, nil
}

func chooseProvider(given Target, saved string) (string, error) {
	if provider := cmp.Or(given.Provider, Getenv("SAYSO_PROVIDER")); provider != "" {
		return provider, nil
	}
	if given.BaseURL != "" || Getenv(VariablesOf(Custom).BaseURL) != "" {
		return Custom, nil
	}
	if given.Model == "base" || given.Model == "large" {
		return Local, nil
	}
	byKey := []string{TypeSafe, Vercel}
	for _, provider := range byKey {
		if Getenv(VariablesOf(provider).Key) != "" {
			return provider, nil
		}
	}
	if saved != "" && saved != Local {
		return saved, nil
	}
	// A CI secret that is missing arrives as an empty variable.
	for _, provider := range byKey {
		variable := VariablesOf(provider).Key
		if _, set := os.LookupEnv(variable); set {
			return "", fmt.Errorf("%s is set but empty; give it the key, or unset it or pass --provider local to use the built-in model", variable)
		}
	}
	return Local, nil
}

// Getenv returns a variable without the blank space that pasting leaves around it.
func Getenv(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }
