module sayso/tools/chat/internal/vocabulary/gen

go 1.27

require (
	github.com/TwiN/go-away v1.8.1
	github.com/trustelem/zxcvbn v1.0.1
)

require golang.org/x/text v0.45.0 // indirect
