package sayso

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"sayso/internal/audio"
	"sayso/internal/config"
	"sayso/internal/hosted"
	"sayso/internal/keystore"
	"sayso/internal/ledger"
	"sayso/internal/version"
	"sayso/protocol"
)

// MaxRecordingBytes is the size of the largest recording that can be transcribed.
const MaxRecordingBytes = 24 << 20

// Recording is speech as MP3, M4A, WAV or WebM.
type Recording struct {
	Name string // its path, which is checked against never_send; never sent
	Data []byte
}

type (
	// Transcript is what was said in a recording.
	Transcript = audio.Transcript
	// Word is a word of a transcript, with its times.
	Word = audio.Word
)

// Transcribe turns speech into timed words, through [Options.Transcriber]. The policy, the
// spending cap and the ledger apply as they do to a question. Audio cannot be redacted, and
// [Options.Warn] is told so before any is sent to a server that is not trusted.
func (c *Client) Transcribe(ctx context.Context, recording Recording) (Transcript, error) {
	name := cmp.Or(recording.Name, "the recording")
	format, known := audio.Detect(recording.Data)
	switch {
	case len(recording.Data) > MaxRecordingBytes:
		return Transcript{}, protocol.Errorf(ErrTooLarge, "%s is over the limit of 24 MB; shorten it, or save it as MP3", name)
	case !known:
		return Transcript{}, protocol.Errorf(ErrInvalid, "%s is not an MP3, M4A, WAV or WebM recording; convert it to one of those", name)
	}
	r, err := c.road()
	if err != nil {
		return Transcript{}, err
	}
	server, err := r.chooseTranscriber()
	if err != nil {
		return Transcript{}, err
	}
	defer server.Close()
	ctx, cancel := c.whileOpen(ctx)
	defer cancel()

	started := time.Now()
	transcript, used, err := r.transcribe(ctx, server, format, recording)
	c.record([]ledger.Decision{{
		Request: Request{
			State:  Text(fmt.Sprintf("audio with the SHA-256 %x", sha256.Sum256(recording.Data))),
			Origin: protocol.Origin{Tool: "transcribe", Source: recording.Name},
		},
		Info: server.Info(), Response: Response{Usage: used, Duration: time.Since(started)}, Err: err,
	}})
	return transcript, err
}

func (r *road) transcribe(ctx context.Context, server *hosted.Transcriber, format audio.Format, recording Recording) (Transcript, Usage, error) {
	endpoint := server.Info().Endpoint
	rules, err := r.privacy(0)
	if err != nil {
		return Transcript{}, Usage{}, err
	}
	if err := rules.policy.AllowAudio(endpoint, recording.Name); err != nil {
		return Transcript{}, Usage{}, err
	}
	if err := server.Ready(); err != nil {
		return Transcript{}, Usage{}, err
	}
	longest := audio.LongestSeconds(recording.Data)
	// Dollars alone go to the budget, which would take a call for a sign of what questions cost.
	_, settle, err := r.budget.Reserve(ctx, 1, func(int) Usage { return Usage{USD: server.Cost(longest).USD} })
	if err != nil {
		return Transcript{}, Usage{}, err
	}
	if rules.exposes(endpoint) {
		r.warn("audio", "audio cannot be redacted: the whole recording goes to "+endpoint)
	}
	var used Usage
	transcript, err := server.Transcribe(ctx, format, recording.Data)
	if err == nil {
		used = server.Cost(cmp.Or(transcript.Seconds, longest))
	}
	if used.CostUnknown && r.capped {
		r.warn("audio price", "the spending cap cannot count this transcriber; set SAYSO_AUDIO_PRICE to its dollars a minute")
	}
	r.add(ctx, used)
	settle(Usage{USD: used.USD})
	return transcript, used, err
}

// chooseTranscriber takes the gateway unasked only where text already goes to a hosted model.
func (r *road) chooseTranscriber() (*hosted.Transcriber, error) {
	cfg, err := r.config()
	if err != nil {
		return nil, err
	}
	settings, err := cfg.Settings(func(message string) { r.warn(message, message) })
	if err != nil {
		return nil, err
	}
	variables := config.VariablesOf(config.Transcriber)
	options := hosted.Options{
		Provider: config.Transcriber, Model: config.Getenv(variables.Model),
		Settings: settings, UserAgent: "sayso/" + version.String(),
	}
	switch named := cmp.Or(r.options.Transcriber, config.Getenv(variables.BaseURL)); {
	case named == "" && !r.info.Remote():
		return nil, protocol.Errorf(protocol.ErrSetup, "a recording needs a transcriber; pass --transcriber with the URL of a "+
			"Whisper server, such as http://localhost:8000/v1, or --transcriber vercel with AI_GATEWAY_API_KEY set")
	case named != "" && named != config.Vercel:
		options.BaseURL = named
		options.Key = func() (string, error) { return config.Getenv(variables.Key), nil }
	default:
		options.Provider = config.Vercel
		given := ""
		if r.info.Provider == config.Vercel { // only then are the options' key and address the gateway's
			given, options.BaseURL = r.options.APIKey, r.options.BaseURL
		}
		options.Key = func() (string, error) {
			if key := cmp.Or(given, config.Getenv(config.VariablesOf(config.Vercel).Key)); key != "" {
				return key, nil
			}
			saved, err := keystore.For(cfg.Home, options.Target)
			return saved.Key, err
		}
	}
	return hosted.NewTranscriber(options)
}
