/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/path_search.h"

#include <stdio.h>
#include <unistd.h>

void path_search_start(struct path_search *search, const char *variable, const char *name)
{
	const char *directories = getenv(variable);

	search->name = name;
	search->rest = directories ? directories : "/bin:/usr/bin";
}

bool path_search_step(struct path_search *search)
{
	const char *directory = search->rest;
	int length = (int)strcspn(directory, ":");

	search->rest = directory[length] ? directory + length + 1 : NULL;
	snprintf(search->path, sizeof(search->path), "%.*s/%s", length ? length : 1,
		 length ? directory : ".", search->name);
	return stat(search->path, &search->status) == 0 && S_ISREG(search->status.st_mode) &&
	       access(search->path, X_OK) == 0;
}

bool path_search_next(struct path_search *search)
{
	while (search->rest)
		if (path_search_step(search))
			return true;
	return false;
}
