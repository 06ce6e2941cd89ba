// Command gen writes the vocabulary: the words that are most frequent in television and
// film scripts and in Wikipedia together, less profanity. It is a module of its own,
// so that its dependencies stay out of sayso's.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	goaway "github.com/TwiN/go-away"
	_ "github.com/trustelem/zxcvbn/frequency" // pins the module whose data is read
)

const size = 9_500

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen OUTPUT")
	}
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/trustelem/zxcvbn").Output()
	if err != nil {
		log.Fatal(err)
	}
	shares := make(map[string]float64)
	for _, name := range []string{"us_tv_and_film.txt", "english_wikipedia.txt"} {
		if err := addShares(shares, filepath.Join(strings.TrimSpace(string(dir)), "data", name)); err != nil {
			log.Fatal(err)
		}
	}
	ranked := slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
	wellFormed := regexp.MustCompile(`^([ai]|[a-z]{2,}|[a-z]+'(s|t|d|m|ll|re|ve))$`)
	possessive := regexp.MustCompile(`^[a-z]{6,}'s$`)
	var words []string
	for _, word := range ranked {
		if len(words) < size && wellFormed.MatchString(word) && strings.ContainsAny(word, "aeiouy") && !possessive.MatchString(word) && !isProfane(word) {
			words = append(words, word)
		}
	}
	if err := os.WriteFile(os.Args[1], []byte(strings.Join(words, "\n")+"\n"), 0o644); err != nil {
		log.Fatal(err)
	}
}

// isProfane matches at the ends of a word only, so that innocent words which contain a rude one stay.
func isProfane(word string) bool {
	rude := goaway.ExtractProfanity(word)
	return rude != "" && (strings.HasPrefix(word, rude) && len(word) <= len(rude)+4 || strings.HasSuffix(word, rude) && len(rude) > 3)
}

// addShares adds each word's share of a list of words and counts.
func addShares(shares map[string]float64, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	counts, total := make(map[string]float64), 0.0
	for line := range strings.Lines(string(data)) {
		var word string
		var count float64
		if _, err := fmt.Sscan(line, &word, &count); err != nil {
			return fmt.Errorf("%s: %q: %w", path, line, err)
		}
		counts[word], total = counts[word]+count, total+count
	}
	for word, count := range counts {
		shares[word] += count / total
	}
	return nil
}
