package redact

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sayso/internal/redact/redacttest"
)

func TestGeneratedSecretsAreReplaced(t *testing.T) {
	for _, c := range redacttest.Secrets(1, 20_000) {
		if got := new(Redactor).Text(c.Text); c.Leaked(got) {
			t.Errorf("%q\n became %q", c.Text, got)
		}
	}
}

func TestOnlyTheSensitivePartIsReplaced(t *testing.T) {
	for _, c := range [][2]string{
		{"Write to ann@example.com, bob@example.org or ann@example.com.", "Write to <email-1>, <email-2> or <email-1>."},
		{"<email-1> is not josé.o'neil@example.com", "<email-1> is not <email-2>"},
		{`to:\nann\u0040example.com\n`, `to:\n<email-1>\n`},
		{"/reset?user=ann%40example.com&x=1", "/reset?user=<email-1>&x=1"},
		{"postgres://app:hunter2@db.example.com:5432/shop", "postgres://app:<secret-1>@db.example.com:5432/shop"},
		{"app:hunter2@tcp(db:3306)/shop", "app:<secret-1>@tcp(db:3306)/shop"},
		{"PORT=80\nDB_PASSWORD=a&b;c\nDEBUG=1", "PORT=80\nDB_PASSWORD=<secret-1>\nDEBUG=1"},
		{"login?password=a%26b&next=home", "login?password=<secret-1>&next=home"},
		{`{\"password\":\"two words\",\"n\":1}`, `{\"password\":\"<secret-1>\",\"n\":1}`},
		{`{"secret": "ab\"cd", "n": 1}`, `{"secret": "<secret-1>", "n": 1}`},
		{"passphrase: correct horse battery\nuser: ann", "passphrase: <secret-1>\nuser: ann"},
		{"secret: |\n  one\n  two\nnext: 1", "secret: |\n  <secret-1>\nnext: 1"},
		{`password: str = "swordfish"`, `password: str = "<secret-1>"`},
		{"**Password:** swordfish", "**Password:** <secret-1>"},
		{"login with hunter22 failed; PASSWORD=hunter22", "login with <secret-1> failed; PASSWORD=<secret-1>"},
		{"<token> is set by password=pear", "<token> is set by password=<secret-1>"},
		{"user;password;phone\r\nann;\"a;b\";5550132\r\nbob;pear;\r\nEnd", "user;password;phone\r\nann;\"<secret-1>\";<phone-1>\r\nbob;<secret-2>;\r\nEnd"},
		{"| user | API key |\n|---|---|\n| ann | pear |", "| user | API key |\n|---|---|\n| ann | <secret-1> |"},
		{"data:\n  db: cGVhcg==\nkind: Secret", "data:\n  db: <secret-1>\nkind: Secret"},
		{"password:\n  pear\nsecret:\n  name: plum", "password:\n  <secret-1>\nsecret:\n  name: plum"},
		{`os.Setenv("PASSWORD", "pear")`, `os.Setenv("PASSWORD", "<secret-1>")`},
		{"reach Ann at 4155550132 or +81-3-1234-5678", "reach Ann at <phone-1> or <phone-2>"},
		{"got s.Xk3Tq9ZbW1mPd7RcY0uHv5Ln", "got s.<secret-1>"},
		{"app 123456789012345|Xk3Tq9ZbW1mPd7RcY0uHv5Ln-_a", "app 123456789012345|<secret-1>"},
		{"The password is swordfish.", "The password is <secret-1>."},
		{`curl -H "Authorization: Bearer abc" host`, `curl -H "Authorization: Bearer <secret-1>" host`},
		{"Set-Cookie: id=a3fWa9xx; Path=/; Max-Age=2592000", "Set-Cookie: id=<secret-1>; Path=/; Max-Age=2592000"},
		{"Call (415) 555-0132 or +44 20 7946 0958.", "Call <phone-1> or <phone-2>."},
		{"my phone number is 5550132", "my phone number is <phone-1>"},
		{"06 12 34 56 78", "<phone-1>"},
		{"4111 1111 1111 1111 12/29 cvv 123", "<card-1> 12/29 cvv <secret-1>"},
		{"Amex 3782 822463 10005.", "Amex <card-1>."},
		{"pay GB82 WEST 1234 5698 7654 32 TODAY", "pay <bank-1> TODAY"},
		{"sort code 12-34-56, account 31926819", "sort code <bank-1>, account <bank-2>"},
		{"078-05-1120", "<ssn-1>"},
		{"from 10.0.0.5:22 and [2001:db8::1]:443, 8.8.8.8.", "from <ip-1>:22 and [<ip-2>]:443, <ip-3>."},
		{"upgrade failed on 8.8.4.4", "upgrade failed on <ip-1>"},
		{"denied: arn:aws:s3:::bucket/key.", "denied: <arn-1>."},
		{"GOOGLE_CLOUD_PROJECT=shop-prod", "GOOGLE_CLOUD_PROJECT=<account-1>"},
		{"gcloud config set project shop-prod; gcloud run list --project=shop-test", "gcloud config set project <account-1>; gcloud run list --project=<account-2>"},
		{`"project_id": "shop-prod", projects/shop-test/topics/a`, `"project_id": "<account-1>", projects/<account-2>/topics/a`},
		{`allowed_account_ids = ["210987654321"]`, `allowed_account_ids = ["<account-1>"]`},
		{`get(url, auth=("ann", "pear")); smtp.login(user, 'p(l,um')`, `get(url, auth=("ann", "<secret-1>")); smtp.login(user, '<secret-2>')`},
		{`getConnection("jdbc:h2:mem", user, "pear"); PlainAuth("", user, "plum", host)`, `getConnection("jdbc:h2:mem", user, "<secret-1>"); PlainAuth("", user, "<secret-2>", host)`},
		{"echo 'ann:pear' | sudo chpasswd; echo -n plum | sudo -S ls", "echo '<secret-1>' | sudo chpasswd; echo -n <secret-2> | sudo -S ls"},
		{"echo pear | docker login --password-stdin", "echo <secret-1> | docker login --password-stdin"},
		{"net user ann pear /add\nhtpasswd -bc users ann plum", "net user ann <secret-1> /add\nhtpasswd -bc users ann <secret-2>"},
		{`ConvertTo-SecureString "pear" -AsPlainText; keytool -storepass plum`, `ConvertTo-SecureString "<secret-1>" -AsPlainText; keytool -storepass <secret-2>`},
		{"sqlplus ann/pear@orcl", "sqlplus ann/<secret-1>@orcl"},
		{"db:5432:*:ann:pear\n", "db:5432:*:ann:<secret-1>\n"},
		{"User:\nann\nPassword:\npear-42\n", "User:\nann\nPassword:\n<secret-1>\n"},
		{"variable \"db_password\" {\n  type = string\n  default = \"pear\"\n}", "variable \"db_password\" {\n  type = string\n  default = \"<secret-1>\"\n}"},
		{"/cb?code=cc06616cd334b459e42220d8&appid=d334b459e42220d8c947e0de", "/cb?code=<secret-1>&appid=<secret-2>"},
		{"ann&#64;example.com, bob＠example.jp, ０９０－１２３４－５６７８", "<email-1>, <email-2>, <phone-1>"},
		{"{&quot;password&quot;:&quot;pear&quot;}", "{&quot;password&quot;:&quot;<secret-1>&quot;}"},
		{"WhatsApp: 5511987658156, my number is 4155550132", "WhatsApp: <phone-1>, my number is <phone-2>"},
		{"A/C No: 714359207, account ending in 085336066", "A/C No: <bank-1>, account ending in <bank-2>"},
		{"%B4111111111111111^DOE", "%B<card-1>^DOE"},
		{"INSERT INTO u (name, made, `password`, phone) VALUES ('a,b', now(), 'pear', '5550132'),\n('c', 1, 'plum', NULL);",
			"INSERT INTO u (name, made, `password`, phone) VALUES ('a,b', now(), '<secret-1>', '<phone-1>'),\n('c', 1, '<secret-2>', NULL);"},
		{"Contraseña: pear\n密码：plum\n手机13812340138", "Contraseña: <secret-1>\n密码：<secret-2>\n手机<phone-1>"},
		{"“password”: “pear”", "“password”: “<secret-1>”"},
		{`["--password", "pear-42"]; fill("#password", "plum-42").withPassword("fig-420")`, `["--password", "<secret-1>"]; fill("#password", "<secret-2>").withPassword("<secret-3>")`},
		{`<p name="db.password">pear</p><key>Password</key> <string>plum</string>`, `<p name="db.password"><secret-1></p><key>Password</key> <string><secret-2></string>`},
		{"name=\"password\"\r\n\r\npear-42\r\n--", "name=\"password\"\r\n\r\n<secret-1>\r\n--"},
		{"password: &db pear\nAPI_TOKEN ?= plum", "password: <secret-1>\nAPI_TOKEN ?= <secret-2>"},
		{"proxy=ann:pear!42@proxy.example:3128", "proxy=ann:<secret-1>@proxy.example:3128"},
		{"login with ann/pear-42, the creds are bob / plum-42. user cy, pass fig!420", "login with ann/<secret-1>, the creds are bob / <secret-2>. user cy, pass <secret-3>"},
		{"smbclient -U ann%pear\nopenssl enc -k plum", "smbclient -U ann%<secret-1>\nopenssl enc -k <secret-2>"},
		{"4111  1111  1111  1111, 555-867-0853ext2", "<card-1>, <phone-1>ext2"},
		{"my account with Acme is 58403459; assets-210987654321-us-east-1", "my account with Acme is <bank-1>; assets-<account-1>-us-east-1"},
		{"Received: from unknown (12.3.4.5)", "Received: from unknown (<ip-1>)"},
	} {
		if got := new(Redactor).Text(c[0]); got != c[1] {
			t.Errorf("%q\n  got %q\n want %q", c[0], got, c[1])
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"commit 9fceb02d0ae598e95dc970b74767f19372d61af8 (7af6e63)", "id 550e8400-e29b-41d4-a716-446655440000",
		"image@sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "cache_key: d41d8cd98f00b204e9800998ecf8427e",
		"h1:PmEvCfVI7ti9dV3s5aMZUY7sS2GxRvG3yzih7E+cS3w=", "Fix the token refresh in 9fceb02d0ae598e95dc970b74767f19372d61af8",
		"v1.2.3.4 and version 10.2.0.1", "1.26.8, 10.0.19041.1, 2.0.0-rc.1", "Chrome/120.0.0.0", "opencv-python==4.8.0.76", "bump lib from 1.2.3.4 to 1.2.3.5",
		"react@18.2.0 @types/node@20.1.0-beta.rc logo@2x.png", "git@github.com:owner/repo.git", "v0.0.0-20261008173134-6b8d4baf91b4",
		"2024-01-05T10:30:00.123456789+01:00", "2024-01-05 10:30:00 +0000", "05.01.2024 10:30", "01-05-24 10 30", "+2024-01-05 10:30",
		"1704450600 1704450600123 1704450600123456 1704450600123456789 20240105103000", "call at 1704450600",
		"$1,234,567.89 or 1 234 567 890", "0.4111111111111111", "order 123456789012", "ISBN 978-3-16-148410-0", "2019 2020 2021 2022",
		"std::vector a[1::2] Face::add 12:30:45", "https://example.com:8080/@ann/posts", "ssh -p 2222 host; mkdir -p a/b; docker run -u 1000:1000 app",
		"I forgot my password and the reset link is broken.", "My password is incorrect.", "Password: must be at least 8 characters",
		"password = os.environ['DB_PASSWORD']", "password: string;", "API_KEY=${API_KEY}", "token: ${{ secrets.TOKEN }}", "PASSWORD=$PASSWORD",
		"max_tokens=4096 token_count: 123456", "--- PASS: TestLogin (0.00s)", "PWD=/home/ann", "key: user_name", "The secret is patience and the key is practice",
		"s.ValidateIncomingRequests()", "secret := make([]byte, 48)", "cipher_TLS_RSA_WITH_AES_128_GCM_SHA256", "bearer certificates", "see Section 8.1.2.6",
		"GIT_COMMIT=9fceb02d0ae598e95dc970b74767f19372d61af8", "NOTE: 9fceb02d0ae598e95dc970b74767f19372d61af8", "PASSWORD_FILE=db-password.txt",
		"    rails (7.0.4.3)\n      rack (>= 2.2.6.4)", "libssl 3.0.2.1-2ubuntu", "project_id: 42", "~/projects/shop-front/src/app", "the project manager",
		"Password:\nUsername\n", "Password:\nSorry, try again.", "login(user, password)", "net user ann /delete", "echo $PASSWORD | sudo -S ls", "AT&T; R&D &amp; more",
		`["user", "password", "created_at", "password", "password2"]`, `askPassword("Your password:")`, "the user can pass options", "login with Google/GitHub",
		"0412\t2019\t2020", "app:1.2@sha256:12ab34cd56ef", "INSERT INTO u (name, password) VALUES ($1, $2)", "INSERT INTO u (name, password) VALUES (?, :password)",
		"sk-learn-compatible-estimators", "AbstractSingletonProxyFactoryBean2Test", "src/main/java/com/Example/HTTPServerV2/IOUtils", `C:\new\table 100%`,
	} {
		if got := new(Redactor).Text(text); got != text {
			t.Errorf("%q\n became %q", text, got)
		}
	}
}

func TestNeverSend(t *testing.T) {
	redactor, err := New([]string{"*.corp.example", `FINDING-\d+`, "Project Falcon (beta)", "café", `D:\\reports\\new`, "x?"})
	if err != nil {
		t.Fatal(err)
	}
	got := redactor.Text(`db.eu.CORP.example has finding-12 in project falcon (beta), caf\u00e9 and D:\reports\new`)
	if want := "<private-1> has <private-2> in <private-3>, <private-4> and <private-5>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, entry := range []string{"", " ", "(open", "[", "*.[a"} {
		if _, err := New([]string{entry}); err == nil {
			t.Errorf("the entry %q was accepted", entry)
		}
	}
}

func TestSecretFile(t *testing.T) {
	for _, name := range []string{".env", "app/.env.production", "prod.env", "tls/Server.PEM", `C:\Users\a\.ssh\work`, ".ssh", "id_ed25519", ".aws/credentials",
		".npmrc", "secrets.prod.yaml", "db_credentials.json", "terraform.tfstate.backup", ".kube/config", ".env~"} {
		if !SecretFile(name) {
			t.Errorf("%s is not seen as a secret file", name)
		}
	}
	for _, name := range []string{".env.example", "id_rsa.pub", "secrets.go", "docs/secrets.md", "keyboard.json", "environment.yml", "config", "internal/secrets", "."} {
		if SecretFile(name) {
			t.Errorf("%s is seen as a secret file", name)
		}
	}
}

func TestEveryKeywordAnnouncesASecret(t *testing.T) {
	for word := range strings.FieldsSeq("password passwd passphrase passcode pwd pw passwort requirepass identified pgpassword " +
		"key apikey token secret credential credentials pass login creds Bearer Basic") {
		if got := new(Redactor).Text(word + " YW5uOnBlYXItcGx1bS05 ok"); got != word+" <secret-1> ok" {
			t.Errorf("got %q", got)
		}
	}
}

func TestVendorsAreSorted(t *testing.T) {
	if !slices.IsSortedFunc(vendors, func(a, b vendor) int { return strings.Compare(a.prefix, b.prefix) }) {
		t.Error("the search for a prefix needs the table in order")
	}
}

// Each detector reads around its trigger, so pieces of all of them are put together in any order, and cut short anywhere.
func TestPiecesInAnyOrderKeepTheirLines(t *testing.T) {
	pieces := strings.Split("password~pw~name=\"~\"~'~(~)~,~ ~ ~\n~:~=~?~@~/~>~<key>~</key>~<string>~values~auth~login~with ~pass~user ~net ~htpasswd ~-b ~echo ~-n ~|~sudo -S~"+
		"--password-stdin~ConvertTo-SecureString~ -String~gcloud ~--project~projects/~/logs~a1b2c3~4111~5432~:*~&~&#64;~&quot;~！~“~密码~\\~%~-u ~lftp ~sqlplus ~"+
		"default~variable \"~1.2.3.4~210987654321~-us-~!~a@b.co~\t", "~")
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		var text strings.Builder
		for range 1 + random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if got := new(Redactor).Lines(text.String()); strings.Count(got, "\n") != strings.Count(text.String(), "\n") {
			t.Fatalf("%q became %q", text.String(), got)
		}
	}
}
