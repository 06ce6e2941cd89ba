package sayso

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"sayso/internal/config"
	"sayso/internal/ledger"
	"sayso/internal/policy"
	"sayso/internal/redact"
)

// rereadAfter is how long the rows of a stream may go on under settings that were read once.
const rereadAfter = 250 * time.Millisecond

// privacy decides what may leave the process, and what may be kept.
type privacy struct {
	policy   *policy.Policy
	redactor *redact.Redactor
	ledger   func() (*ledger.Ledger, error)
}

// exposes reports whether the endpoint is another party's, so that what goes there is screened.
func (p *privacy) exposes(endpoint string) bool { return endpoint != "" && !p.policy.Trusted(endpoint) }

// watch keeps a client's privacy in step with the settings files, so that `sayso disable`
// reaches a server that is already running. A refusal or a never_send entry, once seen, stays.
type watch struct {
	mu      sync.Mutex
	current *privacy
	folders []config.Config // as last read
	read    time.Time
}

// privacy returns the rules in force, by settings that were read no longer ago than maxAge.
func (c *Client) privacy(maxAge time.Duration) (*privacy, error) {
	w := &c.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current == nil {
		cfg, err := c.config()
		if err == nil {
			err = c.tighten(cfg)
		}
		return w.current, err
	}
	if time.Since(w.read) < maxAge {
		return w.current, nil
	}
	for _, folder := range w.folders {
		if err := c.readFolder(folder.Dir); err != nil {
			return nil, err
		}
	}
	w.read = time.Now()
	return w.current, nil
}

// Restrict adds the data policy of the project that holds dir, for the rest of the
// client's life. The strictest of all the policies then holds.
func (c *Client) Restrict(dir string) error {
	if _, err := c.privacy(rereadAfter); err != nil {
		return err
	}
	c.watch.mu.Lock()
	defer c.watch.mu.Unlock()
	return c.readFolder(dir)
}

// readFolder takes in a folder's settings, if they are new or have changed. The caller holds the watch's lock.
func (c *Client) readFolder(dir string) error {
	cfg, err := config.Load(c.watch.folders[0].Home, dir)
	if err != nil || slices.ContainsFunc(c.watch.folders, cfg.Equal) {
		return err
	}
	return c.tighten(cfg)
}

func (c *Client) tighten(cfg config.Config) error {
	w := &c.watch
	rules, err := policy.Load(cfg, policy.Flag(c.options.RefuseRemote))
	if err != nil {
		return err
	}
	if w.current != nil {
		rules = policy.Strictest(rules, w.current.policy)
	}
	redactor, err := redact.New(rules.Patterns())
	if err != nil {
		return err
	}
	w.current = &privacy{
		policy: rules, redactor: redactor,
		ledger: sync.OnceValues(func() (*ledger.Ledger, error) { return c.openLedger(cfg, redactor) }),
	}
	if i := slices.IndexFunc(w.folders, func(folder config.Config) bool { return folder.Dir == cfg.Dir }); i >= 0 {
		w.folders[i] = cfg
	} else {
		w.folders, w.read = append(w.folders, cfg), time.Now()
	}
	return nil
}

// MaySend returns an error if the model may not be shown the file at path.
// Requests that name their files in Origin.Files are checked in any case.
func (c *Client) MaySend(path string) error {
	r, err := c.road()
	if err != nil {
		return err
	}
	rules, err := c.privacy(rereadAfter)
	if err != nil || !rules.exposes(r.info.Endpoint) {
		return err
	}
	return rules.policy.AllowFile(path)
}

// Redact returns a text as the model may see it, line for line. Every request is redacted in any case;
// call this before you cut a text into parts, since half of a secret cannot be recognised.
func (c *Client) Redact(text string) string {
	r, err := c.road()
	if err != nil {
		return text // no request can be made
	}
	rules, err := c.privacy(rereadAfter)
	if err != nil || !rules.exposes(r.info.Endpoint) {
		return text
	}
	redacted := rules.redactor.Lines(text)
	if redacted != text {
		_, kinds := rules.redactor.Request(Request{State: Text(text)})
		c.noteRedacted(kinds)
	}
	return redacted
}

func (c *Client) noteRedacted(kinds []redact.Kind) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, kind := range kinds {
		if !slices.Contains(c.redacted, string(kind)) {
			c.redacted = append(c.redacted, string(kind))
		}
	}
}

// Redacted returns the kinds of text, such as "email", that have been replaced in requests so far.
func (c *Client) Redacted() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.redacted)
}

// screen returns a request as the model may see it, or why it may not.
func (r *road) screen(request Request, maxAge time.Duration) (Request, error) {
	if !r.info.Remote() {
		return request, r.info.Admit(request)
	}
	rules, err := r.privacy(maxAge)
	if err != nil {
		return Request{}, err
	}
	if err := cmp.Or(rules.policy.Allow(r.info.Endpoint), r.info.Admit(request)); err != nil || !rules.exposes(r.info.Endpoint) {
		return request, err
	}
	for _, path := range request.Origin.Files {
		if err := rules.policy.AllowFile(path); err != nil {
			return Request{}, err
		}
	}
	request, kinds := rules.redactor.Request(request)
	r.noteRedacted(kinds)
	return request, nil
}
