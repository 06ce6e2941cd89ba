// Package redacttest generates secrets in the shapes and places where they
// really turn up, so that no literal that looks like one is kept in the source.
package redacttest

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
)

// Case is a text and the part of it that must not be sent.
type Case struct{ Text, Secret string }

const (
	digits  = "0123456789"
	hex     = digits + "abcdef"
	capital = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	small   = "abcdefghijklmnopqrstuvwxyz"
	alnum   = digits + capital + small
	urlSafe = alnum + "_-"
)

type generator struct{ *rand.Rand }

// Secrets returns n cases. The same seed gives the same ones.
func Secrets(seed uint64, n int) []Case {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	makers := []func() Case{g.vendorToken, g.vendorToken, g.password, g.password, g.namedToken, g.urlPassword, g.privateKey, g.personal, g.personal, g.cloud}
	cases := make([]Case, n)
	for i := range cases {
		cases[i] = makers[i%len(makers)]()
		// As a log would hold it: in a JSON string, and sometimes in two.
		for range []int{0, 0, 0, 1, 1, 2}[g.IntN(6)] {
			cases[i].Text = `{"level":"info","msg":` + strconv.Quote("request failed\n"+cases[i].Text+"\ndone") + `}`
		}
	}
	return cases
}

// Leaked reports whether sent holds the secret, or any twelve characters of it in a row.
func (c Case) Leaked(sent string) bool {
	size := min(len(c.Secret), 12)
	for i := 0; i+size <= len(c.Secret); i++ {
		if strings.Contains(sent, c.Secret[i:i+size]) {
			return true
		}
	}
	return false
}

func (g generator) of(alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(text)
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) in(secret string, templates ...string) Case {
	return Case{Text: fmt.Sprintf(g.pick(templates...), secret), Secret: secret}
}

func (g generator) anywhere(secret string) Case {
	return g.in(secret, "%s", "I pasted %s into the chat.", "value: '%s'", "(%s)", "id,%s,active", "\x1b[31m%s\x1b[0m", "see\t%s\r\n", "请使用%s登录")
}

func (g generator) uuid() string {
	return strings.Join([]string{g.of(hex, 8), g.of(hex, 4), g.of(hex, 4), g.of(hex, 4), g.of(hex, 12)}, "-")
}

func (g generator) vendorToken() Case {
	part := func(json string) string { return base64.RawURLEncoding.EncodeToString([]byte(json)) }
	return g.anywhere(g.pick(
		"AKIA"+g.of(capital+"234567", 16), "ASIA"+g.of(capital+digits, 16), "AIza"+g.of(urlSafe, 35), "ya29."+g.of(urlSafe, 90),
		"ghp_"+g.of(alnum, 36), "ghs_"+g.of(alnum, 36), "github_pat_"+g.of(alnum, 22)+"_"+g.of(alnum, 59), "glpat-"+g.of(alnum, 20),
		"sk-"+g.of(alnum, 48), "sk-proj-"+g.of(urlSafe, 120), "sk-ant-api03-"+g.of(urlSafe, 95), "sk-or-v1-"+g.of(hex, 64),
		"sk_live_"+g.of(alnum, 24), "rk_test_"+g.of(alnum, 99), "whsec_"+g.of(alnum, 32), "hf_"+g.of(capital+small, 34), "npm_"+g.of(alnum, 36),
		"xoxb-"+g.of(digits, 12)+"-"+g.of(digits, 13)+"-"+g.of(alnum, 24), "SG."+g.of(urlSafe, 22)+"."+g.of(urlSafe, 43), "SK"+g.of(hex, 32),
		"dop_v1_"+g.of(hex, 64), "dapi"+g.of(hex, 32), "shpat_"+g.of(hex, 32), "key-"+g.of(hex, 32), g.of(hex, 32)+"-us14", "hvs."+g.of(urlSafe, 95),
		"pypi-AgEIcHlwaS5vcmc"+g.of(urlSafe, 70), "AGE-SECRET-KEY-1"+g.of(capital+digits, 58),
		part(`{"alg":"HS256"}`)+"."+part(`{"sub":"`+g.of(digits, 8)+`"}`)+"."+g.of(urlSafe, 43),
	))
}

func (g generator) password() Case {
	secret := g.pick(g.of(alnum, 14)+"7", g.of(small, 7)+g.of(digits, 3), "Q"+g.of(small, 6)+g.of("!@#$%^&*", 1)+g.of(digits, 2)+g.of("!#%+", 1))
	return g.in(secret, "DB_PASSWORD=%s", "export PGPASSWORD='%s'", "SMTP_PASS=\"%s\"\nPORT=25", `{"password": "%s"}`, "db:\n  password: %s\n  port: 5432",
		"my password is %s, please help", "The password for the admin account is %s.", "mysql -u root -p%s shop", "deploy --password %s --force",
		"curl -u admin:%s https://example.com", "<password>%s</password>", "Server=db;User Id=sa;Password=%s;Encrypt=true", "'passwd' => '%s',",
		"- name: REDIS_PASSWORD\n  value: %s", "connect(user='app', password='%s')", "CREATE USER app IDENTIFIED BY '%s';", "define('DB_PASSWORD', '%s');",
		"machine example.com login bob password %s", "sshpass -p %s ssh host", "ENV APP_SECRET %s", "spring.datasource.password = %s")
}

