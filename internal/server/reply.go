package server

import (
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"time"

	"sayso/protocol"
)

const (
	writeTimeout = 30 * time.Second

	// statusHungUp is nginx's status for a client that left. Only the metrics see it.
	statusHungUp = 499
)

// refusal is an error that knows its HTTP status.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

func overloaded() error {
	return refuse(http.StatusTooManyRequests, "the server's queue is full; try again in a second, or send fewer requests at once")
}

func statusOf(err error) int {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.status
	}
	switch {
	case err == nil:
		return http.StatusOK
	case errors.Is(err, protocol.ErrInvalid):
		return http.StatusUnprocessableEntity
	case errors.Is(err, protocol.ErrTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, protocol.ErrUnavailable):
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// The protocol has two shapes of error: a list for a 422, and an object for the rest.
type (
	errorBody[Detail any] struct {
		Detail Detail `json:"detail"`
	}
	violation struct {
		Type     string   `json:"type"`
		Location []string `json:"loc"`
		Message  string   `json:"msg"`
	}
	problem struct {
		Type    string `json:"error_type"`
		Message string `json:"message"`
	}
)

func writeError(w http.ResponseWriter, err error) {
	status, errorType := statusOf(err), "api_usage_error"
	switch status {
	case http.StatusUnprocessableEntity:
		writeJSON(w, status, errorBody[[]violation]{[]violation{{"value_error", []string{"body"}, err.Error()}}})
		return
	case http.StatusUnauthorized:
		errorType = "authentication_error"
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusForbidden:
		errorType = "permission_error"
	case http.StatusRequestEntityTooLarge:
		errorType = "max_tokens_exceeded"
	case http.StatusTooManyRequests:
		errorType = "rate_limit_error"
		w.Header().Set("Retry-After", "1")
	case http.StatusInternalServerError, http.StatusServiceUnavailable:
		errorType = "api_error"
	}
	writeJSON(w, status, errorBody[problem]{problem{errorType, err.Error()}})
}

func writeJSON[Body any](w http.ResponseWriter, status int, body Body) {
	data, err := json.Marshal(body, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		writeError(w, fmt.Errorf("cannot write the reply: %w", err))
		return
	}
	var id [16]byte
	_, _ = rand.Read(id[:]) // never fails
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Typesafe-Request-Id", fmt.Sprintf("req_%x", id)) // the Python SDK raises without it
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // a client that has left cannot be told
}
