package main

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"sayso/protocol"
	"sayso/saysotest"
)

type standInKey struct{}

type standIn struct{ *saysotest.Server }

func standInOf(ts *testscript.TestScript) *standIn { return ts.Value(standInKey{}).(*standIn) }

// standInCommand is "standin [typesafe]": it starts a stand-in and points sayso at it, as the
// custom provider or as TypeSafe with a key. $STANDIN is its URL.
//
// The stand-in picks the outcome that the state names after "=>", as in "a ticket =>billing",
// or else the first. It is sure (0.95) unless the state has "unsure". A request that has "CRASH" gets a 500.
func standInCommand(ts *testscript.TestScript, _ bool, args []string) {
	options := saysotest.Options{
		Answer: func(state protocol.Content, question protocol.Question) []float64 {
			labels, p := question.Labels(), 0.95
			if strings.Contains(state.String(), "unsure") {
				p = 0.55
			}
			named := slices.IndexFunc(labels, func(label string) bool { return strings.Contains(state.String(), "=>"+label) })
			return saysotest.Pick(question, labels[max(named, 0)], p)
		},
		Intercept: func(call saysotest.Call) *saysotest.Reply {
			if strings.Contains(string(call.Body), "CRASH") {
				return &saysotest.Reply{Status: http.StatusInternalServerError}
			}
			return nil
		},
	}
	variable := "JEV_BASE_URL"
	if slices.Contains(args, "typesafe") {
		variable, options.Key = "TYPESAFE_BASE_URL", "stand-in-key"
		ts.Setenv("TYPESAFE_API_KEY", options.Key)
	}
	server := saysotest.NewServer(&options)
	ts.Defer(server.Close)
	standInOf(ts).Server = server
	ts.Setenv(variable, server.URL)
	ts.Setenv("STANDIN", server.URL)
}

// replyCommand is "reply STATUS BODY [HEADER VALUE]": it scripts the stand-in's next reply.
func replyCommand(ts *testscript.TestScript, _ bool, args []string) {
	status, err := strconv.Atoi(args[0])
	ts.Check(err)
	reply := saysotest.Reply{Status: status, Body: args[1]}
	if len(args) == 4 {
		reply.Header = http.Header{args[2]: {args[3]}}
	}
	standInOf(ts).Script(reply)
}

// receivedCommand is "[!] received REGEXP": some request's body matched.
func receivedCommand(ts *testscript.TestScript, negated bool, args []string) {
	pattern, err := regexp.Compile(args[0])
	ts.Check(err)
	calls := standInOf(ts).Calls()
	if slices.ContainsFunc(calls, func(call saysotest.Call) bool { return pattern.Match(call.Body) }) == negated {
		for _, call := range calls {
			ts.Logf("%.2000s", call.Body)
		}
		ts.Fatalf("received %q is %v", args[0], negated)
	}
}

// requestsCommand is "requests N": the stand-in has had exactly so many.
func requestsCommand(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(len(standInOf(ts).Calls())); got != args[0] {
		ts.Fatalf("%s requests, want %s", got, args[0])
	}
}