func (g generator) namedToken() Case {
	secret := g.pick(g.of(hex, 32), g.of(hex, 40), g.of(alnum, 23)+"4", g.uuid(), g.of(alnum+"+/", 39)+"7")
	return g.in(secret, "Authorization: Bearer %s", "curl -H 'Authorization: Basic %s' host", `"authorization":"Token %s"`, "X-Api-Key: %s",
		"aws_secret_access_key = %s", "DATADOG_API_KEY=%s", "const apiKey = \"%s\";", "https://example.com/v1?access_token=%s&page=2",
		"Cookie: theme=dark; sessionid=%s", "client_secret: %s", "the API key is %s", "//registry.example.com/:_authToken=%s", "SIGNING_KEY_PROD=%s",
		"MAILGUN=%s", "API_KEY_BILLING: %s")
}

func (g generator) urlPassword() Case {
	secret := g.pick(g.of(alnum, 12), g.of(small, 9), url.QueryEscape(g.of(alnum, 5)+"@/#"+g.of(alnum, 5)), "x"+g.of(alnum, 4)+g.of("@/#!", 1)+g.of(alnum, 6))
	return g.in(secret, "postgres://app:%s@db.example.com:5432/shop", "redis://:%s@localhost:6379", "DATABASE_URL=mongodb+srv://u:%s@cluster0/test?w=1",
		"git clone https://ci:%s@example.net/a.git", `amqp:\/\/guest:%s@queue\/`)
}

func (g generator) privateKey() Case {
	title := g.pick("RSA ", "EC ", "OPENSSH ", "ENCRYPTED ", "") + "PRIVATE KEY-----"
	body := g.of(alnum+"+/", 64) + "\n" + g.of(alnum+"+/", 64) + "\n" + g.of(alnum, 14) + "=="
	return g.in(body, "-----BEGIN "+title+"\n%s\n-----END "+title, "key was cut: -----BEGIN "+title+"\n%s")
}

func (g generator) personal() Case {
	n := func(count int) string { return g.of("23456789", count) }
	card, iban := g.card(), g.iban()
	return g.anywhere(g.pick(
		g.of(small, 6)+"."+g.of(small, 5)+"@example.com", g.of(small, 5)+"+tag@"+g.of(small, 6)+".co.uk",
		"+1 "+n(3)+" "+n(3)+" "+n(4), "("+n(3)+") "+n(3)+"-"+n(4), n(3)+"-"+n(3)+"-"+n(4), n(3)+"."+n(3)+"."+n(4), "+44"+n(10), "+49 (0)30 "+n(7), "07"+n(3)+" "+n(6),
		card, inFours(card, " "), inFours(card, "-"), iban, inFours(iban, " "),
		fmt.Sprintf("%d.%d.%d.%d", 1+g.IntN(223), g.IntN(256), g.IntN(256), g.IntN(256)), "2001:db8:"+g.of(hex, 4)+"::"+g.of(hex, 4),
	))
}

func (g generator) cloud() Case {
	account := g.of("123456789", 12)
	return []Case{
		g.anywhere("arn:aws:iam::" + account + ":role/" + g.of(small, 8)),
		g.in(account, "AWS account %s is over budget", `"AccountId": "%s"`, "%s.dkr.ecr.eu-west-1.amazonaws.com/app", "AWS_ACCOUNT_ID=%s"),
		g.in(g.uuid(), "/subscriptions/%s/resourceGroups/a", "tenant_id: %s"),
		g.in(account[:9], "routing number %s", "my account number is %s."),
	}[g.IntN(4)]
}

func (g generator) card() string {
	number := g.pick("4", "51", "55", "6011")
	number += g.of(digits, 15-len(number))
	sum := 0
	for i, c := range number {
		value := int(c-'0') * (2 - i%2)
		sum += value/10 + value%10
	}
	return number + strconv.Itoa((10-sum%10)%10)
}

func (g generator) iban() string {
	account := g.of(digits, 18)
	number, _ := new(big.Int).SetString(account+"131400", 10) // DE00
	return fmt.Sprintf("DE%02d%s", 98-number.Mod(number, big.NewInt(97)).Int64(), account)
}

func inFours(text, join string) string {
	if len(text) <= 4 {
		return text
	}
	return text[:4] + join + inFours(text[4:], join)
}
