package redact

import "strings"

// role is what a name says about the value that it is given.
type role int

const (
	ordinary      role = iota
	maybeSecret        // key, signature: only a value that looks random is one
	likelySecret       // token: any value but a plain word or a small number
	password           // any value
	authorization      // a scheme, then a credential
	cookies
	cloudAccount
	maybeProject // project_id: only a value in Google's form is one
)

func (r role) kind() Kind {
	if r == cloudAccount || r == maybeProject {
		return Account
	}
	return Secret
}

// roleOf judges a name such as DB_PASSWORD, apiKey or x-auth-token by its last words.
func roleOf(name string) role {
	var buffer folded
	rest, word := lastWord(name)
	last := buffer.of(word)
	for ; isVariant(last); last = buffer.of(word) {
		rest, word = lastWord(rest)
	}
	switch string(last) {
	case "":
		return ordinary
	case "pass", "pw", "pwd", "psw", "pswd", "psk":
		if name == "PASS" { // a test's verdict
			return likelySecret
		}
		return password
	case "passcode", "passwort", "kennwort", "senha", "passe", "wachtwoord", "parola", "clave", "mnemonic", "requirepass", "masterauth", "sshpass", "passwords", "secrets":
		return password
	case "phrase":
		return roleIf(oneOf(finalWord(rest), "pass", "seed", "recovery", "secret"), password)
	case "key":
		return keyRole(finalWord(rest), isVariable(name))
	case "keys":
		return keyRole(finalWord(rest), false)
	case "token":
		if isVariable(name) || isCredentialQualifier(finalWord(rest)) {
			return password
		}
		return likelySecret
	case "auth", "credential", "credentials", "creds", "pat", "bearer", "jwt", "otp", "totp":
		return likelySecret
	case "sig", "signature", "salt", "pepper", "session", "sid", "sessionid", "jsessionid", "phpsessid", "hmac", "tokens", "appid":
		return maybeSecret
	case "authorization", "authorisation":
		return authorization
	case "cookie", "cookies":
		return cookies
	case "id", "project":
		if namesCloudAccount(name) {
			return cloudAccount
		}
		return roleIf(oneOf(finalWord(rest), "project"), maybeProject)
	}
	if r := joinedRole(word); r != ordinary {
		return r
	}
	return variableRole(name)
}

// endsInForeignPassword reports whether a text ends in a word for "password" that is not written in ASCII.
func endsInForeignPassword(text string) bool {
	for _, word := range [...]string{"ontraseña", "ONTRASEÑA", "ароль", "АРОЛЬ", "ösenord", "asło", "密码", "密碼", "パスワード", "비밀번호"} {
		if strings.HasSuffix(text, word) {
			return true
		}
	}
	return false
}

// variableRole judges a variable that has the telling word before its last, such as PASSWORD_ADMIN.
func variableRole(name string) role {
	if !isVariable(name) || describesValue(name) {
		return ordinary
	}
	for rest, word := lastWord(name); word != ""; rest, word = lastWord(rest) {
		if oneOf(word, "password", "passwd", "secret", "token", "apikey", "credentials") || word == "KEY" && isCredentialQualifier(finalWord(rest)) {
			return likelySecret
		}
	}
	return ordinary
}

// describesValue reports whether a word of the name says that its value is a hash, an id, a place or a setting.
func describesValue(name string) bool {
	var buffer folded
	for rest, word := lastWord(name); word != ""; rest, word = lastWord(rest) {
		switch string(buffer.of(word)) {
		case "sha", "md", "hash", "commit", "rev", "revision", "ref", "head", "base", "parent", "digest", "checksum", "sum", "version", "tag", "build",
			"release", "image", "branch", "id", "uuid", "guid", "name", "file", "path", "dir", "url", "uri", "host", "type", "policy", "header",
			"algorithm", "fingerprint", "public", "cache", "etag", "trace":
			return true
		}
	}
	return false
}

// joinedRole judges a word that may be several run together, such as PGPASSWORD.
func joinedRole(word string) role {
	// Few words end in the last letter of any of these endings.
	if len(word) < len("secret") || strings.IndexByte("detswyn", word[len(word)-1]|0x20) < 0 {
		return ordinary
	}
	for _, ending := range [...]string{"password", "passwd", "passphrase", "secret", "dbpass", "storepass", "keypass", "rootpw", "bindpw"} {
		if hasSuffixFold(word, ending) {
			return password
		}
	}
	for _, ending := range [...]string{"key", "token"} {
		if hasSuffixFold(word, ending) && isCredentialQualifier(word[:len(word)-len(ending)]) {
			return password
		}
	}
	return roleIf(hasSuffixFold(word, "token"), likelySecret)
}

func isCapitals(name string) bool {
	return len(name) >= 3 && !is(name[0], lower) && all(name, upper|digit|underscore)
}

func isVariable(name string) bool { return isCapitals(name) && has(name, underscore) }

func keyRole(qualifier string, isVariable bool) role {
	var buffer folded
	switch string(buffer.of(qualifier)) {
	case "cache", "primary", "foreign", "sort", "partition", "public", "pub", "idempotency", "object", "row", "hash", "issue", "project", "restore":
		return ordinary
	}
	switch {
	case isCredentialQualifier(qualifier):
		return password
	case isVariable:
		return likelySecret
	}
	return maybeSecret
}

func isCredentialQualifier(word string) bool {
	var buffer folded
	switch string(buffer.of(word)) {
	case "api", "secret", "private", "priv", "access", "auth", "oauth", "refresh", "bearer", "session", "signing", "encryption", "master",
		"license", "licence", "account", "app", "application", "client", "consumer", "subscription", "shared", "preshared", "admin", "bot", "security":
		return true
	}
	return false
}

// isVariant reports whether a name's last word only says which one it is, as in API_KEY_PROD.
func isVariant(word []byte) bool {
	switch string(word) {
	case "prod", "production", "staging", "dev", "test", "live", "old", "new", "base", "b", "v", "hex", "value", "string", "str", "data",
		"plain", "raw", "confirm", "confirmation", "backup":
		return true
	}
	return false
}

func namesCloudAccount(name string) bool {
	var cloud, account bool
	for rest, word := lastWord(name); word != ""; rest, word = lastWord(rest) {
		cloud = cloud || oneOf(word, "aws", "gcp", "gcloud", "cloud", "cloudsdk", "azure", "arm", "cloudflare", "cf", "billing")
		account = account || oneOf(word, "account", "project", "subscription", "tenant")
	}
	return cloud && account
}

func roleIf(condition bool, r role) role {
	if condition {
		return r
	}
	return ordinary
}

func oneOf(word string, choices ...string) bool {
	for _, choice := range choices {
		if len(word) == len(choice) && strings.EqualFold(word, choice) {
			return true
		}
	}
	return false
}
