/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/installed.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The last component is not resolved, as the name of a symbolic link can matter. */
static char *find_beside_program(const char *directory, const char *name)
{
	char path[2 * PATH_MAX] = "", real[PATH_MAX];
	char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;

	if (!slash)
		return NULL;
	snprintf(slash, PATH_MAX, "/%s", directory);
	if (!realpath(path, real))
		return NULL;
	snprintf(path, sizeof(path), "%s/%s", real, name);
	return access(path, F_OK) == 0 ? strdup(path) : NULL;
}

char *pgo_installed_program(const char *name)
{
	return find_beside_program(".", name);
}

char *pgo_installed_library(const char *name)
{
	char *path = find_beside_program(PGOMETA_BIN_TO_LIB "/pgometa", name);

	/* In the build tree the directory is always "lib". */
	return path ? path : find_beside_program("../lib/pgometa", name);
}
