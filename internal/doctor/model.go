package doctor

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/hub"
	"sayso/internal/keystore"
	"sayso/internal/policy"
	"sayso/internal/render"
	"sayso/protocol"
)

const probeQuestion = "Does the customer want money back?"

// Probe asks one fixed question through the client, past the cache and the ledger.
func Probe(ctx context.Context, options sayso.Options) (protocol.Response, error) {
	options.NoCache, options.NoRecord, options.RecordTape = true, true, ""
	client := sayso.New(&options)
	defer client.Close()
	response, err := client.Do(ctx, protocol.Request{
		State:     protocol.Text("I was charged twice for my order. Please refund one of the payments."),
		Questions: []protocol.Question{protocol.Noul(probeQuestion)},
	})
	return response, cmp.Or(err, response.Err())
}

// model checks who answers, with which key, and on whose permission. Info is zero if that cannot be told.
func (e *examination) model(ctx context.Context) protocol.Info {
	client := sayso.New(&e.options)
	defer client.Close()
	info, err := client.Info()
	if e.failed("provider", err) {
		e.policy(info)
		return info
	}
	e.report("provider", OK, "%s", info.Provider)
	e.report("url", OK, "%s", cmp.Or(info.Endpoint, "none: the model runs in this process"))
	e.report("model", OK, "%s", info.Name)
	e.key(info)
	switch allowed := e.policy(info); {
	case !allowed:
		e.report("question", Note, "not asked")
	case info.Provider == config.Replay:
		e.report("question", Note, "not asked: a tape answers only what was recorded")
	default:
		e.question(ctx)
	}
	return info
}

func (e *examination) key(info protocol.Info) {
	variable := config.VariablesOf(info.Provider).Key
	if variable == "" {
		e.report("key", OK, "none needed")
		return
	}
	if config.Getenv(variable) != "" {
		e.report("key", OK, "from %s", variable)
		return
	}
	switch saved, err := keystore.For(e.cfg.Home, config.Target{Provider: info.Provider, BaseURL: info.Endpoint}); {
	case err != nil:
		e.report("key", Problem, "cannot be read: %v; run sayso login again", err)
	case saved.Key != "":
		e.report("key", OK, "saved by sayso login in %s", saved.Place)
	case info.Provider == config.Custom:
		e.report("key", OK, "none; set %s if the server wants one", variable)
	default:
		e.report("key", Problem, "none; set %s, or run sayso login", variable)
	}
}

// policy reports who authorized, and whether the model may be asked.
func (e *examination) policy(info protocol.Info) (allowed bool) {
	rules, err := policy.Load(e.cfg, policy.Flag(e.options.RefuseRemote))
	if err != nil {
		return false // the client has failed on it too
	}
	if e.failed("policy", rules.Allow(info.Endpoint)) {
		return false
	}
	status := OK
	if rules.Decision.Malformed != "" {
		status = Problem
	}
	e.report("policy", status, "remote models are %s", rules.Decision)
	switch {
	case rules.Trusted(info.Endpoint):
		e.report("redaction", Note, `off, and so is the policy: this server is under "trusted" in %s`, e.cfg.User.Path)
	case info.Remote():
		e.report("redaction", OK, "on, with %s under never_send", render.Count(len(rules.Patterns()), "pattern"))
	}
	return true
}

func (e *examination) question(ctx context.Context) {
	started := time.Now()
	response, err := Probe(ctx, e.options)
	if missing, ok := errors.AsType[*hub.MissingError](err); ok {
		e.report("question", Problem, "not asked: the %s model is not downloaded, or is damaged; run sayso models pull", missing.Model)
	} else if !e.failed("question", err) {
		answer := response.Answers[0]
		e.report("question", OK, "%q %s (%.2f) from %s in %s",
			probeQuestion, answer.Label(), answer.Confidence(), response.Model, render.Duration(time.Since(started)))
	}
}

func (e *examination) modelFiles(info protocol.Info) {
	entries, err := new(hub.Store).List()
	if e.failed("model files", err) {
		return
	}
	for _, entry := range entries {
		switch {
		case entry.Downloaded:
			e.report("model files", OK, "%s: %d MB in %s", entry.Name, entry.DiskSize/1e6, entry.Dir)
		case entry.Name == hub.Large:
			e.report("model files", Note, "large: not downloaded; for harder questions run sayso models pull large (%d MB), then pass --model large", entry.Size/1e6)
		case info.Provider == config.Local:
			e.report("model files", Note, "%s: not downloaded (%d MB); the first question that needs it fetches it", entry.Name, entry.Size/1e6)
		case entry.Name == hub.Base:
			e.report("model files", OK, "base: not downloaded, and needed only by --provider local")
		}
	}
}
