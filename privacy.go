package sayso

import (
	"slices"
	"sync"

	"sayso/internal/config"
	"sayso/internal/ledger"
	"sayso/internal/policy"
	"sayso/internal/redact"
)

// privacy decides what may leave the process, and what may be kept.
type privacy struct {
	folders  []string // those added by Restrict
	policy   *policy.Policy
	redactor *redact.Redactor
	ledger   func() (*ledger.Ledger, error)
}

// currentPrivacy returns the rules in force, reading the working folder's on first use.
func (c *Client) currentPrivacy() (*privacy, error) {
	if current := c.privacy.Load(); current != nil {
		return current, nil
	}
	cfg, err := c.config()
	if err != nil {
		return nil, err
	}
	loaded, err := c.tighten(nil, cfg)
	if err != nil {
		return nil, err
	}
	c.privacy.CompareAndSwap(nil, loaded)
	return c.privacy.Load(), nil
}

// Restrict adds the data policy of the project that holds dir, for the rest of the
// client's life. The strictest of all the policies then holds.
func (c *Client) Restrict(dir string) error {
	for {
		current, err := c.currentPrivacy()
		if err != nil || slices.Contains(current.folders, dir) {
			return err
		}
		own, _ := c.config() // currentPrivacy has read it
		cfg, err := config.Load(own.Home, dir)
		if err != nil {
			return err
		}
		tightened, err := c.tighten(current, cfg)
		if err != nil {
			return err
		}
		if tightened.folders = append(slices.Clip(current.folders), dir); c.privacy.CompareAndSwap(current, tightened) {
			return nil
		}
	}
}

func (c *Client) tighten(current *privacy, cfg config.Config) (*privacy, error) {
	rules, err := policy.Load(cfg, policy.Flag(c.options.RefuseRemote))
	if err != nil {
		return nil, err
	}
	if current != nil {
		rules = policy.Strictest(current.policy, rules)
	}
	redactor, err := redact.New(rules.Patterns())
	return &privacy{
		policy: rules, redactor: redactor,
		ledger: sync.OnceValues(func() (*ledger.Ledger, error) { return c.openLedger(cfg, redactor) }),
	}, err
}

// MaySend returns an error if the model may not be shown the file at path.
// Requests that name their files in Origin.Files are checked in any case.
func (c *Client) MaySend(path string) error {
	r, err := c.road()
	if err != nil || !r.exposed {
		return err
	}
	return r.policy().AllowFile(path)
}

// policy is never nil: building the road loads it.
func (r *road) policy() *policy.Policy { return r.privacy.Load().policy }

// Redacted returns the kinds of text, such as "email", that have been replaced in requests so far.
func (c *Client) Redacted() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.redacted)
}

// screen returns a request as another party may see it.
func (r *road) screen(request Request) (Request, error) {
	for _, path := range request.Origin.Files {
		if err := r.policy().AllowFile(path); err != nil {
			return Request{}, err
		}
	}
	request, kinds := r.privacy.Load().redactor.Request(request)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, kind := range kinds {
		if !slices.Contains(r.redacted, string(kind)) {
			r.redacted = append(r.redacted, string(kind))
		}
	}
	return request, nil
}
