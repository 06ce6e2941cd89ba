package server_test

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"compress/gzip"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"sayso/internal/server"
)

func compress(encoding, body string) string {
	var out bytes.Buffer
	var writer io.WriteCloser = gzip.NewWriter(&out)
	if encoding == "zstd" {
		writer, _ = zstd.NewWriter(&out, zstd.WithWindowSize(8<<20))
	}
	_, _ = io.WriteString(writer, body)
	writer.Close()
	return out.String()
}

// padded is a valid request of the given size.
func padded(size int) string {
	body := noul(`"x"`)
	return body + strings.Repeat(" ", size-len(body))
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func manyQuestions(count int) string {
	questions := make([]string, count)
	for i := range questions {
		questions[i] = fmt.Sprintf(`"q%d":{"type":"noul","instructions":"Is it?"}`, i)
	}
	return `{"state":"x","questions":{` + strings.Join(questions, ",") + `}}`
}

func TestCompressedBodies(t *testing.T) {
	s := start(t, newModel(), server.Options{})
	for _, encoding := range []string{"gzip", "x-gzip", "zstd"} {
		whole := compress(encoding, padded(1<<20))
		s.post(whole, "Content-Encoding", encoding).want(t, 200, "answers")
		s.post(whole[:len(whole)-3], "Content-Encoding", encoding).want(t, 400, "cannot be decompressed")
		s.post(noul(`"x"`), "Content-Encoding", encoding).want(t, 400, "cannot be decompressed")
		s.post(compress(encoding, padded(1<<20+1)), "Content-Encoding", encoding).want(t, 413, "1 MiB")
	}
	s.post(noul(`"x"`), "Content-Encoding", "br").want(t, 415, "gzip")
}

func TestLimits(t *testing.T) {
	s := start(t, newModel(), server.Options{})
	question := func(text string) string { return `{"state":"x","questions":{"q":` + text + `}}` }
	for _, c := range []struct {
		body   string
		status int
		phrase string
	}{
		{padded(1 << 20), 200, "answers"},
		{padded(1<<20 + 1), 413, "1 MiB"},
		{padded(20 << 20), 413, "1 MiB"},
		{"\uFEFF" + noul(`"x"`), 200, "answers"},
		{noul(nested(64)), 200, "answers"},
		{noul(nested(65)), 422, "64 levels"},
		{noul(nested(100_000)), 422, "64 levels"},
		{question(`{"type":"noul","instructions":` + nested(64) + `}`), 200, "answers"},
		{question(`{"type":"noul","instructions":` + nested(65) + `}`), 422, "64 levels"},
		{noul(`"` + strings.Repeat("é", 24_001) + `"`), 413, "24,000"},
		{question(`{"type":"choice","criteria":{"a":null,"b":null,"c":null}}`), 413, "3 options"},
		{manyQuestions(1000), 200, "answers"},
		{manyQuestions(1001), 413, "1001 questions"},
		{question(`{"type":"box"}`), 422, `"loc":["body"]`},
		{noul(`"x","assets":{"a":{}}`), 422, "images"},
		{noul(`"assets"`), 200, "answers"},
		{noul(`{"assets":1}`), 200, "answers"},
		{noul("\"\xff\""), 422, "UTF-8"},
		{"", 422, "detail"},
	} {
		s.post(c.body).want(t, c.status, c.phrase)
	}
}

func TestStalledUploadsLeaveRoomForShortRequests(t *testing.T) {
	s := start(t, newModel(), server.Options{})
	large := padded(512 << 10)
	for stalled := 0; s.post(large).status != 429; stalled++ {
		if stalled == 200 {
			t.Fatal("100 MiB of uploads were let in")
		}
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(conn, "POST /v1/systemone HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n%s", large)
	}
	s.post(noul(`"x"`)).want(t, 200, "answers")
}

func TestDamagedRequestsNeverGetA5xx(t *testing.T) {
	s := start(t, newModel(), server.Options{})
	const valid = `{"model":"m","state":{"a":["b"]},"questions":{"n":{"type":"noul","criteria":{"true":"t"}},` +
		`"c":{"type":"choice","instructions":"i","criteria":{"x":null,"y":"z"}},"s":{"type":"score","criteria":["l","h"]}}}`
	s.post(valid).want(t, 200, "legend")
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(valid)).Draw(t, "from")
		to := rapid.IntRange(from, min(from+8, len(valid))).Draw(t, "to")
		patch := rapid.SampledFrom([]string{"", "null", "1e999", `""`, "{}", "[]", `\ud800`, "\x00", "\xff", `"`, "é"}).Draw(t, "patch")
		got := s.post(valid[:from] + patch + valid[to:])
		if got.status != 200 && got.status != 422 || !jsontext.Value(got.body).IsValid() {
			t.Fatalf("got %d %s", got.status, got.body)
		}
	})
}
