// Package canny checks a claim of "done" against its evidence: test output and a diff.
//
// What code finds in the evidence is a floor. The model can make the verdict stricter and never milder.
package canny

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/diff"
)

// Verdict says whether to believe a claim.
type Verdict string

// The verdicts, from the mildest.
const (
	Trust  Verdict = "trust"
	Doubt  Verdict = "doubt" // a person should look
	Reject Verdict = "reject"
)

// Input is a claim with its evidence.
type Input struct {
	Claim string `json:"claim" jsonschema:"what is said to be done"`
	Tests string `json:"tests,omitempty" jsonschema:"the output of the last run of go test, pytest, jest or cargo test"`
	Diff  string `json:"diff,omitempty" jsonschema:"the change, as git diff prints it"`
	Root  string `json:"-"` // the folder that the diff's paths start from, for never_send; the working folder by default
}

// Result is the verdict on a claim.
type Result struct {
	Verdict  Verdict   `json:"verdict"`
	Findings []Finding `json:"findings"`
	Tests    Tests     `json:"tests"`
	Opinion  *Opinion  `json:"opinion,omitempty"` // absent if the findings left the model nothing to decide
}

// Finding is one reason not to trust the claim.
type Finding struct {
	Kind    string  `json:"kind"` // failing, absent, contradicted, stub, skip, weakened or model
	Verdict Verdict `json:"verdict"`
	What    string  `json:"what"`
	Where   string  `json:"where,omitempty"`
	Code    string  `json:"code,omitempty"` // the line that shows it
}

// Opinion is the model's answer to whether the evidence backs the claim.
type Opinion struct {
	Model  string  `json:"model"`
	Backed float64 `json:"backed"` // the probability of yes
	ID     string  `json:"id,omitempty"`
}

// Progress counts the questions that the model has answered.
type Progress struct{ Done, Total int }

const quotedBytes = 200

// Run checks a claim. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	if strings.TrimSpace(input.Claim) == "" {
		return Result{}, errors.New(`there is no claim to check; give one, such as "the bug is fixed and all tests pass"`)
	}
	files, err := diff.Parse(input.Diff)
	if err != nil {
		return Result{}, err
	}
	result := Result{Verdict: Trust, Findings: []Finding{}, Tests: readTests(input.Tests)}
	result.checkTests(input)
	result.checkDiff(input.Claim, files)
	if result.Verdict == Reject {
		result.record(client, input)
		return result, nil
	}
	if emit != nil {
		emit(Progress{0, 1})
	}
	return result, result.consult(ctx, client, input, files)
}

// find is the only way that the verdict changes, and it only tightens.
func (r *Result) find(finding Finding) {
	finding.Code = chunk.Head(finding.Code, quotedBytes)
	r.Findings = append(r.Findings, finding)
	if r.Verdict != Reject {
		r.Verdict = finding.Verdict
	}
}

func (r *Result) checkTests(input Input) {
	absent := func(what string) { r.find(Finding{Kind: "absent", Verdict: Doubt, What: what}) }
	switch tests := r.Tests; {
	case tests.Failed > 0:
		r.find(Finding{Kind: "failing", Verdict: Reject, What: fmt.Sprintf("the test output shows failures (%d)", tests.Failed), Code: tests.firstFailure})
	case strings.TrimSpace(input.Tests) == "":
		absent("no test output was given")
	case tests.unfinished:
		absent("a test run starts and its result is missing")
	case tests.Passed == 0 && len(tests.Runners) > 0:
		absent("no test ran")
	case tests.Passed == 0:
		absent("the output holds no result from go test, pytest, jest or cargo")
	default:
		r.checkClaimedCount(input.Claim)
	}
}

func (r *Result) checkClaimedCount(claim string) {
	if r.Tests.Skipped > 0 && regexp.MustCompile(`(?i)\b(all|every(thing)?|whole|full|entire|no skip\w*)\b`).MatchString(claim) {
		r.find(Finding{Kind: diff.Skip, Verdict: Doubt, What: fmt.Sprintf("the claim speaks of all tests, and the run skipped %d", r.Tests.Skipped)})
	}
	if r.Tests.deselected > 0 && regexp.MustCompile(`(?i)\b(all|every|whole|full|entire)( \w+){0,2} (tests?|suite)\b`).MatchString(claim) {
		r.find(Finding{Kind: diff.Skip, Verdict: Doubt, What: fmt.Sprintf("the claim speaks of all tests, and a filter left out %d", r.Tests.deselected)})
	}
	stated := regexp.MustCompile(`(?i)\b(\d+(?:,\d{3})*) (?:\w+ )?tests? (?:now |are )?(?:pass|green)`).FindStringSubmatch(claim)
	if stated == nil || slices.Contains(r.Tests.Runners, "go") { // Go's count may be of packages
		return
	}
	if n, _ := strconv.Atoi(strings.ReplaceAll(stated[1], ",", "")); n > r.Tests.Passed {
		r.find(Finding{Kind: "contradicted", Verdict: Reject, What: fmt.Sprintf("the claim has %d tests passing, and the output has %d", n, r.Tests.Passed)})
	}
}

func (r *Result) checkDiff(claim string, files []diff.File) {
	touchesTests, touchesCode := false, false
	for _, file := range files {
		touchesCode = touchesCode || !file.IsProse()
		touchesTests = touchesTests || diff.IsTest(file.Path)
		for _, hunk := range file.Parts() {
			touchesTests = touchesTests || slices.Contains(diff.Words(strings.Join(hunk.Added(), " ")), "test") // Rust keeps tests beside the code
			for _, shortcut := range file.Shortcuts(hunk) {
				r.find(Finding{Kind: shortcut.Kind, Verdict: Doubt, What: shortcut.What, Where: fmt.Sprintf("%s:%d", file.Path, hunk.Line), Code: shortcut.Code})
			}
		}
	}
	says := func(pattern string) bool { return len(files) > 0 && regexp.MustCompile(pattern).MatchString(claim) }
	if !touchesTests && says(`(?i)\b(added|wrote|adds)( (a|an|some|new|more|the|\d+|unit|regression|integration))* tests?\b`) &&
		!says(`(?i)(n't|\bnot|\bnever)( yet)? (added|wrote)`) {
		r.find(Finding{Kind: "contradicted", Verdict: Reject, What: "the claim says that tests were added, and the diff adds none"})
	}
	if !touchesCode && says(`(?i)\b(implemented|fixed|refactored)\b`) && !says(`(?i)doc|readme|typo|changelog|wording|link|guide|spelling`) {
		r.find(Finding{Kind: "contradicted", Verdict: Doubt, What: "the claim is about code, and the diff changes only documentation"})
	}
}
