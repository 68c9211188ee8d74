/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/tool.h"

#include <sys/stat.h>
#include <unistd.h>

#include "launcher/wrappers.h"
#include "preload/linker_name.h"

static const struct {
	enum tool tool;
	const char *names; /* each between spaces */
} tools[] = {
	{ TOOL_CLANG, " clang clang++ flang icx icpx " },
	{ TOOL_DRIVER, " cc c++ gcc g++ gfortran gdc gccgo c89 c99 mpicc mpicxx mpic++ " },
	{ TOOL_LINKER, " collect2 " },
	{ TOOL_OTHER, " as cc1 cc1plus cc1obj cc1objplus lto1 f951 strip objcopy objdump nm ar"
		      " dwp tidy format rustc nvcc echo printf sort true false " },
};

static bool is_listed(const char *list, const char *name, size_t length)
{
	for (const char *at = list; length && (at = memmem(at + 1, strlen(at + 1), name, length));)
		if (at[-1] == ' ' && at[length] == ' ')
			return true;
	return false;
}

enum tool tool_named(const char *program)
{
	size_t length;
	const char *name = program_stem(program, &length);

	if (linker_family_named(program))
		return TOOL_LINKER;
	if (wrapper_is_known(program))
		return TOOL_WRAPPER;
	for (size_t i = 0; i < PGO_LENGTH(tools); i++)
		if (is_listed(tools[i].names, name, length))
			return tools[i].tool;
	return TOOL_UNKNOWN;
}

static bool has_suffix(const char *path, const char *suffixes)
{
	const char *dot = strrchr(path, '.');

	return dot && is_listed(suffixes, dot + 1, strlen(dot + 1));
}

static bool is_object_name(const char *path)
{
	return has_suffix(path, " o obj os lo a rlib so ") || strstr(basename(path), ".so.");
}

static bool is_source_name(const char *path)
{
	return has_suffix(path,
			  " c i cc cp cpp cxx c++ C CC CPP ii m mm s S sx f F f90 F90 ll bc ");
}

bool tool_is_command(const char *word)
{
	struct stat status;

	if (word[0] == '-' || word[0] == '@' || is_object_name(word) || is_source_name(word))
		return false;
	/* A name that leads nowhere is more likely a mistyped command than a missing input. */
	if (stat(word, &status) != 0 || tool_named(word) != TOOL_UNKNOWN)
		return true;
	return S_ISREG(status.st_mode) && access(word, X_OK) == 0;
}
