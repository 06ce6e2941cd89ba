package sayso

import "sayso/protocol"

const (
	lastingOutage = 8 // requests in a row that must fail for an outage to end a stream
	maxHeld       = 4096
)

// outage holds back rows that failed for want of a server until it is clear
// whether those rows failed or the run did, so that a dead server gives one error and not one a row.
type outage struct {
	held     []protocol.Result
	failures int
	last     error
	served   bool
}

// pass yields or holds a result, and reports whether the stream goes on.
func (o *outage) pass(result protocol.Result, yield func(Response, error) bool) bool {
	switch kind := protocol.KindOf(result.Err); {
	case Stopped(result.Err):
		_ = o.release(yield) && yield(Response{}, result.Err)
		return false
	case kind == protocol.ErrOutage || kind == protocol.ErrTimeout:
		if result.Err != o.last { //nolint:errorlint // rows of one failed request share one error value
			o.failures, o.last = o.failures+1, result.Err
		}
		if o.held = append(o.held, result); o.failures < lastingOutage && len(o.held) < maxHeld {
			return true
		}
		yield(Response{}, stopError{o.last})
		return false
	case len(o.held) > 0 && len(o.held) < maxHeld && result.Response.Answers == nil:
		o.held = append(o.held, result) // says nothing about the server
		return true
	}
	if result.Response.Answers != nil {
		o.served, o.failures, o.last = true, 0, nil
	}
	return o.release(yield) && yield(result.Response, result.Err)
}

func (o *outage) release(yield func(Response, error) bool) bool {
	held := o.held
	o.held = nil
	for _, result := range held {
		if !yield(result.Response, result.Err) {
			return false
		}
	}
	return true
}

func (o *outage) end(yield func(Response, error) bool) {
	if len(o.held) > 0 && !o.served {
		yield(Response{}, stopError{o.last})
		return
	}
	o.release(yield)
}
