package review

import (
	"html/template"
	"io"
)

const page = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Review</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .4rem .6rem; border-bottom: 1px solid #8884 }
code { overflow-wrap: anywhere }
.critical, .high { font-weight: 600; color: #d9480f }
</style>
<h1>{{if .NeedsPerson}}A person should review this{{else}}No person is needed{{end}}</h1>
<table>
<tr><th>Risk<th>Route<th>Where<th>Lines<th>Why
{{range .Hunks}}<tr><td class="{{.Risk}}">{{.Risk}}<td>{{.Route}}<td><code>{{.Path}}{{if .Line}}:{{.Line}}{{end}}</code><td>+{{.Added}}&nbsp;−{{.Removed}}<td>{{range .Reasons}}<div>{{.}}</div>{{end}}
{{end}}</table>
</html>
`

// WriteHTML writes the result as a page that stands alone.
func (r Result) WriteHTML(w io.Writer) error {
	return template.Must(template.New("review").Parse(page)).Execute(w, r)
}
