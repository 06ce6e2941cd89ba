package arena

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The moves. A jump clears one cell and lands on the next.
const (
	run  = "run"
	jump = "jump"
	wait = "wait"
)

const (
	courseLength = 60
	sight        = 6
	horizon      = 2 // the ticks that a danger answer is about
)

// hazard is something on the course. A walker paces between its cell and the next; the rest stay put.
type hazard struct {
	kind string
	cell int
}

const (
	pit    = "pit"
	pipe   = "pipe"
	walker = "walker"
)

// world is one moment of a game. It is a value, so that a move can be tried without being made.
type world struct {
	hazards        []hazard
	position, tick int
	dead           bool
}

func newWorld(seed uint64) world {
	random := rand.New(rand.NewPCG(seed, 0))
	var w world
	for cell := 4; cell < courseLength-2; cell += 4 + random.IntN(5) {
		w.hazards = append(w.hazards, hazard{[]string{pit, pipe, walker}[random.IntN(3)], cell})
	}
	return w
}

func (w world) at(cell int) string {
	for _, h := range w.hazards {
		if h.kind == walker && cell == h.cell+w.tick/2%2 || h.kind != walker && cell == h.cell {
			return h.kind
		}
	}
	return ""
}

func (w world) finished() bool { return w.position >= courseLength }

// after returns the world one tick on. Ending a tick on any hazard is fatal, and so is running through a walker.
func (w world) after(move string) world {
	if w.dead {
		return w
	}
	w.dead = move == run && w.at(w.position+1) != ""
	w.position += slices.Index([]string{wait, run, jump}, move)
	w.tick++
	w.dead = w.dead || w.at(w.position) != ""
	return w
}

// dangerous simulates running on. It is the true answer to the danger question.
func (w world) dangerous() bool {
	for range horizon {
		w = w.after(run)
	}
	return w.dead
}

// safeMove returns the first of the moves that the runner survives.
func (w world) safeMove(moves ...string) string {
	return moves[max(slices.IndexFunc(moves, func(move string) bool { return !w.after(move).dead }), 0)]
}

// describe is all that the model knows. Walkers move, so it does not always settle the danger.
func (w world) describe() string {
	scene := "the way is clear"
	for distance := sight; distance >= 1; distance-- {
		switch kind := w.at(w.position + distance); {
		case kind == "":
		case distance == 1:
			scene = fmt.Sprintf("a %s is very close, right in front of the runner", kind)
		case distance == 2:
			scene = fmt.Sprintf("a %s is close, after one free step", kind)
		default:
			scene = fmt.Sprintf("the way is clear: the next %s is far away, %d steps ahead", kind, distance)
		}
	}
	return fmt.Sprintf("At metre %d, %s.", w.position, scene)
}

// draw returns the course as one line.
func (w world) draw() string {
	var line strings.Builder
	for cell := range courseLength + 2 {
		switch kind := w.at(cell); {
		case cell == w.position && w.dead:
			line.WriteByte('x')
		case cell == w.position:
			line.WriteByte('@')
		case kind == pit:
			line.WriteByte(' ')
		case kind == pipe:
			line.WriteByte('#')
		case kind == walker:
			line.WriteByte('m')
		default:
			line.WriteByte('_')
		}
	}
	return line.String()
}
