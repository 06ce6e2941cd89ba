package hosted

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strings"
	"sync"

	"sayso/internal/audio"
	"sayso/internal/config"
	"sayso/protocol"
)

const (
	// whisperPrice is the gateway's list price in dollars a minute, as of November 2026.
	whisperPrice = 0.006
	// slowerThanAQuestion stretches the timeout: a server may take minutes over a long recording.
	slowerThanAQuestion = 10
)

// Transcriber turns speech into timed words, through Vercel's gateway or an OpenAI-compatible server.
type Transcriber struct {
	server  Model // for its connection, retries and errors
	gateway bool
	price   *float64 // dollars a minute; nil if unknown
}

// NewTranscriber returns a transcriber for the provider [config.Vercel] or
// [config.Transcriber]. It makes no connection and reads no key.
func NewTranscriber(options Options) (*Transcriber, error) {
	preset := presetOf(options.Provider)
	endpoint, err := url.Parse(cmp.Or(options.BaseURL, preset.baseURL))
	if err != nil || !isWebAddress(endpoint) {
		return nil, protocol.Errorf(protocol.ErrSetup, "the transcriber is neither vercel nor an http or https address; write it like http://localhost:8000/v1")
	}
	t := &Transcriber{gateway: options.Provider == config.Vercel, price: options.Settings.AudioPrice}
	name, path := cmp.Or(options.Model, "whisper-1"), strings.TrimRight(endpoint.Path, "/")
	switch {
	case t.gateway:
		name, path = cmp.Or(options.Model, "openai/whisper-1"), strings.TrimSuffix(path, "/typesafe")+"/v4/ai/transcription-model"
		t.price = cmp.Or(t.price, new(whisperPrice))
	case path == "" || strings.HasSuffix(path, "/v1"):
		path = cmp.Or(path, "/v1") + "/audio/transcriptions"
	}
	endpoint.Path, endpoint.RawPath, endpoint.Fragment = path, "", ""
	options.Settings.Timeout *= slowerThanAQuestion
	t.server = Model{
		info:   protocol.Info{Provider: options.Provider, Name: name, Endpoint: shown(endpoint)},
		preset: preset, endpoint: endpoint, settings: options.Settings, userAgent: options.UserAgent,
		http: newHTTPClient(), throttle: newThrottle(1, 1, options.Settings.Timeout),
	}
	t.server.key = sync.OnceValues(func() (string, error) { return t.server.checkKey(options.Key()) })
	return t, nil
}

// Info describes the server and its model.
func (t *Transcriber) Info() protocol.Info { return t.server.info }

// Close drops the idle connections.
func (t *Transcriber) Close() error { return t.server.Close() }

// Ready reports a missing or malformed key.
func (t *Transcriber) Ready() error {
	_, err := t.server.key()
	return t.advise(err)
}

// Cost returns what transcribing so many seconds consumes.
func (t *Transcriber) Cost(seconds float64) protocol.Usage {
	if t.price == nil {
		return protocol.Usage{Calls: 1, CostUnknown: true}
	}
	return protocol.Usage{Calls: 1, USD: seconds / 60 * *t.price}
}

// Transcribe sends a recording. The transcript's Seconds is 0 if the server did not say.
func (t *Transcriber) Transcribe(ctx context.Context, format audio.Format, data []byte) (audio.Transcript, error) {
	encode := t.form
	if t.gateway {
		encode = t.gatewayRequest
	}
	body, header, err := encode(format, data)
	if err != nil {
		return audio.Transcript{}, err
	}
	server := t.server
	server.header = header
	reply, err := server.postWithRetries(ctx, body, server.settings.Retries)
	if err != nil {
		return audio.Transcript{}, t.advise(err)
	}
	transcript, ok := audio.ParseTranscript(reply)
	if !ok {
		return transcript, protocol.Errorf(protocol.ErrBadAnswer,
			"%s did not answer with a transcript in JSON; check that it is an OpenAI-compatible transcription server", server.info.Endpoint)
	}
	return transcript, nil
}

func (t *Transcriber) gatewayRequest(format audio.Format, data []byte) ([]byte, http.Header, error) {
	var request struct {
		Audio     []byte `json:"audio"`
		MediaType string `json:"mediaType"`
		Options   struct {
			OpenAI struct {
				Granularities []string `json:"timestampGranularities"`
			} `json:"openai"`
		} `json:"providerOptions"`
	}
	request.Audio, request.MediaType, request.Options.OpenAI.Granularities = data, format.MediaType, []string{"word"}
	body, err := json.Marshal(request)
	return body, http.Header{
		"Ai-Model-Id":                                  {t.server.info.Name},
		"Ai-Gateway-Protocol-Version":                  {"0.0.1"},
		"Ai-Transcription-Model-Specification-Version": {"4"},
	}, err
}

// form keeps the file's own name out of the request: servers need only its extension.
func (t *Transcriber) form(format audio.Format, data []byte) ([]byte, http.Header, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	err := errors.Join(form.WriteField("model", t.server.info.Name), form.WriteField("response_format", "verbose_json"),
		form.WriteField("timestamp_granularities[]", "word"))
	if err != nil {
		return nil, nil, err
	}
	file, err := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition("file", "recording"+format.Extension)},
		"Content-Type":        {format.MediaType},
	})
	if err != nil {
		return nil, nil, err
	}
	_, err = file.Write(data)
	err = errors.Join(err, form.Close())
	return body.Bytes(), http.Header{"Content-Type": {form.FormDataContentType()}}, err
}

// advise keeps a failure's cause and replaces its way out, which was written for a question.
func (t *Transcriber) advise(err error) error {
	wayOut := "check the server and --transcriber, or give the speech as text"
	switch protocol.KindOf(err) {
	case "", protocol.ErrTimeout:
		return err
	case protocol.ErrKey:
		wayOut = "check " + config.VariablesOf(t.server.info.Provider).Key + ", or name a Whisper server with --transcriber URL"
	case protocol.ErrCredit:
		wayOut = "add credit, or name a Whisper server with --transcriber URL"
	case protocol.ErrTooLarge:
		wayOut = "shorten the recording, or save it as MP3"
	case protocol.ErrSetup:
		wayOut = "check --transcriber and " + config.VariablesOf(config.Transcriber).Model
	case protocol.ErrInvalid:
		wayOut = "check that the recording plays, and that the server gives word times"
	}
	cause, _, _ := strings.CutLast(err.Error(), "; ")
	return protocol.Errorf(protocol.KindOf(err), "the recording was not transcribed: %s; %s", cause, wayOut)
}
