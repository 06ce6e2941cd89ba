package bm25

import "testing"

func TestWordsMatchAcrossEndingsAndIdentifiers(t *testing.T) {
	for query, text := range map[string]string{
		"parsing": "func parseHTTPHeader", "http": "parseHTTPHeader", "headers": "HTTP_HEADER",
		"retries": "retry", "classes": "class", "quoted": "a “quote”", "café": "Café",
	} {
		if scores := NewQuery("the " + query).Rank([]string{text, "the other"}); scores[0] == 0 || scores[1] != 0 {
			t.Errorf("%q in %q: %v", query, text, scores)
		}
	}
}

func TestARareWordOutweighsACommonOne(t *testing.T) {
	if got := NewQuery("file lock").Best([]string{"file file", "file read", "lock held", "file open"}); got != "lock held" {
		t.Errorf("got %q", got)
	}
}
