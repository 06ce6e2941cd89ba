module sayso/tools/chat/internal/vocabulary/gen

go 1.26.8

require (
	github.com/TwiN/go-away v1.8.1
	github.com/dlclark/regexp2 v1.12.0 // indirect
	github.com/trustelem/zxcvbn v1.0.1
	golang.org/x/text v0.30.0 // indirect
)
