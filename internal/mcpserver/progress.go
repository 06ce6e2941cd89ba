package mcpserver

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"sayso/internal/render"
)

const (
	everyStepUpTo    = 100 // a longer job is reported by the clock
	progressInterval = 200 * time.Millisecond
	messageColumns   = 120
)

// progress tells the client how far a call has come. A total of 0 is unknown.
type progress func(done, total int, message string)

func newProgress(ctx context.Context, request *mcp.CallToolRequest) progress {
	token := request.Params.GetProgressToken()
	reported, clock := -1, rate.NewLimiter(rate.Every(progressInterval), 1)
	return func(done, total int, message string) {
		if token == nil || done <= reported || total > everyStepUpTo && done < total && !clock.Allow() {
			return
		}
		reported = done
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // a client that has gone cancels the call
			ProgressToken: token, Progress: float64(done), Total: float64(total), Message: render.Cut(render.Line(message), messageColumns),
		})
	}
}
