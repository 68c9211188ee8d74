/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/glob.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

bool pgo_glob_fits_name(const char *glob, const char *name)
{
	return strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0;
}

/* Packages store "/usr/bin/app", "./usr/bin/app" or "usr/bin/app"; all are one file. */
const char *pgo_glob_skip_root(const char *glob)
{
	while (*glob == '/' || pgo_starts_with(glob, "./") || pgo_starts_with(glob, "*/"))
		glob = strchr(glob, '/') + 1;
	return glob;
}

bool pgo_glob_fits_path(const char *glob, const char *path)
{
	if (!strchr(glob, '/'))
		return pgo_glob_fits_name(glob, basename(path));
	glob = pgo_glob_skip_root(glob);
	/* No path is longer, and trying every tail of a longer name would be slow. */
	if (strlen(path) > PATH_MAX)
		return false;
	for (const char *tail = path;; tail++) {
		if (pgo_glob_fits_name(glob, tail))
			return true;
		if (!(tail = strchr(tail, '/')))
			return false;
	}
}

static bool fits_part(const char *glob, const char *start, const char *end)
{
	char part[PATH_MAX];

	return snprintf(part, sizeof(part), "%.*s", (int)(end - start), start) < PATH_MAX &&
	       pgo_glob_fits_path(glob, part);
}

bool pgo_glob_fits_input(const char *glob, const char *input)
{
	const char *open = pgo_ends_with(input, ")") ? strrchr(input, '(') : NULL;

	if (!open || strchr(glob, '('))
		return pgo_glob_fits_path(glob, input);
	return fits_part(glob, input, open) || fits_part(glob, open + 1, strrchr(open, ')'));
}
