package server

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"net/http"
	"strings"

	"compress/gzip"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/semaphore"

	"sayso/protocol"
)

const (
	maxBody      = 1 << 20 // as sent, and again once decompressed
	maxNesting   = 64      // in each of state, instructions and criteria
	maxQuestions = 1000
	maxWindow    = 8 << 20 // of a zstd stream

	// Bodies that are still arriving share uploadBudget, beyond a first chunk
	// each, so that slow uploads can neither fill memory nor shut out short requests.
	uploadBudget = 32 << 20
	uploadChunk  = 8 << 10

	// A refused body is read this far, since many clients see no reply until they have sent it all.
	maxDiscard = 64 << 20

	parallelDecodes = 2
)

// bodyReader turns HTTP bodies into requests, in bounded memory.
type bodyReader struct {
	uploads  *semaphore.Weighted // bytes
	decoders *semaphore.Weighted
}

func newBodyReader() bodyReader {
	return bodyReader{semaphore.NewWeighted(uploadBudget), semaphore.NewWeighted(parallelDecodes)}
}

// call is a valid request as it came over the wire.
type call struct {
	request protocol.Request
	model   string
	size    int // of the decompressed body
}

func (b bodyReader) read(r *http.Request) (call, error) {
	var sent bytes.Buffer
	var held int64
	defer func() { b.uploads.Release(held) }()
	for {
		_, err := io.CopyN(&sent, r.Body, uploadChunk)
		if sent.Len() > maxBody || r.ContentLength > maxBody {
			return call{}, discard(r, bodyTooLarge())
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return call{}, refuse(http.StatusBadRequest, "the body did not arrive whole; send it again")
		}
		if !b.uploads.TryAcquire(uploadChunk) {
			return call{}, discard(r, overloaded())
		}
		held += uploadChunk
	}

	if err := b.decoders.Acquire(r.Context(), 1); err != nil {
		return call{}, err
	}
	defer b.decoders.Release(1)
	body, err := decompress(sent.Bytes(), strings.Join(r.Header.Values("Content-Encoding"), ","))
	if err != nil {
		return call{}, err
	}
	return parse(body)
}

func discard(r *http.Request, reason error) error {
	_, _ = io.CopyN(io.Discard, r.Body, maxDiscard)
	return reason
}

func bodyTooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is over 1 MiB, as sent or once decompressed; send less in each request")
}

func decompress(sent []byte, encoding string) ([]byte, error) {
	var reader io.Reader
	var err error
	switch strings.ToLower(encoding) {
	case "", "identity":
		return sent, nil
	case "gzip", "x-gzip":
		reader, err = gzip.NewReader(bytes.NewReader(sent))
	case "zstd":
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(bytes.NewReader(sent), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindow)); err == nil {
			defer decoder.Close()
		}
		reader = decoder
	default:
		return nil, refuse(http.StatusUnsupportedMediaType, "that Content-Encoding is not supported; use one of gzip and zstd, or none")
	}
	var body []byte
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(reader, maxBody+1))
	}
	switch {
	case len(body) > maxBody || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, bodyTooLarge()
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "the body cannot be decompressed: %v; check Content-Encoding", err)
	}
	return body, nil
}

func parse(body []byte) (call, error) {
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	if err := checkShape(body); err != nil {
		return call{}, err
	}
	request, model, err := protocol.UnmarshalRequest(body)
	if err != nil {
		return call{}, err
	}
	if len(request.Questions) > maxQuestions {
		return call{}, protocol.Errorf(protocol.ErrTooLarge,
			"the request has %d questions and the limit is 1,000; split it", len(request.Questions))
	}
	return call{request, model, len(body)}, request.Validate()
}

// checkShape refuses deep nesting, and images, which the model would otherwise
// answer about without having seen. It leaves bad syntax to the parser.
func checkShape(body []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body))
	limit := 1 + maxNesting
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil
		}
		depth := decoder.StackDepth()
		if depth > limit {
			return protocol.Errorf(protocol.ErrInvalid, "the JSON is nested more than %d levels deep; flatten it", maxNesting)
		}
		if kind, seen := decoder.StackIndex(depth); depth == 1 && kind == '{' && seen%2 == 1 {
			limit = 1 + maxNesting
			switch name := token.String(); {
			case name == "questions":
				limit += 2 // the questions, and one question
			case name == "assets" && decoder.PeekKind() != 'n':
				return protocol.Errorf(protocol.ErrInvalid, `this model cannot see images; send text, without "assets"`)
			}
		}
	}
}
