// Command surfaces times each command through the command line, the library, MCP and HTTP, and prints Markdown.
//
//	go run ./bench/surfaces [-runs N] [-only REGEXP]
//
// Each job has a usual size and one ten times that, and runs on the built-in model and on a loopback
// stand-in for a hosted one. Nothing is cached. The command line's figure is a whole process; the others are warm.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"sayso/internal/config"
	"sayso/internal/render"
	"sayso/saysotest"
)

// A job that takes longer than this is timed once.
const longJob = 3 * time.Second

func main() {
	runs := flag.Int("runs", 3, "timed runs of each job; the figure is their median")
	only := flag.String("only", "", "time only the jobs whose name matches this")
	latency := flag.Duration("latency", 250*time.Millisecond, "the stand-in's time to answer a request")
	flag.Parse()
	if err := run(context.Background(), max(*runs, 1), *only, *latency); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, runs int, only string, latency time.Duration) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "sayso-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "sayso")
	if output, err := exec.Command("go", "build", "-o", binary, "./cmd/sayso").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	standIn := saysotest.NewServer(&saysotest.Options{Latency: latency, Answer: scripted})
	defer standIn.Close()
	for name, value := range map[string]string{"SAYSO_HOME": filepath.Join(dir, "home"), "TYPESAFE_BASE_URL": standIn.URL, "TYPESAFE_API_KEY": "none"} {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	for _, provider := range []string{config.TypeSafe, config.Local} {
		if err := timeProvider(ctx, binary, dir, provider, wanted, runs); err != nil {
			return err
		}
	}
	return nil
}

func timeProvider(ctx context.Context, binary, dir, provider string, wanted *regexp.Regexp, runs int) error {
	s, err := openSurfaces(ctx, binary, dir, provider)
	if err != nil {
		return err
	}
	defer s.close()
	fmt.Printf("\n| %s | Usual size | Command | Library | MCP | HTTP |\n|---|---|---|---|---|---|\n", provider)
	usual, large := jobs(newInputs(dir, 1)), jobs(newInputs(dir, 10))
	for i, small := range usual {
		if !wanted.MatchString(small.name) {
			continue
		}
		fmt.Printf("| %s | %s |", small.name, small.size)
		for _, surface := range []func(context.Context, job) func() error{s.command, s.library, s.mcp, s.http} {
			cell, err := timeSizes(runs, surface(ctx, small), surface(ctx, large[i]))
			if err != nil {
				return fmt.Errorf("%s: %w", small.name, err)
			}
			fmt.Printf(" %s |", cell)
		}
		fmt.Println()
	}
	return nil
}

func timeSizes(runs int, small, large func() error) (string, error) {
	if small == nil {
		return "", nil // the surface does not offer the job
	}
	var medians [2]time.Duration
	for i, call := range []func() error{small, large} {
		var times []time.Duration
		for len(times) < runs && (len(times) == 0 || times[0] < longJob) {
			started := time.Now()
			if err := call(); err != nil {
				return "", err
			}
			times = append(times, time.Since(started))
		}
		slices.Sort(times)
		medians[i] = times[len(times)/2]
	}
	return render.Duration(medians[0]) + " / " + render.Duration(medians[1]), nil
}
