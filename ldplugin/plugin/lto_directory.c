/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/lto_directory.h"

#include "base/scratch.h"
#include "merge/lto_objects.h"

bool lto_directory_init(struct lto_directory *directory)
{
	const char *previous = getenv("TMPDIR");
	struct pgo_error err;

	*directory = (struct lto_directory){ .previous = previous ? strdup(previous) : NULL };
	if (previous && !directory->previous)
		return false;
	directory->path = pgo_scratch_create("pgometa-ld", &err);
	return directory->path && setenv("TMPDIR", directory->path, 1) == 0;
}

bool lto_directory_add_objects(const struct lto_directory *directory, struct merge *merge)
{
	struct merge_lto_objects objects;

	if (directory->previous)
		setenv("TMPDIR", directory->previous, 1);
	else
		unsetenv("TMPDIR");
	return merge && merge_add_lto_objects(merge, directory->path, NULL, &objects);
}

void lto_directory_deinit(struct lto_directory *directory)
{
	pgo_scratch_destroy(directory->path);
	free(directory->previous);
}
