package ledger

import (
	"encoding/json/jsontext"
	"fmt"
	"strconv"
	"strings"

	"sayso/internal/config"
)

// MaxBytes returns the size bound that the user set, in SAYSO_LEDGER_MB or their file, or else the default.
func MaxBytes(cfg config.Config) (int64, error) {
	var file struct {
		MB jsontext.Value `json:"ledger_mb"`
	}
	if err := cfg.User.Decode(&file); err != nil {
		return 0, err
	}
	name, text := "SAYSO_LEDGER_MB", config.Getenv("SAYSO_LEDGER_MB")
	if text == "" {
		name, text = `"ledger_mb" in `+cfg.User.Path, strings.Trim(string(file.MB), `"`)
	}
	if text == "" {
		return defaultMaxBytes, nil
	}
	const fewest, most = 0.01, 1e9
	megabytes, err := strconv.ParseFloat(text, 64)
	if err != nil || !(megabytes >= fewest && megabytes <= most) {
		return 0, fmt.Errorf("%s is %q; give the ledger's size in megabytes, such as 1000", name, text)
	}
	return int64(megabytes * 1e6), nil
}
