package sayso

// Options set up a [Client]. Whatever is left zero comes from the environment,
// then the user's settings file, then the default, exactly as for the command.
type Options struct {
	Provider string // local, typesafe, vercel, openrouter, custom or replay
	Model    string // for local: base, large, a Hugging Face id or a folder
	BaseURL  string // a System One server; with no Provider, it means custom
	APIKey   string // needs Provider or BaseURL, so that it cannot go to the wrong server
	Backend  Model  // a model of your own, in place of all the above

	// Transcriber is where recordings go: "vercel", or the URL of an OpenAI-compatible transcription server.
	Transcriber string

	Floor  *float64 // the confidence under which an answer is unsure; 0.7 by default
	MaxUSD *float64 // the most that this client spends; 1 by default
	Pack   int      // the most questions in one hosted request of a stream; 1 asks each row alone

	Home string // one folder for settings, ledger and cache, in place of SAYSO_HOME
	Dir  string // the folder whose project's policy applies; the working folder by default

	NoCache      bool // neither read nor write the cache
	NoRecord     bool // write nothing to the ledger
	KeepText     bool // keep the judged text, redacted, beside the ledger
	RefuseRemote bool // refuse every model outside this process
	NoDownload   bool // fail if the built-in model's files are absent, and do not fetch them

	Tape       string // the tape that the replay provider answers from
	RecordTape string // a tape to record every answer on

	// Warn gets each distinct warning once, such as a cache that cannot be written. Nil drops them.
	Warn func(message string)
	// Downloading reports progress while the built-in model's files are fetched. It may be nil.
	Downloading func(model string, done, total int64)
}
