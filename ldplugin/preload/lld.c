/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * lld hands over the objects that LTO generates, without changing the link, only for
 * --save-temps=prelink. That writes them beside the inputs, where they would litter, collide with
 * those of a parallel link, or not be allowed. So they are sent to the launcher's directory.
 */
/* Both open and open64 are defined here, under their own names. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "interpose.h"
#include "objects.h"
#include "protocol.h"

/* OUTPUT.lto.o, OUTPUT.lto.NUMBER.o or OUTPUT.lto.INPUT.o */
static bool is_generated(const char *name)
{
	return strstr(name, ".lto.") && strcmp(strrchr(name, '.'), ".o") == 0;
}

static bool is_wanted_by_user(const char *path)
{
	const char *list = getenv(PRELOAD_ENV_WANTED);

	if (!list || *list == '*')
		return true;
	for (const char *at = list; (at = strstr(at + 1, path));)
		if (at[-1] == '\n' && at[strlen(path)] == '\n')
			return true;
	return false;
}

static const char *redirect(const char *path, int flags, char kept[PATH_MAX])
{
	const char *name = basename(path);

	/* lld 19 saves an empty file in place of an object that went through its cache. */
	if (strncmp(name, "llvmcache-", strlen("llvmcache-")) == 0 &&
	    preload_next_object(PRELOAD_CACHED_PREFIX, kept))
		preload_link_object(path, kept);
	if (!(flags & O_CREAT) || !is_generated(name) || !preload_next_object("", kept))
		return path;
	if (!is_wanted_by_user(path))
		return kept;
	preload_link_object(path, kept);
	return path;
}

static int open_redirected(const char *path, int flags, va_list arguments)
{
	bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
	mode_t mode = has_mode ? va_arg(arguments, mode_t) : 0;
	char kept[PATH_MAX];

	return openat(AT_FDCWD, redirect(path, flags, kept), flags, mode);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
PRELOAD_EXPORT int open(const char *path, int flags, ...)
{
	va_list arguments;

	va_start(arguments, flags);

	int fd = open_redirected(path, flags, arguments);

	va_end(arguments);
	return fd;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): likewise. */
PRELOAD_EXPORT int open64(const char *path, int flags, ...) __attribute__((alias("open")));
