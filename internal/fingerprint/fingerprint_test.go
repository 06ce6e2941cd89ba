package fingerprint

import (
	"testing"

	"sayso/protocol"
)

func TestWhateverAModelSeesChangesTheDigest(t *testing.T) {
	taught := protocol.Choice("q", "a", "b")
	taught.Examples = protocol.NewExamples([]protocol.Example{{Text: "x", Label: "a"}})
	object := protocol.Object(protocol.Field{Name: "q", Value: protocol.Text("q")})
	hasher, seen := New([]byte("key")), map[string]int{}
	for i, question := range []protocol.Question{
		protocol.Noul("q"), protocol.Noul("q").WithCriteria("a", ""), protocol.Noul("q").WithCriteria("", "a"),
		protocol.Noul(object.String()), {Type: protocol.TypeNoul, Instructions: object},
		protocol.Choice("q", "a", "b"), protocol.Choice("q", "b", "a"), protocol.Choice("q", "ab"), taught,
		protocol.Choice("q").WithOption("a", "b"), protocol.Score("q", "a", "b"), protocol.Score("q", "b", "a"),
	} {
		sum := hasher.Question(question).Sum()
		if j, found := seen[sum]; found {
			t.Errorf("questions %d and %d share a digest", j, i)
		}
		if seen[sum] = i; New([]byte("key")).Question(question.WithID("other")).Sum() != sum {
			t.Errorf("question %d depends on its id or on an earlier sum", i)
		}
	}
}
