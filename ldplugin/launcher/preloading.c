/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/preloading.h"

#include <fcntl.h>
#include <unistd.h>

/* The entry that we added to LD_PRELOAD. */
#define ENV_ADDED "PGOMETA_PRELOAD_ENTRY"

/* NULL if memory ran out. Others may have added entries on either side of ours. */
static const char *without_our_entry(struct pgo_arena *arena)
{
	const char *list = getenv("LD_PRELOAD"), *added = getenv(ENV_ADDED);
	const char *at = list && added ? strstr(list, added) : NULL;

	if (!at)
		return list ? list : "";
	return pgo_arena_printf(arena, "%.*s%s", (int)(at - list) - (at > list), list,
				at + strlen(added));
}

/* The list has no way to quote its separators. */
bool preloading_can_name(const char *library)
{
	return !strpbrk(library, " :$");
}

int preloading_set(struct environment *environment, const char *library)
{
	const char *list = without_our_entry(&environment->arena), *entry = library;
	int fd = -1;

	if (library && !preloading_can_name(library)) {
		fd = open(library, O_RDONLY | O_CLOEXEC);
		entry = pgo_arena_printf(&environment->arena, "/proc/%d/fd/%d", getpid(), fd);
		environment->failed |= !entry;
	}
	if (list && entry)
		list = pgo_arena_printf(&environment->arena, "%s%s%s", list, *list ? ":" : "",
					entry);
	environment->failed |= !list;
	environment_set(environment, "LD_PRELOAD", list && *list ? list : NULL);
	environment_set(environment, ENV_ADDED, entry);
	return fd;
}
