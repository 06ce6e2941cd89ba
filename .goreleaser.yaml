# goreleaser release --snapshot --clean  builds the archives into dist/ and publishes nothing.
version: 2
project_name: sayso
before:
  hooks:
    - go run ./internal/release manual build
builds:
  - main: ./cmd/sayso
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X sayso/internal/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - NOTICE.md
      - THIRD_PARTY_LICENSES.txt
      - docs
      - examples
      - { src: "build/man/*", dst: man, strip_parent: true }
      - { src: "build/completions/*", dst: completions, strip_parent: true }
changelog:
  disable: true
