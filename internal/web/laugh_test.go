package web_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"sayso"
	"sayso/protocol"
	"sayso/saysotest"
)

// seagullFans laugh at a line about a seagull, and sit through any other.
func seagullFans(state protocol.Content, question protocol.Question) []float64 {
	line := state.String()[strings.LastIndex(state.String(), `"line"`)+1:]
	switch funny := strings.Contains(line, "seagull"); {
	case !strings.Contains(strings.Join(question.Labels(), " "), "silence"):
		return saysotest.Pick(question, question.Labels()[0], 0.5)
	case funny:
		return saysotest.Pick(question, "laugh", 1)
	default:
		return saysotest.Pick(question, "silence", 1)
	}
}

func TestLaughTrackPlaysASpeech(t *testing.T) {
	model := standIn(t, &saysotest.Options{Answer: seagullFans})
	p := serve(t, sayso.Options{BaseURL: model.URL}).open("laugh")
	p.counts(`#room [data-reaction="none"]`, 200)
	p.click("#play")
	p.shows("#laugh-error", "paste one, or pick an example")
	p.click("#speeches button")
	p.until(`document.querySelector("#script").value && document.querySelector("#occasion").value`)

	p.paste("#script", "A seagull!\nThe budget was approved.\n"+markup+" is dull.\nAnother seagull.\nParking is at the back.")
	p.paste("#occasion", "a pier opening")
	p.click("#play")
	p.shows("#lines li", "A seagull!")
	p.click("#skip")
	p.shows("#scores", "Landed")
	p.counts("#lines li", 5)
	p.counts(`#room [data-reaction="silence"]`, 200)
	p.counts("#rework li", 3)
	p.shows("#rework", markup)
	if strings.Contains(p.eval(`document.querySelector("#rework").innerText`), "seagull") {
		t.Error("a line that landed is among those to rework")
	}
	p.keys("#lines button", kb.Enter)
	p.counts(`#room [data-reaction="laugh"]`, 200)
	p.shows("#legend", "laugh200")
	if !model.Received("a pier opening") {
		t.Error("the occasion did not reach the model")
	}
	p.isSound()
}

// transcriber hears the same two lines in anything, and passes on what it was sent.
func transcriber(t *testing.T) (url string, heard <-chan []byte) {
	recordings := make(chan []byte, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, _, err := r.FormFile("file")
		if err != nil {
			t.Error(err)
			return
		}
		data, _ := io.ReadAll(file)
		recordings <- data
		_, _ = io.WriteString(w, `{"text": "A sea gal. Thank you.", "segments": [
			{"text": "A sea gal.", "start": 0, "end": 0.3}, {"text": "Thank you.", "start": 0.5, "end": 0.8}]}`)
	}))
	t.Cleanup(server.Close)
	return server.URL, recordings
}

// tone returns a second of sound as a WAV file.
func tone() string {
	const rate = 8000
	samples := make([]int16, rate)
	for i := range samples {
		samples[i] = int16(9000 * math.Sin(float64(i)/3))
	}
	var wav bytes.Buffer
	for _, part := range []any{
		[]byte("RIFF"), uint32(36 + 2*rate), []byte("WAVEfmt "), uint32(16), []uint16{1, 1}, []uint32{rate, 2 * rate}, []uint16{2, 16},
		[]byte("data"), uint32(2 * rate), samples,
	} {
		_ = binary.Write(&wav, binary.LittleEndian, part)
	}
	return wav.String()
}

func TestLaughTrackPlaysARecordingInTime(t *testing.T) {
	model := standIn(t, &saysotest.Options{Answer: seagullFans})
	url, heard := transcriber(t)
	p := serve(t, sayso.Options{BaseURL: model.URL, Transcriber: url}).open("laugh")
	p.drop("#script", "long.wav", "new Uint8Array(25 << 20)")
	p.shows("#audio-error", "over the limit of 24 MB")

	p.do("choosing a file", chromedp.SetUploadFiles(chromedp.CSS("#audio-file"), []string{writeFile(t, "take.wav", tone())}))
	p.counts("#transcript textarea", 2)
	if string(<-heard) != tone() {
		t.Error("the transcriber got another recording")
	}
	p.shows("#warnings", "audio cannot be redacted")
	p.counts("#in-time:checked", 0)
	p.paste("#transcript textarea", "A seagull.")
	p.click("#in-time")
	p.click("#play")
	p.shows("#scores", "Landed")
	p.shows(`#waveform line[data-reaction="laugh"]`, "")
	p.shows(`#waveform line[data-reaction="silence"]`, "")
	p.until(`document.querySelector(".playhead").transform.baseVal[0].matrix.e >= 800`) // the last word ends at 0.8 of 1 s
	p.shows("#lines", "words/min")
	if model.Received("sea gal") {
		t.Error("the model got the line from before it was tidied")
	}
	p.isSound()
}

func TestLaughTrackRecordsFromTheMicrophone(t *testing.T) {
	model := standIn(t, &saysotest.Options{Answer: seagullFans})
	url, heard := transcriber(t)
	p := serve(t, sayso.Options{BaseURL: model.URL, Transcriber: url}).open("laugh")
	p.keys("#text-tab", kb.ArrowRight)
	p.click("#record")
	p.shows("#record", "Stop recording 0:01")
	p.click("#record")
	p.counts("#transcript textarea", 2)
	if recording := <-heard; !bytes.HasPrefix(recording, []byte("\x1a\x45\xdf\xa3")) || len(recording) < 500 {
		t.Errorf("the transcriber got %d bytes, which are not a second of WebM", len(recording))
	}
	p.shows(`#take-save[download="recording.webm"]`, "Save")
	p.click("#in-time")
	p.click("#play")
	p.shows("#scores", "Landed")
	p.counts("#waveform .face", 2)
	p.counts("#laugh-error *", 0)
}
