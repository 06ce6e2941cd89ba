package sayso

import (
	"slices"

	"sayso/internal/policy"
	"sayso/internal/redact"
)

// privacy decides what may leave the process.
type privacy struct {
	policy   *policy.Policy
	redactor *redact.Redactor
}

func (c *Client) loadPrivacy() (privacy, error) {
	cfg, err := c.config()
	if err != nil {
		return privacy{}, err
	}
	flag := ""
	if c.options.RefuseRemote {
		flag = policy.Unauthorized
	}
	rules, err := policy.Load(cfg, flag)
	if err != nil {
		return privacy{}, err
	}
	redactor, err := redact.New(rules.Patterns())
	return privacy{rules, redactor}, err
}

// MaySend returns an error if the model may not be shown the file at path.
// Requests that name their files in Origin.Files are checked in any case.
func (c *Client) MaySend(path string) error {
	r, err := c.road()
	if err != nil || !r.exposed {
		return err
	}
	return r.policy.AllowFile(path)
}

// Redacted returns the kinds of text, such as "email", that have been replaced in requests so far.
func (c *Client) Redacted() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.redacted)
}

// screen returns a request as another party may see it.
func (r *road) screen(request Request) (Request, error) {
	for _, path := range request.Origin.Files {
		if err := r.policy.AllowFile(path); err != nil {
			return Request{}, err
		}
	}
	request, kinds := r.redactor.Request(request)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, kind := range kinds {
		if !slices.Contains(r.redacted, string(kind)) {
			r.redacted = append(r.redacted, string(kind))
		}
	}
	return request, nil
}
