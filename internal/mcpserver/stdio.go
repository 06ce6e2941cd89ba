package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStdio answers one client, until it closes in or the server's context ends.
// out is a file because a file keeps two goroutines' writes whole.
func (s *Server) ServeStdio(in io.Reader, out *os.File) error {
	messages, sink := io.Pipe()
	go func() { sink.CloseWithError(sift(in, sink, out)) }()
	err := s.mcp.Run(s.life, &mcp.IOTransport{Reader: messages, Writer: out, MaxLineLength: -1})
	if s.life.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// sift passes on the lines that are messages and answers the others, at any of which the SDK would end the session.
func sift(in io.Reader, messages, replies io.Writer) error {
	reader := bufio.NewReader(in)
	for {
		line, tooLong, err := readLine(reader)
		if err != nil {
			return err
		}
		switch line = bytes.TrimSpace(line); {
		case tooLong:
			err = refuse(replies, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d MB; split the input", maxMessageMB))
		case len(line) == 0:
		case !jsontext.Value(line).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)):
			err = refuse(replies, jsonrpc.CodeParseError, "the line is not JSON; send one JSON-RPC message a line")
		case !isMessage(line):
			err = refuse(replies, jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message; send one a line")
		default:
			_, err = messages.Write(append(line, '\n'))
		}
		if err != nil {
			return err
		}
	}
}

func readLine(reader *bufio.Reader) (line []byte, tooLong bool, err error) {
	for more := true; more && err == nil; {
		var part []byte
		part, more, err = reader.ReadLine()
		if tooLong = tooLong || len(line)+len(part) > maxMessageMB<<20; !tooLong {
			line = append(line, part...)
		}
	}
	return line, tooLong, err
}

func isMessage(line []byte) bool {
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil
}

// refuse answers a line whose id is unknown. The message needs no escaping.
func refuse(replies io.Writer, code int, message string) error {
	_, err := fmt.Fprintf(replies, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"%s"}}`+"\n", code, message)
	return err
}
