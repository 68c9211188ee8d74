/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes sense of a DWARF producer string, or of a command line that a compiler recorded. */
#ifndef PGOMETA_BINARY_RECORDED_OPTIONS_H
#define PGOMETA_BINARY_RECORDED_OPTIONS_H

#include "base/names.h"

/* A file's own code is more likely to come from a later one: all of them link GCC's start files. */
enum compiler_family {
	FAMILY_UNKNOWN,
	FAMILY_GCC,
	FAMILY_CLANG,
	FAMILY_RUSTC,
	FAMILY_GO,
	FAMILY_COUNT
};

enum option_group {
	OPTIONS_PROFILE_USE,
	OPTIONS_INSTRUMENTATION,
	OPTIONS_LTO,
	OPTION_GROUP_COUNT
};

/* Each string is NULL if the text does not have it. */
struct recorded_options {
	const char *compiler;
	const char *source; /* the first source file on a command line */
	bool has_options;   /* so an option that is not here was not given */
	/* The last of each kind that holds, without its value: static text such as "-flto". */
	const char *given[OPTION_GROUP_COUNT];
};

/* The compiler and the source are interned in `strings`. */
struct recorded_options recorded_options_parse(const char *text, struct pgo_names *strings);
/* Of a producer string, or a string of .comment. */
enum compiler_family recorded_options_family(const char *text);

#endif
