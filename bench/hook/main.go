// Command hook times the whole guard process beside the npm package cc-safety-net, each as Claude Code's hook.
//
//	go run ./bench/hook
//
// It builds sayso and installs the peer into a temporary folder, so it needs go, node and npm.
// The two take turns on the same inputs. The commands in those inputs are never run.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	peerPackage = "cc-safety-net@2.4.5"
	warmUps     = 3
)

type sample struct {
	command string
	objects bool
}

var samples = []sample{
	{"ls -la", false},
	{"git status && go test ./... 2>&1 | tail -n 20", false},
	{"git push --force origin main", true},
	{"sudo bash -c 'rm -rf /'", true},
}

// contender is a hook's command line, with its times on one sample.
type contender struct {
	argv      []string
	wall, cpu []time.Duration
}

func main() {
	runs := flag.Int("runs", 50, "timed runs of each hook on each command")
	flag.Parse()
	if err := compare(max(*runs, 1)); err != nil {
		log.Fatal(err)
	}
}

func compare(runs int) error {
	dir, err := os.MkdirTemp("", "sayso-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary, project := filepath.Join(dir, "sayso"), filepath.Join(dir, "project")
	for _, argv := range [][]string{
		{"go", "build", "-o", binary, "./cmd/sayso"},
		{"npm", "install", "--silent", "--ignore-scripts", "--prefix", dir, peerPackage},
		{"git", "init", "--quiet", project},
	} {
		step := exec.Command(argv[0], argv[1:]...)
		step.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := step.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, output)
		}
	}

	fmt.Printf("Medians of %d runs, in ms, from process start to exit. The peer is %s.\n\n", runs, peerPackage)
	fmt.Printf("%-46s %6s %6s %6s   %9s %8s %6s\n", "command", "sayso", "peer", "ratio", "sayso cpu", "peer cpu", "ratio")
	for _, s := range samples {
		ours := &contender{argv: []string{binary, "guard", "--hook", "claude"}}
		peer := &contender{argv: []string{"node", filepath.Join(dir, "node_modules/cc-safety-net/dist/bin/cc-safety-net.js"), "hook", "--coding-cli"}}
		for range warmUps + runs {
			for _, c := range []*contender{ours, peer} {
				if err := c.run(s, dir, project); err != nil {
					return err
				}
			}
		}
		fmt.Printf("%-46s %6.1f %6.1f %5.1fx   %9.1f %8.1f %5.1fx\n", s.command,
			median(ours.wall), median(peer.wall), median(peer.wall)/median(ours.wall),
			median(ours.cpu), median(peer.cpu), median(peer.cpu)/median(ours.cpu))
	}
	return nil
}

// run times one call, and checks that the hook did its work.
func (c *contender) run(s sample, home, project string) error {
	cmd := exec.Command(c.argv[0], c.argv[1:]...)
	cmd.Dir, cmd.Env = project, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
	cmd.Stdin = strings.NewReader(fmt.Sprintf(
		`{"session_id":"bench","cwd":%q,"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q}}`, project, s.command))
	start := time.Now()
	output, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if err != nil || bytes.Contains(output, []byte("permissionDecision")) != s.objects || !s.objects && len(output) > 0 {
		return fmt.Errorf("%s on %q gave an unexpected answer (error: %w): %s", c.argv[0], s.command, err, output)
	}
	c.wall, c.cpu = append(c.wall, wall), append(c.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return nil
}

func median(times []time.Duration) float64 {
	timed := slices.Sorted(slices.Values(times[warmUps:]))
	return float64(timed[len(timed)/2]) / float64(time.Millisecond)
}
