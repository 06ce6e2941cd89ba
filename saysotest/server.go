// Package saysotest is a scriptable System One server on loopback, for testing
// programs that use sayso or any other client of the protocol.
package saysotest

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"sayso/internal/tokencount"
	"sayso/protocol"
)

// Options script a server. The zero value answers everything with the first outcome at 0.95.
type Options struct {
	// Answer returns the probabilities of question.Labels(); see [Pick]. For a
	// packed row, state and question are the row's own, as if it had come alone.
	Answer func(state protocol.Content, question protocol.Question) []float64

	// Intercept may return a reply to send in place of the answers.
	Intercept func(Call) *Reply

	Model   string        // the name in replies; the default is "stand-in"
	Key     string        // if set, any other key gets a 401
	Latency time.Duration // of each answered request
	Limits  Limits
}

// Reply is a raw HTTP reply.
type Reply struct {
	Status int // 0 means 200
	Header http.Header
	Body   string
}

// Call is a request that the server received.
type Call struct {
	Number  int // from 1, in order of arrival
	Method  string
	Path    string
	Header  http.Header
	Body    []byte
	Model   string
	Request protocol.Request // empty if Body is not a request
}

// Server is a running stand-in.
type Server struct {
	URL string // the base URL

	options Options
	limiter *limiter
	http    *httptest.Server

	mu     sync.Mutex
	calls  []Call
	script []Reply
}

// NewServer starts a server; nil options are the defaults. The caller closes it.
func NewServer(options *Options) *Server {
	s := &Server{options: *cmp.Or(options, &Options{})}
	s.limiter = newLimiter(s.options.Limits)
	s.http = httptest.NewServer(s)
	s.URL = s.http.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Script queues replies for the next requests, one each. After them the server answers as usual.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Calls returns every request received so far.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Received reports whether any request's body held the text.
func (s *Server) Received(text string) bool {
	return slices.ContainsFunc(s.Calls(), func(call Call) bool { return bytes.Contains(call.Body, []byte(text)) })
}

// Pick returns probabilities that give p to the outcome with that label and share the rest evenly.
func Pick(question protocol.Question, label string, p float64) []float64 {
	labels := question.Labels()
	if len(labels) == 1 {
		return []float64{1}
	}
	probabilities := slices.Repeat([]float64{(1 - p) / float64(len(labels)-1)}, len(labels))
	probabilities[max(slices.Index(labels, label), 0)] = p
	return probabilities
}

// ServeHTTP answers one request, on any path.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	call := Call{Method: r.Method, Path: r.URL.Path, Header: r.Header, Body: body}
	call.Request, call.Model, err = protocol.UnmarshalRequest(body)
	reply := s.receive(&call)
	if reply == nil {
		reply = s.refuse(call, err)
	}
	if reply == nil {
		reply = s.answer(call.Request)
		select {
		case <-time.After(s.options.Latency):
		case <-r.Context().Done():
			return
		}
	}
	w.Header().Set("Content-Type", "application/json")
	for name, values := range reply.Header {
		w.Header()[http.CanonicalHeaderKey(name)] = values
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_, _ = io.WriteString(w, reply.Body) // the client may have hung up
}

// receive logs the call and returns the next scripted reply, if there is one.
func (s *Server) receive(call *Call) *Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	call.Number = len(s.calls) + 1
	s.calls = append(s.calls, *call)
	if len(s.script) == 0 {
		return nil
	}
	reply := &s.script[0]
	s.script = s.script[1:]
	return reply
}

func (s *Server) refuse(call Call, unreadable error) *Reply {
	if s.options.Intercept != nil {
		if reply := s.options.Intercept(call); reply != nil {
			return reply
		}
	}
	switch {
	case s.options.Key != "" && call.Header.Get("Authorization") != "Bearer "+s.options.Key:
		return failure(http.StatusUnauthorized, "authentication_error")
	case unreadable != nil || len(call.Request.Questions) == 0:
		return failure(http.StatusBadRequest, "api_usage_error")
	default:
		return s.limiter.refuse(tokencount.Request(call.Request))
	}
}

func failure(status int, errorType string) *Reply {
	return &Reply{Status: status, Body: `{"detail":{"error_type":"` + errorType + `"}}`}
}

func (s *Server) answer(request protocol.Request) *Reply {
	response := protocol.Response{
		Model: cmp.Or(s.options.Model, "stand-in"),
		Usage: protocol.Usage{InputTokens: tokencount.Request(request), CostUnknown: true},
	}
	for _, question := range request.Questions {
		if question.Validate() != nil {
			return failure(http.StatusUnprocessableEntity, "validation_error")
		}
		probabilities := Pick(question, "", 0.95)
		if s.options.Answer != nil {
			probabilities = s.options.Answer(unpack(request.State, question))
		}
		response.Answers = append(response.Answers, protocol.NewAnswer(question, probabilities))
	}
	body, err := json.Marshal(response)
	if err != nil {
		return &Reply{Status: http.StatusInternalServerError, Body: err.Error()}
	}
	return &Reply{Body: string(body)}
}

// unpack takes a packed row back out of its question.
func unpack(state protocol.Content, question protocol.Question) (protocol.Content, protocol.Question) {
	var packed struct {
		Text     protocol.Content `json:"text"`
		Question protocol.Content `json:"question"`
	}
	if question.Instructions.IsJSON() && json.Unmarshal([]byte(question.Instructions.String()), &packed) == nil && !packed.Text.IsZero() {
		state, question.Instructions = packed.Text, packed.Question
	}
	return state, question
}
