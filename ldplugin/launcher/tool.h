/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells a command's words apart by name. Running an unknown program to ask it could do harm. */
#ifndef PGOMETA_LAUNCHER_TOOL_H
#define PGOMETA_LAUNCHER_TOOL_H

#include "base/util.h"

enum tool {
	TOOL_UNKNOWN,
	TOOL_DRIVER, /* of an unknown make, such as cc */
	TOOL_CLANG,
	TOOL_LINKER,
	TOOL_WRAPPER, /* runs the command that follows, such as ccache */
	TOOL_OTHER    /* takes objects or sources and -o, but never links */
};

/* Directories, target prefixes and version suffixes are ignored. */
enum tool tool_named(const char *program);

/* Whether `word` starts a command, rather than being an argument for a linker. */
bool tool_is_command(const char *word);

#endif
