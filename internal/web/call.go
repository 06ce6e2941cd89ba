package web

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"

	"sayso"
	"sayso/protocol"
)

const (
	maxFileBytes = sayso.MaxRecordingBytes // of a table too
	textBytes    = 2 << 20

	textLimit   bodyLimit = textBytes
	uploadLimit bodyLimit = maxFileBytes/3*4 + textBytes // a file travels as base64
)

// bodyLimit is the most bytes that a call may send.
type bodyLimit int64

func (l bodyLimit) exceeded() error {
	if l == uploadLimit {
		return fmt.Errorf("the file is over the limit of %d MB; use a smaller one", maxFileBytes>>20)
	}
	return fmt.Errorf("the text is over the limit of %d MB; send a part of it", l>>20)
}

// none is the input or the result of a call that has none.
type none struct{}

// line is one line of a reply: any number of them with progress, then one with the result or the error.
type line[Progress, Result any] struct {
	Progress *Progress `json:"progress,omitzero"`
	Result   *Result   `json:"result,omitzero"`
	Error    *failure  `json:"error,omitzero"`
}

type failure struct {
	Message string `json:"message"`
	Model   bool   `json:"model,omitzero"` // another model or key could mend it
}

func failureOf(err error) *failure {
	return &failure{Message: err.Error(), Model: errors.Is(err, protocol.ErrUnavailable)}
}

// call makes a handler of work that reports no progress.
func call[Input, Result any](limit bodyLimit, work func(context.Context, Input) (Result, error)) http.Handler {
	return streamingCall(limit, func(ctx context.Context, input Input, _ func(none)) (Result, error) { return work(ctx, input) })
}

// streamingCall makes a handler that takes JSON and replies in JSON Lines. The work's context ends when the page hangs up.
func streamingCall[Input, Progress, Result any](limit bodyLimit, work func(context.Context, Input, func(Progress)) (Result, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The server notices a hang-up only once the body has been read to its end.
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(limit)))
		if _, over := errors.AsType[*http.MaxBytesError](err); over {
			refuse(w, http.StatusRequestEntityTooLarge, limit.exceeded())
			return
		}
		var input Input
		if err != nil || json.Unmarshal(body, &input, jsontext.AllowInvalidUTF8(true)) != nil { // the reason could quote a key
			refuse(w, http.StatusBadRequest, errors.New("the request did not arrive as it should; reload the page and try again"))
			return
		}
		w.Header().Set("Content-Type", jsonLines)
		result, err := work(r.Context(), input, func(progress Progress) { send(w, line[Progress, Result]{Progress: &progress}) })
		if err != nil {
			if r.Context().Err() != nil {
				err = errors.New("the work was stopped by a change in Settings, or because sayso ui ended; start it again")
			}
			send(w, line[Progress, Result]{Error: failureOf(err)})
			return
		}
		send(w, line[Progress, Result]{Result: &result})
	})
}

const jsonLines = "application/x-ndjson"

func refuse(w http.ResponseWriter, status int, reason error) {
	w.Header().Set("Content-Type", jsonLines)
	w.WriteHeader(status)
	send(w, line[none, none]{Error: failureOf(reason)})
}

// send ignores a failed write: the page has gone, which also ends the call's context.
func send[Progress, Result any](w http.ResponseWriter, reply line[Progress, Result]) {
	encoded, err := json.Marshal(reply, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		send(w, line[none, none]{Error: failureOf(err)})
		return
	}
	_, _ = w.Write(append(encoded, '\n'))
	_ = http.NewResponseController(w).Flush()
}
