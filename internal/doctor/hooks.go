package doctor

import (
	"cmp"
	"slices"
	"time"

	"sayso/internal/hook"
)

// hooks shows when each agent last really called the guard: being installed does not prove that it runs.
func (e *examination) hooks() {
	seen := false
	for _, host := range hook.Hosts() {
		file := e.installedIn(host)
		switch fired := host.LastFired(e.cfg.Home); {
		case !fired.IsZero():
			e.report("guard hook", OK, "%s: last fired %s, %s ago", host, fired.Format(time.DateTime), time.Since(fired).Round(time.Second))
		case file != "":
			e.report("guard hook", Note, "%s: installed in %s, but has never fired; restart the agent and let it run a command", host, file)
		default:
			continue
		}
		seen = true
	}
	if !seen {
		e.report("guard hook", OK, "not installed, and has never fired; see sayso guard --help")
	}
}

// installedIn returns the settings file, the project's or the user's, that makes the host call the guard.
func (e *examination) installedIn(host hook.Host) string {
	for _, project := range slices.Compact([]string{e.cfg.Dir, cmp.Or(e.cfg.ProjectRoot(), e.cfg.Dir), ""}) {
		// Another program's settings are not ours to judge, so one that cannot be read is passed over.
		if file, err := host.SettingsFile(project); err == nil {
			if installed, _ := host.Installed(file); installed {
				return file
			}
		}
	}
	return ""
}
