/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/command.h"

#include <sys/stat.h>

bool command_is_same_file(const char *path, const char *other)
{
	struct stat a, b;

	return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool command_is_among_files(const char *path, const char *const *others, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (command_is_same_file(path, others[i]))
			return true;
	return false;
}
