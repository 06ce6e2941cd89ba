package hosted

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"
	"unicode"

	"sayso/internal/config"
	"sayso/protocol"
)

const maxReplyBytes = 16 << 20

// reply is a server's whole answer to one HTTP request.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func newHTTPClient() *http.Client {
	return &http.Client{
		// No idle timeout: a person who types the next question slowly should not pay for a new handshake.
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: maxInFlight,
			HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		},
		// A redirect could take the key and the text to another host, or to plain http.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (m *Model) checkKey(key string, err error) (string, error) {
	variable := config.VariablesOf(m.info.Provider).Key
	switch {
	case err != nil:
		return "", protocol.Errorf(protocol.ErrKey, "cannot read the saved key for %s (%w); set %s, or run sayso login", m.info.Provider, err, variable)
	case key == "" && m.preset.jev:
		return "", protocol.Errorf(protocol.ErrKey, "no key for %s; set %s, run sayso login, or use --provider local", m.info.Provider, variable)
	case strings.ContainsFunc(key, unicode.IsControl):
		return "", protocol.Errorf(protocol.ErrKey, "the key for %s holds a line break or control character; check %s", m.info.Provider, variable)
	}
	return key, nil
}

// Warm opens the connection ahead of the first question. It sends no text and no key.
func (m *Model) Warm(ctx context.Context) error {
	if _, err := m.key(); err != nil {
		return err
	}
	_, err := m.exchange(ctx, http.MethodHead, nil, "")
	return err
}

// exchange makes one attempt. Any status is a reply; an error means that there was none.
func (m *Model) exchange(ctx context.Context, method string, body []byte, key string) (reply, error) {
	attempt, cancel := context.WithTimeout(ctx, m.settings.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(attempt, method, m.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return reply{}, m.connectionError(ctx, attempt, err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", m.userAgent)
	maps.Copy(request.Header, m.header)
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := m.http.Do(request)
	if err != nil {
		return reply{}, m.connectionError(ctx, attempt, err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return reply{}, m.connectionError(ctx, attempt, err)
	}
	if len(data) > maxReplyBytes {
		return reply{}, protocol.Errorf(protocol.ErrBadAnswer, "%s sent a reply of over 16 MB; check that it is a System One server", m.info.Endpoint)
	}
	return reply{response.StatusCode, response.Header, data}, nil
}

func (m *Model) connectionError(ctx, attempt context.Context, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the wrapper quotes the whole URL
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case attempt.Err() != nil:
		return protocol.Errorf(protocol.ErrTimeout, "%s timed out after %v; try again, or raise JEV_TIMEOUT_MS", m.info.Endpoint, m.settings.Timeout)
	case untrusted, errors.Is(err, http.ErrSchemeMismatch):
		return protocol.Errorf(protocol.ErrSetup, "no secure connection to %s (%w); check the URL and the server's certificate", m.info.Endpoint, err)
	case errors.Is(err, syscall.ECONNREFUSED):
		return retryable{error: protocol.Errorf(protocol.ErrOutage,
			"nothing is listening at %s (connection refused); start the server, check the URL and any proxy, or use --provider local", m.info.Endpoint)}
	default:
		return retryable{error: protocol.Errorf(protocol.ErrOutage,
			"cannot reach %s (%w); check the network and the URL, or use --provider local", m.info.Endpoint, err)}
	}
}
