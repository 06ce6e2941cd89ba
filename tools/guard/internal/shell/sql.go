package shell

import (
	"strings"

	"sayso/tools/guard/internal/place"
)

const sqlClients = "psql pgcli mysql mycli mariadb sqlite sqlite3 litecli duckdb sqlcmd mssql-cli sqlplus usql cqlsh clickhouse clickhouse-client " +
	"cockroach snowsql snow bq trino presto hive beeline spark-sql impala-shell influx cypher-shell turso wrangler supabase prisma pscale aws gcloud " +
	"databricks dolt ysqlsh ksql isql db2 invoke-sqlcmd"

// database follows the statements that reach a database client, by argument or on stdin.
func (w *walker) database(in invocation) (string, bool) {
	switch {
	case oneOf(in.name, sqlClients):
		for _, arg := range in.args {
			w.sql(optionValue(arg))
		}
		w.sql(in.stdin)
		if strings.Contains(in.stdin, place.Downloaded) && !oneOf(in.name, "aws gcloud") {
			w.unseen(in.stdin)
		}
	case oneOf(in.name, "mongo mongosh"):
		for _, code := range split(in.args, "--eval -e").values("--eval -e") {
			w.mongo(code)
		}
		w.mongo(in.stdin)
	case oneOf(in.name, "redis-cli valkey-cli keydb-cli"):
		for line := range strings.Lines(in.stdin) {
			w.emit(in.name, strings.Fields(line)...)
		}
		for _, arg := range in.args {
			if strings.Contains(arg, " ") { // a quoted command, or a Lua script
				w.emit(in.name, append(strings.Fields(arg), literals(python.tokens(arg))...)...)
			}
		}
	case oneOf(in.name, "drop alter update delete"): // a statement pasted with no client before it
		w.sql(in.name + " " + strings.Join(in.args, " "))
	default:
		return "", false
	}
	return in.output(), true
}

// optionValue returns the value in "--command=text" or "-ctext", or else arg.
func optionValue(arg string) string {
	if name, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(name, "--") && !strings.ContainsAny(name, " \n") {
		return value
	}
	if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
		return arg[2:]
	}
	return arg
}

// sql records each statement of text as its words, without comments or the content of strings.
func (w *walker) sql(text string) {
	if !strings.ContainsAny(text, " \t\n/") || !w.spend(8*len(text)) {
		return
	}
	var words []string
	flush := func() {
		if len(words) > 1 {
			w.emit(":sql", words...)
		}
		words = nil
	}
	for _, t := range sqlSyntax.tokens(text) {
		switch {
		case t.kind == literal:
			words = append(words, "?")
		case t.text == ";":
			flush()
		case t.kind == word || t.text == "=":
			words = append(words, t.text)
		}
	}
	flush()
}

func (w *walker) mongo(code string) {
	for _, c := range javascript.calls(javascript.tokens(code)) {
		w.emit(":mongo", c.name)
		if oneOf(c.name, "runcommand admincommand") && len(c.args) > 1 {
			w.emit(":mongo", strings.ToLower(c.args[1].text))
		}
	}
}
