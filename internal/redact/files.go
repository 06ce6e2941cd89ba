package redact

import (
	"path"
	"slices"
	"strings"
)

// SecretFile reports whether a path names a file that exists to hold secrets,
// or a folder of them. It goes by the name alone; either kind of slash will do.
func SecretFile(name string) bool {
	name = path.Clean("/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
	for _, folder := range [...]string{"/.ssh/", "/.gnupg/", "/.aws/", "/.azure/", "/.config/gcloud/", "/.password-store/", "/.secrets/", "/run/secrets/"} {
		if strings.Contains(name+"/", folder) {
			return true
		}
	}
	name = strings.TrimSuffix(name, "~")
	if slices.Contains([]string{".bak", ".old", ".orig", ".backup"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	for _, ending := range [...]string{"/.docker/config.json", "/.kube/config", "/gh/hosts.yml", "/etc/shadow", "/etc/gshadow", ".tfvars.json"} {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return isSecretName(path.Base(name))
}

func isSecretName(base string) bool {
	extension := path.Ext(base)
	switch extension {
	case ".example", ".sample", ".template", ".dist", ".pub":
		return false
	case ".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".keytab", ".ovpn", ".gpg", ".tfvars", ".tfstate",
		".secret", ".secrets", ".token", ".kubeconfig", ".keychain", ".keychain-db",
		".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", ".vault-token", ".s3cfg", ".boto":
		return true
	}
	if base == "_netrc" || base == ".my.cnf" || base == ".dev.vars" || base == "wp-config.php" {
		return true
	}
	for _, prefix := range [...]string{".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
		if strings.HasPrefix(base, prefix) {
			return true
		}
	}
	// secrets.yaml holds secrets, and secrets.go is a program about them.
	if !slices.Contains([]string{"", ".json", ".yaml", ".yml", ".toml", ".ini", ".txt", ".csv", ".xml", ".properties", ".conf", ".cfg"}, extension) {
		return false
	}
	stem := strings.ReplaceAll(strings.TrimSuffix(base, extension), "_", "-")
	if extension == "" {
		return stem == "credentials" || stem == "kubeconfig"
	}
	stem, _, _ = strings.Cut(strings.TrimPrefix(stem, "."), ".")
	for _, word := range [...]string{"secret", "secrets", "credentials", "passwords", "kubeconfig"} {
		if stem == word || strings.HasSuffix(stem, "-"+word) {
			return true
		}
	}
	return extension == ".json" && (stem == "token" || stem == "auth" ||
		strings.HasPrefix(stem, "client-secret") || strings.HasPrefix(stem, "service-account") || strings.HasPrefix(stem, "serviceaccount"))
}
