// Package doctor checks a set-up from end to end, and says how to mend what is wrong.
package doctor

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/version"
)

// Status is how a check came out.
type Status string

// The statuses. Only a problem fails the run.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Problem Status = "problem"
)

// Check is one finding. A problem's detail names the cause, then the way out.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
}

// Result is every check, in order.
type Result struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

type examination struct {
	cfg     config.Config
	options sayso.Options
	emit    func(Check)
	checks  []Check
}

// Run makes the checks, and hands each to emit as it is done. It downloads
// nothing, and its one question is neither cached nor recorded.
func Run(ctx context.Context, cfg config.Config, options sayso.Options, emit func(Check)) Result {
	e := &examination{cfg: cfg, options: options, emit: emit}
	e.options.NoDownload = true
	e.options.Warn = func(message string) { e.report("settings", Problem, "%s", message) }

	e.report("version", OK, "sayso %s on %s/%s", version.String(), runtime.GOOS, runtime.GOARCH)
	info := e.model(ctx)
	e.modelFiles(info)
	e.home()
	e.ledger()
	e.hooks()
	return Result{OK: !slices.ContainsFunc(e.checks, func(c Check) bool { return c.Status == Problem }), Checks: e.checks}
}

func (e *examination) report(name string, status Status, format string, args ...any) {
	check := Check{name, status, fmt.Sprintf(format, args...)}
	if !slices.Contains(e.checks, check) {
		e.checks = append(e.checks, check)
		e.emit(check)
	}
}

// failed reports err, if there is one, as a problem.
func (e *examination) failed(name string, err error) bool {
	if err != nil {
		e.report(name, Problem, "%v", err)
	}
	return err != nil
}
