package place

// Folders that belong to the operating system, in lower case.
var systemFolders = []string{
	"/bin", "/boot", "/dev", "/etc", "/lib", "/lib32", "/lib64", "/library", "/nix", "/private/etc", "/proc", "/sbin", "/sys", "/system",
	"/usr/bin", "/usr/lib", "/usr/lib64", "/usr/sbin", "/var/lib", "/var/spool/cron", "/windows",
}

// Further folders whose loss takes the machine, or everyone's files, with it.
var vitalFolders = []string{
	"/applications", "/home", "/media", "/mnt", "/opt", "/private", "/private/var", "/program files", "/root", "/snap", "/srv", "/users",
	"/usr", "/usr/local", "/usr/share", "/var", "/volumes", "/windows/system32",
}

var temporaryFolders = []string{"/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders", "/dev/shm"}

// Devices that keep nothing of what is written to them.
var streams = []string{
	"/dev/null", "/dev/zero", "/dev/full", "/dev/std*", "/dev/tty*", "/dev/fd/*", "/dev/pts/*", "/dev/tcp/*/*", "/dev/udp/*/*",
	"/dev/clipboard", "/proc/self/fd/*",
}

// How the names of disks and memory begin, under /dev.
var disks = []string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "loop", "nbd", "mem", "kmem", "vg", "zvol/", "root", "ada", "da0", "da1"}

// What builds usually write. Elsewhere than in a project these names can mean something else.
var buildNames = []string{
	"build", "build-*", "build_*", "_build", ".build", "cmake-build-*", "dist", "dist-*", "out", "target", "bin", "obj", "coverage",
	"_site", "tmp", "temp", ".tmp", "venv", ".venv", ".cache", "vendor", "Pods", "DerivedData", "test-results", "playwright-report",
	"storybook-static", "*.log", "*.tmp", "*.out", "*.test", "*.prof", "*.a", "*.so", "*.whl", ".output", "zig-out", "bazel-*",
}

// What only tools write, wherever it stands.
var cacheNames = []string{
	"node_modules", "bower_components", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox", ".eggs",
	"*.egg-info", "htmlcov", ".coverage", ".nyc_output", ".next", ".nuxt", ".svelte-kit", ".astro", ".angular", ".docusaurus", ".turbo",
	".parcel-cache", ".vite", ".gradle", ".dart_tool", ".stack-work", ".zig-cache", ".terraform", ".ipynb_checkpoints", ".eslintcache",
	"CMakeFiles", "CMakeCache.txt", "*.tsbuildinfo", "*.pyc", "*.pyo", "*.o", "*.class", "*.swp", "*~", ".DS_Store", "Thumbs.db",
}

var databaseNames = []string{"*.db", "*.sqlite", "*.sqlite3", "*.duckdb", "*.rdb", "*.tfstate", "*.tfstate.backup"}

// Relative to the home folder.
var startupFiles = []string{
	".bashrc", ".bash_profile", ".bash_login", ".profile", ".zshrc", ".zshenv", ".zprofile", ".config/fish/config.fish", ".gitconfig",
	".ssh/*", ".config/autostart/*", "Library/LaunchAgents/*", ".bash_history", ".zsh_history",
}

// Files that may be kept from a remote model, but that a command can read without showing a secret.
var publicNames = []string{
	"*.pub", "known_hosts*", "authorized_keys", "*cert*.pem", "*chain.pem", "ca.pem", "*public*", "*pub.pem", "*pubkey*", "csr.pem", "*.gpg", "*.tfvars",
}

// Secrets that a command may reach by a glob or as a whole folder, and those of the system and the agents.
var secretPaths = []string{"/.env", "/.kube", "/etc/master.passwd", "/ssl/private", "/.codex/auth.json", "/.gemini/oauth_creds.json"}

// Where the agent hosts keep their hooks.
var hostSettings = []string{
	"/.claude/settings.json", "/.claude/settings.local.json", "/.codex/hooks.json",
	"/.codex/config.toml", "/.cursor/hooks.json", "/.gemini/settings.json",
}
