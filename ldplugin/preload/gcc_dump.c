/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * GCC flushes a dump after each statement that it prints, and those system calls are more than half
 * of what pgometa adds to a compile. So the dump that gcc.specs asks for gets a second buffer,
 * which flushing does not reach. Nothing but the time depends on this.
 */
#undef _FILE_OFFSET_BITS /* which would rename our function to fopen64 */

#include <stdbool.h>
#include <stdio.h>

#include "interpose.h"

#define DUMP_SUFFIX ".pgometa"

static bool is_dump(const char *path, const char *mode)
{
	const char *suffix = path ? strrchr(path, '.') : NULL;

	return suffix && strcmp(suffix, DUMP_SUFFIX) == 0 &&
	       (strcmp(mode, "w") == 0 || strcmp(mode, "a") == 0);
}

static ssize_t write_to(void *file, const char *data, size_t size)
{
	return (ssize_t)fwrite_unlocked(data, 1, size, file);
}

static int close_file(void *file)
{
	return fclose(file);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
PRELOAD_EXPORT FILE *fopen(const char *path, const char *mode)
{
	static const cookie_io_functions_t functions = { .write = write_to, .close = close_file };
	FILE *(*next)(const char *, const char *);

	PRELOAD_FIND_NEXT(next, "fopen");

	FILE *file = next(path, mode);
	FILE *outer = file && is_dump(path, mode) ? fopencookie(file, "w", functions) : NULL;

	return outer ? outer : file;
}
