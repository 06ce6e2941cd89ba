package eval_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"sayso"
	"sayso/protocol"
	"sayso/saysotest"
	"sayso/tools/eval"
)

func ExampleRun() {
	server := saysotest.NewServer(nil) // it always picks the first answer
	defer server.Close()
	client := sayso.New(&sayso.Options{BaseURL: server.URL, NoCache: true, NoRecord: true})
	defer client.Close()

	question := sayso.Choice("which team?", "billing", "technical")
	result, err := eval.Run(context.Background(), client, eval.Input{Cases: []eval.Case{
		{ID: "1", State: sayso.Text("I was charged twice"), Question: question, Gold: "billing"},
		{ID: "2", State: sayso.Text("the page is blank"), Question: question, Gold: "technical"},
	}}, nil)
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(result.Value, result.Mistakes)
	// Output: 0.5 [{2 technical billing 0.9}]
}

func TestRead(t *testing.T) {
	asked := eval.ReadOptions{Question: &protocol.Question{ID: "q", Instructions: protocol.Text("which?")}}
	stars := eval.ReadOptions{Question: new(protocol.Score("how many?", "1", "2", "3"))}
	for name, test := range map[string]struct {
		content string
		options eval.ReadOptions
		want    []string // each case as state|labels|gold
	}{
		"label column.csv":    {"text,label\na,x\n,z\nb,y\n", asked, []string{"a|x,y|x", "b|x,y|y"}},
		"several columns.csv": {"id,title,body,gold\n7,a,b,TRUE\n", asked, []string{"title: a\nbody: b|yes,no|yes"}},
		"state column.csv":    {"note,state,question,gold\nn,a,late?,0\n", eval.ReadOptions{}, []string{"a|yes,no|no"}},
		"no state.csv":        {"question,gold\nis water wet?,yes\n", eval.ReadOptions{}, []string{"|yes,no|yes"}},
		"written by map.csv":  {"body,answer,confidence,needs_review,label,sayso_id\na,yes,0.9,no,no,k1\nb,yes,0.9,no,,k2\n", asked, []string{"a|yes,no|no"}},
		"level names.csv":     {"text,gold\na,1\n", stars, []string{"a|1,2,3|1"}},
		"level names.jsonl":   {`{"text":"a","gold":1}`, stars, []string{"a|1,2,3|1"}},
		"level numbers.jsonl": {`{"state":["a"],"question":{"type":"score","criteria":["1","2"]},"gold":1.0}`, eval.ReadOptions{}, []string{`["a"]|1,2|2`}},
		"reworded.jsonl":      {`{"state":{"a":1},"question":{"type":"noul","instructions":"?"},"gold":true,"note":"x"}`, asked, []string{`{"a":1}|yes,no|yes`}},
	} {
		file, err := eval.Read(name, strings.NewReader(test.content), test.options)
		var got []string
		for _, c := range file.Cases {
			got = append(got, c.State.String()+"|"+strings.Join(c.Question.Labels(), ",")+"|"+c.Gold)
		}
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}
