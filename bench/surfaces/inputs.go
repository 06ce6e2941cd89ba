package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"sayso/protocol"
	"sayso/saysotest"
)

// inputs makes seeded texts, each so many times its usual size.
type inputs struct {
	dir    string
	times  int
	random *rand.Rand
}

func newInputs(dir string, times int) inputs {
	return inputs{filepath.Join(dir, "x"+strconv.Itoa(times)), times, rand.New(rand.NewPCG(1, 2))}
}

func (in inputs) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[in.random.IntN(len(all))]
}

func (in inputs) sentence() string {
	return fmt.Sprintf("%s %s %s %s.",
		in.pick("My brother|The new manager|Our supplier|A customer in Leeds|The night shift|Her landlord|The delivery firm"),
		in.pick("lost|repaired|complained about|paid for|forgot|replaced|asked about|returned"),
		in.pick("the invoice|a broken heater|the garden fence|two parcels|the login page|an old piano|the spare key"),
		in.pick("last week|on Monday morning|without telling anyone|for the third time|before the holiday|after a long call"))
}

// each joins so many parts, which get their number.
func (in inputs) each(usual int, part func(i int) string) string {
	var text strings.Builder
	for i := range usual * in.times {
		text.WriteString(part(i))
	}
	return text.String()
}

func (in inputs) prose(sentences int) string {
	return in.each(sentences, func(int) string { return in.sentence() + " " })
}

func (in inputs) lines(usual int) string {
	return in.each(usual, func(i int) string { return fmt.Sprintf("Case %d: %s\n", i, in.sentence()) })
}

func (in inputs) records(usual int) string {
	return in.each(usual, func(int) string { return fmt.Sprintf("{\"text\":%q}\n", in.sentence()+" "+in.sentence()) })
}

func (in inputs) diff(hunks int) string {
	return in.each(hunks, func(i int) string {
		return fmt.Sprintf("--- a/shop/part%[1]d.py\n+++ b/shop/part%[1]d.py\n@@ -1,2 +1,2 @@\n def total(items):\n-    return sum(items)\n+    return sum(items) + %[1]d\n", i)
	})
}

func (in inputs) testRun(tests int) string {
	return in.each(tests, func(i int) string { return fmt.Sprintf("--- PASS: TestPart%d (0.01s)\n", i) }) + "PASS\nok  \tshop\t0.4s\n"
}

// notes writes a folder of notes that link to each other as a tree.
func (in inputs) notes(usual int) string {
	dir, count := filepath.Join(in.dir, "notes"+strconv.Itoa(usual)), usual*in.times
	check(os.MkdirAll(dir, 0o700))
	for i := range count {
		name, text := fmt.Sprintf("note%d.md", i), in.sentence()+" "+in.sentence()
		if i == 0 {
			name = "index.md"
		}
		for child := 4*i + 1; child < min(4*i+5, count); child++ {
			text += fmt.Sprintf("\n[[note%d]]", child)
		}
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

// repository writes a history whose message turns rude two thirds of the way along, and returns its first commit too.
func (in inputs) repository(usual int) (dir, first string) {
	dir, count := filepath.Join(in.dir, "repo"), usual*in.times
	history := in.each(usual, func(i int) string {
		message := "Sorry, we could not save your file. Please try again."
		if i > count*2/3 {
			message = "You idiot, you broke it again. Stop wasting my time."
		}
		message += fmt.Sprintf(" (%d)", i)
		return fmt.Sprintf("commit refs/heads/main\ncommitter A <a@example.com> %d +0000\ndata 4\nedit\nM 644 inline message.txt\ndata %d\n%s\n", i+1e9, len(message), message)
	})
	check(os.RemoveAll(dir))
	check(exec.Command("git", "init", "--quiet", "--initial-branch=main", dir).Run())
	load := exec.Command("git", "-C", dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(history)
	check(load.Run())
	return dir, "main~" + strconv.Itoa(count-1)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// scripted is the stand-in's mind: enough for bisect to find its commit. Otherwise it picks the first outcome.
func scripted(state protocol.Content, question protocol.Question) []float64 {
	label := question.Labels()[0]
	if question.Type == protocol.TypeNoul && strings.Contains(state.String(), "could not save") {
		label = protocol.No
	}
	return saysotest.Pick(question, label, 0.95)
}
