package arena

import "testing"

func TestCodeAloneFinishesEveryCourseAndMeetsDanger(t *testing.T) {
	for seed := range uint64(200) {
		w, dangers := newWorld(seed), 0
		for !w.finished() && !w.dead && w.tick < 500 {
			if w.dangerous() {
				dangers++
			}
			w = w.after(w.safeMove(run, jump, wait))
		}
		if !w.finished() || dangers == 0 {
			t.Fatalf("course %d, after %d dangers:\n%s", seed, dangers, w.draw())
		}
	}
}
