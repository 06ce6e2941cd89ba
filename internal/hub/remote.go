package hub

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	defaultEndpoint = "https://huggingface.co"
	defaultStall    = 30 * time.Second
	defaultBackoff  = 500 * time.Millisecond
	maxRedirects    = 10

	otherWays = "set HF_ENDPOINT to a mirror, or copy the model's folder from another machine and pass it as --model"
)

// remote is the Hub, or a mirror of it.
type remote struct {
	endpoint       *url.URL
	token          string
	client         *http.Client
	stall, backoff time.Duration
}

func (s *Store) newRemote(src source) (*remote, error) {
	endpoint, err := url.Parse(strings.TrimRight(cmp.Or(s.Endpoint, os.Getenv("HF_ENDPOINT"), defaultEndpoint), "/"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return nil, fmt.Errorf("HF_ENDPOINT is not a web address; write it like %s, or unset it", defaultEndpoint)
	}
	r := &remote{endpoint: endpoint, stall: cmp.Or(s.stall, defaultStall), backoff: cmp.Or(s.backoff, defaultBackoff)}
	if _, public := findPinned(src.Name); !public {
		r.token = strings.TrimSpace(os.Getenv("HF_TOKEN"))
	}
	// Without compression, sizes and ranges are those of the file itself.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true}
	r.client = &http.Client{Transport: transport, CheckRedirect: r.checkRedirect}
	return r, nil
}

func (r *remote) checkRedirect(next *http.Request, via []*http.Request) error {
	// The Hub describes a large file on its redirect to the CDN.
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "" {
		return http.ErrUseLastResponse
	}
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if next.URL.Host != r.endpoint.Host || next.URL.Scheme != r.endpoint.Scheme {
		next.Header.Del("Authorization")
	}
	return nil
}

func (r *remote) fileURL(id, revision, name string) string {
	return r.endpoint.String() + "/" + id + "/resolve/" + url.PathEscape(revision) + "/" + name
}

// send asks for address from the byte at offset.
func (r *remote) send(ctx context.Context, method, address string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "sayso")
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := r.client.Do(request)
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		// The wrapper quotes the address, which on a CDN is long and signed.
		return nil, fmt.Errorf("no answer from %s: %w; check the network, %s", r.endpoint.Host, wrapper.Err, otherWays)
	}
	return response, err
}

func (r *remote) refusal(status int, file string) error {
	cause := fmt.Sprintf("%s answered HTTP %d for %s", r.endpoint.Host, status, file)
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("%s; check the model's name and HF_ENDPOINT, and set HF_TOKEN if the model is private", cause)
	}
	return fmt.Errorf("%s; try again later, %s", cause, otherWays)
}

// describe resolves a name to a commit and to the size and hash of each file.
func (r *remote) describe(ctx context.Context, src source) (source, error) {
	src.Files = anyModelFiles()
	for i := range src.Files {
		commit, err := r.describeFile(ctx, src.ID, cmp.Or(src.Commit, src.revision()), &src.Files[i])
		if ctx.Err() != nil {
			return source{}, ctx.Err()
		} else if err != nil {
			return source{}, fmt.Errorf("%s is not a folder here, and cannot be downloaded: %w", src.Name, err)
		}
		src.Commit = cmp.Or(src.Commit, commit, src.revision())
	}
	return src, nil
}

func (r *remote) describeFile(ctx context.Context, id, revision string, file *fileSpec) (commit string, err error) {
	ctx, cancel := context.WithTimeout(ctx, r.stall)
	defer cancel()
	response, err := r.send(ctx, http.MethodHead, r.fileURL(id, revision, file.Name), 0)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound && file.Name != configFile {
		return "", fmt.Errorf("it has no %s; save it to a folder with save_pretrained from transformers, and pass that as --model", file.Name)
	}
	if response.StatusCode >= http.StatusBadRequest {
		return "", r.refusal(response.StatusCode, file.Name)
	}
	header := response.Header
	etag := cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag"))
	file.Hash = strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	file.Size, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	if hash, notHex := hex.DecodeString(file.Hash); err != nil || file.Size <= 0 || notHex != nil || len(hash) != 20 && len(hash) != 32 {
		return "", fmt.Errorf("%s gave no size and hash for %s; %s", r.endpoint.Host, file.Name, otherWays)
	}
	return header.Get("X-Repo-Commit"), nil
}
