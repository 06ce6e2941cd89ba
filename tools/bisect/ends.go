package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sayso/internal/git"
)

// The built-in model ranks outputs better than it places them, so its threshold is kept
// in the middle part of the way between the two ends. That takes ends this far apart, and
// neither of them this far on the wrong side. All are log-odds but the share.
const fewestApart, mostAstray, endShare = 1.5, 3.5, 0.35

func (s *search) findEnds(ctx context.Context) (good, bad Commit, err error) {
	input := s.input
	switch {
	case strings.TrimSpace(input.Command) == "" || strings.TrimSpace(input.Symptom) == "" || input.Good == "":
		return good, bad, errors.New("bisect needs a good commit, a command and a symptom; give --good, --cmd and --symptom")
	case !(input.TimeoutSeconds >= 0):
		return good, bad, errors.New("the timeout is negative; give a number of seconds")
	case input.Gate != nil && !(*input.Gate >= 0 && *input.Gate <= 1):
		return good, bad, errors.New("the gate is out of range; give a number from 0 to 1")
	}
	good, goodErr := resolve(ctx, input.Repo, input.Good)
	bad, badErr := resolve(ctx, input.Repo, cmp.Or(input.Bad, "HEAD"))
	if err := cmp.Or(goodErr, badErr); err != nil {
		return good, bad, err
	}
	switch base, err := git.Run(ctx, input.Repo, "merge-base", good.Hash, bad.Hash); {
	case err != nil:
		return good, bad, cmp.Or(context.Cause(ctx), errors.New("the two ends share no history; check --good, and deepen a shallow clone with git fetch --unshallow"))
	case base == bad.Hash:
		return good, bad, errors.New("the good commit is not older than the bad one; check the two ends")
	case base != good.Hash: // as with a tag on a release branch
		s.warn(fmt.Sprintf("the good commit is on another branch, so the search starts at %.10s, where the two parted", base))
		good, err = resolve(ctx, input.Repo, base)
		return good, bad, err
	}
	return good, bad, nil
}

func (s *search) warn(message string) { s.result.Warnings = append(s.result.Warnings, message) }

// checkEnds stops a search that could only find a wrong commit.
func (s *search) checkEnds(ctx context.Context, good, bad Commit) (err error) {
	if s.bad, err = s.runEnd(ctx, bad, Bad); err != nil {
		return err
	}
	if s.good, err = s.runEnd(ctx, good, Good); err != nil {
		return err
	}
	if s.good == s.bad {
		return fmt.Errorf("the command prints the same at both ends (%.80q); check the ends and the command, which runs in a clean checkout", s.good.output)
	}
	atBad, err := s.look(ctx, bad, s.bad)
	if err != nil {
		return err
	}
	atGood, err := s.look(ctx, good, s.good)
	if err != nil {
		return err
	}
	low, high := atGood.logOdds, atBad.logOdds
	if apart := high - low; s.learns && apart >= fewestApart && low < mostAstray && high > -mostAstray {
		margin := max(endShare*apart, fewestApart/2)
		s.threshold = min(max(0, low+margin), high-margin)
		if low > 0 || high < 0 {
			s.warn("the model sees the symptom at both ends or at neither, but more at the bad one; going by that difference")
		}
	}
	return cmp.Or(s.checkEnd(s.step(bad, atBad), s.bad, Bad), s.checkEnd(s.step(good, atGood), s.good, Good))
}

func (s *search) runEnd(ctx context.Context, commit Commit, end Verdict) (outcome, error) {
	o, err := s.run(ctx, commit)
	if err == nil && o.stopped != "" {
		err = fmt.Errorf("at the %s end %s; raise --timeout, or change the command", end, o.stopped)
	}
	return o, err
}

func (s *search) checkEnd(step Step, o outcome, want Verdict) error {
	s.note(step)
	switch step.Verdict {
	case want:
	case Skip:
		s.warn(fmt.Sprintf("at the %s end %s; taking your word for it", want, step.Why))
	default:
		return fmt.Errorf("the %s end looks %s: it prints %.80q; check the two ends, or reword the symptom", want, step.Verdict, o.output)
	}
	return nil
}
