package redact

import "strings"

// project handles the Google Cloud project's id that starts at i, if there is one.
func (s *scanner) project(i int) {
	i = skip(s.text, i, blank|quote)
	end := skip(s.text[:min(i+lookBack, len(s.text))], i, lower|digit|dash)
	if id := s.text[i:end]; len(id) >= 6 && len(id) <= 30 && is(id[0], lower) && !is(s.at(end), wordChar) {
		s.add(i, end, Account)
	}
}

// projectArgument handles what follows "project" or "--project" in a Google Cloud command.
func (s *scanner) projectArgument(start, end int) {
	if (s.at(end) == ' ' || s.at(end) == '=') && (s.text[start] == '-' || strings.HasSuffix(s.text[:start], "set ")) &&
		s.commandIs(start, "gcloud", "gsutil", "bq", "firebase") {
		s.project(end + 1)
	}
}

// projectPath handles a resource's name in a run, such as projects/shop-prod/locations/eu.
func (s *scanner) projectPath(start, end int) {
	before, rest, found := strings.Cut(s.text[start:end], "projects/")
	if !found {
		return
	}
	_, rest, _ = strings.Cut(rest, "/")
	if kind, _, _ := strings.Cut(rest, "/"); oneOf(kind, "locations", "zones", "regions", "global", "topics", "subscriptions",
		"secrets", "serviceAccounts", "instances", "databases", "datasets", "logs") {
		s.project(start + len(before) + len("projects/"))
	}
}

// isProjectID tells Google's ids, which are words joined by dashes, from the numbers and UUIDs that other "project_id"s hold.
func isProjectID(value string) bool {
	return len(value) >= 6 && len(value) <= 30 && is(value[0], lower) && all(value, lower|digit|dash) && has(value, dash)
}
