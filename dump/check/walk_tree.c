/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The part of the walk that reads the disk. */
#include <dirent.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "base/mapping.h"
#include "check/walk.h"
#include "io/identify.h"
#include "support/memory.h"

static void report_errno(struct walker *walker, const char *path)
{
	struct pgo_error err;

	pgo_error_set_errno(&err, "cannot open");
	walker->trouble(walker->user, path, &err);
}

static void open_file(struct walker *walker, const struct walk_place *place)
{
	struct pgo_bytes contents;
	struct pgo_error err;
	bool ok = pgo_mapping_open(place->path, &contents, &err);

	if (ok && !walk_file(walker, place, contents) && !place->package)
		ok = identify_refuse(contents, FILE_CHECKABLE, &err);
	if (!ok)
		walker->trouble(walker->user, place->shown, &err);
	pgo_mapping_deinit(&contents);
}

static int is_child(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* Not alphasort, which follows the locale. */
static int by_name(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

static void open_directory(struct walker *walker, const char *path, uint32_t package);

static void open_child(struct walker *walker, const char *path, uint32_t package)
{
	struct walk_place place = { path, path, path, package, .on_disk = true };
	struct stat status;

	if (!walker->accepts(walker->user, &place))
		return;
	if (lstat(path, &status) != 0)
		report_errno(walker, path);
	else if (S_ISDIR(status.st_mode))
		open_directory(walker, path, package);
	else if (S_ISREG(status.st_mode))
		open_file(walker, &place);
}

/* The system's limit on a path's length bounds the recursion. */
static void open_directory(struct walker *walker, const char *path, uint32_t package)
{
	struct dirent **children;
	int count = scandir(path, &children, is_child, by_name);

	if (count < 0) {
		report_errno(walker, path);
		return;
	}
	for (int i = 0; i < count; i++) {
		char *child = memory_printf("%s%s%s", path, pgo_ends_with(path, "/") ? "" : "/",
					    children[i]->d_name);

		open_child(walker, child, package);
		free(child);
		free(children[i]);
	}
	free(children);
}

void walk_path(struct walker *walker, const char *path)
{
	struct walk_place place = { path, path, path, .on_disk = true };
	struct stat status;

	if (!walker->accepts(walker->user, &place))
		return;
	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		open_directory(walker, path, ++walker->packages);
	else
		open_file(walker, &place);
}
