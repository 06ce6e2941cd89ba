package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/protocol"
)

const stdinPatience = 60 * time.Second

// stateFlags say where a one-shot's state comes from.
type stateFlags struct{ text, file string }

func (f *stateFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.text, "state", "", "the `text` to judge; \"\" for none (default: stdin)")
	cmd.Flags().StringVar(&f.file, "file", "", "judge this `file`; - waits for stdin")
}

// readState returns a request with its state and origin filled in.
func (a *app) readState(cmd *cobra.Command, flags stateFlags) (protocol.Request, error) {
	// A bad setting should not have to wait for a slow pipe.
	if _, err := a.client().Info(); err != nil {
		return protocol.Request{}, err
	}
	var (
		text   string
		err    error
		origin = protocol.Origin{Tool: cmd.Name(), Source: "stdin"}
	)
	switch given := cmd.Flags().Changed; {
	case given("state") && given("file"):
		err = errors.New("both --state and --file are given; use one")
	case given("state"):
		text, origin.Source = flags.text, "--state"
	case flags.file == "-":
		text, err = statetext.Read("stdin", statetext.Patient(cmd.Context(), a.stdin, 0))
	case given("file"):
		text, err = statetext.ReadFile(flags.file)
		origin.Source, origin.Files = flags.file, []string{flags.file}
	case !a.stdinIsTerminal() && !isNullDevice(a.stdin):
		text, err = statetext.Read("stdin", statetext.Patient(cmd.Context(), a.stdin, stdinPatience))
	}
	switch {
	case errors.Is(err, statetext.ErrEmpty):
		err = fmt.Errorf(`%w, so there is nothing to judge; check what should have filled it, or pass --state "" to ask without state`, err)
	case errors.Is(err, statetext.ErrSilent):
		err = errors.New(`stdin has been silent for 60 s; pass --state "" to ask without state, or --file - to wait for it`)
	case text == "":
		origin.Source = ""
	}
	return protocol.Request{State: protocol.Text(text), Origin: origin}, err
}

func isNullDevice(file *os.File) bool {
	info, err := file.Stat()
	null, nullErr := os.Stat(os.DevNull)
	return cmp.Or(err, nullErr) == nil && os.SameFile(info, null)
}

// judged describes a request's state for the line under an answer.
func judged(request protocol.Request) string {
	if request.State.IsZero() {
		return ""
	}
	return fmt.Sprintf("%s (%s)", request.Origin.Source, render.Count(utf8.RuneCountInString(request.State.String()), "character"))
}

// readText returns the text of a file, or of stdin for "-", refusing more than maxMB megabytes.
func (a *app) readText(cmd *cobra.Command, path string, maxMB int) (string, error) {
	data, err := a.readBytes(cmd, path, maxMB)
	if err != nil {
		return "", err
	}
	text, err := statetext.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s %w", inputName(path), err)
	}
	return text, nil
}

func (a *app) readBytes(cmd *cobra.Command, path string, maxMB int) ([]byte, error) {
	source := statetext.Patient(cmd.Context(), a.stdin, 0)
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, int64(maxMB)<<20+1))
	if len(data) > maxMB<<20 {
		return nil, fmt.Errorf("%s is over the limit of %d MB; split it", inputName(path), maxMB)
	}
	return data, err
}

func inputName(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}
