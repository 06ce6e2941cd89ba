package redact

import (
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"sayso/internal/redact/redacttest"
)

var gitleaksRules = flag.String("gitleaks", "", "the path of gitleaks' config/gitleaks.toml")

// TestGitleaksRules draws secrets from an outside list of shapes. Shapes that
// need a name before them get one: SERVICE_KEY=.
func TestGitleaksRules(t *testing.T) {
	config, err := os.ReadFile(*gitleaksRules)
	if err != nil {
		t.Skip("pass -gitleaks with the path of gitleaks.toml")
	}
	rules := regexp.MustCompile(`(?m)^id = "(.+)"\n.*\nregex = '''(.+)'''`).FindAllStringSubmatch(string(config), -1)
	random, covered := rand.New(rand.NewPCG(1, 2)), 0
	for _, rule := range rules {
		shape, err := syntax.Parse(rule[2], syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		leaked := 0
		var example string
		for range 100 {
			var c redacttest.Case
			if c.Text = draw(shape, random, &c.Secret); c.Secret == "" || len(c.Secret) < 8 {
				c.Secret = c.Text
			}
			if strings.Contains(rule[2], `(?:=|>|`) {
				c.Text = "SERVICE_KEY=" + c.Secret
			}
			if c.Leaked(new(Redactor).Text(c.Text)) {
				leaked, example = leaked+1, c.Text
			}
		}
		if leaked <= 1 {
			covered++
		} else {
			t.Logf("%s: %d of 100 are left, such as %.100q", rule[1], leaked, example)
		}
	}
	t.Logf("%d of %d rules have at least 99 of 100 draws replaced", covered, len(rules))
	if covered*100 < len(rules)*85 {
		t.Error("that is under 85%")
	}
}

// draw returns a random match of shape, and sets group to its first capture.
func draw(shape *syntax.Regexp, random *rand.Rand, group *string) string {
	var text strings.Builder
	times := 1
	switch shape.Op {
	case syntax.OpLiteral:
		if shape.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(shape.Rune))
		}
		return string(shape.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpCharClass:
		for {
			char := rune(random.IntN(0x7f))
			if i, edge := slices.BinarySearch(shape.Rune, char); edge || i%2 == 1 { // Rune holds the ranges' ends in pairs
				return string(char)
			}
		}
	case syntax.OpAlternate:
		return draw(shape.Sub[random.IntN(len(shape.Sub))], random, group)
	case syntax.OpPlus:
		times = 12
	case syntax.OpRepeat:
		times = shape.Min + random.IntN(max(shape.Max-shape.Min, 0)+1)
	}
	for range times {
		for _, sub := range shape.Sub {
			text.WriteString(draw(sub, random, group))
		}
	}
	if shape.Op == syntax.OpCapture && shape.Cap == 1 {
		*group = text.String()
	}
	return text.String()
}
