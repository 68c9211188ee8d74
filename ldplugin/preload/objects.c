/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "objects.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "protocol.h"

bool preload_next_object(const char *prefix, char ret[PATH_MAX])
{
	static atomic_uint count;
	const char *directory = getenv(PRELOAD_ENV_OBJECTS);

	return directory &&
	       snprintf(ret, PATH_MAX, "%s/%s%u.o", directory, prefix, count++) < PATH_MAX;
}

/* After a failure the object is missing, which the launcher notices. */
void preload_link_object(const char *path, const char *kept)
{
	char directory[PATH_MAX] = "", absolute[PATH_MAX];

	if ((*path == '/' || getcwd(directory, sizeof(directory))) &&
	    snprintf(absolute, sizeof(absolute), "%s/%s", directory, path) < PATH_MAX)
		(void)!symlink(absolute, kept);
}
