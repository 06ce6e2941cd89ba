package cli

import (
	"fmt"
	"sync"
	"time"

	"sayso/internal/render"
)

const redrawEvery = 100 * time.Millisecond

type downloadProgress struct {
	mu    sync.Mutex
	model string
	drawn time.Time
}

// showDownload announces each model's download, with a bar on a terminal.
func (a *app) showDownload(model string, done, total int64) {
	progress := &a.download
	progress.mu.Lock()
	defer progress.mu.Unlock()
	if total <= 0 {
		return
	}
	if model != progress.model {
		progress.model = model
		a.notef("downloading the %s model (%d MB), once", render.Line(model), total/1e6)
	}
	if done >= total {
		a.showProgress("")
	} else if time.Since(progress.drawn) >= redrawEvery {
		progress.drawn = time.Now()
		a.showProgress(fmt.Sprintf("%s %d of %d MB", render.Bar(float64(done)/float64(total), 20), done/1e6, total/1e6))
	}
}
