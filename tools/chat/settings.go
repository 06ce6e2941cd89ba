package chat

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/policy"
	"sayso/internal/redact"
)

const (
	defaultMaxKeys  = 400
	defaultMaxUSD   = 0.50
	defaultTotalUSD = 3.0
)

// Settings hold the caps and the daily log. Replies may share them, also at the same time.
type Settings struct {
	MaxKeys int     // a reply
	MaxUSD  float64 // a reply

	dir string // of the log and of what evaluations have spent
	log *dailyLog
}

// LoadSettings reads the caps from the environment. Give it the client's options, which
// may be nil: they say where the log goes, whether it is written, and whether it keeps text.
func LoadSettings(options *sayso.Options) (*Settings, error) {
	options = cmp.Or(options, &sayso.Options{})
	warn := options.Warn
	if warn == nil {
		warn = func(string) {}
	}
	home, err := config.FindHome(options.Home)
	if err != nil {
		return nil, err
	}
	settings := &Settings{MaxKeys: maxKeys(warn), dir: filepath.Join(home.State, "chat")}
	if settings.MaxUSD, err = dollars("JEV_CHAT_MAX_USD_PER_REPLY", defaultMaxUSD); err != nil {
		return nil, err
	}
	if options.NoRecord {
		return settings, nil
	}
	settings.log = &dailyLog{dir: settings.dir, warn: warn}
	if options.KeepText {
		settings.log.redactor, err = redactorFor(home, options.Dir)
	}
	return settings, err
}

func redactorFor(home config.Home, dir string) (*redact.Redactor, error) {
	cfg, err := config.Load(home, dir)
	if err != nil {
		return nil, err
	}
	rules, err := policy.Load(cfg, "")
	if err != nil {
		return nil, err
	}
	return redact.New(rules.Patterns())
}

func maxKeys(warn func(string)) int {
	const variable = "JEV_CHAT_MAX_KEYSTROKES"
	text := config.Getenv(variable)
	if keys, err := strconv.Atoi(text); err == nil && keys > 0 {
		return keys
	}
	if text != "" {
		warn(fmt.Sprintf("%s is %q, not a whole number above 0; using the default", variable, text))
	}
	return defaultMaxKeys
}

// dollars reads a spending cap. A bad one is an error, since the default may be more than the user meant.
func dollars(variable string, fallback float64) (float64, error) {
	text := config.Getenv(variable)
	if text == "" {
		return fallback, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !config.IsDollars(value) {
		return 0, fmt.Errorf("%s is %q; give an amount in dollars, such as 0.50", variable, text)
	}
	return value, nil
}
