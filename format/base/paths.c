/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/paths.h"

#include <limits.h>
#include <unistd.h>

/* The length of the leading directories that two absolute paths share, without the last slash. */
static size_t common_length(const char *directory, const char *path)
{
	size_t common = 0;

	for (size_t i = 1; directory[i - 1] && directory[i - 1] == path[i - 1]; i++)
		if (path[i] == '/' && (directory[i] == '/' || !directory[i]))
			common = i;
	return common;
}

const char *pgo_path_relative(struct pgo_arena *arena, const char *path)
{
	char directory[PATH_MAX];

	if (path[0] != '/')
		return path;

	size_t common = getcwd(directory, sizeof(directory)) ? common_length(directory, path) : 0;

	if (!common)
		return basename(path);

	const char *relative = path + common + strspn(path + common, "/");

	for (const char *at = directory + common; relative && *at; at++)
		if (*at == '/')
			relative = pgo_arena_printf(arena, "../%s", relative);
	return relative;
}
