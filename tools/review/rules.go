package review

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"sayso"
	"sayso/internal/diff"
	"sayso/internal/redact"
)

// hugeHunk is the number of changed lines past which nobody should rely on a quick reading.
// hugeBytes is the same for a few very long lines, as of minified code.
const hugeHunk, hugeBytes = 400, 40_000

// rule raises a hunk's verdict when its pattern matches.
type rule struct {
	risk    Risk
	route   Route
	reason  string
	pattern *regexp.Regexp
}

type rulebook struct {
	paths   []rule // on the path's words, each with a space around it
	added   []rule // on each new line of code
	removed []rule // on each line of code that is gone or changed
}

var book = sync.OnceValue(func() rulebook {
	r := func(risk Risk, route Route, reason, pattern string) rule {
		return rule{risk, route, reason, regexp.MustCompile(pattern)}
	}
	return rulebook{
		paths: []rule{
			r(High, Human, "touches authentication or security code",
				` (o?auth[nz]?|authenticat\w+|authori[sz]\w+|login|passwords?|credentials?|permissions?|acl|rbac|iam|crypto\w*|security|jwt|sso|sudoers|codeowners) `),
			r(High, Human, "touches payments", ` (payments?|billing|checkout|payouts?|refunds?) `),
			r(High, Human, "changes a database's schema", ` (migrations?|migrate|schema (sql|rb|prisma)) `),
			r(High, Human, "changes how the project is built or deployed", ` (github workflows|gitlab ci|circleci|jenkinsfile|tf|tfvars|helm|k8s|deploy(ment)?s?) `),
			r(High, Human, "changes the settings of sayso or of a coding agent", `^ (sayso|claude|codex|cursor|gemini) (\w+ )*(json|toml|rules) $`),
			r(Medium, Model, "changes dependencies", ` (go (mod|sum)|package (lock )?json|requirements (\w+ )?txt|(cargo|pyproject) toml|pom xml|gemfile|lock|dockerfile) $`),
		},
		added: []rule{
			r(Critical, Human, "switches off a security check",
				`(?i)InsecureSkipVerify\W+true|verify\w*["']?\s*[=:]\s*false|rejectUnauthorized\W+false|NODE_TLS_REJECT_UNAUTHORIZED|CERT_NONE|check_hostname\s*=\s*false|`+
					`--no-check-certificate|--insecure\b|csrf_exempt|danger_accept_invalid|permitAll\(|(skip|disable|bypass)_?(auth|csrf|tls|ssl)`),
			r(Critical, Human, "destroys data", `(?i)\b(drop\s+(table|database|schema|column)|truncate\s+table)\b|\bdelete\s+from\s+[\w.]+\s*(;|["'`+"`"+`]|$)`),
			r(High, Human, "deletes files recursively", `\brm\s+-\w*[rR]|shutil\.rmtree|\.RemoveAll\(|remove_dir_all|\brmSync\(`),
			r(High, Human, "runs text as code or as a shell command",
				`(^|[^.\w])(eval|exec)\s*\(|shell\s*=\s*True|os\.(system|popen)\(|execSync\(|child_process|new Function\(|"(ba)?sh",\s*"-c"|pickle\.loads?\(|yaml\.(unsafe_)?load\(|\|\s*(sudo\s+)?(ba)?sh\b`),
			r(High, Human, "builds SQL from text",
				`(?i)(\bf["']|sprintf\(|format!?\()[^)]*\b(select\s.+\sfrom|insert\s+into|delete\s+from|update\s.+\sset)\b.*(\{|%[svd])|`+
					`\b(select\s.+\sfrom|insert\s+into|delete\s+from|update\s.+\sset)\b.*(["']\s*(\+|%\s|\.format)|\$\{)`),
			r(High, Human, "puts text into a page as markup", `\.innerHTML\s*\+?=|dangerouslySetInnerHTML|mark_safe\(|template\.HTML\(`),
			r(High, Human, "opens access to everyone", `chmod\s+(-\w+\s+)?0?777|\b0o?777\b|0\.0\.0\.0/0|privileged:\s*true|public-read|Allow-Origin\W+\*`),
		},
		removed: []rule{
			r(High, Human, "removes or changes a security check",
				`(?i)authenticat|authori[sz]|permission|is_?admin|login_required|require_?(auth|login|role)|csrf|saniti[sz]e|(verify|check|validate)_?(token|password|signature|access)|compare_digest|ConstantTimeCompare`),
		},
	}
})

