package cli

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"sayso/internal/bulk"
	"sayso/internal/render"
	"sayso/protocol"
)

// listProgress keeps a line on a terminal's stderr up to date.
type listProgress struct {
	*app
	total   func() int
	started time.Time
	quit    chan struct{}
	drawing sync.WaitGroup

	mu    sync.Mutex
	rows  int
	usage protocol.Usage
}

func (a *app) startProgress(total func() int) *listProgress {
	p := &listProgress{app: a, total: total, started: time.Now(), quit: make(chan struct{})}
	if !a.err.Live {
		return p
	}
	p.drawing.Go(func() {
		for ticks := time.Tick(redrawEvery); ; {
			select {
			case <-ticks:
				p.between(p.draw)
			case <-p.quit:
				return
			}
		}
	})
	return p
}

// between runs work, which writes to the terminal, while the line is not being drawn.
func (p *listProgress) between(work func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	work()
}

func (p *listProgress) update(summary *bulk.Summary) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rows, p.usage = summary.Rows, summary.Usage
}

func (p *listProgress) draw() {
	p.download.mu.Lock()
	downloaded := p.download.drawn
	p.download.mu.Unlock()
	if p.rows == 0 && time.Since(downloaded) < 2*time.Second {
		return // the download has the line
	}
	parts, total := []string{render.Count(p.rows, "row")}, p.total()
	if total > 0 {
		total = max(total, p.rows)
		parts[0] = fmt.Sprintf("%s %s of %s", render.Bar(float64(p.rows)/float64(total), 20), digits(p.rows), digits(total))
	}
	if p.rows > 0 {
		rate := float64(p.rows) / min(time.Since(p.started), time.Since(downloaded)).Seconds()
		if parts = append(parts, perSecond(rate)); total > 0 {
			parts = append(parts, (time.Duration(float64(total-p.rows)/rate+1)*time.Second).String()+" left")
		}
		parts = append(parts, render.Cost(p.usage))
	}
	p.showProgress(strings.Join(parts, " · "))
}

func (p *listProgress) stop() time.Duration {
	close(p.quit)
	p.drawing.Wait()
	p.showProgress("")
	return time.Since(p.started)
}

func perSecond(rate float64) string {
	if rate < 10 {
		return fmt.Sprintf("%.1f/s", rate)
	}
	return digits(int(rate)) + "/s"
}

func digits(n int) string {
	number, _, _ := strings.Cut(render.Count(n, ""), " ")
	return number
}

// printSummary gives a terminal the totals. Anything else hears only of failures.
func (l *listCommand) printSummary(summary bulk.Summary, took time.Duration) {
	if !l.err.Terminal {
		if summary.Failed > 0 {
			l.notef("%s of %s failed", digits(summary.Failed), render.Count(summary.Rows, "row"))
		}
		return
	}
	parts := []string{render.Count(summary.Rows, "row")}
	for _, tally := range summary.Tallies {
		var counts []string
		for i, count := range tally.Counts {
			if count > 0 {
				counts = append(counts, render.Line(tally.Labels[i])+" "+digits(count))
			}
		}
		if len(counts) > 0 {
			parts = append(parts, strings.Join(counts, ", "))
		}
	}
	parts = append(parts, digits(summary.Unsure)+" unsure")
	for _, extra := range []struct {
		count int
		what  string
	}{{summary.Matched, "kept"}, {summary.Failed, "failed"}, {summary.Empty, "empty"}, {summary.Cached, "reused"}} {
		if extra.count > 0 {
			parts = append(parts, digits(extra.count)+" "+extra.what)
		}
	}
	parts = append(parts, render.Duration(took))
	if summary.Model != "" {
		parts = append(parts, render.Line(summary.Model))
	}
	if usage := l.client().Usage(); usage.USD > 0 || usage.CostUnknown {
		parts = append(parts, render.Cost(usage))
	}
	fmt.Fprintln(l.stderr, l.err.Dim(strings.Join(parts, " · ")))
}

// printPlan prints the requests that a run would send, and then what it would consume.
// A terminal gets only the first request, and --json only the figures.
func (l *listCommand) printPlan(ctx context.Context, job bulk.Job) error {
	var show func([]byte)
	shown := 0
	if !l.json {
		show = func(body []byte) {
			if shown++; shown == 1 || !l.out.Terminal {
				_ = l.printf("%s\n", render.JSON(body)) // the last line meets the same failure
			}
		}
	}
	plan, err := bulk.DryRun(ctx, l.client(), job, show)
	if err != nil {
		return err
	}
	if plan.Err != nil {
		l.notef("%s would fail, such as: %s", render.Count(plan.Refused, "row"), render.Line(plan.Err.Error()))
	}
	if l.json {
		figures := planFigures{plan.Rows, plan.Reused, plan.Refused, plan.Usage.Calls, plan.Usage.InputTokens, &plan.Usage.USD}
		if plan.Usage.CostUnknown {
			figures.Cost = nil
		}
		return l.printJSON(figures)
	}
	if shown > 1 && l.out.Terminal {
		l.notef("that is the first request; a pipe gets them all")
	}
	rows := render.Count(plan.Rows, "row")
	if plan.Reused > 0 {
		rows += " (" + digits(plan.Reused) + " already answered or repeated)"
	}
	return l.printf("%s · %s\n", rows, render.Usage(plan.Usage))
}

type planFigures struct {
	Rows     int      `json:"rows"`
	Reused   int      `json:"reused"`
	Refused  int      `json:"refused"`
	Requests int      `json:"requests"`
	Tokens   int      `json:"tokens"`
	Cost     *float64 `json:"cost"` // null if unknown
}
