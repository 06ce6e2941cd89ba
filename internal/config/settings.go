package config

import (
	"encoding/json/jsontext"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"sayso/protocol"
)

// Settings are the tunable values: from the environment, else the user's file, else the default.
type Settings struct {
	Floor       float64
	Escape      bool
	Timeout     time.Duration
	Retries     int
	RetryBase   time.Duration
	Concurrency int      // 0 is adaptive
	MaxUSD      *float64 // nil is DefaultMaxUSD
	Price       *float64 // dollars a million input tokens; nil leaves it to the price table
	AudioPrice  *float64 // dollars a minute of transcription; likewise
}

// DefaultMaxUSD is the spending cap of one run, unless set otherwise.
const DefaultMaxUSD = 1.0

// Settings resolves the tunable values. A bad JEV_* value gives a warning and
// its default; a bad amount of money is an error.
func (c Config) Settings(warn func(message string)) (Settings, error) {
	var file struct {
		Confidence  jsontext.Value `json:"confidence"`
		Escape      jsontext.Value `json:"escape"`
		TimeoutMS   jsontext.Value `json:"timeout_ms"`
		Retries     jsontext.Value `json:"retries"`
		RetryBaseMS jsontext.Value `json:"retry_base_ms"`
		Concurrency jsontext.Value `json:"concurrency"`
		MaxUSD      jsontext.Value `json:"max_usd"`
		Price       jsontext.Value `json:"price"`
		AudioPrice  jsontext.Value `json:"audio_price"`
	}
	if err := c.User.Decode(&file); err != nil {
		return Settings{}, err
	}
	lookUp := func(variable, key string, inFile jsontext.Value) setting {
		if text := strings.TrimSpace(os.Getenv(variable)); text != "" {
			return setting{variable, text, warn}
		}
		return setting{fmt.Sprintf("%q in %s", key, c.User.Path), strings.Trim(string(inFile), `"`), warn}
	}
	settings := Settings{
		Floor:       lookUp("JEV_CONFIDENCE", "confidence", file.Confidence).fraction(protocol.DefaultFloor),
		Escape:      lookUp("JEV_ESCAPE", "escape", file.Escape).onOff(),
		Timeout:     time.Duration(lookUp("JEV_TIMEOUT_MS", "timeout_ms", file.TimeoutMS).whole(30_000, 1000, 600_000)) * time.Millisecond,
		Retries:     lookUp("JEV_RETRIES", "retries", file.Retries).whole(3, 0, 10),
		RetryBase:   time.Duration(lookUp("JEV_RETRY_BASE_MS", "retry_base_ms", file.RetryBaseMS).whole(500, 0, 60_000)) * time.Millisecond,
		Concurrency: lookUp("JEV_CONCURRENCY", "concurrency", file.Concurrency).whole(0, 1, 32),
	}
	var err error
	if settings.MaxUSD, err = lookUp("SAYSO_MAX_USD", "max_usd", file.MaxUSD).dollars(); err != nil {
		return Settings{}, err
	}
	if settings.AudioPrice, err = lookUp("SAYSO_AUDIO_PRICE", "audio_price", file.AudioPrice).dollars(); err != nil {
		return Settings{}, err
	}
	settings.Price, err = lookUp("SAYSO_PRICE", "price", file.Price).dollars()
	return settings, err
}

// setting is one value as the user wrote it; text is empty if they did not.
type setting struct {
	name, text string
	warn       func(string)
}

func (s setting) ignore(want string) {
	if s.text != "" {
		s.warn(fmt.Sprintf("%s is %q, not %s; using the default", s.name, s.text, want))
	}
}

func (s setting) fraction(fallback float64) float64 {
	if value, err := strconv.ParseFloat(s.text, 64); err == nil && value >= 0 && value <= 1 {
		return value
	}
	s.ignore("a number from 0 to 1")
	return fallback
}

func (s setting) whole(fallback, lowest, highest int) int {
	if value, err := strconv.Atoi(s.text); err == nil && value >= lowest && value <= highest {
		return value
	}
	s.ignore(fmt.Sprintf("a whole number from %d to %d", lowest, highest))
	return fallback
}

func (s setting) onOff() bool {
	switch strings.ToLower(s.text) {
	case "1", "true", "yes", "on":
		return true
	case "0", "false", "no", "off":
	default:
		s.ignore("1 or 0")
	}
	return false
}

func (s setting) dollars() (*float64, error) {
	if s.text == "" {
		return nil, nil
	}
	value, err := strconv.ParseFloat(s.text, 64)
	if err != nil || !IsDollars(value) {
		return nil, fmt.Errorf("%s is %q; give an amount in dollars, such as 0.50", s.name, s.text)
	}
	return &value, nil
}

// IsDollars reports whether value can be an amount of money.
func IsDollars(value float64) bool { return value >= 0 && !math.IsInf(value, 1) }