// applyRules returns the floor for a hunk, which is the zero Hunk for a change without lines.
func applyRules(file diff.File, hunk diff.Hunk) Hunk {
	verdict := Hunk{Path: file.Path, Line: hunk.Line, Added: len(hunk.Added()), Removed: len(hunk.Removed()), Risk: Low, Route: Skip, Reasons: []string{}}
	verdict.judgeFile(file)
	added, removed := hunk.Unmoved()
	if holdsSecret(added) {
		verdict.raise(Critical, Human, "adds what looks like a credential")
	}
	if changed := verdict.Added + verdict.Removed; changed > hugeHunk {
		verdict.raise(Medium, Human, fmt.Sprintf("a huge hunk, of %d changed lines", changed))
	} else if size := len(strings.Join(hunk.Lines, "\n")); size > hugeBytes {
		verdict.raise(Medium, Human, fmt.Sprintf("a huge hunk, of %d bytes", size))
	}
	if slices.ContainsFunc(added, hidesText) {
		verdict.raise(High, Human, "adds characters that hide or reorder text")
	}
	if slices.ContainsFunc(added, func(line string) bool { return strings.HasPrefix(line, "<<<<<<< ") }) {
		verdict.raise(Medium, Human, "adds the markers of a merge conflict")
	}
	if slices.ContainsFunc(added, func(line string) bool { return strings.HasPrefix(line, "Subproject commit ") }) {
		verdict.raise(Medium, Human, "moves a submodule, whose changes the diff does not show")
	}
	if file.IsProse() || len(hunk.Lines) > 0 && !file.ChangesCode(hunk) {
		return verdict
	}
	if !diff.IsTest(file.Path) {
		words := []string{" " + strings.Join(diff.Words(file.Path), " ") + " ", " " + strings.Join(diff.Words(file.OldPath), " ") + " "}
		verdict.apply(book().paths, words)
		verdict.apply(book().removed, file.Code(removed))
	}
	verdict.apply(book().added, file.Code(added))
	for _, shortcut := range file.Shortcuts(hunk) {
		route := Human
		if shortcut.Kind == diff.Stub {
			route = Model
		}
		verdict.raise(Medium, route, shortcut.What)
	}
	if verdict.Route == Skip && len(hunk.Lines) > 0 {
		verdict.raise(Low, Model, "changes code")
	}
	return verdict
}

func (h *Hunk) judgeFile(file diff.File) {
	if redact.SecretFile(file.Path) || redact.SecretFile(file.OldPath) {
		h.raise(Critical, Human, "a file that holds secrets")
	}
	if file.Binary {
		h.raise(Medium, Human, "a binary file, which cannot be read here")
	}
	if slices.Contains([]string{"agents.md", "claude.md", "gemini.md", "skill.md", "copilot-instructions.md"}, strings.ToLower(path.Base(file.Path))) {
		h.raise(Medium, Model, "changes a coding agent's instructions")
	}
	switch {
	case file.Change == diff.Unshown:
		h.raise(Medium, Human, "the diff does not show what changed")
	case file.Change == diff.Renamed && path.Ext(file.Path) != path.Ext(file.OldPath) && !file.IsProse():
		h.raise(Low, Model, "renamed from "+file.OldPath)
	case file.Change == diff.Deleted && file.IsProse():
		h.raise(Low, Model, "deletes the file")
	case file.Change == diff.Deleted:
		h.raise(High, Human, "deletes the file")
	case file.Change == diff.Renamed:
		h.raise(Low, Skip, "renamed from "+file.OldPath)
	}
	switch {
	case file.NewMode == "120000":
		h.raise(High, Human, "makes a symbolic link")
	case file.NewMode != "" && file.Change != diff.Added:
		h.raise(Medium, Model, "changes the file's mode to "+file.NewMode)
	}
}

// apply raises the verdict for each rule that matches one of the lines.
func (h *Hunk) apply(rules []rule, lines []string) {
	for _, r := range rules {
		if slices.ContainsFunc(lines, r.pattern.MatchString) {
			h.raise(r.risk, r.route, r.reason)
		}
	}
}

// hidesText reports whether a line has a bidirectional override or an invisible tag character.
func hidesText(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool {
		return r >= 0x202A && unicode.Is(unicode.Bidi_Control, r) || r > 0xE0000 && r < 0xE0060
	})
}

func holdsSecret(lines []string) bool {
	_, kinds := new(redact.Redactor).Request(sayso.Request{State: sayso.Text(strings.Join(lines, "\n"))})
	return slices.Contains(kinds, redact.Secret) || slices.Contains(kinds, redact.PrivateKey)
}
